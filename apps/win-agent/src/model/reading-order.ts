import type { Rect } from '@deskwire/protocol/model';

const NOWHERE: Rect = { left: 0, top: 0, right: 0, bottom: 0 };
/** Controls whose tops are this close stand in one line, as a label and its field do. */
const SAME_LINE = 10;

export function inReadingOrder<T>(items: readonly T[], rectOf: (item: T) => Rect | undefined): T[] {
  const downwards = items.map((item) => ({ item, ...(rectOf(item) ?? NOWHERE) })).toSorted((a, b) => a.top - b.top);
  let line = Number.NEGATIVE_INFINITY;
  for (const placed of downwards) {
    if (placed.top > line + SAME_LINE) line = placed.top;
    placed.top = line;
  }
  return downwards.toSorted((a, b) => a.top - b.top || a.left - b.left).map(({ item }) => item);
}
