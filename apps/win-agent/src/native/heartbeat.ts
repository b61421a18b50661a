// The desktop process's sign of life. It stops when a native call blocks, which lets the agent tell a call that is stuck
// in a busy program from one that is merely long.
const BEAT_MS = 500;

let listener: (() => void) | undefined;
let last = 0;

/** Work that blocks the event loop calls this after each native call that has a time limit of its own. */
export function beat(): void {
  if (!listener || performance.now() - last < BEAT_MS / 2) return;
  last = performance.now();
  listener();
}

export function heartbeat(onBeat: () => void): Disposable {
  [listener, last] = [onBeat, performance.now()];
  const timer = setInterval(beat, BEAT_MS);
  return {
    [Symbol.dispose]() {
      clearInterval(timer);
      listener = undefined;
    },
  };
}
