// Entry point of the disposable process that presses controls.
import { loadWindows } from './native/load.ts';
import { pressJobs } from './service/workers/invoker.ts';
import { serveParent } from './service/workers/subprocess.ts';

serveParent(async () => {
  await loadWindows();
  const { desktop } = await import('./controls/desktop.ts');
  return { jobs: pressJobs(() => desktop.openUi()) };
});
