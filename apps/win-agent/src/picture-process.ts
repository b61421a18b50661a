// Entry point of the process that captures and encodes the screen.
import { keepHeapSmall } from '@deskwire/runtime/heap';
import { loadWindows } from './native/load.ts';
import { pictureJobs } from './service/workers/pictures.ts';
import { serveParent } from './service/workers/serve-parent.ts';

keepHeapSmall(2);
await serveParent(async () => {
  await loadWindows();
  const { desktop } = await import('./controls/desktop.ts');
  return { jobs: pictureJobs(desktop) };
});
