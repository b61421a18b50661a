import { Fault, type WindowInfo } from '@deskwire/protocol/model';
import { nearest } from '@deskwire/runtime/suggest';
import type { WindowList } from '../../model/desktop.ts';
import { fold, isOrdinary, isOwnedBy, programName, refresh } from '../../model/windows.ts';
import type { ClientState } from '../action.ts';

const MAX_CANDIDATES = 8;

/** This replaces the title of a window that the client's policy hides. */
export const HIDDEN_TITLE = '(hidden by policy)';

export function isEveryWindow(query: string): boolean {
  return ['*', 'all'].includes(fold(query));
}

export function isWhateverIsInFront(query: string): boolean {
  return ['active', 'foreground'].includes(fold(query));
}

/** Returns the windows that match under the first rule that matches any. A misspelt title never matches. */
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

/** Like `matchWindows`, but a blank query or one for every window matches nothing. */
export function matchNamed(windows: WindowList, query: string | undefined): WindowInfo[] {
  return query?.trim() && !isEveryWindow(query) ? matchWindows(windows, query) : [];
}

/** Drops the matches that another match owns, since a message box often has the title of its program's window. */
export function withoutOwned(windows: WindowList, matches: readonly WindowInfo[]): WindowInfo[] {
  return matches.filter((window) => !matches.some(({ handle }) => isOwnedBy(windows, window, handle)));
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

/** Returns the one window that `query` names, or throws. Only a read may settle for a misspelt title. */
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
export function targetWindow(
  windows: WindowList,
  { working, missing }: ClientState,
  query: string | undefined,
): WindowInfo {
  if (query?.trim()) return findWindow(windows, query, 'act');
  if (typeof missing === 'string') throw new Fault('noWorkingWindow', { wanted: missing });
  if (missing) throw new Fault('windowGone', { window: missing });
  if (!working) return foregroundWindow(windows);
  const current = refresh(windows, working);
  if (!current) throw new Fault('windowGone', { window: working });
  return current;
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
