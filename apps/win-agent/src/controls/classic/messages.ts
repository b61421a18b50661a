import { Fault, type Point } from '@deskwire/protocol/model';
import { RESPONSE_MS } from '../../model/desktop.ts';
import { ctl } from '../../native/declarations/control-constants.ts';
import { controls } from '../../native/declarations/controls.ts';
import { user32 } from '../../native/declarations/user32.ts';
import { rootOf, send } from '../../native/hwnd.ts';
import { owned } from '../../native/resources.ts';
import { windowList } from '../../native/windows.ts';

/** Sends a message to a control. One that is gone gives `undefined`; one that does not answer is a fault. */
export function ask(handle: number, message: number, wParam = 0, lParam = 0): number | undefined {
  const answer = send(handle, message, wParam, lParam, RESPONSE_MS);
  if (answer !== undefined || !user32.IsWindow(handle)) return answer;
  const window = windowList.get(rootOf(handle));
  if (window) throw new Fault('notResponding', { window });
  return undefined;
}

/** Tells a control of a click at a point of its client area, for what it has no message to do. The pointer stays. */
export function postClick(handle: number, { x, y }: Point): void {
  // The point is in the control's own pixels, so there must be nothing for Windows to scale.
  using _own = owned(user32.SetThreadDpiAwarenessContext(controls.GetWindowDpiAwarenessContext(handle)), (context) =>
    user32.SetThreadDpiAwarenessContext(context),
  );
  const packed = ((y << 16) | (x & 0xffff)) >>> 0;
  user32.PostMessageW(handle, ctl.WM_LBUTTONDOWN, ctl.MK_LBUTTON, packed);
  user32.PostMessageW(handle, ctl.WM_LBUTTONUP, 0, packed);
}
