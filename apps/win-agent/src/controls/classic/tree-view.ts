import type { Point, Rect } from '@deskwire/protocol/model';
import { MAX_NAMESAKES, pageOfRows } from '../../model/control-types.ts';
import { type Children, type Element, type ItemScope, lazy, MAX_ROWS, type Table } from '../../model/element.ts';
import { win } from '../../native/declarations/constants.ts';
import { TVHITTESTINFO, TVITEMW } from '../../native/declarations/controls.ts';
import { RECT } from '../../native/declarations/structs.ts';
import { askItem, type ClassicControl, type ControlProxy } from './classic-control.ts';
import { ask, postClick } from './messages.ts';

const MAX_SCANNED = 50_000;
/** How far left of its label an item's expand button is searched for, past its icon and check box, and in what steps. */
const SIGN_REACH = 200;
const SIGN_STEP = 4;

/** An item's path is the handles of its ancestors and then its own. */
export function treeView(control: ClassicControl): ControlProxy {
  function next(relation: number, item = 0): number {
    const handle = ask(control.handle, win.TVM_GETNEXTITEM, relation, item) ?? 0;
    // A 32-bit program's answer may be sign-extended, while the same handle in a struct is not.
    return handle < 0 ? handle >>> 0 : handle;
  }

  function* following(first: number, relation: number, limit: number): Generator<number> {
    for (let item = first, seen = 0; item !== 0 && seen < limit; item = next(relation, item), seen += 1) yield item;
  }
  const childrenOf = (item: number | undefined, limit: number): Generator<number> =>
    following(item === undefined ? next(win.TVGN_ROOT) : next(win.TVGN_CHILD, item), win.TVGN_NEXT, limit);
  const pathTo = (item: number): number[] => [...following(item, win.TVGN_PARENT, 100)].toReversed();
  /** Yields every row that no collapsed ancestor hides. */
  const unfolded = (): Generator<number> => following(next(win.TVGN_ROOT), win.TVGN_NEXTVISIBLE, MAX_SCANNED);
  const onScreen = lazy(() =>
    [...following(next(win.TVGN_FIRSTVISIBLE), win.TVGN_NEXTVISIBLE, control.ask(win.TVM_GETVISIBLECOUNT) + 1)].map(
      pathTo,
    ),
  );

  function read(hItem: number): { name: string; state: number; hasChildren: boolean } {
    const mask = win.TVIF_TEXT | win.TVIF_STATE | win.TVIF_CHILDREN;
    const found = askItem(control, TVITEMW, { message: win.TVM_GETITEMW }, { mask, hItem, stateMask: 0xffff });
    return { name: found?.text ?? '', state: found?.state ?? 0, hasChildren: Boolean(found?.cChildren) };
  }

  function under(path: readonly number[], scope: ItemScope): Element[] {
    const depth = path.length;
    const shown = onScreen()
      .filter((other) => other.length > depth && (depth === 0 || other[depth - 1] === path[depth - 1]))
      .map((other) => other[depth] ?? 0);
    const handles = new Set([...(scope === 'all' ? childrenOf(path.at(-1), MAX_ROWS) : []), ...shown]);
    return [...handles].map((handle) => element([...path, handle]));
  }

  function labelRect(handle: number): Rect | undefined {
    // TVM_GETITEMRECT takes the item's handle in the same RECT that it fills.
    const seed = Buffer.alloc(RECT.size);
    seed.writeBigInt64LE(BigInt(handle));
    return control.askRect(win.TVM_GETITEMRECT, 1, seed);
  }

  /** Returns the position of an item's plus or minus sign. */
  function signOf(handle: number): Point | undefined {
    control.tell(win.TVM_ENSUREVISIBLE, 0, handle);
    const { left = 0, top = 0, bottom = 0 } = labelRect(handle) ?? {};
    const y = (top + bottom) >> 1;
    const layout = TVHITTESTINFO[control.memory().bits];
    for (let x = left - 1; x >= Math.max(0, left - SIGN_REACH); x -= SIGN_STEP) {
      control.askWith(win.TVM_HITTEST, 0, layout.make({ pt: { x, y } }));
      const { flags, hItem } = layout.read(control.memory().read(layout.size));
      if (hItem === handle && flags & win.TVHT_ONITEMBUTTON) return { x, y };
    }
    return undefined;
  }

  /** TVM_EXPAND notifies the program only of an item's first expansion, so later ones post a click on the item's sign. */
  function expand(handle: number, open: boolean): void {
    const { state } = read(handle);
    const changes = ((state & win.TVIS_EXPANDED) !== 0) !== open;
    const sign = changes && state & win.TVIS_EXPANDEDONCE ? signOf(handle) : undefined;
    if (sign === undefined) return control.tell(win.TVM_EXPAND, open ? win.TVE_EXPAND : win.TVE_COLLAPSE, handle);
    postClick(control.handle, sign);
  }

  function element(path: number[]): Element {
    const handle = path.at(-1) ?? 0;
    const { name, state, hasChildren } = read(handle);
    const expanded = hasChildren ? (state & win.TVIS_EXPANDED) !== 0 : undefined;
    return control.item(path, 'TreeItem', name, {
      again: () => item(path),
      parent: () => (path.length > 1 ? element(path.slice(0, -1)) : control.element()),
      children: (scope): Children => ({ items: expanded ? under(path, scope) : [] }),
      state: () => ({
        ...control.place(labelRect(handle)),
        selected: (state & win.TVIS_SELECTED) !== 0,
        expanded,
      }),
      abilities: () => ({
        select: () => control.tell(win.TVM_SELECTITEM, win.TVGN_CARET, handle),
        scrollIntoView: () => control.tell(win.TVM_ENSUREVISIBLE, 0, handle),
        ...(hasChildren && { expand: (open: boolean) => expand(handle, open) }),
      }),
    });
  }

  /** A handle is a pointer in the other program, so it is sent back only after it has been found in the tree again. */
  function item(path: readonly number[]): Element | undefined {
    const present = (handle: number, depth: number): boolean => {
      for (const sibling of childrenOf(path[depth - 1], MAX_SCANNED)) if (sibling === handle) return true;
      return false;
    };
    return path.length > 0 && path.every(present) ? element([...path]) : undefined;
  }

  function table(offset: number, limit: number, keepGoing: () => boolean): Table {
    const all = [...unfolded()];
    const rows = pageOfRows(all.length, offset, limit, keepGoing, (index) => {
      const handle = all[index] ?? 0;
      const { name, state, hasChildren } = read(handle);
      return [String(pathTo(handle).length), name, hasChildren && !(state & win.TVIS_EXPANDED) ? 'collapsed' : ''];
    });
    return { headers: ['Level', 'Name', 'State'], rows, total: all.length };
  }

  return {
    item,
    table,
    selection: () => [next(win.TVGN_CARET)].filter(Boolean).map((handle) => read(handle).name),
    itemsNamed: (name) =>
      [...unfolded()]
        .filter((handle) => read(handle).name.toLowerCase() === name.toLowerCase())
        .slice(0, MAX_NAMESAKES)
        .map((handle) => element(pathTo(handle))),
    children: (scope) => ({
      items: under([], scope),
      omitted: Math.max(
        0,
        control.ask(win.TVM_GETCOUNT) - (scope === 'all' ? MAX_ROWS : new Set(onScreen().flat()).size),
      ),
    }),
  };
}
