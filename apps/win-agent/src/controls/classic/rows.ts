// The part of a proxy that list boxes, combo boxes and list views share: rows that are numbered from 0.

import { pageOfRows } from '../../model/control-types.ts';
import { type Children, type Element, type ItemScope, MAX_ROWS, type Table } from '../../model/element.ts';
import { type ControlProxy, everyHit, range } from './classic-control.ts';

export interface Rows {
  count(): number;
  /** The rows on screen, in ascending order. */
  visible(count: number): number[];
  row(index: number): Element | undefined;
  find(name: string, after: number): number;
  chosen?(): number[];
  headers?(): string[];
  cells?(index: number): string[];
}

export function rowProxy(
  rows: Rows,
): Required<Pick<ControlProxy, 'children' | 'item' | 'itemsNamed' | 'table' | 'selection'>> {
  const some = (indexes: number[]): Element[] => indexes.flatMap((index) => rows.row(index) ?? []);
  return {
    item: ([index = -1]) => (index >= 0 && index < rows.count() ? rows.row(index) : undefined),
    selection: () => (rows.chosen ? some(rows.chosen()).map(({ name }) => name) : undefined),
    itemsNamed: (name) => some(everyHit((after) => rows.find(name, after))),
    children(scope: ItemScope): Children {
      const count = rows.count();
      const shown = rows.visible(count);
      const start = (shown.at(-1) ?? 0) < MAX_ROWS ? 0 : (shown[0] ?? 0);
      const around = scope === 'all' ? range(start, Math.min(count, start + MAX_ROWS)) : [];
      const items = some([...new Set([...around, ...shown])]);
      return { items, omitted: count - items.length };
    },
    table(offset, limit, keepGoing): Table {
      const total = rows.count();
      const cellsOf = (index: number): string[] => rows.cells?.(index) ?? [rows.row(index)?.name ?? ''];
      return { headers: rows.headers?.() ?? [], rows: pageOfRows(total, offset, limit, keepGoing, cellsOf), total };
    },
  };
}
