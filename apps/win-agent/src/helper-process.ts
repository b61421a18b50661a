// Entry point of the helper processes.
import { Lender } from './system/clipboard.ts';
import { systemClock } from './model/clock.ts';
import { loadWindows } from './native/load.ts';
import { helperJobs } from './service/workers/helpers.ts';
import { serveParent } from './service/workers/subprocess.ts';

serveParent(async () => {
  const native = await loadWindows();
  const lender = new Lender(() => new native.ClipboardWindow(), systemClock);
  return { jobs: helperJobs(native, lender), finish: () => lender.finish() };
});
