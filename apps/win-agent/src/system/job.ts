import type { Progress } from '@deskwire/protocol';
import { diskFault } from '@deskwire/protocol/transfer/disk';
import type { Clock } from '../model/clock.ts';
import type { Native } from '../native/load.ts';
import { FileOperations } from './files/operations.ts';
import { PathGuard, type PathLimits } from './files/path-guard.ts';
import { pathEnvironment, resolvePath } from './files/paths.ts';
import type { ProtectedProcesses } from './processes.ts';
import type { Shells } from './shell/shells.ts';

/** What a call may not touch. Only the agent knows it, so it goes along with each job. */
export interface JobLimits extends Omit<PathLimits, 'serverFiles'> {
  hidden: readonly string[];
  protectedProcesses: ProtectedProcesses;
}

/** `staging` is a half-made copy, which the agent removes if the process is lost. */
export type JobNote = Progress | { staging: string };

/** One call of a system tool, in the worker process that may block on a disk, a share or another program. */
export interface SystemJob {
  native: Native;
  clock: Clock;
  shells: Shells;
  limits: JobLimits;
  signal: AbortSignal;
  note: (note: JobNote) => void;
}

type OnDisk = Pick<PathLimits, 'serverFiles'> & { path: string };

/** Checks the path, and runs `work` with the full path and with the agent's folders below it. */
export async function onFile<P extends OnDisk, R>(
  params: P,
  { native, limits }: SystemJob,
  work: (resolved: P, ownBelow: string[]) => Promise<R>,
  link?: 'itself',
): Promise<R> {
  const places = pathEnvironment(native.desktopFolder);
  const path = resolvePath(params.path, places);
  try {
    const guard = await PathGuard.around({ ...limits, serverFiles: params.serverFiles }, places);
    return await work({ ...params, path }, guard.ownBelow(await guard.enter(path, link)));
  } catch (error) {
    throw diskFault(error, path);
  }
}

export async function withFileOperations<R>(
  { serverFiles }: OnDisk,
  { native, limits, signal, note }: SystemJob,
  work: (operations: FileOperations) => Promise<R>,
): Promise<R> {
  const places = pathEnvironment(native.desktopFolder);
  const guard = await PathGuard.around({ ...limits, serverFiles }, places);
  return work(new FileOperations(native, places, guard, signal, (staging) => note({ staging }))).catch(
    (error: unknown) => Promise.reject(diskFault(error)),
  );
}
