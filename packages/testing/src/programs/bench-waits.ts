// Loaded ahead of a peer's server, to measure its fixed waits. Before each reply, it notes in a file how long the
// server has so far spent waiting for timers that ran out. It changes nothing else.
import { openSync, writeSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import timers from 'node:timers/promises';

const file = openSync(process.env.DESKWIRE_BENCH_WAITS ?? '', 'a');
/** Shorter ones only let other events in. */
const SHORTEST_MS = 2;
let waitedMs = 0;

function stopwatch(delay: unknown): () => void {
  const started = performance.now();
  return () => {
    if (Number(delay) >= SHORTEST_MS) waitedMs += performance.now() - started;
  };
}

globalThis.setTimeout = new Proxy(setTimeout, {
  apply(original, _self, [callback, delay, ...rest]: [(...values: unknown[]) => void, number, ...unknown[]]) {
    const stop = stopwatch(delay);
    return original(() => {
      stop();
      callback(...rest);
    }, delay);
  },
});

timers.setTimeout = new Proxy(timers.setTimeout, {
  apply: (original, _self, values: Parameters<typeof timers.setTimeout>) =>
    original(...values).finally(stopwatch(values[0])),
});
syncBuiltinESMExports();

process.stdout.write = new Proxy(process.stdout.write.bind(process.stdout), {
  apply(original, self, values): unknown {
    writeSync(file, `${waitedMs}\n`);
    return Reflect.apply(original, self, values);
  },
});
