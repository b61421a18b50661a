// Recognises and blanks the windows of programs that a pairing key may neither read nor operate.
import { enclose, intersect, type Rect, type WindowInfo } from '@deskwire/protocol/model';
import type { Desktop, Layer, WindowList } from '../../model/desktop.ts';
import { type Capture, paintOver } from '../../model/frame.ts';
import { isHiddenProgram, ownersOf } from '../../model/windows.ts';

/** A hidden program's own window, or one that another process shows for it, such as a file picker. */
export function isHiddenWindow(windows: WindowList, hidden: readonly string[], window: WindowInfo): boolean {
  if (hidden.length === 0) return false;
  const itsOwn = ({ process }: WindowInfo): boolean => isHiddenProgram(hidden, process);
  if (itsOwn(window) || ownersOf(windows, window).some(itsOwn)) return true;
  // Windows replaces a hung window with a ghost window, which has "(Not Responding)" after its title.
  return window.hung && windows.all().some((real) => real.hung && itsOwn(real) && window.title.startsWith(real.title));
}

function without(rect: Rect, hole: Rect): Rect[] {
  const cut = intersect(rect, hole);
  if (!cut) return [rect];
  return [
    { ...rect, bottom: cut.top },
    { ...rect, top: cut.bottom },
    { ...cut, left: rect.left, right: cut.left },
    { ...cut, left: cut.right, right: rect.right },
  ].filter(({ left, top, right, bottom }) => left < right && top < bottom);
}

/** Returns each hidden window's rectangle, with the rectangles of the opaque windows in front of it. */
function exposures({ windows }: Desktop, hidden: readonly string[]): Map<number, { rect: Rect; covers: Rect[] }> {
  const layers: Layer[] =
    windows.layers?.() ?? windows.all().map((window) => ({ window, opaque: window.kind !== 'popup' }));
  const found = new Map<number, { rect: Rect; covers: Rect[] }>();
  const covers: Rect[] = [];
  for (const { window, opaque } of layers) {
    if (window.state === 'minimized') continue;
    if (isHiddenWindow(windows, hidden, window)) found.set(window.handle, { rect: window.rect, covers: [...covers] });
    else if (opaque) covers.push(window.rect);
  }
  return found;
}

/**
 * Captures the screen with hidden programs blanked. Windows may move during the copy, so they are listed before and
 * after it. The area spanning both positions is blanked, except for what was covered both times.
 */
export function captureFor(desktop: Desktop, hidden: readonly string[], area: Rect, parts: readonly Rect[]): Capture {
  if (hidden.length === 0) return desktop.screen.capture(area, parts);
  const before = exposures(desktop, hidden);
  const frame = desktop.screen.capture(area, parts);
  const after = exposures(desktop, hidden);
  const blanks = [...new Set([...before.keys(), ...after.keys()])].flatMap((handle) => {
    const positions = [before, after].flatMap((listing) => listing.get(handle) ?? []);
    const span = enclose(positions.map(({ rect }) => rect));
    return positions.flatMap(({ covers }) =>
      covers.reduce((left, cover) => left.flatMap((rect) => without(rect, cover)), [span]),
    );
  });
  return paintOver(frame, area, blanks);
}
