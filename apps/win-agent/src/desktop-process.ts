// Entry point of the desktop process.
import { systemClock } from './model/clock.ts';
import { Operator } from './desktop/task-runner.ts';
import { loadWindows } from './native/load.ts';
import type { DesktopJobs } from './service/workers/desktop.ts';
import { heartbeat } from './native/heartbeat.ts';
import { clipboardHelper, shellHelper } from './service/workers/helpers.ts';
import { presserProcess } from './service/workers/presser.ts';
import { serveParent } from './service/workers/serve-parent.ts';

await serveParent(async () => {
  const { programFiles, sharpenTimers } = await loadWindows();
  const { desktop } = await import('./controls/desktop.ts');
  const operator = new Operator({
    desktop,
    clock: systemClock,
    clipboard: clipboardHelper(),
    programs: shellHelper(programFiles),
    presser: presserProcess(),
  });
  const jobs: DesktopJobs = {
    async perform({ method, params, briefing, deadline }, { signal, note }) {
      using _timers = sharpenTimers();
      using _beats = heartbeat(() => note(undefined));
      return await operator.perform(method, params, { briefing, signal, note, timeoutMs: deadline - Date.now() });
    },
  };
  return { jobs };
});
