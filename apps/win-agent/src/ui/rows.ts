// What the sources have in common when they read lists and tables.

export const MAX_COLUMNS = 100;
/** How many items of one name a search of a long list brings back. */
export const MAX_NAMESAKES = 5;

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
