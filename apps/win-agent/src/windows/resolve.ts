import { Fault, type WindowInfo } from '@deskwire/protocol/model';
import { nearest } from '@deskwire/runtime/suggest';
import type { Briefing } from '../desktop/action.ts';
import type { WindowList } from '../desktop/ports.ts';

const MAX_CANDIDATES = 8;

/** In place of the title of a window that the client's policy hides. */
export const HIDDEN_TITLE = '(hidden by policy)';

export function isEveryWindow(query: string): boolean {
  return ['*', 'all'].includes(fold(query));
}

export function isWhateverIsInFront(query: string): boolean {
  return ['active', 'foreground'].includes(fold(query));
}

/** Browsers put direction marks and zero-width spaces in their titles. */
export function fold(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/[\u200b-\u200f\u202a-\u202e]/g, '')
    .replace(/\s+/g, ' ')
    .trim()
    .toLowerCase();
}

export function isOrdinary({ kind }: WindowInfo): boolean {
  return kind === 'app' || kind === 'dialog';
}

export function programName(file: string): string {
  return fold(file).replace(/\.exe$/, '');
}

/** The same window as it is now. Windows reuses handles, so its process must match too. */
export function refresh(windows: WindowList, window: WindowInfo): WindowInfo | undefined {
  const current = windows.get(window.handle);
  // A Store app's frame changes process when it is minimised or restored.
  const framed = [current, window].some((candidate) => candidate?.process === 'ApplicationFrameHost.exe');
  return current?.pid === window.pid || framed ? current : undefined;
}

/** The windows that the first rule to apply gives. A merely close title is not among the rules. */
export function matchWindows(windows: WindowList, query: string): WindowInfo[] {
  const wanted = fold(query);
  if (isWhateverIsInFront(query)) return [foregroundWindow(windows)];
  const all = windows.all();
  if (isEveryWindow(query)) return all.filter(isOrdinary);
  // The primary taskbar and the desktop with the icons lie lowest among their kind.
  if (wanted === 'taskbar' || wanted === 'desktop') return all.filter(({ kind }) => kind === wanted).slice(-1);
  const handle = /^(0x[0-9a-f]+|\d+)$/.test(wanted) ? Number(wanted) : undefined;
  // A handle whose window has closed must not match part of some title.
  const ordinary = wanted.startsWith('0x') && handle !== undefined ? [] : all.filter(isOrdinary);
  const ofProgram = ordinary.filter((window) => programName(window.process) === programName(wanted));
  const rules = [
    all.filter((window) => window.handle === handle),
    all.filter(({ title }) => title === query),
    all.filter(({ title }) => fold(title) === wanted),
    // A tray icon's menu has no window behind it to be named by.
    wanted === 'menu' ? all.filter(({ kind }) => kind === 'menu' || kind === 'popup').slice(0, 1) : [],
    ordinary.filter(({ title }) => title !== HIDDEN_TITLE && fold(title).includes(wanted)),
    ofProgram.filter(({ kind }) => kind === 'app'),
    ofProgram,
  ];
  return rules.find((matches) => matches.length > 0) ?? [];
}

/** Titles that are a misspelling away, as a whole or in one of their dash-separated parts. */
export function closeWindows(windows: WindowList, query: string): WindowInfo[] {
  const names = windows
    .all()
    .filter(isOrdinary)
    .flatMap((window) =>
      [window.title, ...window.title.split(/ [-–—] /)].map((name) => ({ window, name: fold(name) })),
    );
  return [...new Set(nearest(fold(query), names, ({ name }) => name).map(({ window }) => window))];
}

export function foregroundWindow(windows: WindowList): WindowInfo {
  const window = windows.get(windows.foreground());
  if (!window) throw new Fault('noForeground', {});
  return window;
}

/** The one window that `query` names. Only looking may settle for a close title; nothing picks among equals. */
export function findWindow(windows: WindowList, query: string, purpose: 'act' | 'look'): WindowInfo {
  const exact = matchWindows(windows, query);
  const close = exact.length === 0 ? closeWindows(windows, query) : [];
  const [only, ...others] = purpose === 'look' ? [...exact, ...close] : exact;
  if (!only) {
    const near = new Set([...close, ...(close.length > 0 ? [] : windows.all().filter(isOrdinary))]);
    throw new Fault('windowNotFound', { query, near: [...near].slice(0, MAX_CANDIDATES) });
  }
  if (others.length > 0)
    throw new Fault('windowAmbiguous', { query, matches: [only, ...others].slice(0, MAX_CANDIDATES) });
  return only;
}

/** The window that an action is for: the named one, else the working one. Only a new client gets the foreground. */
export function targetWindow(windows: WindowList, { working, lost }: Briefing, query: string | undefined): WindowInfo {
  if (query?.trim()) return findWindow(windows, query, 'act');
  if (typeof lost === 'string') throw new Fault('noWorkingWindow', { wanted: lost });
  if (lost) throw new Fault('windowGone', { window: lost });
  if (!working) return foregroundWindow(windows);
  const current = refresh(windows, working);
  if (!current) throw new Fault('windowGone', { window: working });
  return current;
}

const DEEPEST_OWNER = 16;

export function isOwnedBy(windows: WindowList, window: WindowInfo, owner: number): boolean {
  let next = window.owner;
  for (let depth = 0; next !== 0 && depth < DEEPEST_OWNER; depth += 1) {
    if (next === owner) return true;
    next = windows.get(next)?.owner ?? 0;
  }
  return false;
}

/** The visible windows that own this one, nearest first. */
export function ownersOf(windows: WindowList, window: WindowInfo): WindowInfo[] {
  const owners: WindowInfo[] = [];
  for (let next = window.owner; next !== 0 && owners.length < DEEPEST_OWNER; ) {
    const owner = windows.get(next);
    if (owner) owners.push(owner);
    next = owner?.owner ?? 0;
  }
  return owners;
}

/** The modal dialog that a disabled window is waiting for. */
export function blockingDialog(windows: WindowList, window: WindowInfo): WindowInfo | undefined {
  const open = windows.all().filter((other) => other.enabled && isOrdinary(other));
  return (
    open.find((other) => isOwnedBy(windows, other, window.handle)) ??
    open.find((other) => other.pid === window.pid && other.kind === 'dialog') ??
    open.find((other) => other.pid === window.pid)
  );
}
