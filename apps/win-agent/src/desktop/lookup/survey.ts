// The trees of windows: which may be walked, and waiting for the ones that fill in late.
import { Fault, type Gap, type WindowInfo } from '@deskwire/protocol/model';
import type { Action } from '../action.ts';
import { noteNamed } from '../windows/dialogs.ts';
import { requireReachable } from '../windows/readiness.ts';
import { findWindow, foregroundWindow, isEveryWindow, matchWindows, targetWindow } from '../windows/resolve.ts';
import { isOrdinary, isOwnedBy, programName } from '../../model/windows.ts';
import type { Reach, ControlFilter } from '../../model/element.ts';
import { type Branch, flatten, grow, isFault, leaf, type Search } from './walk.ts';

const PAGE_MS = 2000;
const SHELL_NAMES: Record<string, string> = { taskbar: 'Taskbar', desktop: 'Desktop' };

export interface Scope {
  window?: string | undefined;
  exclude: readonly string[];
}

export interface Survey {
  roots: Branch[];
  gaps: Gap[];
}

export function requireWalkable(action: Action, window: WindowInfo, exclude: readonly string[]): void {
  if (exclude.some((name) => programName(name) === programName(window.process)))
    throw new Fault('excluded', { window });
  // A COM call into a hung program would only time out, and much later.
  requireReachable(action.desktop, window);
}

export function pageIn(root: Branch): Branch | undefined {
  return flatten([root]).find(({ element, children }) => element.type === 'Document' && children.length > 0);
}

async function surveyOne(action: Action, window: WindowInfo, search: Search): Promise<Survey> {
  const { ui, clock } = action;
  const end = clock.now() + PAGE_MS;
  const hasPage = ui.wakePage(window);
  for (;;) {
    const root = leaf(ui.root(window), window, SHELL_NAMES[window.kind]);
    const gaps = await grow(action, root, search, ui.popups(window));
    if (!hasPage || pageIn(root)) return { roots: [root], gaps };
    if (clock.now() > end) return { roots: [root], gaps: [...gaps, { why: 'pageNotReady', window: window.title }] };
    await action.pause(150);
  }
}

/** One window that cannot be walked is a fault. Among several, it is a gap. */
export async function survey(
  action: Action,
  windows: readonly WindowInfo[],
  reach: Reach,
  exclude: readonly string[],
  filter?: ControlFilter,
): Promise<Survey> {
  const whole: Survey = { roots: [], gaps: [] };
  for (const window of windows) {
    if (windows.length > 1 && action.desktop.hides?.(window)) continue;
    try {
      requireWalkable(action, window, exclude);
      const { roots, gaps } = await surveyOne(action, window, { reach, filter });
      whole.roots.push(...roots);
      whole.gaps.push(...gaps);
    } catch (error) {
      const why = (['notResponding', 'elevated', 'excluded', 'providerFailed'] as const).find((reason) =>
        isFault(error, reason),
      );
      if (windows.length === 1 || !(why ?? isFault(error, 'windowGone'))) throw error;
      if (why) whole.gaps.push({ why, window: window.title });
    }
  }
  return whole;
}

/** The windows that a lookup covers. One that is named becomes the window that the client is working in. */
export function windowsFor(action: Action, query: string | undefined, purpose: 'act' | 'look'): WindowInfo[] {
  const windows = action.listing;
  if (query !== undefined && isEveryWindow(query))
    return windows
      .all()
      .filter((window) => isOrdinary(window) && window.state !== 'minimized' && !action.desktop.hides?.(window));
  // A look may go to whatever is in front, but that does not become the window for keys.
  if (!query?.trim() && purpose === 'look' && action.clientState.lost !== undefined) return [foregroundWindow(windows)];
  const window = query?.trim()
    ? findWindow(windows, query, purpose)
    : targetWindow(windows, action.clientState, undefined);
  noteNamed(action, query, window);
  action.note({ target: window });
  return [window];
}

/** A window and the dialogs that it has open. */
export function withDialogs(action: Action, windows: readonly WindowInfo[]): WindowInfo[] {
  const all = action.listing.all();
  const family = [...windows];
  for (const { handle } of family) {
    family.push(
      ...all.filter(
        (other) =>
          other.owner === handle && isOrdinary(other) && !family.some((known) => known.handle === other.handle),
      ),
    );
  }
  return family;
}

/** A message box often has the title of its program's window. It is searched all the same, as one of its dialogs. */
export function windowsNamed(action: Action, query: string | undefined, purpose: 'act' | 'look'): WindowInfo[] {
  const matches = query?.trim() && !isEveryWindow(query) ? matchWindows(action.listing, query) : [];
  const owners = matches.filter((window) => !matches.some(({ handle }) => isOwnedBy(action.listing, window, handle)));
  return matches.length > 1 && owners.length === 1 ? owners : windowsFor(action, query, purpose);
}
