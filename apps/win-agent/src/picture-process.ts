// Entry point of the process that captures and encodes the screen.
import { loadWindows } from './native/load.ts';
import { pictureJobs } from './service/workers/pictures.ts';
import { serveParent } from './service/workers/subprocess.ts';

serveParent(async () => {
  await loadWindows();
  const { desktop } = await import('./controls/desktop.ts');
  return { jobs: pictureJobs(desktop) };
});
