// Decides which of the server's own files a tool may read or write.
import { stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, parse, resolve, sep } from 'node:path';
import { Fault, type ServerFile, SYSTEM_LIMITS } from '@deskwire/protocol';
import { anyOf, canonical, diskFault, isWithin } from '@deskwire/protocol/transfer/disk';
import { expandHome } from '@deskwire/runtime/environment';
import type { Settings } from '../../config/settings.ts';
import { invalid, ToolError } from '../../replies/reply.ts';
import { pathName } from '../../replies/system-faults.ts';
import type { ClientFeatures } from '../../session/context.ts';

export interface LocalAccess {
  /** Returns the canonical form of a path that a caller gave, or throws if it is not permitted. */
  resolve(given: string): Promise<string>;
  /** Throws for a canonical path that is out of reach. */
  permit(path: string): void;
  isOurs(path: string): boolean;
}

/** The root and the home folder are left out, since clients often start a server there without meaning to share them. */
async function defaultFolders(offered: readonly string[]): Promise<string[]> {
  const home = await canonical(homedir());
  const real = await Promise.all(offered.map((folder) => canonical(folder).catch(() => home)));
  const isDrive = (folder: string): boolean =>
    dirname(folder) === folder || /^\/mnt\/[a-z](\/Users(\/[^/]+)?)?$/i.test(folder);
  return [...new Set(real)].filter((folder) => !isDrive(folder) && !isWithin(home, folder));
}

export async function localAccess(
  { transferFolders, privatePaths, file }: Pick<Settings, 'transferFolders' | 'privatePaths' | 'file'>,
  client: ClientFeatures,
): Promise<LocalAccess> {
  const isOurs = await anyOf(privatePaths);
  const folders = transferFolders
    ? await Promise.all(transferFolders.map(canonical))
    : await defaultFolders((await client.folders?.()) ?? []);

  function permit(path: string): void {
    if (isOurs(path)) throw new Fault('ownFiles', { path });
    if (client.unconfined || folders.some((folder) => isWithin(path, folder))) return;
    const allowed =
      folders.length > 0 ? `Use a path in ${folders.map(pathName).join(' or ')}, or ask` : 'There is none: ask';
    throw new ToolError(
      'PolicyDenied',
      `${pathName(path)} is outside the folders that Transfer may use. ${allowed} the user to add one to transfer.folders in ${file}.`,
    );
  }

  return {
    permit,
    isOurs,
    async resolve(given) {
      if (given.includes('\0')) throw invalid('local holds a NUL character. Correct the path.');
      const absolute = resolve((!client.unconfined && folders[0]) || '.', expandHome(given));
      const path = await canonical(absolute).catch((error: unknown) => {
        permit(absolute);
        throw diskFault(error, absolute);
      });
      permit(path);
      return path;
    },
  };
}

async function describe(path: string): Promise<ServerFile | undefined> {
  const names = path.slice(parse(path).root.length).split(sep).filter(Boolean).slice(-SYSTEM_LIMITS.folderDepth);
  for (let at = path, missing = 0; missing < names.length; at = dirname(at), missing += 1) {
    const stats = await stat(at).catch(() => undefined);
    if (stats) return { names, missing, modified: stats.mtimeMs, size: stats.isDirectory() ? undefined : stats.size };
  }
  return undefined;
}

/** Describes the server's private files by name, time and size, so that an agent on the same disk can protect them. */
export async function serverFiles(privatePaths: readonly string[]): Promise<ServerFile[]> {
  const real = await Promise.all(privatePaths.map((path) => canonical(path).catch(() => path)));
  const paths = [...new Set([...privatePaths, ...real])];
  const described = await Promise.all(
    paths.map(async (path) => {
      const file = await describe(path);
      // A file that is yet to be made in a private folder needs no entry of its own.
      const isCovered = file?.missing && paths.some((other) => other !== path && isWithin(path, other));
      return file && !isCovered ? [file] : [];
    }),
  );
  return described.flat().slice(0, SYSTEM_LIMITS.serverFiles);
}
