// Entry point of the desktop process.
import { systemClock } from './desktop/clock.ts';
import { Operator } from './desktop/operator.ts';
import { loadWindows } from './native/load.ts';
import type { DesktopJobs } from './processes/desktop.ts';
import { heartbeat } from './processes/heartbeat.ts';
import { clipboardHelper, shellHelper } from './processes/helpers.ts';
import { presserProcess } from './processes/presser.ts';
import { serveParent } from './processes/serve-parent.ts';

await serveParent(async () => {
  const { desktop, programFiles, sharpenTimers } = await loadWindows();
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
