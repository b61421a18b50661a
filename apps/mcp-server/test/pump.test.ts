import { setImmediate as yieldTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { pump } from '../src/tools/transfer/pump.ts';

const MIB = 1024 * 1024;

/** The chunks of 64 MiB on a link that carries one after another, on a clock of its own. */
async function chunksAt(bytesPerMs: number, delayMs: number) {
  const chunks: [offset: number, length: number][] = [];
  let [clock, free] = [0, 0];
  const move = async (offset: number, length: number) => {
    chunks.push([offset, length]);
    const sent = (free = Math.max(free, clock) + length / bytesPerMs);
    await yieldTurn();
    clock = Math.max(clock, sent + delayMs);
  };
  await pump([5, 64 * MIB], { progress: () => undefined }, move, () => clock);
  expect(chunks.map(([offset, length]) => offset + length)).toEqual([...chunks.slice(1).map(([at]) => at), 64 * MIB]);
  return Math.max(...chunks.map(([, length]) => length));
}

test('chunks grow on a fast link, however distant, and stay small on a slow one', async () => {
  expect(await chunksAt(500_000, 1)).toBe(MIB);
  expect(await chunksAt(500_000, 200)).toBe(MIB);
  expect(await chunksAt(125, 30)).toBeLessThanOrEqual(MIB / 8);
});
