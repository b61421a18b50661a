// Actions that put text or a number into a control.
import { Fault, type ReadBack } from '@deskwire/protocol/model';
import { normalizeBreaks } from '../input/batches.ts';
import { compareCell, editorOver, fillCell } from '../input/cell.ts';
import { type Filled, fill, readBack } from '../input/fill.ts';
import { decimalSeparator, numberIn } from '../input/formatting.ts';
import { type Keyboard, PostedKeys } from '../input/keyboard.ts';
import { difference } from '../input/read-back.ts';
import { visit } from '../input/submitting.ts';
import { typeText } from '../input/typing.ts';
import { requireOperable } from '../windows/readiness.ts';
import type { Check, Interaction } from './interaction.ts';
import type { Messages } from '../../model/element.ts';
import { heldValue } from './held-value.ts';
import { type Branch, isFault, leaf, nameOf, toNode } from '../lookup/walk.ts';

const MAX_KEY_ROUNDS = 12;
const MAX_KEYS_A_ROUND = 100;

type Put = Pick<Filled, 'readBack' | 'holder'>;

/** The control itself, or the text box of a combo box or a spinner. */
export function fieldIn(branch: Branch): Branch {
  const { element, window } = branch;
  if ((element.type !== 'ComboBox' && element.type !== 'Spinner') || element.field?.()) return branch;
  const inner = element.buddy?.() ?? element.children?.('visible').items.find(({ type }) => type === 'Edit');
  return inner ? leaf(inner, window, nameOf(branch)) : branch;
}

async function byKeys(interaction: Interaction, branch: Branch, text: string, clear: boolean): Promise<Put> {
  // Pasted line breaks and tabs stay text. As keys they would press the default button or move the focus.
  const method = /[\r\n\t]/.test(text) ? 'paste' : 'auto';
  const typing = { text, clear, method, at: { branch }, caret: 'end', enter: false, confined: true } as const;
  const result = await typeText(interaction.action, interaction.services, typing);
  interaction.used('input');
  interaction.busy = result.busy;
  return result;
}

/** Tells the program all that a person's typing would: that the field is entered, each character, and that it is left. */
async function byMessages(
  interaction: Interaction,
  branch: Branch,
  messages: Messages,
  text: string,
  clear: boolean,
): Promise<Put> {
  const { action } = interaction;
  const { element, window, label } = branch;
  action.verified.forget(element);
  await visit(action, window, messages.enter());
  action.verified.requireUnchangedOnLeaving(window);
  requireOperable(action.desktop, window);
  const filling = { text: normalizeBreaks(text), clear, caret: 'end', method: 'auto', label } as const;
  const filled = await fill(
    action,
    new PostedKeys(action, window, messages),
    interaction.services.clipboard,
    element,
    filling,
  );
  interaction.used('uia');
  interaction.busy = filled.busy;
  if (!interaction.undisturbed || messages.isTransient()) return filled;
  await visit(action, window, messages.leave());
  return changedSince(interaction, filled);
}

/** Reads a verified text again. */
export function changedSince({ action }: Interaction, put: Put): Put {
  const [change] = action.verified.takeChanges([put.holder?.address]);
  return change ? { ...put, readBack: { ...difference(change.verified, change.found), later: true } } : put;
}

/** The provider stores the text, and its program may never hear of it. So a match is no proof, though a mismatch is. */
async function byValuePattern(interaction: Interaction, branch: Branch, text: string): Promise<ReadBack> {
  const { setValue } = branch.element.abilities();
  const set = interaction.byPattern(setValue && (() => setValue(text)), branch);
  if (!set) throw interaction.cannot();
  await set();
  const field = branch.element.field?.();
  if (!field || field.password) return { outcome: 'unread', why: field ? 'password' : 'noText' };
  const result = await readBack(interaction.action, field, () => normalizeBreaks(text));
  return result.outcome === 'match' ? { outcome: 'unread', why: 'noText', unproven: 'written' } : result;
}

async function withoutInput(
  interaction: Interaction,
  branch: Branch,
  text: string,
  clear: boolean,
): Promise<Put | undefined> {
  const { element } = branch;
  const messages = element.messages?.();
  if (messages) return byMessages(interaction, branch, messages, text, clear);
  const open = interaction.byPattern(element.abilities().edit, branch, 'edit');
  if (!open) return undefined;
  // Asked to edit a cell whose editor is open, WinForms commits the editor's text without validating it.
  if (editorOver(interaction.action, branch, 'messages')) {
    await interaction.beforePattern(branch, undefined);
    interaction.used('uia');
  } else await open();
  const filling = { text, clear, caret: 'end', method: 'auto' } as const;
  return fillCell(interaction.action, undefined, interaction.services.clipboard, branch, filling);
}

export async function putText(interaction: Interaction, given: string, replace: boolean): Promise<Put> {
  const { via } = interaction.request;
  const branch = fieldIn(interaction.branch);
  const { element, window } = branch;
  if (element.state().readOnly)
    throw new Fault('readOnly', { window, control: { type: element.type, name: nameOf(branch), enabled: true } });
  // Keys for a button or a list would press or choose things.
  if (!element.field?.() && !['Edit', 'Document', 'Pane', 'Custom'].includes(element.type)) throw interaction.cannot();
  const whole = (): string => {
    const earlier = replace ? '' : heldValue(element, 'text');
    if (earlier === undefined) throw interaction.cannot();
    return (element.cell?.() && compareCell(element, '').outcome === 'match' ? '' : earlier) + given;
  };
  // A cell's editor opens on its whole text.
  const [text, clear] = element.cell?.() ? [whole(), true] : [given, replace];
  if (via === 'uia') {
    const put = await withoutInput(interaction, branch, text, clear);
    return put ?? { readBack: await byValuePattern(interaction, branch, whole()), holder: undefined };
  }
  try {
    return await byKeys(interaction, branch, text, clear);
  } catch (error) {
    const put =
      via === 'auto' && isFault(error, 'outOfReach') && (await withoutInput(interaction, branch, text, clear));
    if (put) return put;
    throw error;
  }
}

/** Steps towards a value with the keyboard, learning the size of each kind of step from what it does. */
async function stepTo(interaction: Interaction, keyboard: Keyboard, goal: number, read: () => number): Promise<void> {
  const pressTimes = async (key: string, times: number): Promise<number> => {
    const before = read();
    await keyboard.send(Array.from({ length: times }, () => keyboard.chord([key])).flat());
    await interaction.settle();
    return (read() - before) / times;
  };
  for (const keys of [
    ['pageup', 'pagedown'],
    ['right', 'left'],
  ] as const) {
    if (read() === goal) return;
    // Which key of a pair raises the value differs between controls, and at an end one of them does nothing.
    const step = (await pressTimes(keys[0], 1)) || -(await pressTimes(keys[1], 1));
    if (step === 0) continue;
    for (let round = 0; round < MAX_KEY_ROUNDS; round += 1) {
      const times = Math.round((goal - read()) / step);
      if (times === 0 || (await pressTimes(keys[times > 0 ? 0 : 1], Math.min(Math.abs(times), MAX_KEYS_A_ROUND))) === 0)
        break;
    }
  }
}

export async function setRange(interaction: Interaction): Promise<Check | undefined> {
  const { action, branch, request } = interaction;
  const { element, window } = branch;
  const goal = Number(request.value);
  const { range, readOnly } = element.state();
  const box = fieldIn(branch);
  const typed = box !== branch || (element.type === 'Spinner' && element.field?.() !== undefined);
  if (!range && !typed) throw interaction.cannot();
  if (readOnly)
    throw new Fault('readOnly', { window, control: { type: element.type, name: nameOf(branch), enabled: true } });
  if (goal < (range?.min ?? goal) || goal > (range?.max ?? goal))
    throw new Fault('outOfRange', { node: toNode(action, branch), value: goal });

  const judge = (value: number | undefined): Check => ({
    expected: String(goal),
    found: value === undefined ? undefined : String(value),
    reached: value !== undefined && Math.abs(value - goal) <= 1e-9 * Math.max(1, Math.abs(goal)),
  });
  const { focus, setRange: set } = element.abilities();
  if (typed && (request.via !== 'uia' || !set || box.element.messages?.())) {
    const digits = goal.toLocaleString('en', { useGrouping: false, maximumFractionDigits: 20 });
    const { readBack: result } = await putText(interaction, digits.replace('.', decimalSeparator()), true);
    const shown = (): Check => {
      const now = box.element.again();
      const text = now && heldValue(now, 'text');
      const position = element.again()?.state().range?.value;
      return { ...judge(position ?? numberIn(text ?? '')), found: position?.toString() ?? text };
    };
    interaction.recheck = shown;
    if (result.outcome === 'unread') return judge(undefined);
    return result.outcome === 'match' ? judge(goal) : { ...shown(), reached: false };
  }

  const valueOf = (now: Branch['element'] | undefined): number | undefined => now?.state().range?.value;
  const check = (): Check => judge(valueOf(element.again()));
  async function byStepping(): Promise<void> {
    const keyboard = await interaction.keyboard();
    await interaction.beforePattern(branch, undefined, true);
    focus?.();
    if (!(await action.until(500, () => element.again()?.state().focused, 20)))
      throw new Fault('outOfReach', { node: toNode(action, branch) });
    interaction.used('input');
    await stepTo(interaction, keyboard, goal, () => valueOf(element.again()) ?? goal);
  }
  const pattern = interaction.byPattern(set && (() => set(goal)));
  const input = focus && element.type === 'Slider' ? byStepping : undefined;
  let result = await interaction.attempt({ input, pattern, check }, judge(valueOf(element)));
  // Steps may be too coarse for the value. The pattern is then the drag that a person would make, and tells the program so.
  if (
    result?.reached === false &&
    request.via === 'auto' &&
    pattern &&
    !interaction.via.includes('uia') &&
    interaction.undisturbed
  ) {
    await pattern();
    result = await interaction.awaitGoal(check);
  }
  interaction.verify(branch, 'range', result, valueOf(element)?.toString());
  return result;
}
