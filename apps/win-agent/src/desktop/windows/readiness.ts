// The checks that come before any input to a window, and bringing it to the front.
import { Fault, type WindowInfo } from '@deskwire/protocol/model';
import { type Desktop, RESPONSE_MS, requireUsableSession } from '../../model/desktop.ts';
import { isOrdinary, refresh } from '../../model/windows.ts';
import type { Action } from '../action.ts';
import { blockingDialog } from './resolve.ts';
import { requireShown } from './restricted-desktop.ts';

const ACTIVATION_MS = 150;
export const STATE_CHANGE_MS = 2000;

/** Throws if the window is not responding. Returns false if it has closed. */
export function requireResponding({ commands, windows }: Desktop, window: WindowInfo): boolean {
  if (commands.responds(window.handle, RESPONSE_MS)) return true;
  if (refresh(windows, window)) throw new Fault('notResponding', { window });
  return false;
}

/** As `requireResponding`, and the program has also finished handling its earlier input. */
export function requireIdle({ commands, windows }: Desktop, window: WindowInfo): void {
  if (!commands.isIdle(window.handle, RESPONSE_MS) && refresh(windows, window))
    throw new Fault('notResponding', { window });
}

/** Throws unless the window can receive input at all: it is not hidden, elevated, hung or closed. */
export function requireReachable(desktop: Desktop, window: WindowInfo): void {
  requireShown(desktop, window);
  if (desktop.commands.outranksAgent(window.handle)) throw new Fault('elevated', { window });
  if (!requireResponding(desktop, window)) throw new Fault('windowGone', { window });
}

/** The fault for a window that is disabled. It quotes the dialog that the window waits for. */
export function waitingForDialog({ windows, controls }: Desktop, window: WindowInfo): Fault {
  const dialog = blockingDialog(windows, window);
  return new Fault('windowDisabled', { window, dialog, content: dialog && controls.dialogContent(dialog.handle) });
}

export function requireEnabledWindow(desktop: Desktop, window: WindowInfo): void {
  if (!desktop.commands.isEnabled(window.handle)) throw waitingForDialog(desktop, window);
}

export function requireOperable(desktop: Desktop, window: WindowInfo): void {
  requireReachable(desktop, window);
  requireIdle(desktop, window);
  requireEnabledWindow(desktop, window);
}

/** Whether a window has closed, or has a dialog of its own that more input would now go past. */
export function isInterrupted({ windows }: Desktop, window: WindowInfo): boolean {
  const front = windows.get(windows.foreground());
  const dialog = front !== undefined && isOrdinary(front) && front.owner === window.handle;
  return dialog || windows.get(window.handle)?.enabled !== true;
}

/** Restores and activates a window. Windows may refuse, so this says whether it is in front now. */
export async function bringForward(action: Action, { handle }: WindowInfo): Promise<boolean> {
  const { windows, commands } = action.desktop;
  const minimized = (): boolean => windows.get(handle)?.state === 'minimized';
  const inFront = (): boolean => windows.foreground() === handle;
  await action.pause();
  if (minimized()) {
    commands.show(handle, 'restore');
    if (!(await action.until(STATE_CHANGE_MS, () => !minimized()))) return false;
  }
  if (inFront()) return true;
  for (const way of ['plain', 'afterInput', 'attached'] as const) {
    commands.activate(handle, way);
    if (await action.until(ACTIVATION_MS, inFront)) {
      // The window gives one of its controls the focus only when it has handled its activation.
      commands.responds(handle, RESPONSE_MS);
      return true;
    }
  }
  return false;
}

/** The fault for a window that should be in front and is not, by the deepest cause that can be seen. */
export function notInFront(desktop: Desktop, window: WindowInfo): Fault {
  requireUsableSession(desktop);
  requireEnabledWindow(desktop, window);
  return new Fault('focusLost', { window, foreground: desktop.windows.get(desktop.windows.foreground()) });
}

export async function requireInFront(action: Action, window: WindowInfo): Promise<void> {
  if (!(await bringForward(action, window))) throw notInFront(action.desktop, window);
}
