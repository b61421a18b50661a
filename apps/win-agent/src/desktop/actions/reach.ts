// Everything that must hold before the pointer goes to a control: it is still there and enabled, its window is
// restored, it is scrolled into view, and a hit test finds it at the point. Checks are retried; input never is.
import {
  centreOf,
  contains,
  Fault,
  intersect,
  type Point,
  type Rect,
  sameRect,
  sizeOf,
  type WindowInfo,
} from '@deskwire/protocol/model';
import type { Action } from '../action.ts';
import { settle } from '../effects/settle.ts';
import { type Aim, fire, hitTest, uncover } from '../input/aim.ts';
import { requireKnown } from '../windows/dialogs.ts';
import { bringForward, requireOperable } from '../windows/readiness.ts';
import { isOrdinary, refresh } from '../../model/windows.ts';
import { type Element, keyOf } from '../../model/element.ts';
import { isCellEditor } from './held-value.ts';
import { isOption, isPassive } from '../../model/control-types.ts';
import { type Branch, leaf, locatorOf, nameOf, toNode } from '../lookup/walk.ts';

const MAX_SCROLLS = 200;
const NEAR_LEVELS = 4;
const FAR_LEVELS = 12;

/** The same control, read afresh. A row that now shows something else is gone. */
export function reread(action: Action, branch: Branch): Branch {
  const element = branch.element.again();
  const recycled = element && isOption(element.type) && element.name !== branch.element.name;
  if (!element || recycled) throw new Fault('elementGone', { locator: locatorOf(action, branch) });
  return { ...branch, element };
}

export function requireEnabled(action: Action, branch: Branch): void {
  const { element, window } = branch;
  requireOperable(action.desktop, window);
  requireKnown(action, window);
  if (!element.state().enabled)
    throw new Fault('controlDisabled', {
      window,
      control: { type: element.type, name: nameOf(branch), enabled: false },
    });
}

function* ancestorsOf(element: Element, levels: number): Generator<Element> {
  for (let above = element.parent(), level = 0; above && level < levels; above = above.parent(), level += 1)
    yield above;
}

export function isOutOfView(element: Element): boolean {
  const { rect, offscreen } = element.state();
  if (offscreen || !rect || !element.source.ignoresClipping) return offscreen === true;
  for (const above of ancestorsOf(element, FAR_LEVELS)) {
    // What these open lies outside them.
    if (['ComboBox', 'Menu', 'MenuItem'].includes(above.type)) break;
    const view = above.abilities().scrollPage && above.state().rect;
    const shown = view && intersect(view, rect);
    if (view && (!shown || 2 * sizeOf(shown).height < Math.min(sizeOf(rect).height, sizeOf(view).height))) return true;
  }
  return false;
}

/** Scrolls the nearest container that moves, towards the control, for as long as that gets it anywhere. */
async function scrollTowards(
  action: Action,
  start: Branch,
  step: (container: Element, forward: boolean, distance: number) => Promise<boolean>,
): Promise<Branch> {
  let branch = start;
  for (const container of ancestorsOf(start.element, FAR_LEVELS)) {
    for (let turn = 0; turn < MAX_SCROLLS && isOutOfView(branch.element); turn += 1) {
      const [{ rect }, view] = [branch.element.state(), container.state().rect];
      if (
        !rect ||
        !view ||
        !(await step(container, centreOf(rect).y > centreOf(view).y, Math.abs(centreOf(rect).y - centreOf(view).y)))
      )
        break;
      await settle(action, branch.window, 200);
      branch = reread(action, branch);
      if (sameRect(branch.element.state().rect ?? rect, rect)) break;
    }
    if (!isOutOfView(branch.element)) break;
  }
  return branch;
}

export async function scrollByPattern(action: Action, start: Branch): Promise<Branch> {
  const { scrollIntoView, focus } = start.element.abilities();
  const direct = scrollIntoView ?? (start.element.source.scrollsOnFocus ? focus : undefined);
  if (direct) {
    await action.pause();
    direct();
    await settle(action, start.window, 200);
  }
  return scrollTowards(action, direct ? reread(action, start) : start, async (container, forward) => {
    const { scrollPage } = container.abilities();
    scrollPage?.(forward);
    return scrollPage !== undefined;
  });
}

export function scrollByWheel(action: Action, start: Branch): Promise<Branch> {
  return scrollTowards(action, start, async (container, forward, distance) => {
    const { rect, offscreen } = container.state();
    if (!rect || offscreen || !container.scrollPosition?.(false)) return false;
    const at = centreOf(rect);
    await bringForward(action, start.window);
    await uncover(action, start.window, at);
    const notches = Math.max(1, Math.min(50, Math.floor(distance / 100)));
    await fire(action, hitTest(action.desktop, at), [
      { kind: 'wheel', at, horizontal: false, notches: forward ? -notches : notches },
    ]);
    return true;
  });
}

/** Its middle first. A tree item's box may span its children, and a check box's the empty space beside its label. */
function pointsIn({ type }: Element, rect: Rect): Point[] {
  const { width, height } = sizeOf(rect);
  const [middle, firstLine] = [centreOf(rect), rect.top + Math.min(9, height >> 1)];
  const left = { x: rect.left + Math.min(type === 'TreeItem' ? 40 : 8, width >> 1), y: firstLine };
  const right = { x: rect.right - 1 - Math.min(8, width >> 1), y: rect.bottom - 1 - Math.min(4, height >> 1) };
  return type === 'TreeItem' && height > 40 ? [left, middle] : [middle, left, right];
}

/** `inside` and `behind` mean that the hit test found a part of the control, or a container of it. */
function relation(target: Element, hit: Element | undefined): 'same' | 'inside' | 'behind' | 'other' {
  const wanted = keyOf({ ...target.address, word: undefined });
  if (!hit || keyOf(hit.address) === wanted) return 'same';
  // A cell whose value was refused keeps its editor open over itself.
  if (target.cell?.() && isCellEditor(hit, target)) return 'same';
  let passive = isPassive(hit.type);
  for (const above of ancestorsOf(hit, NEAR_LEVELS)) {
    if (keyOf(above.address) === wanted) return passive ? 'same' : 'inside';
    passive &&= isPassive(above.type);
  }
  for (const above of ancestorsOf(target, FAR_LEVELS)) if (keyOf(above.address) === keyOf(hit.address)) return 'behind';
  return hit.source.labelsPassClicks && ['Text', 'Group', 'Image'].includes(hit.type) ? 'behind' : 'other';
}

function isOwnPopup(found: WindowInfo, window: WindowInfo): boolean {
  return !isOrdinary(found) && (found.pid === window.pid || found.owner === window.handle);
}

async function exposedPoint(action: Action, branch: Branch, points: Point[]): Promise<Aim> {
  const { desktop, ui } = action;
  const { element, window } = branch;
  const host = ui.windowOf(element);
  const reaches = (found: WindowInfo | undefined): boolean =>
    found !== undefined &&
    (found.handle === host ||
      found.handle === window.handle ||
      (element.source.drawsInPopups && isOwnPopup(found, window)));
  const exposed = (): Point[] => points.filter((point) => reaches(desktop.windows.at(point)));
  if (exposed().length === 0 && points[0]) await uncover(action, window, points[0]);

  let fallback: Point | undefined;
  let cover: Element | undefined;
  for (const at of exposed()) {
    const hit = ui.atAsSeenBy(element, at);
    const related = relation(element, hit);
    if (related === 'same') return { ...hitTest(desktop, at), element };
    if (related === 'other' || (related === 'inside' && hit?.type === element.type)) cover ??= hit;
    else fallback ??= at;
  }
  if (fallback) return { ...hitTest(desktop, fallback), element };
  const node = toNode(action, branch);
  throw cover
    ? new Fault('coveredByControl', { node, by: toNode(action, leaf(cover, window)) })
    : new Fault('outOfReach', { node });
}

/** One hit test saves asking about every container above it. */
function isPlainlyVisible({ ui }: Action, element: Element): boolean {
  const { rect, offscreen } = element.state();
  const hit = rect && !offscreen && element.source.ignoresClipping ? ui.atAsSeenBy(element, centreOf(rect)) : undefined;
  return hit !== undefined && keyOf(hit.address) === keyOf(element.address);
}

/** Brings a control within reach, and gives a point at which it will be hit. Sends no click. */
export async function reach(action: Action, start: Branch, spot?: 'toggle' | 'expand'): Promise<Aim> {
  const { desktop } = action;
  let branch = start;
  if (refresh(desktop.windows, branch.window)?.state === 'minimized') {
    await bringForward(action, branch.window);
    await settle(action, branch.window);
    branch = reread(action, branch);
  }
  const hidden = !isPlainlyVisible(action, branch.element) && isOutOfView(branch.element);
  if (hidden) branch = await scrollByWheel(action, await scrollByPattern(action, branch));
  const { rect } = branch.element.state();
  const offscreen = hidden && isOutOfView(branch.element);
  const displays = desktop.screen.displays().map(({ bounds }) => bounds);
  const [visible] = displays.flatMap((bounds) => (rect && !offscreen && intersect(rect, bounds)) || []);
  const hotspot = spot && branch.element.hotspot?.(spot);
  if (!visible || (hotspot && !displays.some((bounds) => contains(bounds, hotspot))))
    throw new Fault('outOfReach', { node: toNode(action, branch) });
  return {
    ...(await exposedPoint(action, branch, hotspot ? [hotspot] : pointsIn(branch.element, visible))),
    label: branch.label,
  };
}
