import { stat } from 'node:fs/promises';
import { dirname, parse, sep } from 'node:path';
import { type ServerFile, SYSTEM_LIMITS } from '@deskwire/protocol';
import { canonical, isWithin } from '@deskwire/protocol/transfer/disk';

async function describe(path: string): Promise<ServerFile | undefined> {
  const names = path.slice(parse(path).root.length).split(sep).filter(Boolean).slice(-SYSTEM_LIMITS.folderDepth);
  for (let at = path, missing = 0; missing < names.length; at = dirname(at), missing += 1) {
    const stats = await stat(at).catch(() => undefined);
    if (stats) return { names, missing, modified: stats.mtimeMs, size: stats.isDirectory() ? undefined : stats.size };
  }
  return undefined;
}

/** The private paths as they are now, in the form by which a host that shares this disk can tell them. */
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
