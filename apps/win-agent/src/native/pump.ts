import { win } from './declarations/constants.ts';
import { MSG } from './declarations/structs.ts';
import { user32 } from './declarations/user32.ts';

/** Answers the messages for this thread's windows, which Node's event loop knows nothing of. */
export function pumpMessages(everyMs: number): Disposable {
  const message = MSG.make();
  const timer = setInterval(() => {
    while (user32.PeekMessageW(message, 0, 0, 0, win.PM_REMOVE)) user32.DispatchMessageW(message);
  }, everyMs);
  return { [Symbol.dispose]: () => clearInterval(timer) };
}
