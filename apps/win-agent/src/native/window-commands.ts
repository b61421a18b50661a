import type { WindowCommands } from '../model/desktop.ts';
import { win } from './declarations/constants.ts';
import { MSG } from './declarations/structs.ts';
import { kernel32 } from './declarations/system.ts';
import { user32 } from './declarations/user32.ts';
import { classOf, holdsMouse, pidOf, rectOf, send, styleOf, threadOf } from './hwnd.ts';
import { takesPostedMessages } from './idle.ts';
import { nudgePointer } from './input.ts';
import { checked, owned } from './resources.ts';
import { integrityOf } from './token.ts';
import { frameOf, GHOST } from './windows.ts';

const SHOW = { minimize: win.SW_MINIMIZE, maximize: win.SW_MAXIMIZE, restore: win.SW_RESTORE };
const SHORTEST_PROBE_MS = 20;
const QUIETLY = win.SWP_NOACTIVATE | win.SWP_ASYNCWINDOWPOS;

function responds(handle: number, timeoutMs: number): boolean {
  return classOf(handle) !== GHOST && send(handle, win.WM_NULL, 0, 0, timeoutMs) !== undefined;
}

/** Runs `work` while attached to the input queue of the thread that owns a window. */
function asThreadOf(window: number, work: () => unknown): void {
  // Sharing an input queue with a hung thread would hang this one.
  if (window === 0 || !responds(window, 200)) return;
  const own = kernel32.GetCurrentThreadId();
  const theirs = threadOf(window);
  // A thread can be attached only once it has a message queue.
  user32.PeekMessageW(MSG.make(), 0, 0, 0, 0);
  using attached = owned(user32.AttachThreadInput(own, theirs, 1), () => user32.AttachThreadInput(own, theirs, 0));
  if (attached.value) work();
}

export function focusChild(handle: number): void {
  asThreadOf(handle, () => user32.SetFocus(handle));
}

let ownIntegrity: number | undefined;

export const windowCommands: WindowCommands = {
  responds,
  isIdle(handle, timeoutMs) {
    const end = performance.now() + timeoutMs;
    return (
      responds(handle, timeoutMs) && takesPostedMessages(handle, Math.max(SHORTEST_PROBE_MS, end - performance.now()))
    );
  },
  holdsMouse,
  isEnabled: (handle) => (styleOf(handle) & win.WS_DISABLED) === 0,
  outranksAgent(handle) {
    // A ghost window belongs to the window manager. Its real fault is that the window behind it does not respond.
    if (classOf(handle) === GHOST) return false;
    ownIntegrity ??= integrityOf(process.pid);
    const theirs = integrityOf(pidOf(handle));
    if (theirs !== undefined && ownIntegrity !== undefined) return theirs > ownIntegrity;
    // Another account's token cannot be read. Posting a message that means nothing shows whether input would be blocked.
    const posted = user32.PostMessageW(handle, user32.RegisterWindowMessageW('Deskwire.Probe'), 0, 0);
    return !posted && kernel32.GetLastError() === win.ERROR_ACCESS_DENIED;
  },
  activate(handle, way) {
    if (way === 'attached') return asThreadOf(user32.GetForegroundWindow(), () => user32.SetForegroundWindow(handle));
    // The process that sent the latest input may choose the foreground window.
    if (way === 'afterInput') nudgePointer();
    user32.SetForegroundWindow(handle);
  },
  raise: (handle) => void user32.SetWindowPos(handle, 0, 0, 0, 0, 0, win.SWP_NOMOVE | win.SWP_NOSIZE | QUIETLY),
  show: (handle, how) => void user32.ShowWindowAsync(handle, SHOW[how]),
  place(handle, wanted) {
    const outer = rectOf(handle);
    const frame = frameOf(handle);
    if (!outer || !frame) return;
    // SetWindowPos counts the invisible resize border, which callers never see.
    const left = wanted.left + outer.left - frame.left;
    const top = wanted.top + outer.top - frame.top;
    const width = wanted.right + outer.right - frame.right - left;
    const height = wanted.bottom + outer.bottom - frame.bottom - top;
    checked('SetWindowPos', user32.SetWindowPos(handle, 0, left, top, width, height, win.SWP_NOZORDER | QUIETLY));
  },
  close: (handle) => void checked('PostMessageW', user32.PostMessageW(handle, win.WM_CLOSE, 0, 0)),
};
