// Spends a budget of elements so that no long run of like siblings pushes out what comes after it.
import { isRow } from './elements.ts';

interface Placed {
  depth: number;
  type: string;
  omitted?: number | undefined;
}

/** A list keeps this many rows before anything else is cut. */
const FEWEST_ROWS = 5;

interface Position {
  parent: number;
  /** How many siblings of the same type come before the node. */
  rank: number;
}

function positionsOf(nodes: readonly Placed[]): Position[] {
  const ancestors: number[] = [];
  const counts = new Map<string, number>();
  return nodes.map(({ depth, type }, index) => {
    ancestors[depth] = index;
    const parent = ancestors[depth - 1] ?? -1;
    const rank = counts.get(`${parent} ${type}`) ?? 0;
    counts.set(`${parent} ${type}`, rank + 1);
    return { parent, rank };
  });
}

/** The largest value from `low` to `high` that fits, or `undefined` when not even `low` does. */
function largest(low: number, high: number, fits: (value: number) => boolean): number | undefined {
  if (!fits(low)) return undefined;
  let [good, bad] = [low, high + 1];
  while (bad - good > 1) {
    const middle = (good + bad) >> 1;
    if (fits(middle)) good = middle;
    else bad = middle;
  }
  return good;
}

/** Shortens the longest lists first, then other long runs, and last the deepest levels. Parents count what they lost. */
export function fitBudget<T extends Placed>(nodes: readonly T[], budget: number): T[] {
  if (nodes.length <= budget) return [...nodes];
  const positions = positionsOf(nodes);
  const keep = (rows: number, others: number): boolean[] => {
    const kept: boolean[] = [];
    for (const [index, { parent, rank }] of positions.entries()) {
      kept.push((parent < 0 || kept[parent] === true) && rank < (isRow(nodes[index]?.type ?? '') ? rows : others));
    }
    return kept;
  };
  const fits = (kept: boolean[]): boolean => kept.filter(Boolean).length <= budget;
  const rows = largest(FEWEST_ROWS, nodes.length, (cap) => fits(keep(cap, nodes.length)));
  const others =
    rows === undefined ? largest(FEWEST_ROWS, nodes.length, (cap) => fits(keep(FEWEST_ROWS, cap))) : nodes.length;
  const kept = keep(rows ?? FEWEST_ROWS, others ?? FEWEST_ROWS);
  const shallowFirst = [...nodes.entries()]
    .filter(([index]) => kept[index])
    .toSorted(([, a], [, b]) => a.depth - b.depth);
  for (const [index] of shallowFirst.slice(budget)) kept[index] = false;

  const lost = new Map<number, number>();
  for (const [index, { parent }] of positions.entries())
    if (!kept[index]) lost.set(parent, (lost.get(parent) ?? 0) + 1);
  return nodes.flatMap((node, index) => {
    if (!kept[index]) return [];
    return lost.has(index) ? { ...node, omitted: (node.omitted ?? 0) + (lost.get(index) ?? 0) } : node;
  });
}
