import { type Rect, sizeOf } from '@deskwire/protocol/model';
import { win } from '../../native/declarations/constants.ts';
import { ctl } from '../../native/declarations/control-constants.ts';
import { RECT } from '../../native/declarations/structs.ts';
import { user32 } from '../../native/declarations/user32.ts';
import { addressOf } from '../../native/ffi.ts';
import { Strings } from '../../native/resources.ts';
import { type Element, MAX_ROWS } from '../../model/element.ts';
import { type Behaviour, type Host, range } from './host.ts';
import { rowBehaviour } from './rows.ts';

export function findString(host: Host, message: number, name: string, after: number): number {
  using strings = new Strings();
  return host.ask(message, after, strings.add(name));
}

export function rowRect(list: Host, index: number): Rect | undefined {
  const rect = RECT.make();
  return list.ask(ctl.LB_GETITEMRECT, index, addressOf(rect)) === -1 ? undefined : RECT.read(rect);
}

export function visibleRows(list: Host, count: number): number[] {
  const top = list.ask(win.LB_GETTOPINDEX);
  if (list.style & (ctl.LBS_MULTICOLUMN | ctl.LBS_OWNERDRAWVARIABLE)) {
    let end = top + 1;
    while (end < Math.min(count, top + MAX_ROWS) && !list.place(rowRect(list, end)).offscreen) end += 1;
    return range(top, Math.min(count, end));
  }
  const { rect, scale } = list.client();
  const fitting = Math.ceil(sizeOf(rect).height / scale / Math.max(1, list.ask(ctl.LB_GETITEMHEIGHT)));
  return range(top, Math.min(count, top + fitting));
}

/** An owner-drawn list may keep no text at all, and then its item data would be read as if it were. */
export function listBox(host: Host): Behaviour | undefined {
  if (host.style & (ctl.LBS_OWNERDRAWFIXED | ctl.LBS_OWNERDRAWVARIABLE) && !(host.style & ctl.LBS_HASSTRINGS))
    return undefined;
  function select(index: number): void {
    if (host.style & (ctl.LBS_MULTIPLESEL | ctl.LBS_EXTENDEDSEL)) {
      host.tell(ctl.LB_SETSEL, 0, -1);
      host.tell(ctl.LB_SETSEL, 1, index);
    } else host.tell(ctl.LB_SETCURSEL, index);
    host.notify(ctl.LBN_SELCHANGE);
  }
  function chosen(): number[] {
    if (!(host.style & (ctl.LBS_MULTIPLESEL | ctl.LBS_EXTENDEDSEL)))
      return [host.ask(ctl.LB_GETCURSEL)].filter((index) => index >= 0);
    const indexes = Buffer.alloc(4 * MAX_ROWS);
    return range(0, host.ask(ctl.LB_GETSELITEMS, MAX_ROWS, addressOf(indexes))).map((at) =>
      indexes.readInt32LE(4 * at),
    );
  }
  function row(index: number): Element | undefined {
    const name = host.askText(ctl.LB_GETTEXTLEN, ctl.LB_GETTEXT, index);
    if (name === undefined || (name === '' && !user32.IsWindow(host.handle))) return undefined;
    return host.item([index], 'ListItem', name, {
      again: () => row(index),
      value: () => undefined,
      state: () => ({ ...host.place(rowRect(host, index)), selected: host.ask(ctl.LB_GETSEL, index) > 0 }),
      abilities: () => ({ select: () => select(index), scrollIntoView: () => host.tell(ctl.LB_SETTOPINDEX, index) }),
    });
  }
  return rowBehaviour({
    row,
    count: () => host.ask(win.LB_GETCOUNT),
    visible: (count) => visibleRows(host, count),
    chosen,
    find: (name, after) => findString(host, ctl.LB_FINDSTRINGEXACT, name, after),
  });
}
