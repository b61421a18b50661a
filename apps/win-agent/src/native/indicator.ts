// A strip at the top of the primary display. It is a static control that shows a bitmap, so Windows paints it with no
// call into JavaScript. Being layered and transparent keeps it out of hit tests and of the agent's window lists.
import { release } from 'node:os';
import { win } from './declarations/constants.ts';
import { gdi32 } from './declarations/graphics.ts';
import { panel, panelGdi, panelKernel, panelUser } from './declarations/panel.ts';
import { RECT } from './declarations/structs.ts';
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
  const font = panelGdi.CreateFontW(-fontPixels, 0, 0, 0, panel.FW_SEMIBOLD, 0, 0, 0, panel.DEFAULT_CHARSET, 0, 0, panel.ANTIALIASED_QUALITY, 0, 'Segoe UI');
  gdi32.SelectObject(dc, font);
  const format = panel.DT_SINGLELINE | panel.DT_NOPREFIX;
  const measured = RECT.make();
  panelUser.DrawTextW(dc, text, -1, measured, format | panel.DT_CALCRECT);
  const [width, height] = [RECT.read(measured).right + 2 * fontPixels, 2 * fontPixels];
  const bitmap = panelGdi.CreateCompatibleBitmap(screen, width, height);
  const whole = RECT.make({ right: width, bottom: height });
  gdi32.SelectObject(dc, bitmap);
  panelGdi.SetBkColor(dc, colour);
  panelGdi.SetTextColor(dc, COLOURS.text);
  panelGdi.ExtTextOutW(dc, 0, 0, panel.ETO_OPAQUE, whole, null, 0, null);
  panelUser.DrawTextW(dc, text, -1, whole, format | panel.DT_CENTER | panel.DT_VCENTER);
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
      win.WS_EX_LAYERED | win.WS_EX_TRANSPARENT | win.WS_EX_NOACTIVATE | win.WS_EX_TOOLWINDOW | panel.WS_EX_TOPMOST;
    const style = (panel.WS_POPUP | win.WS_DISABLED | win.SS_BITMAP) >>> 0;
    this.window = user32.CreateWindowExW(extended, 'Static', null, style, 0, 0, 1, 1, 0, 0, 0, null);
    panelUser.SetLayeredWindowAttributes(this.window, 0, 255, panel.LWA_ALPHA);
    this.inScreenshots =
      Number(release().split('.')[2]) < FIRST_BUILD_THAT_EXCLUDES ||
      !panelUser.SetWindowDisplayAffinity(this.window, panel.WDA_EXCLUDEFROMCAPTURE);
  }

  show(text: string, paused: boolean): void {
    const colour = paused ? COLOURS.paused : COLOURS.active;
    const scale = (panelUser.GetDpiForWindow(this.window) || 96) / 96;
    const { bitmap, width, height } = draw(text, colour, Math.round(FONT_PIXELS * scale));
    const replaced = panelUser.SendMessageW(this.window, panel.STM_SETIMAGE, panel.IMAGE_BITMAP, bitmap);
    // The control may have been showing a copy of its own.
    for (const old of new Set([replaced, this.bitmap])) if (old !== 0) gdi32.DeleteObject(old);
    this.bitmap = bitmap;
    const workArea = RECT.make();
    user32.SystemParametersInfoW(panel.SPI_GETWORKAREA, 0, workArea, 0);
    const area = RECT.read(workArea);
    const [left, top] = [Math.round((area.left + area.right - width) / 2), area.top];
    const flags = win.SWP_NOACTIVATE | panel.SWP_SHOWWINDOW;
    user32.SetWindowPos(this.window, panel.HWND_TOPMOST, left, top, width, height, flags);
    panelUser.UpdateWindow(this.window);
    this.shown = { left, top, width, height, colour };
  }

  /** If screenshots would show the indicator, this returns only once the area under it has been repainted. */
  hide(): void {
    if (!this.shown) return;
    const { left, top, width, height, colour } = this.shown;
    this.shown = undefined;
    panelUser.ShowWindow(this.window, panel.SW_HIDE);
    if (!this.inScreenshots) return;
    const screen = user32.GetDC(0);
    const columns = Array.from({ length: PROBES }, (_, at) => left + Math.floor((at * (width - 1)) / (PROBES - 1)));
    const lingers = (x: number): boolean =>
      [top, top + height - 1].some((y) => panelGdi.GetPixel(screen, x, y) === colour);
    for (const end = performance.now() + REPAINT_MS; columns.some(lingers) && performance.now() < end; )
      panelKernel.Sleep(2);
    user32.ReleaseDC(0, screen);
  }
}
