// Controls that have a value or a state, and no items.
import type { ElementState, Rect } from '@deskwire/protocol/model';
import { win } from '../../native/declarations/constants.ts';
import { POINT } from '../../native/declarations/structs.ts';
import { user32 } from '../../native/declarations/user32.ts';
import { addressOf } from '../../native/ffi.ts';
import { parentOf, styleOf } from '../../native/hwnd.ts';
import { textOf, type Word } from '../../model/element.ts';
import { EditField } from './edit.ts';
import type { Behaviour, Host } from './host.ts';
import { type Kind, kindOf } from './kinds.ts';
import { ask } from './messages.ts';

const TOGGLES: Record<number, ElementState['toggle']> = { [win.BST_CHECKED]: 'on', [win.BST_INDETERMINATE]: 'mixed' };
const PREVIEW_CHARACTERS = 2000;

export function button(host: Host, type: string): Behaviour {
  const style = host.style & win.BS_TYPEMASK;
  const check = (): number => host.ask(win.BM_GETCHECK);
  const clicked = (): void => host.notify(win.BN_CLICKED);
  if (type === 'Button') return { abilities: () => ({ invoke: clicked }) };
  if (type === 'RadioButton') {
    // Only the button itself knows which others are in its group.
    const select = (): void => void user32.PostMessageW(host.handle, win.BM_CLICK, 0, 0);
    return { state: () => ({ selected: check() === win.BST_CHECKED }), abilities: () => ({ select }) };
  }
  if (type !== 'CheckBox') return {};
  function toggle(): void {
    // A check box that is not automatic is set by its program, when it hears of the click.
    const states = { [win.BS_AUTOCHECKBOX as number]: 2, [win.BS_AUTO3STATE as number]: 3 }[style];
    if (states) host.tell(win.BM_SETCHECK, (check() + 1) % states);
    clicked();
  }
  return { state: () => ({ toggle: TOGGLES[check()] ?? 'off' }), abilities: () => ({ toggle }) };
}

/** Returns the start of a window's text. */
export function preview(host: Host): string {
  const buffer = Buffer.alloc(2 * (PREVIEW_CHARACTERS + 1));
  return buffer
    .toString('utf16le', 0, 2 * host.ask(win.WM_GETTEXT, PREVIEW_CHARACTERS + 1, addressOf(buffer)))
    .toWellFormed();
}

function wordsOf(host: Host, text: string, rich: boolean, limit: number): Word[] {
  const positionOf = (index: number): { x: number; y: number } | undefined => {
    if (rich) {
      host.memory().write(POINT.make());
      const { address } = host.memory();
      host.memory().lend(() => host.ask(win.EM_POSFROMCHAR, address, index));
      return POINT.read(host.memory().read(POINT.size));
    }
    const packed = host.ask(win.EM_POSFROMCHAR, index);
    return packed === -1 ? undefined : { x: (packed << 16) >> 16, y: packed >> 16 };
  };
  const firstLine = host.style & win.ES_MULTILINE ? host.ask(win.EM_GETFIRSTVISIBLELINE) : 0;
  const first = Math.max(0, host.ask(win.EM_LINEINDEX, firstLine));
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
    const { rect, offscreen } = host.place(box);
    if (rect && !offscreen) words.push({ text: word, rect });
    else if (rect && rect.top >= host.client().rect.bottom) break;
  }
  return words;
}

export function edit(host: Host, rich: boolean): Behaviour {
  const field = (): EditField => new EditField(host.handle, rich);
  function text(): string | undefined {
    const state = field().read();
    return state && textOf(state);
  }
  return {
    field,
    text,
    value: () => (field().password ? undefined : preview(host)),
    words: (limit) => wordsOf(host, text() ?? '', rich, limit),
    state() {
      const { password, readOnly } = field();
      return { password, readOnly, value: password ? undefined : preview(host) };
    },
  };
}

function postScroll({ handle }: Host, message: number, code: number, position = 0): void {
  user32.PostMessageW(parentOf(handle), message, ((position << 16) | code) >>> 0, handle);
}

export function trackbar(host: Host): Behaviour {
  function setRange(value: number): void {
    host.tell(win.TBM_SETPOS, 1, Math.round(value));
    const message = host.style & win.TBS_VERT ? win.WM_VSCROLL : win.WM_HSCROLL;
    postScroll(host, message, win.TB_THUMBPOSITION, value);
    postScroll(host, message, win.TB_ENDTRACK);
  }
  return {
    state: () => ({
      range: {
        value: host.ask(win.TBM_GETPOS),
        min: host.ask(win.TBM_GETRANGEMIN),
        max: host.ask(win.TBM_GETRANGEMAX),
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

export function upDown(host: Host): Behaviour {
  function state(): Partial<ElementState> {
    const memory = host.memory();
    memory.lend(() => host.ask(win.UDM_GETRANGE32, memory.address, memory.address + 4));
    const limits = memory.read(8);
    const [min = 0, max = 0] = [limits.readInt32LE(0), limits.readInt32LE(4)].toSorted((a, b) => a - b);
    return { range: { value: host.ask(win.UDM_GETPOS32), min, max } };
  }
  function setRange(value: number): void {
    host.tell(win.UDM_SETPOS32, 0, Math.round(value));
    postScroll(host, win.WM_VSCROLL, win.TB_THUMBPOSITION, value);
  }
  return { state, abilities: () => ({ setRange }) };
}

export function progressBar(host: Host): Behaviour {
  const range = (): ElementState['range'] => ({
    value: host.ask(win.PBM_GETPOS),
    min: host.ask(win.PBM_GETRANGE, 1),
    max: host.ask(win.PBM_GETRANGE, 0),
  });
  return { state: () => ({ range: range(), readOnly: true }) };
}
