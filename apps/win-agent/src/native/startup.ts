// Settings that apply to the whole process.
import { win } from './declarations/constants.ts';
import { kernel32, winmm } from './declarations/system.ts';
import { user32 } from './declarations/user32.ts';
import { checked } from './resources.ts';
import { makeStackTopReadable } from './wine-stack.ts';

let started = false;

/** Makes the process DPI-aware. Otherwise Windows scales every coordinate that it reads or sends. */
function usePhysicalPixels(): void {
  const wanted = win.DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2;
  // A manifest or a compatibility setting may have fixed the process's mode. The thread's can still be set.
  if (!user32.SetProcessDpiAwarenessContext(wanted)) user32.SetThreadDpiAwarenessContext(wanted);
  checked(
    'SetProcessDpiAwarenessContext',
    user32.AreDpiAwarenessContextsEqual(user32.GetThreadDpiAwarenessContext(), wanted),
  );
}

/** Must come before any other native call in a process. */
export function startNative(): void {
  if (started) return;
  started = true;
  makeStackTopReadable();
  // GetLastError is bound now, because looking it up later would overwrite the error that it is asked for.
  kernel32.GetLastError();
  usePhysicalPixels();
}

const PERIOD_MS = 1;

/** Windows' timers tick every 15.6 ms, which would treble each of an action's short waits. A finer tick costs power. */
export function raiseTimerResolution(): Disposable {
  const granted = winmm.timeBeginPeriod(PERIOD_MS) === 0;
  return {
    [Symbol.dispose]: () => {
      if (granted) winmm.timeEndPeriod(PERIOD_MS);
    },
  };
}
