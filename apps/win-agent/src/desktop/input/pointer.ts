import { Fault, type Hit, type Params, type Place, type Point, type WindowInfo } from '@deskwire/protocol/model';
import type { Action, TaskResult } from '../action.ts';
import type { Button, InputEvent } from '../../model/desktop.ts';
import { settle } from '../effects/settle.ts';
import type { Element } from '../../model/element.ts';
import { relocate } from '../lookup/lookup.ts';
import { reach, reread, requireEnabled } from '../actions/reach.ts';
import type { Branch } from '../lookup/walk.ts';
import { requireInFront, requireReachable } from '../windows/readiness.ts';
import { isOrdinary } from '../../model/windows.ts';
import {
  type Aim,
  aim,
  arrive,
  describeHit,
  fire,
  hitTest,
  ifProviderAnswers,
  requireOnScreen,
  requireShownAt,
  withElement,
} from './aim.ts';
import type { ClickSpacer } from './click-spacer.ts';
import { actsOnRelease, clickAfterLeaving, leaveField, pressOf } from './submitting.ts';
import { chordEvents } from '../../native/virtual-keys.ts';

const STEP_MS = 10;
const FEWEST_STEPS = 4;
const GLIDE_MS = 60;
const DRAG_MS = 250;

function markSent(action: Action, count: number, total: number): void {
  action.note({ sent: { count, total, unit: 'steps' } });
}

/** A pixel, or a control that has been found. */
export type Spot = Point | { branch: Branch; spot?: 'toggle' | 'expand' | undefined };

export function spotFor(action: Action, place: Place): Spot {
  return 'source' in place ? { branch: relocate(action, place) } : place;
}

async function aimAt(
  action: Action,
  at: Spot,
  purpose: 'hover' | 'wheel' | 'press',
  within?: WindowInfo,
): Promise<Aim> {
  if (!('branch' in at)) return aim(action, at, purpose, within);
  action.note({ target: at.branch.window });
  if (purpose === 'press') requireEnabled(action, at.branch);
  return reach(action, at.branch, at.spot);
}

export interface Press {
  at: Spot;
  button: Button;
  clicks: number;
  ctrl?: boolean;
  /** The click only puts the focus into a field, or goes on with what an earlier one of the same call began. */
  enters?: boolean;
}

export async function press(
  action: Action,
  spacer: ClickSpacer,
  { at, button, clicks, ctrl = false, enters = false }: Press,
  within?: WindowInfo,
): Promise<{ target: Aim; hit: Hit }> {
  const { verified } = action;
  const aimAgain = (): Promise<Aim> =>
    aimAt(action, 'branch' in at ? { ...at, branch: reread(action, at.branch) } : at, 'press', within);
  let target = await aimAt(action, at, 'press', within);
  const { window, element } = target;
  const opens = clicks > 1 && !element?.field?.() ? 'commit' : undefined;
  const submits = enters || verified.isEmpty ? undefined : (pressOf(element) ?? opens);
  // A click into a text field changes nothing in it.
  if (!verified.isEmpty && !element?.field?.()) verified.forget(element);
  const unleft = enters || button !== 'left' || clicks > 1 || ctrl ? undefined : verified.unleft(window);
  const inHalves = unleft !== undefined && actsOnRelease(element);
  if (unleft && submits && !inHalves && isOrdinary(window)) await leaveField(action, window, 'input');
  if (await spacer.before(action, target.at, button)) target = await aimAgain();
  // Named now, since the click may destroy it.
  const hit = describeHit(target);
  const once: InputEvent[] = [true, false].map((down) => ({ kind: 'button', at: target.at, button, down }));
  // Ctrl goes down and up in the same batch as the click, so nothing can leave it held.
  const modifier = ctrl ? chordEvents(['ctrl'], action.desktop.input, 0) : [];
  const events = [...modifier.slice(0, 1), ...Array.from({ length: clicks }, () => once).flat(), ...modifier.slice(1)];
  try {
    if (inHalves) await clickAfterLeaving(action, target, unleft, submits);
    else await fire(action, target, events, () => enters || verified.requireUnchanged(window, submits));
  } catch (error) {
    if (inHalves) spacer.pressed(action, target.at, button);
    throw error;
  }
  spacer.pressed(action, target.at, button);
  if (!enters) verified.sending(window, element, submits);
  return { target, hit };
}

export async function click(
  action: Action,
  spacer: ClickSpacer,
  params: Params<'pointer.click'>,
): Promise<TaskResult<'pointer.click'>> {
  const { target, hit } = await press(action, spacer, { ...params, at: spotFor(action, params.at) });
  markSent(action, 1, 1);
  const busy = await settle(action, target.window);
  const toggles = !busy && target.element?.state().toggle !== undefined;
  const toggle = toggles ? ifProviderAnswers(() => target.element?.again()?.state().toggle) : undefined;
  return { hit: { ...hit, control: hit.control && { ...hit.control, toggle } }, busy };
}

/** Passes through the points in between, paced, because Windows merges moves that arrive together. */
async function glide(
  action: Action,
  from: Point,
  to: Point,
  durationMs: number,
  onStep?: (done: number, total: number) => void,
): Promise<void> {
  const steps = Math.max(FEWEST_STEPS, Math.round(durationMs / STEP_MS));
  const started = action.clock.now();
  for (let step = 1; step < steps; step += 1) {
    await action.pause(Math.max(1, started + (durationMs * step) / steps - action.clock.now()));
    const along = (a: number, b: number): number => Math.round(a + ((b - a) * step) / steps);
    await action.send([{ kind: 'move', at: { x: along(from.x, to.x), y: along(from.y, to.y) } }]);
    onStep?.(step, steps);
  }
  await action.pause(STEP_MS);
  await arrive(action, to);
}

async function drag(
  action: Action,
  spacer: ClickSpacer,
  from: Point,
  to: Point,
  durationMs: number,
): Promise<TaskResult<'pointer.move'>> {
  const { desktop } = action;
  requireOnScreen(desktop, to);
  await spacer.before(action, from, 'left');
  const source = await aim(action, from, 'press');
  const destination = hitTest(desktop, to).window;
  if (destination.handle !== source.window.handle) requireReachable(desktop, destination);
  const start = describeHit(source);
  // Asked now: during a drag the program is in a loop of its own.
  const hit = describeHit(withElement(action, hitTest(desktop, to)));
  action.verified.forget(source.element);
  await fire(action, source, [{ kind: 'button', at: from, button: 'left', down: true }]);
  spacer.pressed(action, from, 'left');
  markSent(action, 0, 1);
  // An interrupted drag ends where it began, so that nothing is dropped somewhere along the way.
  let drop = from;
  try {
    await glide(action, from, to, durationMs, (done, total) => {
      if (done % 10 === 1) markSent(action, done, total);
    });
    // A drop target accepts only once it has seen the pointer over it.
    await settle(action, source.window, 100);
    requireShownAt(desktop, to);
    drop = to;
  } finally {
    desktop.input.send([
      { kind: 'move', at: drop },
      { kind: 'button', at: drop, button: 'left', down: false },
    ]);
  }
  markSent(action, 1, 1);
  const busy = await settle(action, source.window);
  return { start, hit, cursor: desktop.input.cursor(), busy };
}

function cursorOf({ desktop }: Action): Point {
  const cursor = desktop.input.cursor();
  if (!cursor) throw new Fault('sessionUnusable', { state: 'secureDesktop' });
  return cursor;
}

export async function hover(action: Action, to: Spot, from?: Point, durationMs = GLIDE_MS): Promise<Aim> {
  const target = await aimAt(action, to, 'hover');
  if (from) await arrive(action, from);
  await glide(action, from ?? cursorOf(action), target.at, durationMs);
  // Where a host system echoes pointer moves, an earlier point can reach the app last. Saying the end again is harmless.
  await settle(action, target.window);
  await arrive(action, target.at);
  return target;
}

export async function move(
  action: Action,
  spacer: ClickSpacer,
  params: Params<'pointer.move'>,
): Promise<TaskResult<'pointer.move'>> {
  const { from, durationMs } = params;
  const to = spotFor(action, params.to);
  if (from) requireOnScreen(action.desktop, from);
  if (params.drag) {
    const start = from ?? cursorOf(action);
    return drag(
      action,
      spacer,
      start,
      'branch' in to ? (await reach(action, to.branch)).at : to,
      durationMs ?? DRAG_MS,
    );
  }
  const target = await hover(action, to, from, durationMs);
  const busy = await settle(action, target.window);
  return { hit: describeHit(target), cursor: action.desktop.input.cursor(), busy };
}

/** The nearest control, from this one outwards, that scrolls along an axis. */
function scrollerOf(element: Element | undefined, horizontal: boolean, levels = 12): Element | undefined {
  if (!element || levels === 0) return undefined;
  return element.scrollPosition?.(horizontal) ? element : scrollerOf(element.parent(), horizontal, levels - 1);
}

export async function scroll(
  action: Action,
  { at, direction, notches }: Params<'pointer.scroll'>,
): Promise<TaskResult<'pointer.scroll'>> {
  const { input } = action.desktop;
  const target = await aimAt(action, at ? spotFor(action, at) : cursorOf(action), 'wheel');
  const { window } = target;
  if (!input.wheelFollowsPointer() && window.enabled && (window.kind === 'app' || window.kind === 'dialog'))
    await requireInFront(action, window);
  // The wheel changes the value of a slider, a spinner or a combo box.
  if (target.element?.type !== 'Document' && !target.element?.field?.()?.multiline)
    action.verified.forget(target.element);
  const horizontal = direction === 'left' || direction === 'right';
  const scroller = ifProviderAnswers(() => scrollerOf(target.element ?? action.ui.root(window), horizontal));
  const position = (): TaskResult<'pointer.scroll'>['before'] =>
    ifProviderAnswers(() => scroller?.again()?.scrollPosition?.(horizontal));
  const before = scroller?.scrollPosition?.(horizontal);
  const hit = describeHit(scroller && scroller.type !== 'Window' ? { ...target, element: scroller } : target);
  const notch: InputEvent = {
    kind: 'wheel',
    at: target.at,
    horizontal,
    notches: direction === 'up' || direction === 'right' ? 1 : -1,
  };
  await fire(
    action,
    target,
    Array.from({ length: notches }, () => notch),
  );
  markSent(action, 1, 1);
  let busy = await settle(action, window);
  let after = busy ? undefined : position();
  // Smooth scrolling goes on after the last notch has been taken.
  for (let last = before, round = 0; after && after.position !== last?.position && round < 20; round += 1) {
    last = after;
    busy = await settle(action, window);
    after = busy ? undefined : position();
  }
  return { hit, before, after, busy };
}
