import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Fault } from '@deskwire/protocol/model';

const PLATFORM = `${process.platform}-${process.arch}`;
const BINARIES = {
  koffi: { folder: `@koromix/koffi-${PLATFORM}`, file: join(`${process.platform}_${process.arch}`, 'koffi.node') },
  sharp: { folder: `@img/sharp-${PLATFORM}`, file: join('lib', `sharp-${PLATFORM}*.node`) },
};

function expectedFile(module: keyof typeof BINARIES): string {
  const { folder, file } = BINARIES[module];
  const roots = createRequire(import.meta.url).resolve.paths(module) ?? [];
  const root =
    roots.find((candidate) => existsSync(join(candidate, module))) ??
    join(dirname(import.meta.dirname), 'node_modules');
  return join(root, folder, file);
}

/** Imports code that needs a native module. When that fails, the fault names the binary. */
export async function loadNative<T>(module: keyof typeof BINARIES, load: () => Promise<T>): Promise<T> {
  try {
    return await load();
  } catch (error) {
    if (error instanceof Fault) throw error;
    const detail = (error instanceof Error ? error.message : String(error)).split('\n', 1)[0] ?? '';
    throw new Fault('nativeMissing', { module, file: expectedFile(module), detail });
  }
}

export type Native = typeof import('./index.ts');

/** Nothing may call Windows before this has succeeded. */
export function loadWindows(): Promise<Native> {
  return loadNative('koffi', () => import('./index.ts').then(started));
}

export function loadInstance(): Promise<typeof import('./instance.ts')> {
  return loadNative('koffi', () => import('./instance.ts').then(started));
}

function started<T extends Pick<Native, 'startNative'>>(native: T): T {
  native.startNative();
  return native;
}
