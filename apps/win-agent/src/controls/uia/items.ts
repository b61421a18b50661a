// Tables and items, through the patterns that reach beyond what is on screen.
import { Fault } from '@deskwire/protocol/model';
import { MAX_COLUMNS, MAX_NAMESAKES, pageOfRows, UNREADABLE_CELL } from '../../model/control-types.ts';
import type { Table } from '../../model/element.ts';
import { Variant } from '../../native/variant.ts';
import { propertyId, type RawElement } from './client.ts';
import type { UiaNode } from './node.ts';
import { toRect, valueOf } from './state.ts';

/** An element that a pattern handed out has no cache, and may be a placeholder until it is realised. */
function realized(owner: UiaNode, raw: RawElement | undefined): UiaNode | undefined {
  const bare = owner.sibling(raw);
  const node = bare?.refreshed();
  if (
    node &&
    node.number('ControlType') !== undefined &&
    !(node.has('VirtualizedItem') && !toRect(node.numbers('BoundingRectangle')))
  )
    return node;
  const placeholder = bare?.pattern('VirtualizedItem');
  if (placeholder && owner.arena.readOnly) throw new Fault('wouldScroll', {});
  placeholder?.Realize();
  return bare?.refreshed();
}

/** Each item must be realised before the next is fetched, since a container may keep only its latest placeholder. */
function* itemsIn(container: UiaNode, name?: string): Generator<RawElement> {
  const pattern = container.pattern('ItemContainer');
  if (!pattern) return;
  using value = name === undefined ? new Variant() : Variant.of(name);
  // Property 0 matches any item.
  const id = name === undefined ? 0 : propertyId('Name');
  const next = (after: number): RawElement | undefined =>
    container.client.element(container.arena, (out) => pattern.FindItemByProperty(after, id, value.byValue(), out));
  for (let item = next(0); item; item = next(item.pointer)) yield item;
}

export function itemsNamed(container: UiaNode, name: string): UiaNode[] {
  const found: (UiaNode | undefined)[] = [];
  for (const item of itemsIn(container, name)) if (found.push(realized(container, item)) === MAX_NAMESAKES) break;
  return found.filter((node) => node !== undefined);
}

function namesOf(node: UiaNode, call: (out: Buffer) => number): string[] | undefined {
  const found = node.client.elements(node.arena, call, MAX_COLUMNS);
  return found?.items.map((item) => node.sibling(item)?.refreshed()?.string('Name') ?? '');
}

export function selectedNames(node: UiaNode): string[] | undefined {
  const pattern = node.pattern('Selection');
  return pattern && namesOf(node, (out) => pattern.GetCurrentSelection(out));
}

function gridTable(node: UiaNode, offset: number, limit: number, keepGoing: () => boolean): Table | undefined {
  const grid = node.pattern('Grid');
  if (!grid) return undefined;
  const table = node.has('Table') ? node.pattern('Table') : undefined;
  const total = node.number('GridRowCount') ?? 0;
  const length = Math.min(node.number('GridColumnCount') ?? 0, MAX_COLUMNS);
  const rows = pageOfRows(total, offset, limit, keepGoing, (row) =>
    Array.from({ length }, (_, column) => {
      const cell = realized(
        node,
        node.client.element(node.arena, (out) => grid.GetItem(row, column, out)),
      );
      return (cell && (valueOf(cell) ?? cell.string('Name'))) ?? UNREADABLE_CELL;
    }),
  );
  return { headers: (table && namesOf(node, (out) => table.GetCurrentColumnHeaders(out))) ?? [], rows, total };
}

/** A virtualised list can only be stepped through, and does not say how long it is. */
function containerTable(node: UiaNode, offset: number, limit: number, keepGoing: () => boolean): Table {
  const rows: string[][] = [];
  let index = 0;
  for (const item of itemsIn(node)) {
    if (index >= offset + limit || !keepGoing()) return { headers: [], rows, total: undefined };
    if (index >= offset) rows.push([realized(node, item)?.string('Name') ?? '']);
    index += 1;
  }
  return { headers: [], rows, total: index };
}

export function tableOf(node: UiaNode, offset: number, limit: number, keepGoing: () => boolean): Table | undefined {
  if (node.has('Grid')) return gridTable(node, offset, limit, keepGoing);
  return node.has('ItemContainer') ? containerTable(node, offset, limit, keepGoing) : undefined;
}
