import { type Display, intersect, type Rect, sizeOf } from '@deskwire/protocol/model';
import type { Screen } from '../model/desktop.ts';
import { type Capture, frameFromBgrx } from '../model/frame.ts';
import { blackBitmap } from './bitmap.ts';
import { win } from './declarations/constants.ts';
import { gdi32, shcore } from './declarations/graphics.ts';
import { DEVMODEW, MONITORINFOEXW } from './declarations/structs.ts';
import { MONITORENUMPROC, user32 } from './declarations/user32.ts';
import { rectOf } from './hwnd.ts';
import { checked, owned } from './resources.ts';

let monitors: number[] = [];
let collector: number | undefined;

function describe(monitor: number): Omit<Display, 'index'> | undefined {
  const info = MONITORINFOEXW.make({ cbSize: MONITORINFOEXW.size });
  if (!user32.GetMonitorInfoW(monitor, info)) return undefined;
  const { szDevice: device, rcMonitor: bounds, rcWork: workArea, dwFlags } = MONITORINFOEXW.read(info);
  const mode = DEVMODEW.make({ dmSize: DEVMODEW.size });
  user32.EnumDisplaySettingsW(device, win.ENUM_CURRENT_SETTINGS, mode);
  const dpi = Buffer.alloc(4);
  const hasDpi = shcore.GetDpiForMonitor(monitor, win.MDT_EFFECTIVE_DPI, dpi, Buffer.alloc(4)) === win.S_OK;
  return {
    device,
    primary: (dwFlags & win.MONITORINFOF_PRIMARY) !== 0,
    bounds,
    workArea,
    rotation: 90 * DEVMODEW.read(mode).dmDisplayOrientation,
    dpi: hasDpi ? dpi.readUInt32LE() : 96,
  };
}

type Draw = (target: number, screen: number) => void;

function drawOn(bitmap: number, draw: Draw): void {
  using display = owned(checked('GetDC', user32.GetDC(0)), (dc) => user32.ReleaseDC(0, dc));
  using memory = owned(checked('CreateCompatibleDC', gdi32.CreateCompatibleDC(display.value)), (dc) =>
    gdi32.DeleteDC(dc),
  );
  using _previous = owned(gdi32.SelectObject(memory.value, bitmap), (object) =>
    gdi32.SelectObject(memory.value, object),
  );
  draw(memory.value, display.value);
  gdi32.GdiFlush();
}

/** Lets `draw` paint a bitmap whose corner is the corner of `canvas`, and gives back the part called `area`. */
function paint(canvas: Rect, area: Rect, draw: Draw): Capture {
  const { width, height } = sizeOf(canvas);
  const { handle, pixels, [Symbol.dispose]: dispose } = blackBitmap(width, height);
  try {
    drawOn(handle, draw);
    return { ...frameFromBgrx(pixels, canvas, area), [Symbol.dispose]: dispose };
  } catch (error) {
    dispose();
    throw error;
  }
}

export const screen: Screen = {
  displays() {
    collector ??= MONITORENUMPROC((monitor = 0) => monitors.push(monitor));
    monitors = [];
    user32.EnumDisplayMonitors(0, null, collector, 0);
    return monitors.flatMap((monitor) => describe(monitor) ?? []).map((display, index) => ({ index, ...display }));
  },
  capture: (area, parts) =>
    paint(area, area, (target, source) => {
      for (const part of parts) {
        const { left, top } = part;
        const { width, height } = sizeOf(part);
        const copy = win.SRCCOPY | win.CAPTUREBLT;
        checked(
          'BitBlt',
          gdi32.BitBlt(target, left - area.left, top - area.top, width, height, source, left, top, copy),
        );
      }
    }),
};

/** Has a window draw itself, even if it is covered. This blocks for as long as the window's program takes. */
export function printWindow(handle: number, area: Rect): Capture | undefined {
  const outer = rectOf(handle);
  const part = outer && intersect(outer, area);
  if (!outer || !part) return undefined;
  return paint(outer, part, (target) =>
    checked('PrintWindow', user32.PrintWindow(handle, target, win.PW_RENDERFULLCONTENT)),
  );
}
