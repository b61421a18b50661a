import { winmm } from './declarations/system.ts';

const PERIOD_MS = 1;

/** Windows' timers tick every 15.6 ms, which would treble each of an action's short waits. A finer tick costs power. */
export function sharpenTimers(): Disposable {
  const granted = winmm.timeBeginPeriod(PERIOD_MS) === 0;
  return {
    [Symbol.dispose]: () => {
      if (granted) winmm.timeEndPeriod(PERIOD_MS);
    },
  };
}
