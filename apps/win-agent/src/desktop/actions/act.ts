import type { Params } from '@deskwire/protocol/model';
import type { Action } from '../action.ts';
import type { Outcome } from '../task-runner.ts';
import { describeControl } from '../input/aim.ts';
import { hover } from '../input/pointer.ts';
import { bringForward, requireReachable } from '../windows/readiness.ts';
import { expand, select, toggle } from './act-state.ts';
import { changedSince, fieldIn, putText, setRange } from './act-value.ts';
import { type Check, Doing, type Means } from './interaction.ts';
import type { Element } from '../../model/element.ts';
import { resolveTarget } from '../lookup/lookup.ts';
import { isOutOfView, requireEnabled, scrollByPattern, scrollByWheel } from './reach.ts';
import { toNode } from '../lookup/walk.ts';

type Request = Params<'ui.act'>;
type Found = Pick<Outcome<'ui.act'>, 'check' | 'readBack' | 'toggle'>;

/** What a click stands for: Invoke, Toggle or Select, else opening the control. */
function defaultPattern(doing: Doing): (() => Promise<void>) | undefined {
  const { branch } = doing;
  const can = branch.element.abilities();
  const { expand: open } = can;
  const press = (['invoke', 'toggle', 'select'] as const).find((name) => can[name]);
  if (press) return doing.byPattern(can[press], branch, press);
  return doing.byPattern(open && (() => open(!branch.element.state().expanded)), branch, 'expand');
}

async function click(doing: Doing): Promise<Found> {
  const { branch, request } = doing;
  const input = (): Promise<void> => doing.click(branch);
  const pattern = defaultPattern(doing);
  const patternFirst = request.action === 'invoke' && request.via === 'auto' && pattern;
  await doing.attempt(patternFirst ? { pattern } : { input, pattern });
  const toggles = branch.element.state().toggle !== undefined && !doing.busy;
  return { toggle: toggles ? branch.element.again()?.state().toggle : undefined };
}

function flag(
  doing: Doing,
  yes: string,
  read: (element: Element) => boolean,
  element = doing.branch.element,
): [() => Check, Check] {
  const judge = (now: typeof element | undefined): Check => {
    const reached = now !== undefined && read(now);
    return { expected: yes, found: now && (reached ? yes : `not ${yes}`), reached };
  };
  return [() => judge(element.again()), judge(element)];
}

async function focus(doing: Doing): Promise<Check | undefined> {
  const branch = fieldIn(doing.branch);
  const [check, before] = flag(doing, 'focused', (element) => element.state().focused === true, branch.element);
  const inFront = doing.action.desktop.windows.foreground() === branch.window.handle;
  const give = doing.byPattern(branch.element.abilities().focus, branch);
  const pattern = give && (() => bringForward(doing.action, branch.window).then(give));
  // Anywhere but in a text field, a click would do more than focus.
  const input = branch.element.field?.() ? () => doing.click(branch) : undefined;
  return doing.attempt({ input, pattern, check }, { ...before, reached: before.reached && inFront });
}

async function scrollIntoView(doing: Doing): Promise<Check | undefined> {
  const { action, branch, request } = doing;
  const [check, before] = flag(doing, 'on screen', (element) => !isOutOfView(element));
  if (before.reached) return before;
  // The wheel may have a long way to go, so here the pattern comes first.
  if (request.via !== 'input') {
    doing.used('uia');
    const after = await scrollByPattern(action, branch);
    if (request.via === 'uia' || !isOutOfView(after.element)) return check();
  }
  doing.used('input');
  await scrollByWheel(action, branch);
  return check();
}

async function pointerOnly(doing: Doing, input: () => Promise<void>): Promise<Found> {
  await doing.attempt({ input });
  return {};
}

async function enter(doing: Doing, replace: boolean): Promise<Found> {
  const put = await putText(doing, doing.request.value ?? '', replace);
  const { readBack } = (await doing.watch()) ? changedSince(doing, put) : put;
  return { readBack };
}

const ACTIONS: Record<Request['action'], (doing: Doing) => Promise<Found>> = {
  click,
  invoke: click,
  double_click: (doing) => pointerOnly(doing, () => doing.click(doing.branch, { clicks: 2 })),
  right_click: (doing) => pointerOnly(doing, () => doing.click(doing.branch, { button: 'right' })),
  hover: (doing) =>
    pointerOnly(doing, async () => {
      await hover(doing.action, { branch: doing.branch });
      doing.used('input');
      await doing.settle();
    }),
  toggle: async (doing) => ({ check: await toggle(doing) }),
  select: async (doing) =>
    doing.request.value !== undefined && doing.branch.element.cell?.()
      ? enter(doing, true)
      : { check: await select(doing) },
  expand: async (doing) => ({ check: await expand(doing, true) }),
  collapse: async (doing) => ({ check: await expand(doing, false) }),
  set_value: (doing) => enter(doing, true),
  type: (doing) => enter(doing, false),
  set_range: async (doing) => ({ check: await setRange(doing) }),
  focus: async (doing) => ({ check: await focus(doing) }),
  scroll_into_view: async (doing) => ({ check: await scrollIntoView(doing) }),
};

export async function act(action: Action, means: Means, request: Request): Promise<Outcome<'ui.act'>> {
  const branch = await resolveTarget(action, request.target, request, 'act');
  action.note({ target: branch.window });
  if (request.action === 'hover' || request.action === 'scroll_into_view')
    requireReachable(action.desktop, branch.window);
  else requireEnabled(action, branch);
  // Described now, since the action may destroy it.
  const node = toNode(action, branch);
  const cell = branch.element.cell?.() && describeControl(branch.element).cell;
  const doing = new Doing(action, means, request, branch);
  const found = await ACTIONS[request.action](doing);
  const last = !found.readBack && (await doing.watch()) && found.check?.reached ? doing.recheck?.() : undefined;
  if (last?.reached === false && last.found !== undefined) {
    found.check = last;
    action.verified.forget(fieldIn(branch).element, { withRadioButtons: true });
  }
  return { ...found, node, cell, window: branch.window, via: doing.via, busy: doing.busy };
}
