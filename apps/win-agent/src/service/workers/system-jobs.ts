import type { MethodName, Params, Result } from '@deskwire/protocol/model';
import { diskFault } from '@deskwire/protocol/transfer/disk';
import { getText, setText } from '../../system/clipboard.ts';
import type { Clock } from '../../model/clock.ts';
import { machineFacts } from '../../system/machine-facts.ts';
import { describeFile, listFolder } from '../../system/files/list.ts';
import { placesOf, resolvePath } from '../../system/files/paths.ts';
import { readText } from '../../system/files/read.ts';
import { Relocator } from '../../system/files/relocate.ts';
import { writeText } from '../../system/files/write.ts';
import { type Bounds, Fence } from '../../system/files/path-guard.ts';
import type { Job } from './messages.ts';
import type { Shells } from '../../system/shell/shells.ts';
import type { Native } from '../../native/load.ts';
import { notify } from '../../system/notification.ts';
import { killProcesses, type Lifelines, listProcesses } from '../../system/processes.ts';

type Group = 'shell' | 'file' | 'registry' | 'process' | 'clipboard' | 'notification' | 'doctor';
export type JobName = Exclude<Extract<MethodName, `${Group}.${string}`>, 'registry.get'>;
export type Bounded = { bounds: Bounds };
export type JobInput<M extends JobName> = M extends 'process.kill'
  ? Params<M> & { lifelines: Lifelines; hidden: readonly string[] }
  : M extends `file.${string}`
    ? Params<M> & Bounded
    : Params<M>;
export type SystemJobs = { [M in JobName]: (input: JobInput<M>, job: Job) => Result<M> | Promise<Result<M>> };

/** Everything that can block on a disk, a network share or another program. */
export function systemJobs(native: Native, clock: Clock, shells: Shells): SystemJobs {
  const places = placesOf(native.desktopFolder);
  const pages = native.legacyCodePages();
  const writing = { pages, replaceFile: native.replaceFile };
  const clipboard = (): InstanceType<Native['ClipboardWindow']> => new native.ClipboardWindow();

  async function onFile<P extends { path: string } & Bounded, R>(
    params: P,
    work: (resolved: P, ownBelow: string[]) => Promise<R>,
    link?: 'itself',
  ): Promise<R> {
    const path = resolvePath(params.path, places);
    try {
      const fence = await Fence.around(params.bounds, places);
      return await work({ ...params, path }, fence.ownBelow(await fence.enter(path, link)));
    } catch (error) {
      throw diskFault(error, path);
    }
  }
  async function relocate<R>(
    { bounds }: Bounded,
    { signal, note }: Job,
    work: (relocator: Relocator) => Promise<R>,
  ): Promise<R> {
    const fence = await Fence.around(bounds, places);
    return work(new Relocator(native, places, fence, signal, note)).catch((error: unknown) =>
      Promise.reject(diskFault(error)),
    );
  }

  return {
    'shell.run': (params, { signal, note }) => shells.run(params, signal, note),
    'file.read': (params, { signal }) => onFile(params, (resolved) => readText(resolved, pages, signal)),
    'file.write': (params, { signal }) => onFile(params, (resolved) => writeText(resolved, writing, signal)),
    'file.list': (params, { signal }) =>
      onFile(params, (resolved, ownBelow) => listFolder(native, resolved, ownBelow, signal)),
    'file.info': (params) => onFile(params, ({ path }) => describeFile(native, path), 'itself'),
    'file.copy': (params, job) => relocate(params, job, (relocator) => relocator.copy(params)),
    'file.move': (params, job) => relocate(params, job, (relocator) => relocator.move(params)),
    'file.delete': (params, job) => relocate(params, job, (relocator) => relocator.delete(params)),
    'registry.list': native.listRegistryKey,
    'registry.set': native.setRegistryValue,
    'registry.delete': native.deleteFromRegistry,
    'process.list': (params) => listProcesses(native.processTable, clock, params),
    'process.kill': (params) => killProcesses(native.processTable, clock, params),
    'clipboard.get': (_, { signal }) => getText(clipboard, clock, signal),
    'clipboard.set': ({ text }, { signal }) => setText(clipboard, clock, text, signal),
    'doctor.facts': (_, { signal }) => machineFacts(native, signal),
    'doctor.uia': async () => (await import('../../controls/uia/level.ts')).automationLevel(),
    'notification.show': (params, { signal }) => notify(native, params, signal),
  };
}
