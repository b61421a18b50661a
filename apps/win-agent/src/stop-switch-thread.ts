// Entry point of the stop switch's thread. Every agent starts it, so it loads as little as it can.
import { parentPort, workerData } from 'node:worker_threads';
import type { ThreadData } from './model/stop-switch-thread.ts';
import { runMessageLoop } from './native/stop-switch-loop.ts';

const setup: ThreadData = workerData;
if (parentPort) runMessageLoop(setup, parentPort);
