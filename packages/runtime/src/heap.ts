// V8 sizes its heap for throughput: 32 MB or more for young objects, and room for the old ones to grow fourfold. The
// server and the agent mostly wait, and run all day beside other programs. They are started as plain `node main.js`, so
// these are settings that V8 reads as it goes. Node 20 to 26 have them all.
import { setFlagsFromString } from 'node:v8';

let keptSmall = false;
let hurried = 0;

function apply(): void {
  if (!keptSmall) return;
  setFlagsFromString('--semi-space-growth-factor=1');
  setFlagsFromString(hurried > 0 ? '--no-optimize-for-size' : '--optimize-for-size');
}

/**
 * Buffers lie outside the heap, but go only when it is collected. `youngPercent` is how full the young generation may be
 * before that happens at the next idle moment, so it is low in a process that makes many buffers and few objects.
 */
export function keepHeapSmall(youngPercent = 20): void {
  keptSmall = true;
  setFlagsFromString(`--minor-gc-task-trigger=${youngPercent}`);
  apply();
  // Making a thread's heap puts the growth factor back.
  process.on('worker', (worker) => worker.once('online', apply));
}

/** For work in bulk, which frequent full collections would slow by a sixth. It lasts until it is disposed of. */
export function favourSpeed(): Disposable {
  hurried += 1;
  apply();
  return {
    [Symbol.dispose]() {
      hurried -= 1;
      apply();
    },
  };
}

/** Goes back to V8's own sizing for good, in a process that turns out to have heavy work. */
export function letHeapGrow(): void {
  if (!keptSmall) return;
  keptSmall = false;
  for (const flag of ['--semi-space-growth-factor=2', '--no-optimize-for-size', '--minor-gc-task-trigger=80'])
    setFlagsFromString(flag);
}
