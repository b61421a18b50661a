import { win } from '../../native/declarations/constants.ts';
import { COMBOBOXEXITEMW } from '../../native/declarations/controls.ts';
import { user32 } from '../../native/declarations/user32.ts';
import { childrenOf, classOf, parentOf, rectOf, styleOf, threadOf, windowsOfThread } from '../../native/hwnd.ts';
import { type Element, lazy } from '../../model/element.ts';
import { askItem, type Behaviour, Host } from './host.ts';
import { kindOf } from './kinds.ts';
import { findString, listBox, rowRect, visibleRows } from './list-box.ts';
import { rowBehaviour } from './rows.ts';
import { preview } from './simple.ts';

interface Texts {
  option(index: number): string | undefined;
  shown(): string | undefined;
  find(name: string, after: number): number;
}

function partOf(host: Host, handle: number | undefined): Host | undefined {
  return handle === undefined ? undefined : new Host(handle, styleOf(handle), host.memory, host.element);
}

function textsOf(host: Host): Texts {
  if (!(host.style & (win.CBS_OWNERDRAWFIXED | win.CBS_OWNERDRAWVARIABLE)) || host.style & win.CBS_HASSTRINGS) {
    return {
      option: (index) => host.askText(win.CB_GETLBTEXTLEN, win.CB_GETLBTEXT, index),
      shown: () => preview(host),
      find: (name, after) => findString(host, win.CB_FINDSTRINGEXACT, name, after),
    };
  }
  // An owner-drawn combo box without strings would return its item data as text. In a ComboBoxEx, the parent has the
  // strings.
  const handle = parentOf(host.handle);
  if (classOf(handle) !== 'ComboBoxEx32') return { option: () => '', shown: () => undefined, find: () => -1 };
  const option = (iItem: number): string | undefined =>
    askItem(host, COMBOBOXEXITEMW, { handle, message: win.CBEM_GETITEMW }, { mask: win.CBEIF_TEXT, iItem })?.text;
  function shown(): string {
    const field = partOf(
      host,
      childrenOf(host.handle).find((child) => kindOf(child) === 'edit'),
    );
    if (field) return preview(field);
    const chosen = host.ask(win.CB_GETCURSEL);
    return chosen < 0 ? '' : (option(chosen) ?? '');
  }
  return { option, shown, find: () => -1 };
}

const isList = (window: number): boolean => classOf(window) === 'ComboLBox';

export function comboBox(host: Host): Behaviour {
  const texts = textsOf(host);
  const isOpen = (): boolean => host.ask(win.CB_GETDROPPEDSTATE) !== 0;
  /** A thread shows one drop-down at a time, as a top-level window. */
  function openList(): Host | undefined {
    const windows = isOpen() ? windowsOfThread(threadOf(host.handle)) : [];
    return partOf(
      host,
      windows.find((window) => user32.IsWindowVisible(window) && isList(window)),
    );
  }
  function select(index: number): void {
    host.tell(win.CB_SETCURSEL, index);
    host.notify(win.CBN_SELENDOK);
    host.notify(win.CBN_SELCHANGE);
  }
  function row(index: number, openedList = lazy(openList)): Element | undefined {
    const name = texts.option(index);
    if (name === undefined || (name === '' && !user32.IsWindow(host.handle))) return undefined;
    return host.item([index], 'ListItem', name, {
      again: () => row(index),
      state() {
        const list = openedList();
        const place = list?.place(rowRect(list, index)) ?? { offscreen: true };
        return { ...place, selected: host.ask(win.CB_GETCURSEL) === index };
      },
      abilities: () => ({
        select: () => select(index),
        scrollIntoView: () => openedList()?.tell(win.LB_SETTOPINDEX, index),
      }),
    });
  }
  const value = (): string | undefined => texts.shown();
  const shared = lazy(openList);
  const rows = rowBehaviour({
    row: (index) => row(index, shared),
    count: () => host.ask(win.CB_GETCOUNT),
    visible(count) {
      const list = shared();
      return list ? visibleRows(list, count) : [];
    },
    find: (name, after) => texts.find(name, after),
  });
  // A CBS_SIMPLE combo box never closes. Its list is a child window, which lists the rows itself.
  if ((host.style & win.CBS_DROPDOWNLIST) === win.CBS_SIMPLE) {
    const list = partOf(host, childrenOf(host.handle).find(isList));
    const itemsNamed = list && listBox(list)?.itemsNamed;
    return { table: rows.table, itemsNamed, value, state: () => ({ value: value(), expanded: true }) };
  }
  return {
    ...rows,
    children: (reach) => (reach === 'visible' && !shared() ? { items: [] } : rows.children(reach)),
    value,
    state: () => ({ value: value(), expanded: isOpen() }),
    abilities: () => ({ expand: (open) => host.tell(win.CB_SHOWDROPDOWN, Number(open)) }),
    // In an editable combo box, only the arrow opens the list.
    hotspot() {
      const rect = rectOf(host.handle);
      return rect && { x: rect.right - 8, y: (rect.top + rect.bottom) >> 1 };
    },
  };
}
