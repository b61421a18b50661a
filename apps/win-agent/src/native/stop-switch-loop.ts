import { type MessagePort, receiveMessageOnPort } from 'node:worker_threads';
import {
  ENDING,
  type IndicatorState,
  type Role,
  THREAD_ID,
  type ThreadData,
  type ThreadMessage,
} from '../model/stop-switch-thread.ts';
import { win } from './declarations/constants.ts';
import { MSG } from './declarations/structs.ts';
import { kernel32 } from './declarations/system.ts';
import { user32 } from './declarations/user32.ts';
import { Indicator } from './indicator.ts';
import { makeStackTopReadable } from './wine-stack.ts';

/** The pause hotkey has one id for each set of modifiers, below this. */
const RESUME_ID = 100;

/** Wakes the stop switch's thread, so that it reads its message port. */
export function wakeThread(id: number): void {
  user32.PostThreadMessageW(id, win.WM_NULL, 0, 0);
}

/** Runs the message loop of the stop switch's thread, until the process ends. */
export function runMessageLoop({ hotkeys, shared }: ThreadData, port: MessagePort): void {
  makeStackTopReadable();
  user32.SetThreadDpiAwarenessContext(win.DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2);
  const tell = (message: ThreadMessage): void => port.postMessage(message, []);
  const register = (role: Role, firstId: number): void => {
    const { vk, modifiers } = hotkeys[role];
    const [own] = modifiers.map((set, at) => user32.RegisterHotKey(0, firstId + at, set | win.MOD_NOREPEAT, vk));
    tell({ t: 'registered', role, ok: own !== 0 });
  };
  let indicator: Indicator | undefined;
  let wasPaused = false;
  const apply = ({ paused, text }: IndicatorState): void => {
    // The resume hotkey is registered only during a pause. Other programs can use it otherwise, and no earlier key can
    // resume.
    if (paused && !wasPaused) register('resume', RESUME_ID);
    if (!paused && wasPaused) user32.UnregisterHotKey(0, RESUME_ID);
    wasPaused = paused;
    indicator ??= new Indicator();
    if (text === undefined) indicator.hide();
    else indicator.show(text, paused);
    tell({ t: 'shown', inScreenshots: indicator.inScreenshots });
  };

  const buffer = MSG.make();
  // A thread has no message queue until it has called a function such as PeekMessage.
  user32.PeekMessageW(buffer, 0, 0, 0, win.PM_NOREMOVE);
  Atomics.store(shared, THREAD_ID, kernel32.GetCurrentThreadId());
  register('pause', 0);
  register('resume', RESUME_ID);
  user32.UnregisterHotKey(0, RESUME_ID);
  while (Atomics.load(shared, ENDING) === 0) {
    for (let next = receiveMessageOnPort(port); next; next = receiveMessageOnPort(port)) apply(next.message);
    if (user32.GetMessageW(buffer, 0, 0, 0) <= 0) return;
    const { message, wParam, time } = MSG.read(buffer);
    if (message !== win.WM_HOTKEY) user32.DispatchMessageW(buffer);
    else {
      const ageMs = Math.max(0, (kernel32.GetTickCount() - time) | 0);
      tell({ t: 'pressed', role: wParam === RESUME_ID ? 'resume' : 'pause', ageMs });
    }
  }
}
