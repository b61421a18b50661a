// The logon task runs a copy of its own, so that it outlives an unzipped folder, npx's cache or a change of Node.
import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { copyFile, cp, mkdir, readdir, realpath, rename, rm, rmdir, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { VERSION } from '@deskwire/runtime/environment';
import { isInUse } from '@deskwire/runtime/in-use';
import { errorCode, SetupError } from '@deskwire/runtime/text-file';
import { type Program, THIS_PROGRAM } from '../../service/lifecycle.ts';

const RELEASE_MS = 2000;

export interface Copy extends Program {
  folder: string;
}

/** Returns the node_modules folder, which holds only koffi, sharp and their dependencies. */
function modulesFolder(): string {
  const roots = createRequire(import.meta.url).resolve.paths('koffi') ?? [];
  const root = roots.find((candidate) => existsSync(join(candidate, 'koffi')));
  if (root === undefined) throw new SetupError('The native modules are missing. Install Deskwire again.');
  return root;
}

function forThisMachine(path: string): boolean {
  return (/-win32-(\w+)$/.exec(path)?.[1] ?? process.arch) === process.arch;
}

/** Every copy gets a new folder, since Windows lets nobody replace a program that is running. */
export async function copyProgram(parent: string): Promise<Copy> {
  const folder = join(parent, `${VERSION}-${randomBytes(4).toString('hex')}`);
  const copy = { folder, node: join(folder, 'node.exe'), main: join(folder, 'agent', 'main.js') };
  const modules = modulesFolder();
  try {
    await mkdir(folder, { recursive: true });
    await copyFile(await realpath(THIS_PROGRAM.node), copy.node);
    await cp(dirname(THIS_PROGRAM.main), dirname(copy.main), { recursive: true, dereference: true });
    await cp(modules, join(folder, 'node_modules'), { recursive: true, dereference: true, filter: forThisMachine });
    await writeFile(join(folder, 'package.json'), '{"type":"module"}\n');
  } catch (error) {
    await removeCopies(parent, (candidate) => candidate === folder);
    throw new SetupError(
      `The agent cannot be copied to ${folder} (${errorCode(error)}). Check the free space and the folder's permissions.`,
    );
  }
  return copy;
}

/** Returns the folders that could not be removed. A folder that is in use is left whole. */
export async function removeCopies(
  parent: string,
  chosen: (folder: string) => boolean = () => true,
): Promise<string[]> {
  const folders = (await readdir(parent).catch(() => [])).map((name) => join(parent, name));
  const left: string[] = [];
  for (const folder of folders.filter(chosen)) {
    let path = folder;
    try {
      await renameOnceFree(folder, `${folder}~`);
      path = `${folder}~`;
      await rm(path, { recursive: true, maxRetries: 3 });
    } catch {
      left.push(path);
    }
  }
  await rmdir(parent).catch(() => undefined);
  return left;
}

/** An agent's helper processes end a moment after it. */
async function renameOnceFree(from: string, to: string): Promise<void> {
  const attempt = async (): Promise<void> => {
    if (await isInUse(from)) throw new Error(`${from} is in use`);
    await rename(from, to);
  };
  for (const limit = performance.now() + RELEASE_MS; performance.now() < limit; await sleep(100)) {
    try {
      return await attempt();
    } catch {
      // The folder may be free at the next attempt.
    }
  }
  await attempt();
}
