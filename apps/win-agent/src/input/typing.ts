import { Fault, intersect, type Params, type ReadBack, type WindowInfo } from '@deskwire/protocol/model';
import type { ClipboardLender } from '../clipboard/loan.ts';
import type { Action } from '../desktop/action.ts';
import type { Outcome } from '../desktop/operator.ts';
import type { InputEvent } from '../desktop/ports.ts';
import { awaitIntake, settle, settleFocus } from '../effects/settle.ts';
import { type Element, type FieldState, keyOf, type TextField } from '../ui/element.ts';
import { type Branch, toNode } from '../ui/walk.ts';
import { findWindow, targetWindow } from '../windows/resolve.ts';
import { describeControl, ifProviderAnswers } from './aim.ts';
import { batchesOf, countCharacters, normalizeBreaks } from './batches.ts';
import type { ClickSpacer } from './click-spacer.ts';
import { Keyboard } from './keyboard.ts';
import { paste } from './paste.ts';
import { press, type Spot } from './pointer.ts';
import { compare, expectedAfter, wholeText } from './read-back.ts';

export type Typing = Omit<Params<'keys.type'>, 'at'> & { at?: Spot | undefined };

const PASTE_ABOVE = 2000;
/** How long a field may stay short of its text before that counts as final. */
const LATE_TEXT_MS = 250;

async function clickInto(
  action: Action,
  spacer: ClickSpacer,
  at: Spot,
  { window: query, clear }: Typing,
): Promise<Keyboard> {
  const { windows } = action.desktop;
  const within = query?.trim() ? findWindow(windows, query, 'act') : undefined;
  const wasInFront = windows.foreground();
  const { window, element } = (await press(action, spacer, { at, button: 'left', clicks: 1 }, within)).target;
  action.note({ sent: { count: 0, total: 1, unit: 'steps' } });
  if (window.kind === 'taskbar') {
    // Its search box hands the keyboard to a window of its own.
    const search = await action.until(
      2000,
      () => windows.foreground() !== window.handle && windows.get(windows.foreground()),
    );
    if (search) return Keyboard.lock(action, search);
  }
  await action.until(500, () => windows.foreground() === window.handle);
  // Activation can move the focus before the click has arrived. And a program that selects its text a moment after a
  // click must have done so before text is added to it.
  const arrives = clear && wasInFront === window.handle && element?.state().focused === false;
  await (arrives ? settleFocus(action, window, element) : settle(action, window));
  return new Keyboard(action, window);
}

async function placeCaret(
  action: Action,
  keyboard: Keyboard,
  field: TextField | undefined,
  { clear, caret }: Typing,
  replaced: boolean,
): Promise<void> {
  const where = clear ? 'all' : caret;
  if (where === 'idle') return;
  // Ctrl+A does nothing in many classic fields.
  if (field?.select) field.select(where);
  else await keyboard.press(['ctrl', { all: 'a', start: 'home', end: 'end' }[where]]);
  if (!clear || replaced || field?.length() === 0) return;
  // Never Delete: if the focus is in a file list or a grid after all, that would delete all that Ctrl+A selected.
  await keyboard.press(['backspace']);
  await awaitIntake(action, keyboard.window, {
    measure: () => field?.length(),
    goal: 0,
    quietMs: field?.select ? LATE_TEXT_MS : 10,
  });
}

/** Whether a one-line field has added a suggestion of its own after the text, which Delete would take away again. */
function hasSuggestion(
  control: Element,
  field: TextField,
  start: FieldState,
  expected: (found: string) => string,
): boolean {
  const state = field.multiline ? undefined : field.read();
  if (!state || state.after !== '' || state.selected === '') return false;
  const found = wholeText(state);
  const wanted = expected(found);
  const completed = wanted !== '' && found.startsWith(wanted) && found !== wanted && found !== wholeText(start);
  return completed && control.again()?.state().focused === true;
}

function eventsFor(keyboard: Keyboard, batch: string): InputEvent[] {
  return batch.split('').flatMap((unit): InputEvent[] => {
    if (unit === '\n' || unit === '\t') return keyboard.chord([unit === '\n' ? 'enter' : 'tab']);
    return [true, false].map((down) => ({ kind: 'character', unit: unit.charCodeAt(0), down }));
  });
}

function sameControl(a: Element | undefined, b: Element | undefined): boolean {
  return a !== undefined && b !== undefined && keyOf(a.address) === keyOf(b.address);
}

/** `stayed` is false when an Enter or Tab in the text acted on the window instead of going into the field. */
async function sendKeys(
  action: Action,
  keyboard: Keyboard,
  text: string,
  control: Element | undefined,
  field: TextField | undefined,
  selected: number,
): Promise<{ stayed: boolean; passedPassword?: boolean }> {
  const { window } = keyboard;
  const total = countCharacters(text);
  let count = 0;
  let inField = field;
  let passedPassword: boolean | undefined;
  for (const batch of batchesOf(text)) {
    const length = inField?.length();
    const growth = batch.length + Number(batch.endsWith('\n')) - (count === 0 ? selected : 0);
    await keyboard.send(eventsFor(keyboard, batch));
    count += countCharacters(batch);
    action.note({ sent: { count, total, unit: 'characters' } });
    const measured = inField;
    const navigates = /[\n\t]$/.test(batch);
    await awaitIntake(action, window, {
      measure: () => measured?.length(),
      // A length that ends as it began shows nothing.
      goal: length === undefined || growth === 0 ? undefined : length + growth,
      quietMs: navigates || length !== undefined ? 30 : 8,
    });
    if (!navigates) continue;
    const focused = ifProviderAnswers(() => action.ui.focused(window));
    if (!inField?.multiline || !sameControl(focused, control)) inField = undefined;
    if (count < total && ifProviderAnswers(() => focused?.state().password)) passedPassword = true;
  }
  return { stayed: inField === field, passedPassword };
}

export async function readBack(
  action: Action,
  field: TextField,
  expected: (found: string) => string,
): Promise<ReadBack> {
  let result: ReadBack = { outcome: 'unread', why: 'gone' };
  const matches = (): boolean => {
    const state = field.read();
    result = state ? compare(expected(wholeText(state)), state) : { outcome: 'unread', why: 'gone' };
    return result.outcome !== 'mismatch';
  };
  await action.until(LATE_TEXT_MS, matches, 25);
  return result;
}

/** The control that keys will reach. After a click on a named field, that must be the field or a part of it. */
function focusedControl(action: Action, window: WindowInfo, aimed: Branch | undefined): Element | undefined {
  const focused = ifProviderAnswers(() => action.ui.focused(window));
  if (!aimed || !focused) return focused ?? aimed?.element.again();
  const { element } = aimed;
  const [wanted, found] = [element.state().rect, focused.state().rect];
  // A grid's cell hands the keys to an editor that it lays over itself.
  const overlaps = !wanted || !found || intersect(wanted, found) !== undefined;
  if (sameControl(focused, element) || overlaps)
    return focused.field?.() || !element.field?.() ? focused : element.again();
  if (element.again()?.state().focused) return element.again();
  throw new Fault('focusElsewhere', { node: toNode(action, aimed), focus: describeControl(focused) });
}

export async function typeText(
  action: Action,
  { spacer, clipboard: lender }: { spacer: ClickSpacer; clipboard: ClipboardLender },
  request: Typing,
): Promise<Outcome<'keys.type'>> {
  const { windows } = action.desktop;
  const keyboard = request.at
    ? await clickInto(action, spacer, request.at, request)
    : await Keyboard.lock(action, targetWindow(windows, action.briefing, request.window));
  const { window } = keyboard;
  const aimed = request.at && 'branch' in request.at ? request.at.branch : undefined;
  const control = focusedControl(action, window, aimed);
  const field = control?.field?.();
  const described = control && describeControl(control, aimed?.label);
  if (described && field?.readOnly && (request.text !== '' || request.clear))
    throw new Fault('readOnly', { window, control: described });

  // In a one-line field a final line break submits, so like `enter` it waits until the text has been read back.
  const whole = normalizeBreaks(request.text);
  const submits = field?.multiline === false && whole.endsWith('\n');
  const text = submits ? whole.slice(0, -1) : whole;
  const pastes =
    text !== '' && (request.method === 'paste' || (request.method === 'auto' && countCharacters(text) > PASTE_ABOVE));

  // What is typed or pasted replaces the selection, so nothing is lost if it then cannot be sent.
  await placeCaret(action, keyboard, field, request, pastes || /^[^\n\t]/.test(text));
  const start = field?.read();
  const clipboard = pastes ? await paste(action, keyboard, lender, text, field) : undefined;
  const { stayed, passedPassword } = pastes
    ? { stayed: true }
    : await sendKeys(action, keyboard, text, control, field, start?.selected?.length ?? 0);
  let busy = await settle(action, window);

  let result: ReadBack = { outcome: 'unread', why: field?.password ? 'password' : 'noText' };
  if (field && start && !stayed) result = { outcome: 'unread', why: 'leftField' };
  else if (control && field && start) {
    const expected = (found: string): string => (request.clear ? text : expectedAfter(start, text, found));
    if (hasSuggestion(control, field, start, expected)) await keyboard.press(['delete']);
    result = await readBack(action, field, expected);
  }

  const presses = Number(submits) + Number(request.enter);
  // Submitting text that is known to be wrong, or that has not been pasted yet, cannot be taken back.
  const withheld = result.outcome === 'mismatch' || clipboard === 'pending';
  for (let left = withheld ? 0 : presses; left > 0; left -= 1) {
    await keyboard.press(['enter']);
    busy = await settle(action, window);
  }
  const enter = withheld ? 'withheld' : 'pressed';
  return {
    window,
    control: described,
    method: pastes ? 'paste' : 'keys',
    readBack: result,
    enter: presses > 0 ? enter : undefined,
    passedPassword,
    clipboard,
    busy,
  };
}
