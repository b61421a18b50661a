import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { UiNode } from '@deskwire/protocol';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { RefTable, refNumber } from '../src/session/refs.ts';
import { diffTree } from '../src/replies/nodes.ts';

const refOf = (line: string) => /#\d+/.exec(line)![0];

/** Applies a diff as its reader would. */
function apply(before: string[], changes: string[]) {
  let lines = [...before];
  let at = 0;
  for (const change of changes) {
    const rest = change.slice(2);
    const indexOf = (text: string) => lines.findIndex((line) => refOf(line) === refOf(text));
    if (change.startsWith('- ')) lines = lines.filter((line) => refOf(line) !== refOf(rest));
    else if (change.startsWith('~ ')) lines[indexOf(rest)] = rest;
    else if (change.startsWith('+ ')) lines.splice(at++, 0, rest);
    else at = change === 'At the top:' ? 0 : indexOf(change) + 1;
  }
  return lines;
}

test('the old tree plus the diff is the new tree', () => {
  const line = fc.tuple(
    fc.integer({ min: 1, max: 25 }),
    fc.nat(2),
    fc.constantFrom('Button "A"', 'Button "#3"', 'Edit = "x"'),
  );
  const tree = fc
    .uniqueArray(line, { selector: ([ref]) => ref, maxLength: 20 })
    .map((lines) => lines.map(([ref, depth, text]) => `${' '.repeat(depth)}#${ref} ${text}`));
  fc.assert(
    fc.property(tree, tree, (before, after) => {
      expect(apply(before, diffTree(before, after))).toEqual(after);
      expect(diffTree(after, after)).toEqual([]);
    }),
    { seed: 20_261_225, numRuns: 500 },
  );
});

test('a number is never given twice: not across hosts, servers or restarts', () => {
  const home = mkdtempSync(join(tmpdir(), 'deskwire-refs-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const node = (host: number) =>
    ({
      locator: { window: 1, pid: 1, started: 1, source: 'window', host, path: [], type: 'Button', automationId: '' },
    }) as unknown as UiNode;
  const [first, second] = [new RefTable(home), new RefTable(home)];
  const numbers = Array.from({ length: 250 }, (_, index) => [
    first.numberOf('a', node(index)),
    first.numberOf('b', node(index)),
    second.numberOf('a', node(index)),
  ]).flat();
  const restarted = new RefTable(home);
  numbers.push(restarted.numberOf('a', node(0)));
  expect(new Set(numbers).size).toBe(numbers.length);
  expect(first.numberOf('b', node(0))).toBe(numbers[1]);
  expect(first.get(numbers[1]!).host).toBe('b');
  expect(() => restarted.get(numbers[0]!)).toThrow('is not a ref of this session');
  expect(['e12', '#12', '12', 'E12', '12a'].map(refNumber)).toEqual([12, 12, 12, 12, undefined]);
});
