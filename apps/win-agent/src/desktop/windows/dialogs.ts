// A dialog takes input only from a caller that knows of it. Otherwise keys that were meant for a form would answer a
// question that nobody has read.
import { Fault, type WindowInfo } from '@deskwire/protocol/model';
import { isOrdinary } from '../../model/windows.ts';
import type { Action } from '../action.ts';
import { isWhateverIsInFront, targetWindow } from './resolve.ts';

/** A modal window that has no owner looks like a program's main one, except that it has disabled the others. */
export function isDialog(open: readonly WindowInfo[], window: WindowInfo): boolean {
  if (window.kind !== 'app' || !window.enabled) return window.kind === 'dialog';
  const isSibling = (other: WindowInfo): boolean =>
    other.pid === window.pid && other.handle !== window.handle && isOrdinary(other);
  return !open.some((other) => isSibling(other) && other.enabled) && open.some(isSibling);
}

/** The window that an action is for. A caller that names a dialog thereby shows that it knows of it. */
export function windowFor(action: Action, query: string | undefined): WindowInfo {
  const window = targetWindow(action.desktop.windows, action.clientState, query);
  noteNamed(action, query, window);
  return window;
}

export function noteNamed(action: Action, query: string | undefined, window: WindowInfo): void {
  if (query?.trim() && !isWhateverIsInFront(query)) action.note({ named: window.handle });
}

export function isUnseenDialog(action: Action, window: WindowInfo): boolean {
  return !action.knows(window.handle) && isDialog(action.listing.all(), window);
}

export function unseenDialog({ desktop, clientState }: Action, window: WindowInfo): Fault {
  const content = desktop.controls.dialogContent(window.handle);
  return new Fault('unseenDialog', { window, content, inSteps: clientState.run !== undefined });
}

export function requireKnown(action: Action, window: WindowInfo): void {
  if (isUnseenDialog(action, window)) throw unseenDialog(action, window);
}
