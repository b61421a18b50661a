// Actions whose goal is a state that can be read back: toggled, expanded, selected.
import { type ElementState, Fault } from '@deskwire/protocol/model';
import type { Check, Interaction } from './interaction.ts';
import { heldValue } from './held-value.ts';
import { equals } from '../lookup/lookup.ts';
import { normalizeName } from '../lookup/names.ts';
import { reread, requireEnabled } from './reach.ts';
import { isOption } from '../../model/control-types.ts';
import { type Branch, flatten, grow, leaf, nameOf, toNode } from '../lookup/walk.ts';

const MAX_OPTIONS = 30;

/** Gives a check of one fact, and that check's answer for the control as it was found. */
function checking(
  branch: Branch,
  expected: string,
  read: (state: ElementState) => string | undefined,
): [() => Check, Check] {
  const judge = (state: ElementState | undefined): Check => {
    const found = state && read(state);
    return { expected, found, reached: found === expected };
  };
  return [() => judge(branch.element.again()?.state()), judge(branch.element.state())];
}

export async function toggle(interaction: Interaction): Promise<Check | undefined> {
  const { action, request } = interaction;
  let { branch } = interaction;
  const start = branch.element.state().toggle;
  // A control whose state cannot be read can be flipped, but not set.
  if (!start && (request.value !== undefined || branch.element.type !== 'CheckBox')) throw interaction.cannot();
  const goal = request.value ?? (start === 'on' ? 'off' : 'on');
  let result: Check | undefined;
  // A control with three states may pass through the third on the way.
  for (let step = 0; step < 2; step += 1) {
    const [check, before] = checking(branch, goal, (state) => state.toggle);
    const moved = (): Check => {
      const now = check();
      return { ...now, reached: now.found !== before.found };
    };
    const ways = {
      input: () => interaction.click(branch, { spot: 'toggle' }),
      pattern: interaction.byPattern(branch.element.abilities().toggle, branch, 'toggle'),
    };
    result = await interaction.attempt({ ...ways, check: moved }, before);
    interaction.recheck = check;
    result = result && { ...result, reached: result.found === goal };
    const passing = result?.found === 'mixed' || before.found === 'mixed';
    if (!result || result.reached || !passing || result.found === before.found || !interaction.undisturbed) break;
    branch = reread(action, branch);
  }
  interaction.verify(branch, 'toggle', result);
  return result;
}

export function expand(
  interaction: Interaction,
  open: boolean,
  branch = interaction.branch,
): Promise<Check | undefined> {
  const { element } = branch;
  const { expand: ability } = element.abilities();
  // A click on a menu item that opens nothing runs its command, and a click to close what may be closed opens it.
  const known = element.state().expanded !== undefined;
  if (!known && !(open && (ability || element.type === 'ComboBox'))) throw interaction.cannot();
  const word = (expanded: boolean | undefined): string | undefined =>
    expanded === undefined ? undefined : expanded ? 'expanded' : 'collapsed';
  const [check, before] = checking(branch, word(open) ?? '', (state) => word(state.expanded));
  async function input(): Promise<void> {
    await interaction.click(branch, element.type === 'TreeItem' ? {} : { spot: 'expand' });
    // A click on a tree item only selects it, and where its arrow is cannot be known.
    if (element.type !== 'TreeItem' || check().reached) return;
    await (await interaction.keyboard()).press([open ? 'right' : 'left']);
    await interaction.settle();
  }
  // The middle of a split button or an expander is something else than its arrow.
  const opensOnClick = ['ComboBox', 'MenuItem', 'TreeItem'].includes(element.type);
  const pattern = interaction.byPattern(ability && (() => ability(open)), branch, 'expand');
  return interaction.attempt({ input: opensOnClick ? input : undefined, pattern, check }, before);
}

function selectItem(
  interaction: Interaction,
  item: Branch,
  check: () => Check,
  before: Check,
): Promise<Check | undefined> {
  const { select, invoke } = item.element.abilities();
  const pattern = select
    ? interaction.byPattern(select, item, 'select')
    : interaction.byPattern(invoke, item, 'invoke');
  return interaction.attempt({ input: () => interaction.click(item), pattern, check }, before);
}

/** Choosing a tab, a menu's item or a tree's is a way of getting somewhere, not a value for a form to submit. */
function verifySelection(interaction: Interaction, item: Branch, result: Check | undefined): Check | undefined {
  if (['RadioButton', 'ListItem'].includes(item.element.type)) interaction.verify(item, 'selection', result);
  return result;
}

async function optionsOf(
  interaction: Interaction,
  container: Branch,
  value: string,
): Promise<{ options: Branch[]; more: number }> {
  const root = leaf(container.element, container.window, container.label);
  await grow(
    interaction.action,
    root,
    { reach: 'all' },
    container.element.type === 'MenuItem' ? interaction.action.ui.popups(container.window) : [],
  );
  const options = flatten(root.children).filter(({ element }) => isOption(element.type));
  const listed = equals(options, { name: value }).length > 0;
  const distant = listed
    ? []
    : (container.element.itemsNamed?.(value) ?? []).map((element) => ({
        ...leaf(element, container.window),
        parent: root,
      }));
  return { options: [...options, ...distant], more: root.omitted ?? 0 };
}

function choose(
  interaction: Interaction,
  { options, more }: { options: Branch[]; more: number },
  value: string,
): Branch | Fault {
  const { action, branch } = interaction;
  const whole = options.filter((option) => normalizeName(nameOf(option)) === normalizeName(value));
  const [only, ...others] = whole.length > 0 ? whole : equals(options, { name: value });
  if (only && others.length === 0) return only;
  if (only)
    return new Fault('elementAmbiguous', {
      query: value,
      matches: [only, ...others].slice(0, 8).map((option) => toNode(action, option)),
    });
  const names = options.slice(0, MAX_OPTIONS).map((option) => nameOf(option).slice(0, 200));
  return new Fault('optionNotFound', {
    node: toNode(action, branch),
    value,
    options: names,
    more: more + options.length - names.length,
  });
}

export async function select(interaction: Interaction): Promise<Check | undefined> {
  const { action, request, branch } = interaction;
  const selected = (state: ElementState): string | undefined =>
    state.selected === undefined ? undefined : state.selected ? 'selected' : 'not selected';
  if (request.value === undefined) {
    if (!isOption(branch.element.type) && !branch.element.abilities().select) throw interaction.cannot();
    return verifySelection(
      interaction,
      branch,
      await selectItem(interaction, branch, ...checking(branch, 'selected', selected)),
    );
  }
  const { value } = request;
  const { type } = branch.element;
  const drops = type === 'ComboBox' || type === 'MenuItem';
  const current = type === 'ComboBox' ? heldValue(branch.element, 'choice') : undefined;
  if (current !== undefined && normalizeName(current) === normalizeName(value)) {
    const already = { expected: current, found: current, reached: true };
    interaction.verify(branch, 'choice', already);
    return already;
  }

  // A classic combo box knows its options while closed, so a miss there opens nothing.
  let option = choose(interaction, await optionsOf(interaction, branch, value), value);
  const unknown = option instanceof Fault && 'options' in option.facts && option.facts.options.length === 0;
  const opens =
    drops &&
    branch.element.state().expanded !== true &&
    (unknown || (!(option instanceof Fault) && request.via !== 'uia'));
  const close = async (): Promise<unknown> =>
    opens && branch.element.again()?.state().expanded && expand(interaction, false, reread(action, branch));
  if (opens) {
    await expand(interaction, true);
    option = choose(interaction, await optionsOf(interaction, reread(action, branch), value), value);
  }
  if (option instanceof Fault) {
    await close();
    throw option;
  }
  requireEnabled(action, option);
  const expected = nameOf(option);
  const shown = (): Check => {
    const element = branch.element.again();
    const found = element && heldValue(element, 'choice');
    return { expected, found, reached: found === expected };
  };
  const [check, before] =
    type === 'ComboBox'
      ? [shown, { expected, found: current, reached: false }]
      : checking(option, 'selected', selected);
  const result = await selectItem(interaction, option, check, before);
  if (interaction.undisturbed) await close();
  if (type === 'ComboBox') interaction.verify(branch, 'choice', result, current);
  else verifySelection(interaction, option, result);
  interaction.recheck = check;
  return result && type !== 'ComboBox' && result.reached ? { expected, found: expected, reached: true } : result;
}
