import { setTimeout as sleep, setImmediate as yieldTurn } from 'node:timers/promises';

export interface Clock {
  now(): number;
  /** Yields to the event loop even for 0 ms, so that a cancellation can arrive. */
  sleep(ms: number, signal?: AbortSignal): Promise<void>;
}

export const systemClock: Clock = {
  now: () => performance.now(),
  sleep: (ms, signal) => (ms > 0 ? sleep(ms, undefined, { signal }) : yieldTurn(undefined, { signal })),
};

/** Lets calls wait for something to change. */
export class Condition {
  private readonly waiting = new Set<() => void>();

  notifyAll(): void {
    for (const wake of this.waiting) wake();
  }

  /** Resolves at the next notification, after `ms`, or when the signal aborts. */
  wait(ms: number, signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        signal.removeEventListener('abort', wake);
        this.waiting.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, signal.aborted ? 0 : ms);
      signal.addEventListener('abort', wake);
      this.waiting.add(wake);
    });
  }
}
