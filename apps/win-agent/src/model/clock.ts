import { setImmediate as yieldTurn, setTimeout as sleep } from 'node:timers/promises';

export interface Clock {
  now(): number;
  /** Always lets other events, such as a cancellation, in. */
  sleep(ms: number, signal?: AbortSignal): Promise<void>;
}

export const systemClock: Clock = {
  now: () => performance.now(),
  sleep: (ms, signal) => (ms > 0 ? sleep(ms, undefined, { signal }) : yieldTurn(undefined, { signal })),
};
