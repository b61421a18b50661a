// Entry point of the desktop process.
import { systemClock } from './model/clock.ts';
import { heartbeat } from './native/heartbeat.ts';
import { loadWindows } from './native/load.ts';
import { type DesktopJobs, Operator } from './service/workers/desktop.ts';
import { clipboardHelper, shellHelper } from './service/workers/helpers.ts';
import { presserProcess } from './service/workers/presser.ts';
import { serveParent } from './service/workers/subprocess.ts';

serveParent(async () => {
  const { programFiles, sharpenTimers } = await loadWindows();
  const { desktop } = await import('./controls/desktop.ts');
  const helpers = { clipboard: clipboardHelper(), programs: shellHelper(programFiles), presser: presserProcess() };
  const operator = new Operator(desktop, systemClock, helpers);
  const jobs: DesktopJobs = {
    async perform({ method, params, briefing, deadline }, signal, note) {
      const beat = (): void => note({ residentBytes: process.memoryUsage.rss() });
      using _timers = sharpenTimers();
      using _beats = heartbeat(beat);
      return await operator
        .perform(method, params, { briefing, signal, note, timeoutMs: deadline - Date.now() })
        .finally(beat);
    },
  };
  return { jobs };
});
