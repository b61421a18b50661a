// Entry point of the processes that do the system tools' work.
import { isRunning } from '@deskwire/runtime/in-use';
import { systemClock } from './desktop/clock.ts';
import { loadWindows } from './native/load.ts';
import { serveParent } from './processes/serve-parent.ts';
import { Shells } from './shell/shells.ts';
import { systemJobs } from './system/jobs.ts';

const agent = process.ppid;

await serveParent(async () => {
  const native = await loadWindows();
  const shells = new Shells(native);
  // It ends with the agent all the same, so that nothing keeps the agent's files from being upgraded or removed.
  return {
    jobs: systemJobs(native, systemClock, shells),
    finish: () => shells.outlastPrograms(() => isRunning(agent)),
  };
});
