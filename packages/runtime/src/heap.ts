// V8 sizes its heap for throughput: 32 MB or more for young objects, and room for the old ones to grow fourfold. The
// server and the agent mostly wait, and run all day beside other programs. They are started as plain `node main.js`, so
// these are settings that V8 reads as it goes. Node 20 to 26 have them all.
import { setFlagsFromString } from 'node:v8';

/**
 * Buffers lie outside the heap, but go only when it is collected. `youngPercent` is how full the young generation may be
 * before that happens at the next idle moment, so it is low in a process that makes many buffers and few objects.
 */
export function keepHeapSmall(youngPercent = 20): void {
  const flags = ['--semi-space-growth-factor=1', '--optimize-for-size', `--minor-gc-task-trigger=${youngPercent}`];
  const apply = (): void => flags.forEach((flag) => setFlagsFromString(flag));
  apply();
  // Making a thread's heap puts the growth factor back.
  process.on('worker', (worker) => worker.once('online', apply));
}
