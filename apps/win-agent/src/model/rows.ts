// What the sources have in common when they read lists and tables.

export const MAX_COLUMNS = 100;
/** How many items of one name a search of a long list brings back. */
export const MAX_NAMESAKES = 5;

/** How many cells from the left of a row are looked at for its key. */
export const KEY_COLUMNS = 4;
/** In place of a cell's text that its program does not give. */
export const UNREADABLE_CELL = '(unreadable)';

/** Numbers, times and switches are likely to be other ones on another day, and do not tell a row from its neighbours. */
export function isRowKey(text: string): boolean {
  return text.length <= 80 && /\p{L}/u.test(text) && !/^(true|false|\(.*\))$|\d[:-]\d\d[:\s-]/i.test(text);
}

/** The rows of one page of a table, for as long as there is time. */
export function pageOfRows(
  total: number,
  offset: number,
  limit: number,
  keepGoing: () => boolean,
  cellsOf: (index: number) => string[],
): string[][] {
  const rows: string[][] = [];
  for (let index = offset; index < Math.min(total, offset + limit) && keepGoing(); index += 1)
    rows.push(cellsOf(index));
  return rows;
}
