// Releasing another program's COM object is a call into that program, and returns only when its thread is free. So what a
// call has held is released on a thread of the pool, where a long handler delays nobody.
import { deferringReleases } from './com.ts';
import { lateOleaut32, oleaut32, SAFEARRAY } from './declarations/automation.ts';
import { uia } from './declarations/automation-constants.ts';
import { memoryAt, POINTER_SIZE } from './ffi.ts';
import { checked } from './resources.ts';

/** The pool has four threads, and each busy program may keep one. */
const MOST_AT_ONCE = 3;

let waiting: number[] = [];
let running = 0;

/** Destroying an array of interface pointers releases each of them, which makes it one call for any number. */
function drain(): void {
  if (waiting.length === 0 || running === MOST_AT_ONCE) return;
  const array = checked('SafeArrayCreateVector', oleaut32.SafeArrayCreateVector(uia.VT_UNKNOWN, 0, waiting.length));
  const slots = memoryAt(SAFEARRAY.read(array).pvData, POINTER_SIZE * waiting.length);
  for (const [index, pointer] of waiting.entries()) slots.writeBigUInt64LE(BigInt(pointer), POINTER_SIZE * index);
  waiting = [];
  running += 1;
  void lateOleaut32.SafeArrayDestroy(array).finally(() => {
    running -= 1;
    drain();
  });
}

export function disposeWithoutWaiting(held: Disposable): void {
  waiting = waiting.concat(deferringReleases(() => held[Symbol.dispose]()));
  drain();
}
