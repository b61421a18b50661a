import type { SeenControl, SeenEffect, SeenWindow, WatchEntry } from '@deskwire/protocol/model';
import { byId, type Child, el } from './dom.ts';
import { clockTime, duration } from './states.ts';

const KEPT_ROWS = 500;
const QUIET = 'Nothing yet. What any client does on this host shows here.';

const NAMES: Record<string, string> = {
  'control.pause': 'Pause',
  'control.resume': 'Resume',
  'lease.acquire': 'Acquire',
  'lease.release': 'Release',
};

/** Names are isolated, so that bidirectional marks in them cannot reorder the words around them. */
const named = (text: string): HTMLElement => el('bdi', 'named', text);

function windowName({ kind, title, process }: SeenWindow): Child[] {
  if (kind === 'taskbar' || kind === 'desktop') return [`the ${kind}`];
  return title === '' ? [`a ${kind === 'app' ? 'window' : kind} of `, named(process)] : [named(title)];
}

function controlName({ type, name }: SeenControl): Child[] {
  return name === '' ? [type] : [`${type} `, named(name)];
}

function wordEffect({ kind, window, from, control }: SeenEffect): Child[] {
  if (control) return ['focus is on ', ...controlName(control)];
  if (from !== undefined) return [named(from), ' is now ', named(window.title)];
  if (kind === 'foreground') return [...windowName(window), ' is in front'];
  if (kind === 'state') return [...windowName(window), ` was ${window.state === 'normal' ? 'restored' : window.state}`];
  return [`${kind} `, ...windowName(window)];
}

function target({ hidden, window, control, path }: WatchEntry): Child[] {
  if (hidden) return ['in a hidden program'];
  if (window) return [...(control ? [...controlName(control), ' in '] : []), ...windowName(window)];
  return path === undefined ? [] : [named(path)];
}

function resultOf({ outcome, detail, code, status, ms }: WatchEntry): string {
  if (detail === 'waiting' || detail === 'skipped') return detail;
  if (detail === 'unverified') return 'NOT verified';
  if (detail === 'partway') return `stopped partway: ${code}`;
  if (status !== undefined) return `status ${status}`;
  return outcome === 'running' ? outcome : (code ?? (ms === undefined ? '' : duration(ms)));
}

function row(entry: WatchEntry): HTMLElement {
  const { method, outcome, tool, characters, effects, detail } = entry;
  const name = outcome === 'late' ? 'Afterwards' : (NAMES[method] ?? tool ?? method);
  const verb = tool && outcome !== 'late' ? /^(?:file|registry|process|clipboard)\.(\w+)/.exec(method)?.[1] : undefined;
  const typed = characters === undefined ? undefined : `${characters} character${characters === 1 ? '' : 's'}`;
  const action = entry.action?.replaceAll('_', ' ') ?? typed ?? verb;
  const where = target(entry);
  return el(
    'li',
    detail === 'skipped' ? detail : outcome,
    el('p', 'what', el('bdi', 'tool', name), ' ', action, ' ', el('span', 'result', resultOf(entry))),
    where.length > 0 && el('p', '', ...where),
    ...effects.map((effect) => el('p', 'effect', ...wordEffect(effect))),
    el('p', 'by', `${clockTime(entry.at)} · `, el('bdi', '', entry.who ?? ''), entry.who && ' · ', `key ${entry.key}`),
  );
}

export class Activity {
  private readonly log = byId('log');
  private readonly list = byId('entries');
  private readonly quiet = byId('quiet');
  private readonly rows = new Map<string, { at: number; element: HTMLElement }>();

  clear(): void {
    this.rows.clear();
    this.list.replaceChildren();
    this.say();
  }

  say(problem?: string): void {
    this.quiet.textContent = problem ?? (this.rows.size === 0 ? QUIET : '');
  }

  /** Marks running calls as unknown, since their agent may be gone. If it is not, it sends them again. */
  loseTrack(): void {
    for (const result of this.list.querySelectorAll('.running .result')) result.textContent = 'outcome unknown';
    for (const running of this.list.querySelectorAll('.running')) running.className = 'late';
  }

  add(entries: readonly WatchEntry[]): void {
    const { log, rows } = this;
    const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
    for (const entry of entries) {
      const element = row(entry);
      const known = rows.get(entry.id);
      // A long call is reported when it ends, which is after calls that began later.
      const [later] = [...rows.values()].filter(({ at }) => at > entry.at).toSorted((a, b) => a.at - b.at);
      if (known) known.element.replaceWith(element);
      else this.list.insertBefore(element, later?.element ?? null);
      rows.set(entry.id, { at: entry.at, element });
    }
    for (const [id, { element }] of rows) {
      if (rows.size <= KEPT_ROWS) break;
      element.remove();
      rows.delete(id);
    }
    this.say();
    if (atEnd) log.scrollTop = log.scrollHeight;
  }
}
