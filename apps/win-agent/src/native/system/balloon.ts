import { win } from '../declarations/constants.ts';
import { shell32 } from '../declarations/shell.ts';
import { NOTIFYICONDATAW } from '../declarations/structs.ts';
import { user32 } from '../declarations/user32.ts';

const SHOWN_MS = 15_000;
const [TITLE_UNITS, MESSAGE_UNITS] = [63, 255];

function fit(text: string, units: number): string {
  return text.length <= units ? text : `${text.slice(0, units - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** Shows a notification from a temporary tray icon. Returns undefined when there is no tray. */
export function showBalloon(title: string, message: string): { cut: boolean } | undefined {
  const window = user32.CreateWindowExW(0, 'STATIC', null, 0, 0, 0, 0, 0, win.HWND_MESSAGE, 0, 0, null);
  const identity = { cbSize: NOTIFYICONDATAW.size, hWnd: window };
  const icon = NOTIFYICONDATAW.make({
    ...identity,
    uFlags: win.NIF_ICON | win.NIF_TIP,
    hIcon: user32.LoadIconW(0, win.IDI_INFORMATION),
    szTip: 'Deskwire',
  });
  const balloon = NOTIFYICONDATAW.make({
    ...identity,
    uFlags: win.NIF_INFO,
    // An empty text would mean taking the notification away.
    szInfo: fit(message, MESSAGE_UNITS) || ' ',
    szInfoTitle: fit(title, TITLE_UNITS),
    dwInfoFlags: win.NIIF_INFO,
  });
  const shown = shell32.Shell_NotifyIconW(win.NIM_ADD, icon) && shell32.Shell_NotifyIconW(win.NIM_MODIFY, balloon);
  setTimeout(
    () => {
      shell32.Shell_NotifyIconW(win.NIM_DELETE, icon);
      user32.DestroyWindow(window);
    },
    shown ? SHOWN_MS : 0,
  );
  if (!shown) return undefined;
  return { cut: title.length > TITLE_UNITS || message.length > MESSAGE_UNITS };
}
