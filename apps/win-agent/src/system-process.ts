// Entry point of the processes that do the system tools' work.
import { isRunning } from '@deskwire/runtime/in-use';
import { systemClock } from './model/clock.ts';
import { loadWindows } from './native/load.ts';
import { serveParent } from './service/workers/subprocess.ts';
import { systemJobs } from './service/workers/system.ts';
import { Shells } from './system/shell/shells.ts';

const agent = process.ppid;

serveParent(async () => {
  const native = await loadWindows();
  const shells = new Shells(native);
  // The worker never outlives the agent, so that nothing keeps the agent's files from being upgraded or removed.
  return {
    jobs: systemJobs({ native, clock: systemClock, shells }),
    finish: () => shells.outlastPrograms(() => isRunning(agent)),
  };
});
