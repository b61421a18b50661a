// Finds the server's own files on a disk that it shares with this host. WSL, a VM's shared folder and a redirected drive
// each give them another path, so a path is matched by its last names, and then confirmed by what is there.
import type { Stats } from 'node:fs';
import { stat } from 'node:fs/promises';
import { dirname, join, sep } from 'node:path';
import type { ServerFile } from '@deskwire/protocol/model';
import { foldCase, nameProblem } from '@deskwire/protocol/transfer/disk';

/** Some shared file systems round times to seconds. */
const TIME_SLACK_MS = 1000;

/** Returns the paths of the server's files that equal `real`, contain it, or lie below it. */
export async function serverFilesAround(real: string, files: readonly ServerFile[]): Promise<string[]> {
  const seen = new Map<string, Promise<Stats | undefined>>();
  function look(path: string): Promise<Stats | undefined> {
    const stats = seen.get(path) ?? stat(path).catch(() => undefined);
    seen.set(path, stats);
    return stats;
  }

  async function isSame(path: string, { missing, modified, size }: ServerFile): Promise<boolean> {
    const stats = await look(Array.from({ length: missing }).reduce<string>((below) => dirname(below), path));
    if (!stats || Math.abs(stats.mtimeMs - modified) >= TIME_SLACK_MS) return false;
    return size === undefined ? stats.isDirectory() : stats.size === size;
  }

  async function find(file: ServerFile): Promise<string[]> {
    const { names } = file;
    const parts = real.split(sep);
    const last = foldCase(names.at(-1) ?? '');
    const above = parts.flatMap((part, at) => (foldCase(part) === last ? parts.slice(0, at + 1).join(sep) : []));
    const below = (await look(real))?.isDirectory()
      ? names
          .map((_, at) => names.slice(at))
          .filter((tail) => !tail.some((name) => nameProblem(name)))
          .map((tail) => join(real, ...tail))
      : [];
    const candidates = [...above, ...below];
    const same = await Promise.all(candidates.map((path) => isSame(path, file)));
    return candidates.filter((_, at) => same[at]);
  }

  return (await Promise.all(files.map(find))).flat();
}
