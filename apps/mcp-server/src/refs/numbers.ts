// A conversation outlives the server, and a ref in it must never come to mean another control. So numbers are taken
// in blocks, each claimed by creating a file that only one process can create.
import { closeSync, mkdirSync, openSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode } from '@deskwire/runtime/text-file';

const BLOCK = 100;

function claimed(folder: string): number[] {
  return readdirSync(folder)
    .filter((name) => /^\d{1,12}$/.test(name))
    .map(Number);
}

function claimBlock(folder: string): number {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (;;) {
    const block = Math.max(-1, ...claimed(folder)) + 1;
    try {
      closeSync(openSync(join(folder, String(block)), 'wx'));
    } catch (error) {
      if (errorCode(error) === 'EEXIST') continue;
      throw error;
    }
    // A lower file may have been claimed and tidied away by others meanwhile, so only the highest counts.
    const all = claimed(folder);
    if (Math.max(...all) !== block) continue;
    for (const older of all) if (older < block) rmSync(join(folder, String(older)), { force: true });
    return block;
  }
}

export class RefNumbers {
  private next = 0;
  private end = 0;

  constructor(private readonly home: string) {}

  take(): number {
    if (this.next === this.end) {
      try {
        this.next = 1 + BLOCK * claimBlock(join(this.home, 'refs'));
        this.end = this.next + BLOCK;
      } catch {
        // With nowhere to write, the clock keeps numbers apart, at the price of long ones.
        this.next = Date.now() * 10;
        this.end = Number.POSITIVE_INFINITY;
      }
    }
    return this.next++;
  }
}
