// Controls that have a value or a state, and no items.
import type { ElementState, Rect } from '@deskwire/protocol/model';
import { textOf, type Word } from '../../model/element.ts';
import { win } from '../../native/declarations/constants.ts';
import { POINT } from '../../native/declarations/structs.ts';
import { user32 } from '../../native/declarations/user32.ts';
import { addressOf } from '../../native/ffi.ts';
import { parentOf, styleOf } from '../../native/hwnd.ts';
import type { ClassicControl, ControlProxy } from './classic-control.ts';
import { EditField } from './edit.ts';
import { type Kind, kindOf } from './kinds.ts';
import { ask } from './messages.ts';

const TOGGLES: Record<number, ElementState['toggle']> = { [win.BST_CHECKED]: 'on', [win.BST_INDETERMINATE]: 'mixed' };
const PREVIEW_CHARACTERS = 2000;

export function button(control: ClassicControl, type: string): ControlProxy {
  const style = control.style & win.BS_TYPEMASK;
  const check = (): number => control.ask(win.BM_GETCHECK);
  const clicked = (): void => control.notify(win.BN_CLICKED);
  if (type === 'Button') return { abilities: () => ({ invoke: clicked }) };
  if (type === 'RadioButton') {
    // Only the button itself knows which others are in its group.
    const select = (): void => void user32.PostMessageW(control.handle, win.BM_CLICK, 0, 0);
    return { state: () => ({ selected: check() === win.BST_CHECKED }), abilities: () => ({ select }) };
  }
  if (type !== 'CheckBox') return {};
  function toggle(): void {
    // A check box that is not automatic is set by its program, when it hears of the click.
    const states = { [win.BS_AUTOCHECKBOX as number]: 2, [win.BS_AUTO3STATE as number]: 3 }[style];
    if (states) control.tell(win.BM_SETCHECK, (check() + 1) % states);
    clicked();
  }
  return { state: () => ({ toggle: TOGGLES[check()] ?? 'off' }), abilities: () => ({ toggle }) };
}

/** Returns the start of a window's text. */
export function preview(control: ClassicControl): string {
  const buffer = Buffer.alloc(2 * (PREVIEW_CHARACTERS + 1));
  return buffer
    .toString('utf16le', 0, 2 * control.ask(win.WM_GETTEXT, PREVIEW_CHARACTERS + 1, addressOf(buffer)))
    .toWellFormed();
}

function wordsOf(control: ClassicControl, text: string, rich: boolean, limit: number): Word[] {
  const positionOf = (index: number): { x: number; y: number } | undefined => {
    if (rich) {
      control.memory().write(POINT.make());
      const { address } = control.memory();
      control.memory().whileInUse(() => control.ask(win.EM_POSFROMCHAR, address, index));
      return POINT.read(control.memory().read(POINT.size));
    }
    const packed = control.ask(win.EM_POSFROMCHAR, index);
    return packed === -1 ? undefined : { x: (packed << 16) >> 16, y: packed >> 16 };
  };
  const firstLine = control.style & win.ES_MULTILINE ? control.ask(win.EM_GETFIRSTVISIBLELINE) : 0;
  const first = Math.max(0, control.ask(win.EM_LINEINDEX, firstLine));
  // An edit control tells where a character starts, but not how large it is.
  const [width, height] = [6, 12];
  const words: Word[] = [];
  for (const { 0: word, index } of text.slice(first, first + 50_000).matchAll(/\S+/g)) {
    const [start, last] = [positionOf(first + index), positionOf(first + index + word.length - 1)];
    if (!start || words.length >= limit) break;
    const box: Rect = {
      left: start.x,
      top: start.y,
      right: (last?.y === start.y ? last.x : start.x) + width,
      bottom: start.y + height,
    };
    const { rect, offscreen } = control.place(box);
    if (rect && !offscreen) words.push({ text: word, rect });
    else if (rect && rect.top >= control.client().rect.bottom) break;
  }
  return words;
}

export function edit(control: ClassicControl, rich: boolean): ControlProxy {
  const field = (): EditField => new EditField(control.handle, rich);
  function text(): string | undefined {
    const state = field().read();
    return state && textOf(state);
  }
  return {
    field,
    text,
    value: () => (field().password ? undefined : preview(control)),
    words: (limit) => wordsOf(control, text() ?? '', rich, limit),
    state() {
      const { password, readOnly } = field();
      return { password, readOnly, value: password ? undefined : preview(control) };
    },
  };
}

function postScroll({ handle }: ClassicControl, message: number, code: number, position = 0): void {
  user32.PostMessageW(parentOf(handle), message, ((position << 16) | code) >>> 0, handle);
}

export function trackbar(control: ClassicControl): ControlProxy {
  function setRange(value: number): void {
    control.tell(win.TBM_SETPOS, 1, Math.round(value));
    const message = control.style & win.TBS_VERT ? win.WM_VSCROLL : win.WM_HSCROLL;
    postScroll(control, message, win.TB_THUMBPOSITION, value);
    postScroll(control, message, win.TB_ENDTRACK);
  }
  return {
    state: () => ({
      range: {
        value: control.ask(win.TBM_GETPOS),
        min: control.ask(win.TBM_GETRANGEMIN),
        max: control.ask(win.TBM_GETRANGEMAX),
      },
    }),
    abilities: () => ({ setRange }),
  };
}

/** Returns an up-down control's buddy edit, or an edit's up-down control, which by convention follows it. */
export function buddyOf(handle: number, kind: Kind | undefined): number | undefined {
  const spinner = kind === 'edit' ? user32.GetWindow(handle, win.GW_HWNDNEXT) : handle;
  const isSpinner =
    kind === 'msctls_updown32' || (kind === 'edit' && spinner !== 0 && kindOf(spinner) === 'msctls_updown32');
  const field = isSpinner && styleOf(spinner) & win.UDS_SETBUDDYINT ? (ask(spinner, win.UDM_GETBUDDY) ?? 0) : 0;
  if (field === 0 || kindOf(field) !== 'edit') return undefined;
  return handle === spinner ? field : handle === field ? spinner : undefined;
}

export function upDown(control: ClassicControl): ControlProxy {
  function state(): Partial<ElementState> {
    const memory = control.memory();
    memory.whileInUse(() => control.ask(win.UDM_GETRANGE32, memory.address, memory.address + 4));
    const limits = memory.read(8);
    const [min = 0, max = 0] = [limits.readInt32LE(0), limits.readInt32LE(4)].toSorted((a, b) => a - b);
    return { range: { value: control.ask(win.UDM_GETPOS32), min, max } };
  }
  function setRange(value: number): void {
    control.tell(win.UDM_SETPOS32, 0, Math.round(value));
    postScroll(control, win.WM_VSCROLL, win.TB_THUMBPOSITION, value);
  }
  return { state, abilities: () => ({ setRange }) };
}

export function progressBar(control: ClassicControl): ControlProxy {
  const range = (): ElementState['range'] => ({
    value: control.ask(win.PBM_GETPOS),
    min: control.ask(win.PBM_GETRANGE, 1),
    max: control.ask(win.PBM_GETRANGE, 0),
  });
  return { state: () => ({ range: range(), readOnly: true }) };
}
