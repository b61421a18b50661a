// A strip at the top of the primary display. It is a static control that shows a bitmap, so Windows paints it with no
// call into JavaScript. Being layered and transparent keeps it out of hit tests and of the agent's window lists.
import { release } from 'node:os';
import { win } from './declarations/constants.ts';
import { gdi32 } from './declarations/graphics.ts';
import { RECT } from './declarations/structs.ts';
import { kernel32 } from './declarations/system.ts';
import { user32 } from './declarations/user32.ts';

/** As 0xBBGGRR. */
const COLOURS = { active: 0xc2_57_0b, paused: 0x1e_26_b3, text: 0xff_ff_ff };
const FONT_PIXELS = 14;
/** Earlier builds accept WDA_EXCLUDEFROMCAPTURE, but put a black box in the picture. */
const FIRST_BUILD_THAT_EXCLUDES = 19_041;
const REPAINT_MS = 250;
const PROBES = 8;

function draw(text: string, colour: number, fontPixels: number): { bitmap: number; width: number; height: number } {
  const screen = user32.GetDC(0);
  const dc = gdi32.CreateCompatibleDC(screen);
  // biome-ignore format: one call
  const font = gdi32.CreateFontW(-fontPixels, 0, 0, 0, win.FW_SEMIBOLD, 0, 0, 0, win.DEFAULT_CHARSET, 0, 0, win.ANTIALIASED_QUALITY, 0, 'Segoe UI');
  gdi32.SelectObject(dc, font);
  const format = win.DT_SINGLELINE | win.DT_NOPREFIX;
  const measured = RECT.make();
  user32.DrawTextW(dc, text, -1, measured, format | win.DT_CALCRECT);
  const [width, height] = [RECT.read(measured).right + 2 * fontPixels, 2 * fontPixels];
  const bitmap = gdi32.CreateCompatibleBitmap(screen, width, height);
  const whole = RECT.make({ right: width, bottom: height });
  gdi32.SelectObject(dc, bitmap);
  gdi32.SetBkColor(dc, colour);
  gdi32.SetTextColor(dc, COLOURS.text);
  gdi32.ExtTextOutW(dc, 0, 0, win.ETO_OPAQUE, whole, null, 0, null);
  user32.DrawTextW(dc, text, -1, whole, format | win.DT_CENTER | win.DT_VCENTER);
  gdi32.DeleteDC(dc);
  gdi32.DeleteObject(font);
  user32.ReleaseDC(0, screen);
  return { bitmap, width, height };
}

export class Indicator {
  readonly inScreenshots: boolean;
  private readonly window: number;
  private bitmap = 0;
  private shown: { left: number; top: number; width: number; height: number; colour: number } | undefined;

  constructor() {
    const extended =
      win.WS_EX_LAYERED | win.WS_EX_TRANSPARENT | win.WS_EX_NOACTIVATE | win.WS_EX_TOOLWINDOW | win.WS_EX_TOPMOST;
    const style = (win.WS_POPUP | win.WS_DISABLED | win.SS_BITMAP) >>> 0;
    this.window = user32.CreateWindowExW(extended, 'Static', null, style, 0, 0, 1, 1, 0, 0, 0, null);
    user32.SetLayeredWindowAttributes(this.window, 0, 255, win.LWA_ALPHA);
    this.inScreenshots =
      Number(release().split('.')[2]) < FIRST_BUILD_THAT_EXCLUDES ||
      !user32.SetWindowDisplayAffinity(this.window, win.WDA_EXCLUDEFROMCAPTURE);
  }

  show(text: string, paused: boolean): void {
    const colour = paused ? COLOURS.paused : COLOURS.active;
    const scale = (user32.GetDpiForWindow(this.window) || 96) / 96;
    const { bitmap, width, height } = draw(text, colour, Math.round(FONT_PIXELS * scale));
    const replaced = user32.SendMessageW(this.window, win.STM_SETIMAGE, win.IMAGE_BITMAP, bitmap);
    // The control may have been showing a copy of its own.
    for (const old of new Set([replaced, this.bitmap])) if (old !== 0) gdi32.DeleteObject(old);
    this.bitmap = bitmap;
    const workArea = RECT.make();
    user32.SystemParametersInfoW(win.SPI_GETWORKAREA, 0, workArea, 0);
    const area = RECT.read(workArea);
    const [left, top] = [Math.round((area.left + area.right - width) / 2), area.top];
    const flags = win.SWP_NOACTIVATE | win.SWP_SHOWWINDOW;
    user32.SetWindowPos(this.window, win.HWND_TOPMOST, left, top, width, height, flags);
    user32.UpdateWindow(this.window);
    this.shown = { left, top, width, height, colour };
  }

  /** If screenshots would show the indicator, this returns only once the area under it has been repainted. */
  hide(): void {
    if (!this.shown) return;
    const { left, top, width, height, colour } = this.shown;
    this.shown = undefined;
    user32.ShowWindow(this.window, win.SW_HIDE);
    if (!this.inScreenshots) return;
    const screen = user32.GetDC(0);
    const columns = Array.from({ length: PROBES }, (_, at) => left + Math.floor((at * (width - 1)) / (PROBES - 1)));
    const lingers = (x: number): boolean =>
      [top, top + height - 1].some((y) => gdi32.GetPixel(screen, x, y) === colour);
    for (const end = performance.now() + REPAINT_MS; columns.some(lingers) && performance.now() < end; )
      kernel32.Sleep(2);
    user32.ReleaseDC(0, screen);
  }
}
