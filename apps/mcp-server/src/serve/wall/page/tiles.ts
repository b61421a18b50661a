import { type HostView, WALL_LIMITS } from '../messages.ts';
import { byId, el, fill } from './dom.ts';
import { Screen } from './screen.ts';
import { badge, coverOf, holderOf, stateOf, tagsOf } from './states.ts';

const byName = new Intl.Collator(undefined, { numeric: true });

class Tile {
  readonly screen = new Screen();
  private readonly caption = el('div', 'caption');
  readonly link = el('a', 'tile', this.screen.element, this.caption);
  readonly item = el('li', '', this.link);
  inView = false;

  constructor(public host: HostView) {
    this.link.href = `#${new URLSearchParams({ host: host.name }).toString()}`;
  }

  show(host: HostView): void {
    this.host = host;
    this.screen.show(host);
    const holder = holderOf(host);
    this.link.classList.toggle('paused', host.paused !== undefined);
    this.link.setAttribute('aria-label', [host.name, stateOf(host), holder.textContent, ...host.tags].join(', '));
    fill(this.caption, el('h2', '', host.name), badge(host), holder, tagsOf(host));
  }

  matches(word: string): boolean {
    const { name, tags, lease, working } = this.host;
    if (word.startsWith('tag:')) return tags.some((tag) => tag.toLowerCase().startsWith(word.slice(4)));
    const user = lease ?? working;
    const texts = [name, stateOf(this.host), coverOf(this.host)?.title, lease && 'held', user?.who, user?.key];
    return [...texts, ...tags].some((text) => text?.toLowerCase().includes(word));
  }
}

/** The grid of hosts. It tracks which tiles are on the screen, since only those get pictures. */
export class Tiles {
  readonly list = byId('tiles');
  private readonly tiles = new Map<string, Tile>();
  private readonly observer: IntersectionObserver;

  constructor(scrolled: () => void) {
    this.observer = new IntersectionObserver((changes) => {
      for (const { target, isIntersecting } of changes) {
        const tile = this.all().find(({ item }) => item === target);
        if (tile) tile.inView = isIntersecting;
        // Hundreds of kept pictures would take hundreds of megabytes.
        if (!isIntersecting && !this.list.hidden) tile?.screen.clear();
      }
      scrolled();
    });
    this.list.addEventListener('keydown', (event) => this.steer(event));
  }

  get(name: string): Tile | undefined {
    return this.tiles.get(name);
  }

  all(): Tile[] {
    return [...this.tiles.values()];
  }

  shown(): Tile[] {
    return this.all().filter(({ item }) => !item.hidden);
  }

  inView(): string[] {
    const tiles = this.all().filter(({ inView }) => inView);
    return tiles.slice(0, WALL_LIMITS.tiles).map(({ host }) => host.name);
  }

  /** Tiles that stay are not moved, so the focus stays too. */
  replace(hosts: readonly HostView[]): void {
    const old = new Map(this.tiles);
    const names = new Set(hosts.map(({ name }) => name));
    for (const [name, { item }] of old) {
      if (names.has(name)) continue;
      this.observer.unobserve(item);
      item.remove();
    }
    this.tiles.clear();
    for (const host of hosts.toSorted((a, b) => byName.compare(a.name, b.name))) {
      const tile = old.get(host.name) ?? new Tile(host);
      if (!old.has(host.name)) this.list.insertBefore(tile.item, this.list.children[this.tiles.size] ?? null);
      this.observer.observe(tile.item);
      this.tiles.set(host.name, tile);
      tile.show(host);
    }
  }

  filter(text: string): void {
    const words = text.toLowerCase().split(/\s+/);
    for (const tile of this.tiles.values()) tile.item.hidden = !words.every((word) => tile.matches(word));
  }

  private steer(event: KeyboardEvent): void {
    const shown = this.shown();
    const at = shown.findIndex(({ link }) => link === event.target);
    const columns = shown.filter(({ item }) => item.offsetTop === shown[0]?.item.offsetTop).length;
    const last = shown.length - 1;
    const places: Record<string, number> = {
      ArrowLeft: at - 1,
      ArrowRight: at + 1,
      ArrowUp: at - columns,
      ArrowDown: Math.min(at + columns, last),
      Home: 0,
      End: last,
    };
    const next = shown[places[event.key] ?? -1];
    if (!next || event.altKey || event.metaKey) return;
    event.preventDefault();
    next.link.focus();
  }
}
