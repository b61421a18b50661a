import {
  type Display,
  enclose,
  Fault,
  intersect,
  type Params,
  type Rect,
  type Result,
  type WindowInfo,
} from '@deskwire/protocol/model';
import { type Desktop, requireUsableSession } from '../../model/desktop.ts';
import { isOrdinary } from '../../model/windows.ts';
import type { DesktopState } from '../effects/desktop-state.ts';
import { findWindow, isEveryWindow } from '../windows/resolve.ts';
import { requireShown } from '../windows/restricted-desktop.ts';
import type { Capturer, Picture, PictureRequest } from './encode.ts';

type Request = Params<'screen.capture'>;

/** Asks a covered window to draw itself with PrintWindow. Returns undefined if that fails or takes too long. */
export type WindowPrinter = (
  handle: number,
  request: PictureRequest,
  signal: AbortSignal,
) => Promise<Picture | undefined>;

/** The parts of the chosen displays that lie within the window and the region. */
function visibleParts(
  displays: Display[],
  { displays: indexes, region }: Request,
  window: WindowInfo | undefined,
): Rect[] {
  const chosen = [...(indexes?.length ? new Set(indexes) : displays.keys())].map((index) => {
    const display = displays[index];
    if (!display) throw new Fault('noSuchDisplay', { index, count: displays.length });
    return display.bounds;
  });
  let parts = chosen;
  for (const area of [window?.rect, region]) {
    const within = parts;
    if (area) parts = within.flatMap((part) => intersect(part, area) ?? []);
    if (area && parts.length === 0) throw new Fault('offScreen', { area, displays: within });
  }
  if (parts.length === 0) throw new Fault('sessionUnusable', { state: 'disconnected' });
  return parts;
}

/** The window's own dialogs and menus belong in its picture; another program's window does not. */
function coverOf(state: DesktopState, window: WindowInfo, area: Rect): WindowInfo | undefined {
  const index = state.windows.findIndex(({ handle }) => handle === window.handle);
  const above = state.windows.slice(0, Math.max(0, index));
  const foreign = (other: WindowInfo): boolean => other.pid !== window.pid || other.kind === 'app';
  if (!isOrdinary(window)) return undefined;
  return above.find(
    (other) => other.state !== 'minimized' && isOrdinary(other) && foreign(other) && intersect(other.rect, area),
  );
}

export async function takeScreenshot(
  desktop: Desktop,
  { print, capturer, hidden }: { print: WindowPrinter; capturer: Capturer; hidden: readonly string[] },
  state: DesktopState,
  request: Request,
  signal: AbortSignal,
): Promise<Omit<Result<'screen.capture'>, 'windows' | 'foreground'>> {
  requireUsableSession(desktop);
  const query = request.window?.trim() && !isEveryWindow(request.window) ? request.window : undefined;
  const window = query === undefined ? undefined : findWindow(desktop.windows, query, 'look');
  requireShown(desktop, window);
  if (window?.state === 'minimized') throw new Fault('minimized', { window });
  const displays = desktop.screen.displays();
  const parts = visibleParts(displays, request, window);
  const area = enclose(parts);
  const cursor = desktop.input.cursor();

  const { scale, columns, rows, annotate, boxes } = request;
  const shown = annotate ? state.windows.filter((other) => isOrdinary(other) && other.state !== 'minimized') : [];
  const marks = {
    columns,
    rows,
    boxes,
    outlines: shown.map(({ rect }) => rect),
    pointer: annotate ? cursor : undefined,
  };
  const wanted = { area, scale, marks: annotate || columns || rows || boxes ? marks : undefined };

  const by = window && coverOf(state, window, area);
  const printed = window && by && !window.hung ? await print(window.handle, wanted, signal) : undefined;
  const picture = printed ?? (await capturer.capture({ ...wanted, parts, hidden }, signal));
  return { ...picture, area, cursor, displays, window, cover: by && { by, drawn: printed !== undefined } };
}
