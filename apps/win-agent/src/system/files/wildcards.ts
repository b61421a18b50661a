import { foldCase } from '@deskwire/protocol/transfer/disk';

/** This matcher backtracks only to the last star, so no pattern takes long, as it could as a regular expression. */
function fits(
  pattern: ArrayLike<string>,
  items: ArrayLike<string>,
  star: string,
  same: (wanted: string, item: string) => boolean,
): boolean {
  let [p, i, starAt, resume] = [0, 0, -1, 0];
  while (i < items.length) {
    const wanted = pattern[p];
    if (wanted === star) [starAt, resume, p] = [p, i, p + 1];
    else if (wanted !== undefined && same(wanted, items[i] ?? '')) [p, i] = [p + 1, i + 1];
    else if (starAt >= 0) [p, i, resume] = [starAt + 1, resume + 1, resume + 1];
    else return false;
  }
  while (pattern[p] === star) p += 1;
  return p === pattern.length;
}

function nameFits(pattern: string, name: string): boolean {
  // As everywhere on Windows, *.* also means names with no dot.
  return pattern === '*.*' || fits(Array.from(pattern), Array.from(name), '*', (a, b) => a === '?' || a === b);
}

/** Supports `*` and `?` within a name, and `**` for any folders. Brackets and braces are literal. */
export function wildcard(pattern: string, anywhere: boolean): { depth: number; test(path: string): boolean } {
  const own = foldCase(pattern)
    .split(/[\\/]/)
    .filter((part) => part !== '' && part !== '.');
  const parts = anywhere ? ['**', ...own] : own;
  return {
    depth: parts.includes('**') ? Infinity : parts.length,
    test: (path) => fits(parts, foldCase(path).split('\\'), '**', nameFits),
  };
}
