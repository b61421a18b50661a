// Entry point of the helper processes.

import { systemClock } from './model/clock.ts';
import { loadWindows } from './native/load.ts';
import { helperJobs } from './service/workers/helpers.ts';
import { serveParent } from './service/workers/subprocess.ts';
import { RestoringClipboard } from './system/clipboard.ts';

serveParent(async () => {
  const native = await loadWindows();
  const pasteClipboard = new RestoringClipboard(() => new native.ClipboardWindow(), systemClock);
  return { jobs: helperJobs(native, pasteClipboard), finish: () => pasteClipboard.finish() };
});
