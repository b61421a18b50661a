// Copying, moving and deleting. A copy is made under another name first, so the destination is whole at every moment.
import { copyFile, mkdir, open, readlink, rmdir, stat, symlink, unlink } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { Fault, type FileEntry, type Params, type Result, SYSTEM_LIMITS } from '@deskwire/protocol/model';
import { canonical, diskFault, entryAt, hasCode, isWithin } from '@deskwire/protocol/transfer/disk';
import { occupied, putInPlace, renameWithRetry, stagingName } from '@deskwire/protocol/transfer/placing';
import type { Native } from '../../native/load.ts';
import { identity, type PathGuard } from './path-guard.ts';
import { endsInSlash, type PathEnvironment, resolvePath } from './paths.ts';

type Kind = FileEntry['kind'];
type CopyResult = Result<'file.copy'>;

const VITAL_VARIABLES = ['USERPROFILE', 'SystemRoot', 'ProgramFiles', 'ProgramFiles(x86)', 'ProgramData'];

/** Compares file ids as well as paths, to see through hard links and a share that leads back to this disk. */
async function liesIn(path: string, folder: string): Promise<boolean> {
  if (isWithin(path, folder)) return true;
  const wanted = await identity(folder);
  if (wanted === undefined) return false;
  for (let at = path; (await identity(at)) !== wanted; at = dirname(at)) if (dirname(at) === at) return false;
  return true;
}

/** Node names the source in every error of a copy, also when it is the destination that is full or closed. */
export async function copyFault(error: unknown, staged: string, destination: string): Promise<Fault> {
  const fault = diskFault(error);
  if (error instanceof Fault || !('path' in fault.facts)) return fault;
  const named = fault.facts.path;
  const isReadable = (): Promise<boolean> =>
    open(named, 'r').then(
      (file) => file.close().then(() => true),
      () => false,
    );
  const atDestination =
    fault.reason === 'diskFull' || isWithin(named, staged) || (fault.reason === 'fileDenied' && (await isReadable()));
  return atDestination ? diskFault(error, destination) : fault;
}

export class FileOperations {
  constructor(
    private readonly native: Native,
    private readonly places: PathEnvironment,
    private readonly guard: PathGuard,
    private readonly signal: AbortSignal,
    /** Called with the path of each unfinished copy, which must be removed if this process is ended. */
    private readonly staging: (path: string) => void,
  ) {}

  async copy(params: Params<'file.copy'>): Promise<CopyResult> {
    const source = await this.locate(await this.guard.enter(resolvePath(params.path, this.places)));
    await this.guard.permitWhole(source.path);
    const plan = await this.plan(source, params);
    await this.copyInto(plan, params.overwrite);
    return plan;
  }

  async move(params: Params<'file.move'>): Promise<CopyResult> {
    const source = await this.removable(params.path);
    const named = resolvePath(params.destination, this.places);
    const respelled = join(await canonical(dirname(named)), basename(named));
    const sameName = respelled.toLowerCase() === source.path.toLowerCase() && !endsInSlash(params.destination);
    if (sameName && basename(respelled) !== basename(source.path)) {
      await this.respell(source.path, respelled);
      return { ...source, destination: respelled, replaced: false };
    }
    const plan = await this.plan(source, params);
    try {
      await putInPlace(plan.path, plan.destination, params.overwrite, this.signal);
    } catch (error) {
      if (!hasCode(error, 'EXDEV')) throw error;
      await this.copyInto(plan, params.overwrite);
    }
    if (await entryAt(plan.path))
      await this.remove(plan.path, plan.kind).catch(() => Promise.reject(new Fault('sourceRemains', plan)));
    return plan;
  }

  async delete({ path: given, recursive }: Params<'file.delete'>): Promise<Result<'file.delete'>> {
    const target = await this.removable(given);
    const { path, kind } = target;
    const [first] = kind === 'folder' ? this.native.entriesIn(path) : [];
    if (first && !recursive) throw new Fault('folderNotEmpty', { path });
    await this.remove(path, kind, this.signal);
    if (await entryAt(path)) throw new Fault('fileBusy', { path });
    return target;
  }

  /** Some file systems take a change of case alone for no change, and need a step through another name. */
  private async respell(path: string, respelled: string): Promise<void> {
    await renameWithRetry(path, respelled);
    if (this.native.entryNamed(respelled).name === basename(respelled)) return;
    const between = `${path}${stagingName()}`;
    await renameWithRetry(path, between);
    await renameWithRetry(between, respelled);
  }

  /** Resolves the links on the way to a path, but not a link at its end. */
  private async locate(path: string): Promise<{ path: string; kind: Kind }> {
    const { name, kind } = this.native.entryNamed(path);
    return { path: join(await canonical(dirname(path)), name), kind };
  }

  private async removable(given: string): Promise<{ path: string; kind: Kind }> {
    const path = resolvePath(given, this.places);
    const real = await this.guard.enter(path, 'itself');
    const target = await this.locate(path);
    await this.refuseVital(target);
    await this.guard.permitWhole(real);
    return target;
  }

  private async refuseVital({ path, kind }: { path: string; kind: Kind }): Promise<void> {
    if (kind !== 'folder') return;
    const folders = [this.places.desktop(), ...VITAL_VARIABLES.flatMap((name) => this.places.variable(name) ?? [])];
    const real = await Promise.all(folders.map((folder) => canonical(folder).catch(() => folder)));
    if (dirname(path) === path || real.some((folder) => isWithin(folder, path)))
      throw new Fault('vitalFolder', { path });
  }

  private async plan({ path, kind }: { path: string; kind: Kind }, params: Params<'file.copy'>): Promise<CopyResult> {
    let destination = await this.guard.enter(resolvePath(params.destination, this.places));
    if (endsInSlash(params.destination) || (kind !== 'folder' && (await entryAt(destination))?.isDirectory()))
      destination = join(destination, basename(path));
    if ((await liesIn(destination, path)) || (await liesIn(path, destination)))
      throw new Fault('ontoItself', { path, destination });
    await this.guard.permitMerge(path, await this.guard.enter(destination, 'itself'));
    const replaced = await occupied(destination, kind === 'folder');
    if (replaced && !params.overwrite) throw new Fault('fileExists', { path: destination });
    if (!(await entryAt(dirname(destination)))) await mkdir(dirname(destination), { recursive: true });
    return { path, destination, kind, replaced };
  }

  private async copyInto({ path, destination, kind, replaced }: CopyResult, overwrite: boolean): Promise<void> {
    const fresh = join(replaced && kind === 'folder' ? destination : dirname(destination), stagingName());
    this.staging(fresh);
    try {
      await this.duplicate(path, fresh, kind, 0);
      this.signal.throwIfAborted();
      await putInPlace(fresh, destination, overwrite, this.signal);
    } catch (error) {
      throw await copyFault(error, fresh, destination);
    } finally {
      await this.remove(fresh, kind).catch(() => undefined);
    }
  }

  private async duplicate(from: string, to: string, kind: Kind, depth: number): Promise<void> {
    this.signal.throwIfAborted();
    if (depth > SYSTEM_LIMITS.folderDepth)
      throw new Fault('limit', { what: 'nested folders', limit: SYSTEM_LIMITS.folderDepth });
    if (kind === 'file') return copyFile(from, to);
    if (kind === 'link') {
      const target = await readlink(from);
      const toFolder = (await stat(from).catch(() => undefined))?.isDirectory();
      // A symbolic link needs a privilege that a junction does not.
      return symlink(target, to, toFolder ? 'dir' : 'file').catch((error: unknown) =>
        toFolder ? symlink(resolve(dirname(from), target), to, 'junction') : Promise.reject(diskFault(error, from)),
      );
    }
    await mkdir(to);
    for (const entry of this.native.entriesIn(from))
      await this.duplicate(join(from, entry.name), join(to, entry.name), entry.kind, depth + 1);
  }

  private remove(path: string, kind: Kind, signal?: AbortSignal): Promise<void> {
    return removeTree(this.native.entriesIn, path, kind, signal);
  }
}

type Entry = Pick<FileEntry, 'name' | 'kind'>;

/** A link is removed, and never entered. */
export async function removeTree(
  entriesIn: (folder: string) => Iterable<Entry>,
  path: string,
  kind: Entry['kind'],
  signal?: AbortSignal,
): Promise<void> {
  signal?.throwIfAborted();
  if (kind === 'file') return unlink(path);
  if (kind === 'link') return unlink(path).catch(() => rmdir(path));
  for (const entry of entriesIn(path)) await removeTree(entriesIn, join(path, entry.name), entry.kind, signal);
  await rmdir(path);
}
