import type { ToPage } from '../messages.ts';
import { Connection, type Trouble } from './connection.ts';
import { byId, fill } from './dom.ts';
import { FullView } from './full-view.ts';
import { NOTICES } from './notices.ts';
import { stateOf } from './states.ts';
import { Tiles } from './tiles.ts';

const filter = byId('filter');
const tiles = new Tiles(askForPictures);
const full = new FullView((message) => connection.send(message));
const connection = new Connection({
  message: receive,
  picture: (host, picture) => screenOf(host)?.draw(picture),
  trouble(kind) {
    trouble = kind;
    tiles.replace([]);
    render();
  },
});
let trouble: Trouble | 'connecting' | undefined = 'connecting';
let asked = '';
let due: number | undefined;

function screenOf(host: string): FullView['screen'] | undefined {
  return full.host?.name === host ? full.screen : tiles.get(host)?.screen;
}

function askForPictures(): void {
  const open = full.host?.name;
  const view = { t: 'view', tiles: open ? [] : tiles.inView(), open, visible: !document.hidden } as const;
  if (JSON.stringify(view) !== asked) connection.send(view);
  asked = JSON.stringify(view);
}

function summary(): string {
  const states = tiles.all().map(({ host }) => stateOf(host).toLowerCase());
  const [total, shown] = [states.length, tiles.shown().length];
  if (total === 0) return '';
  const counts = [...new Set(states)]
    .toSorted()
    .map((state) => `${states.filter((other) => other === state).length}\u00a0${state}`);
  return [`${shown < total ? `${shown} of ` : ''}${total} host${total === 1 ? '' : 's'}`, ...counts].join(' · ');
}

/** The address says which host is open, so the browser's Back and a reload both work. */
function render(): void {
  clearTimeout(due);
  due = undefined;
  const tile = tiles.get(new URLSearchParams(location.hash.slice(1)).get('host') ?? '');
  const left = full.host?.name;
  tiles.filter(filter.value);
  const nothing = tiles.all().length === 0 ? 'empty' : tiles.shown().length === 0 && !tile ? 'noMatch' : undefined;
  const notice = trouble ?? nothing;
  fill(byId('notice'), ...(notice ? NOTICES[notice]() : []));
  fill(byId('summary'), summary());
  byId('search').hidden = tile !== undefined || tiles.all().length === 0;
  tiles.list.hidden = tile !== undefined || notice !== undefined;
  full.element.hidden = !tile;
  document.title = tile ? `${tile.host.name} · Deskwire wall` : 'Deskwire wall';
  if (tile?.host.name !== left) {
    const [former, picture] = [tiles.get(left ?? ''), full.close()];
    former?.screen.draw(picture);
    if (tile) full.open(tile.host, tile.screen.clear());
    else former?.link.focus();
  } else if (tile) full.show(tile.host);
  askForPictures();
}

function receive(message: ToPage): void {
  if (message.t === 'hosts') {
    trouble = undefined;
    asked = '';
    tiles.replace(message.hosts);
    return render();
  }
  if (message.t === 'host') {
    tiles.get(message.host.name)?.show(message.host);
    if (message.host.name === full.host?.name) full.show(message.host);
    // Rendering is delayed, since hundreds of hosts answer at once and each render goes through all of them.
    due ??= window.setTimeout(render, 100);
    return;
  }
  if (message.t === 'withheld' && message.what === 'picture')
    return void screenOf(message.host)?.clear(message.problem);
  if (message.host !== full.host?.name) return;
  if (message.t === 'withheld') return full.activity.say(message.problem);
  if (message.t === 'switched') return full.flipped(message);
  if (message.fresh) full.activity.loseTrack();
  full.activity.add(message.entries);
}

function onKey(event: KeyboardEvent): void {
  if (event.ctrlKey || event.altKey || event.metaKey) return;
  const { key } = event;
  const typing = event.target === filter;
  if (full.host && key === 'Escape') location.hash = '';
  else if (full.host && key.toLowerCase() === 'p') full.flip(true);
  else if (!full.host && key === '/' && !typing) filter.focus();
  else if (typing && (key === 'Enter' || key === 'ArrowDown')) tiles.shown()[0]?.link.focus();
  else if (key === 'Escape') {
    filter.value = '';
    render();
  } else return;
  event.preventDefault();
}

connection.start();
render();
filter.addEventListener('input', render);
addEventListener('hashchange', render);
addEventListener('keydown', onKey);
document.addEventListener('visibilitychange', askForPictures);
