// A few chunks are under way at a time, which keeps the link full and bounds the memory on both sides. Large chunks
// are cheaper, but other calls and heartbeats wait behind them, so their size follows the link's speed.
import { type Progress, SYSTEM_LIMITS } from '@deskwire/protocol';

/** Chunks stop at half of the link's limit. Larger ones are no quicker, and keep a screenshot waiting. */
const LARGEST = SYSTEM_LIMITS.transferChunkBytes / 2;
const SMALLEST = 64 * 1024;
const UNDER_WAY = 3;
/** How long a chunk may take beyond the quickest so far, which stands for the link's own delay. */
const QUEUEING_MS = 100;

type Move = (offset: number, length: number) => Promise<unknown>;

export async function pump(
  [from, total]: [number, number],
  watcher: { progress(progress: Progress): void },
  move: Move,
  now = (): number => performance.now(),
): Promise<void> {
  let [next, done, size, quickest] = [from, from, SMALLEST, Number.POSITIVE_INFINITY];
  async function worker(): Promise<void> {
    while (next < total) {
      const [offset, length, started] = [next, Math.min(size, total - next), now()];
      next += length;
      await move(offset, length);
      const took = now() - started;
      quickest = Math.min(quickest, took);
      if (took - quickest < QUEUEING_MS / 2) size = Math.min(LARGEST, Math.max(size, 2 * length));
      else if (took - quickest > QUEUEING_MS) size = Math.max(SMALLEST, Math.min(size, length >> 1));
      done += length;
      watcher.progress({ done, total });
    }
  }
  await Promise.all(Array.from({ length: UNDER_WAY }, worker)).finally(() => (next = total));
}
