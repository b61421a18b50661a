// Entry point of the helper processes.
import { RestoringClipboard } from './system/clipboard.ts';
import { systemClock } from './model/clock.ts';
import { loadWindows } from './native/load.ts';
import { helperJobs } from './service/workers/helpers.ts';
import { serveParent } from './service/workers/subprocess.ts';

serveParent(async () => {
  const native = await loadWindows();
  const pasteClipboard = new RestoringClipboard(() => new native.ClipboardWindow(), systemClock);
  return { jobs: helperJobs(native, pasteClipboard), finish: () => pasteClipboard.finish() };
});
