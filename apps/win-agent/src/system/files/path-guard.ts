// Where a file tool may go: within the key's folders, if it has any, and never into the agent's own or the server's.
import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join, parse, relative } from 'node:path';
import { Fault, type ServerFile } from '@deskwire/protocol/model';
import { canonical, entryAt, isWithin } from '@deskwire/protocol/transfer/disk';
import type { Manifest } from '@deskwire/protocol/transfer/manifest';
import { isFullPath, type PathEnvironment, resolvePath } from './paths.ts';
import { serverFilesAround } from './server-files.ts';

export interface PathLimits {
  /** The agent's folders. */
  own: readonly string[];
  serverFiles?: readonly ServerFile[] | undefined;
  /** The allowed folders, as the policy spells them. */
  folders: readonly string[] | undefined;
}

/** Returns a file's volume and id, which are the same through a hard link or a share that leads back to this disk. */
export async function identity(path: string): Promise<string | undefined> {
  const stats = await stat(path, { bigint: true }).catch(() => undefined);
  return stats?.ino ? `${stats.dev} ${stats.ino}` : undefined;
}

function lineage(path: string): string[] {
  return dirname(path) === path ? [path] : [path, ...lineage(dirname(path))];
}

const rootOf = (path: string): string => parse(path).root.toLowerCase();

/** Like `canonical`, but does not follow a link at the end of the path. */
async function canonicalEntry(path: string): Promise<string> {
  const isLink = (await entryAt(path))?.isSymbolicLink();
  return isLink ? join(await canonical(dirname(path)), basename(path)) : canonical(path);
}

/** The spellings are cached, since the agent's folders do not move while it runs. */
const spellings = new Map<string, Promise<string[]>>();

function spellingsOf(folder: string): Promise<string[]> {
  const known =
    spellings.get(folder) ?? Promise.all([canonical, canonicalEntry].map((real) => real(folder).catch(() => folder)));
  spellings.set(folder, known);
  return known;
}

/** A guard serves one call. Every path that it is asked about must first go through `enter`, or lie below one that has. */
export class PathGuard {
  private constructor(
    private readonly own: Set<string>,
    private readonly serverFiles: readonly ServerFile[],
    private readonly allowed: { named: string[]; real: string[] } | undefined,
  ) {}

  static async around({ own, serverFiles = [], folders }: PathLimits, places: PathEnvironment): Promise<PathGuard> {
    const ours = new Set((await Promise.all(own.map(spellingsOf))).flat());
    if (!folders) return new PathGuard(ours, serverFiles, undefined);
    const named = folders
      .filter((folder) => isFullPath(folder, (name) => places.variable(name)))
      .map((folder) => resolvePath(folder, places));
    const real = await Promise.all(named.map((folder) => canonical(folder).catch(() => [])));
    return new PathGuard(ours, serverFiles, { named, real: real.flat() });
  }

  /** Resolves an absolute path, checks the result, and returns it. With `link: 'itself'`, a final link is not followed. */
  async enter(path: string, link: 'followed' | 'itself' = 'followed'): Promise<string> {
    const real = await (link === 'followed' ? canonical(path) : canonicalEntry(path));
    await this.learnAliases(real);
    for (const found of await serverFilesAround(real, this.serverFiles)) this.own.add(found);
    this.permit(real);
    return real;
  }

  readonly isOwn = (real: string): boolean => [...this.own].some((folder) => isWithin(real, folder));

  readonly permit = (real: string): void => {
    if (this.isOwn(real)) throw new Fault('agentFiles', { path: real, holds: false });
    if (this.allowed && !this.allowed.real.some((folder) => isWithin(real, folder)))
      throw new Fault('outsideFolders', { path: real, folders: this.allowed.named });
  };

  /** Returns the agent's folders below this one, as paths relative to it. */
  ownBelow(real: string): string[] {
    return [...this.own].filter((folder) => isWithin(folder, real)).map((folder) => relative(real, folder));
  }

  /** Refuses to copy, move or delete a folder that holds one of the agent's. */
  async permitWhole(real: string): Promise<void> {
    for (const name of this.ownBelow(real))
      if (await entryAt(join(real, name))) throw new Fault('agentFiles', { path: real, holds: true });
  }

  /** Checks where each entry of `source` would land, since `destination` may hold the agent's folders or a link. */
  async permitMerge(source: string, destination: string): Promise<void> {
    const mayStray = this.ownBelow(destination).length > 0 || (this.allowed && (await entryAt(destination)));
    if (!mayStray || !(await entryAt(source))?.isDirectory()) return;
    for (const name of await readdir(source)) {
      // A short name such as DESKWI~1 is another spelling of what it stands for.
      const landing = await canonicalEntry(join(destination, name));
      this.permit(landing);
      await this.permitMerge(join(source, name), landing);
    }
  }

  /**
   * Returns the folders of a transfer at `root` that lead out of the key's folders. Node takes some reparse points,
   * such as a mounted volume, for plain folders.
   */
  async strays(root: string, manifest: Manifest): Promise<Map<string, unknown>> {
    const refusals = new Map<string, unknown>();
    for (const { name, size } of this.allowed ? manifest : [])
      if (size === undefined) await this.enter(join(root, name)).catch((error: unknown) => refusals.set(name, error));
    return refusals;
  }

  /**
   * `\\localhost\c$\Users` is `C:\Users`, though neither resolves to the other. Where a path on another root passes
   * through a folder that is one of the agent's or above it, the agent's folder has a second name.
   */
  private async learnAliases(real: string): Promise<void> {
    const elsewhere = [...this.own].filter((folder) => rootOf(folder) !== rootOf(real));
    if (elsewhere.length === 0) return;
    const steps = lineage(real);
    const identities = await Promise.all(steps.map(identity));
    for (const folder of elsewhere) {
      for (const above of lineage(folder)) {
        const known = await identity(above);
        const same = known === undefined ? undefined : steps[identities.indexOf(known)];
        if (same !== undefined) this.own.add(join(same, relative(above, folder)));
      }
    }
  }
}
