// Entry point of the process that captures and encodes the screen.
import { keepHeapSmall } from '@deskwire/runtime/heap';
import { loadWindows } from './native/load.ts';
import { pictureJobs } from './processes/pictures.ts';
import { serveParent } from './processes/serve-parent.ts';

keepHeapSmall(2);
await serveParent(async () => ({ jobs: pictureJobs((await loadWindows()).desktop) }));
