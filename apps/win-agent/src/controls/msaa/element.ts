import { createHash } from 'node:crypto';
import { type ElementState, intersect, isRow } from '@deskwire/protocol/model';
import { isRowKey, KEY_COLUMNS, MAX_COLUMNS, pageOfRows, UNREADABLE_CELL } from '../../model/control-types.ts';
import {
  type Abilities,
  type Address,
  type Cell,
  type Children,
  type Element,
  type ItemScope,
  lazy,
  MAX_ROWS,
  type Table,
  type TextField,
} from '../../model/element.ts';
import { uia } from '../../native/declarations/automation-constants.ts';
import { rectOf } from '../../native/hwnd.ts';
import { range } from '../classic/classic-control.ts';
import { shareScrolledPast } from '../classic/scrolling.ts';
import type { ControlSource } from '../context.ts';
import type { Accessible } from './accessible.ts';

/** Each child costs several calls into its program, so of a long list only a screenful is read. */
const SCREENFUL = 40;
/** Child windows are listed by the window source, and the other types here have nothing to operate. */
const SKIPPED = new Set(['Window', 'ScrollBar', 'TitleBar', 'Thumb', 'Separator']);

export const MSAA: ControlSource = {
  keepsIdentity: 'none',
  recyclesRows: true,
  ignoresClipping: false,
  drawsInPopups: false,
  scrollsOnFocus: false,
  labelsPassClicks: false,
  recall({ path: [objectId = 0, first, ...rest] }, window) {
    const root = window.sources.accessible(objectId);
    const start = first === undefined ? root : root?.childAt(first, objectId === uia.OBJID_CLIENT ? window : root);
    return rest.reduce((element, index) => element?.childAt(index), start);
  },
};

/** An MSAA element's path is the window's object id, followed by the index of each child on the way down. */
export class MsaaElement implements Element {
  readonly source = MSAA;
  readonly automationId = '';
  readonly blocking = ['invoke', 'toggle', 'select', 'expand', 'edit'] as const;
  readonly state = lazy((): ElementState => {
    const state = this.accessible.state();
    const rect = this.accessible.rect();
    const host = rectOf(this.address.host);
    return { ...state, rect, offscreen: state.offscreen || !rect || !host || !intersect(rect, host) };
  });

  private readonly digest = lazy(() =>
    createHash('sha256')
      .update(this.accessible.value() ?? '')
      .digest('base64url')
      .slice(0, 16),
  );

  private readonly rowKey = lazy((): string | undefined => {
    if (!(this.above instanceof MsaaElement)) return undefined;
    const row = this.above.accessible;
    for (const index of range(0, Math.min(row.childCount(), KEY_COLUMNS))) {
      const [other] = index === this.address.path.at(-1) ? [] : row.children(index, 1);
      const text = other?.role() === uia.ROLE_SYSTEM_CELL ? other.value() : undefined;
      if (text !== undefined && isRowKey(text)) return text;
    }
    return undefined;
  });

  constructor(
    private readonly accessible: Accessible,
    readonly address: Address,
    private readonly above: Element | undefined,
  ) {}

  get type(): string {
    return this.accessible.type();
  }

  get name(): string {
    return this.accessible.name();
  }

  again(): Element | undefined {
    const accessible = this.accessible.again();
    return accessible.flags() === undefined ? undefined : new MsaaElement(accessible, this.address, this.above);
  }

  fingerprint(): string | undefined {
    return this.type === 'DataItem' ? this.digest() : undefined;
  }

  parent(): Element | undefined {
    return this.above;
  }

  /** `type` overrides the role, for an object that reports none although its window's class is known. */
  abilities(type = this.type): Abilities {
    return this.accessible.abilities(this.state(), type);
  }

  children(scope: ItemScope): Children {
    return this.childrenUnder(this, scope);
  }

  /** `parent` is this element, or the window element that represents it in the tree. */
  childrenUnder(parent: Element, scope: ItemScope): Children {
    // An open menu is a window of its own.
    if (this.type === 'MenuItem') return { items: [] };
    const count = this.accessible.childCount();
    const limit = scope === 'all' || count <= SCREENFUL * 2 ? MAX_ROWS : SCREENFUL;
    const start = count > limit && scope === 'visible' ? this.firstOnScreen(count) : 0;
    const heading = start > 0 && this.type === 'DataGrid' ? this.slice(0, 1, parent) : [];
    const read = [...heading, ...this.slice(start, Math.min(limit, count - start), parent)];
    const shown = read.filter(
      (child) => !SKIPPED.has(child.type) && !child.hidden && (scope === 'all' || !child.state().offscreen),
    );
    const scrolledAway = read.filter((child) => isRow(child.type) && !shown.includes(child)).length;
    return { items: shown, omitted: count - read.length + scrolledAway };
  }

  childAt(index: number, parent: Element = this): MsaaElement | undefined {
    return this.slice(index, 1, parent)[0];
  }

  field(): TextField | undefined {
    if (this.type !== 'Edit') return undefined;
    const { readOnly = false, password = false } = this.state();
    const read = (): ReturnType<TextField['read']> => {
      const before = this.accessible.again().value();
      return before === undefined ? undefined : { before, after: '' };
    };
    return { multiline: false, readOnly, password, length: () => undefined, read };
  }

  cell(): Cell | undefined {
    return this.accessible.role() === uia.ROLE_SYSTEM_CELL ? { rowKey: this.rowKey } : undefined;
  }

  text(): string | undefined {
    return this.type === 'Document' ? undefined : this.state().value;
  }

  table(offset: number, limit: number, keepGoing: () => boolean): Table | undefined {
    if (this.type !== 'DataGrid' && this.type !== 'List') return undefined;
    const cellsOf = (row: Accessible | undefined): Accessible[] =>
      row?.children(0, Math.min(row.childCount(), MAX_COLUMNS)).filter((cell) => cell !== undefined) ?? [];
    const count = this.accessible.childCount();
    const headers = cellsOf(this.accessible.children(0, Math.min(count, 1))[0]).filter(
      (cell) => cell.type() === 'HeaderItem',
    );
    const first = headers.length > 0 ? 1 : 0;
    // Scroll bars and an editing control come after the rows.
    const tail = this.accessible.children(Math.max(first, count - 3), Math.min(3, count - first));
    const total = count - first - tail.filter((child) => !isRow(child?.type() ?? '')).length;
    const rows = pageOfRows(total, offset, limit, keepGoing, (index) => {
      const [row] = this.accessible.children(first + index, 1);
      const cells = cellsOf(row).filter((cell) => cell.type() !== 'Header');
      return cells.length > 0 ? cells.map((cell) => cell.value() ?? UNREADABLE_CELL) : [row?.name() ?? ''];
    });
    // The corner cell above a column of row headers reports itself as a column header.
    const width = rows[0]?.length ?? headers.length;
    return { headers: headers.slice(Math.max(0, headers.length - width)).map((cell) => cell.name()), rows, total };
  }

  get hidden(): boolean {
    return this.accessible.has(uia.STATE_SYSTEM_INVISIBLE) && !this.accessible.has(uia.STATE_SYSTEM_OFFSCREEN);
  }

  private slice(start: number, count: number, parent: Element): MsaaElement[] {
    const { host, path } = this.address;
    return this.accessible
      .children(start, count)
      .flatMap((child, index) =>
        child ? new MsaaElement(child, { source: 'msaa', host, path: [...path, start + index] }, parent) : [],
      );
  }

  /** Rows run from top to bottom, so bisection finds the first that is not above the top. */
  private firstOnScreen(count: number): number {
    const top = this.accessible.rect()?.top ?? 0;
    // A WinForms grid gives no place for a row that is scrolled away, whether up or down.
    const estimate = count * shareScrolledPast(this.address.host);
    let [low, high] = [0, count - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      const rect = this.accessible.children(middle, 1)[0]?.rect();
      if (rect ? rect.bottom <= top : middle < estimate) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
