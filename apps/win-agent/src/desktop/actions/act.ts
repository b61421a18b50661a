import type { Params } from '@deskwire/protocol/model';
import type { Action, TaskResult } from '../action.ts';
import { describeControl } from '../input/aim.ts';
import { hover } from '../input/pointer.ts';
import { bringForward, requireReachable } from '../windows/readiness.ts';
import { expand, select, toggle } from './act-state.ts';
import { changedSince, fieldIn, putText, setRange } from './act-value.ts';
import { type Check, Interaction, type InputServices } from './interaction.ts';
import type { Element } from '../../model/element.ts';
import { resolveTarget } from '../lookup/lookup.ts';
import { isOutOfView, requireEnabled, scrollByPattern, scrollByWheel } from './reach.ts';
import { toNode } from '../lookup/walk.ts';

type Request = Params<'ui.act'>;
type Found = Pick<TaskResult<'ui.act'>, 'check' | 'readBack' | 'toggle'>;

/** What a click stands for: Invoke, Toggle or Select, else opening the control. */
function defaultPattern(interaction: Interaction): (() => Promise<void>) | undefined {
  const { branch } = interaction;
  const can = branch.element.abilities();
  const { expand: open } = can;
  const press = (['invoke', 'toggle', 'select'] as const).find((name) => can[name]);
  if (press) return interaction.byPattern(can[press], branch, press);
  return interaction.byPattern(open && (() => open(!branch.element.state().expanded)), branch, 'expand');
}

async function click(interaction: Interaction): Promise<Found> {
  const { branch, request } = interaction;
  const input = (): Promise<void> => interaction.click(branch);
  const pattern = defaultPattern(interaction);
  const patternFirst = request.action === 'invoke' && request.via === 'auto' && pattern;
  await interaction.attempt(patternFirst ? { pattern } : { input, pattern });
  const toggles = branch.element.state().toggle !== undefined && !interaction.busy;
  return { toggle: toggles ? branch.element.again()?.state().toggle : undefined };
}

function flag(
  interaction: Interaction,
  yes: string,
  read: (element: Element) => boolean,
  element = interaction.branch.element,
): [() => Check, Check] {
  const judge = (now: typeof element | undefined): Check => {
    const reached = now !== undefined && read(now);
    return { expected: yes, found: now && (reached ? yes : `not ${yes}`), reached };
  };
  return [() => judge(element.again()), judge(element)];
}

async function focus(interaction: Interaction): Promise<Check | undefined> {
  const branch = fieldIn(interaction.branch);
  const [check, before] = flag(interaction, 'focused', (element) => element.state().focused === true, branch.element);
  const inFront = interaction.action.desktop.windows.foreground() === branch.window.handle;
  const give = interaction.byPattern(branch.element.abilities().focus, branch);
  const pattern = give && (() => bringForward(interaction.action, branch.window).then(give));
  // Anywhere but in a text field, a click would do more than focus.
  const input = branch.element.field?.() ? () => interaction.click(branch) : undefined;
  return interaction.attempt({ input, pattern, check }, { ...before, reached: before.reached && inFront });
}

async function scrollIntoView(interaction: Interaction): Promise<Check | undefined> {
  const { action, branch, request } = interaction;
  const [check, before] = flag(interaction, 'on screen', (element) => !isOutOfView(element));
  if (before.reached) return before;
  // The wheel may have a long way to go, so here the pattern comes first.
  if (request.via !== 'input') {
    interaction.used('uia');
    const after = await scrollByPattern(action, branch);
    if (request.via === 'uia' || !isOutOfView(after.element)) return check();
  }
  interaction.used('input');
  await scrollByWheel(action, branch);
  return check();
}

async function pointerOnly(interaction: Interaction, input: () => Promise<void>): Promise<Found> {
  await interaction.attempt({ input });
  return {};
}

async function enter(interaction: Interaction, replace: boolean): Promise<Found> {
  const put = await putText(interaction, interaction.request.value ?? '', replace);
  const { readBack } = (await interaction.watch()) ? changedSince(interaction, put) : put;
  return { readBack };
}

const ACTIONS: Record<Request['action'], (interaction: Interaction) => Promise<Found>> = {
  click,
  invoke: click,
  double_click: (interaction) => pointerOnly(interaction, () => interaction.click(interaction.branch, { clicks: 2 })),
  right_click: (interaction) =>
    pointerOnly(interaction, () => interaction.click(interaction.branch, { button: 'right' })),
  hover: (interaction) =>
    pointerOnly(interaction, async () => {
      await hover(interaction.action, { branch: interaction.branch });
      interaction.used('input');
      await interaction.settle();
    }),
  toggle: async (interaction) => ({ check: await toggle(interaction) }),
  select: async (interaction) =>
    interaction.request.value !== undefined && interaction.branch.element.cell?.()
      ? enter(interaction, true)
      : { check: await select(interaction) },
  expand: async (interaction) => ({ check: await expand(interaction, true) }),
  collapse: async (interaction) => ({ check: await expand(interaction, false) }),
  set_value: (interaction) => enter(interaction, true),
  type: (interaction) => enter(interaction, false),
  set_range: async (interaction) => ({ check: await setRange(interaction) }),
  focus: async (interaction) => ({ check: await focus(interaction) }),
  scroll_into_view: async (interaction) => ({ check: await scrollIntoView(interaction) }),
};

export async function act(action: Action, services: InputServices, request: Request): Promise<TaskResult<'ui.act'>> {
  const branch = await resolveTarget(action, request.target, request, 'act');
  action.note({ target: branch.window });
  if (request.action === 'hover' || request.action === 'scroll_into_view')
    requireReachable(action.desktop, branch.window);
  else requireEnabled(action, branch);
  // Described now, since the action may destroy it.
  const node = toNode(action, branch);
  const cell = branch.element.cell?.() && describeControl(branch.element).cell;
  const interaction = new Interaction(action, services, request, branch);
  const found = await ACTIONS[request.action](interaction);
  const last =
    !found.readBack && (await interaction.watch()) && found.check?.reached ? interaction.recheck?.() : undefined;
  if (last?.reached === false && last.found !== undefined) {
    found.check = last;
    action.verified.forget(fieldIn(branch).element, { withRadioButtons: true });
  }
  return { ...found, node, cell, window: branch.window, via: interaction.via, busy: interaction.busy };
}
