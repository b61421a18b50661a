// The methods of the system tools. None of them takes a turn in the desktop's queue.
import { keyPath, type MethodName, type RegistryKey } from '@deskwire/protocol/model';
import { getText, setText } from '../system/clipboard.ts';
import { describeFile, listFolder } from '../system/files/list.ts';
import { readText } from '../system/files/read.ts';
import { writeText } from '../system/files/write.ts';
import { onFile, withFileOperations } from '../system/job.ts';
import { machineFacts } from '../system/machine-facts.ts';
import { notify } from '../system/notification.ts';
import { killProcesses, listProcesses } from '../system/processes.ts';
import { FAILURES_ONLY, type Methods, NAME_ONLY, WORK } from './method.ts';

type Group = 'shell' | 'file' | 'transfer' | 'registry' | 'process' | 'clipboard' | 'notification' | 'doctor';
type Paths = { path: string; destination?: string };
type Value = { key: RegistryKey; name?: string | undefined };

const READS = { ...WORK, changes: 'nothing' } as const;
const CHANGES = { ...WORK, changes: 'system' } as const;

const PATHS = {
  auditTarget: ({ path, destination }: Paths) => (destination === undefined ? [path] : [path, 'to', destination]),
  wallSubject: ({ path, destination }: Paths) => ({
    path: destination === undefined ? path : `${path} → ${destination}`,
  }),
};
const FILE = { ...PATHS, needs: ['FileSystem'], runsIn: 'files' } as const;

const REGISTRY = {
  needs: ['Registry'],
  auditTarget: ({ key, name }: Value) => [keyPath(key), name],
  wallSubject: ({ key }: Value) => ({ path: keyPath(key) }),
} as const;

/** A transfer's bytes stay in the agent, whose file calls are asynchronous. Passing them to a worker would cost more than the link does. */
const TRANSFER = { needs: ['Transfer'], runsIn: 'agent' } as const;
const PIECE = { ...READS, ...TRANSFER, ...NAME_ONLY, audit: FAILURES_ONLY, wall: 'piece' } as const;

/** The doctor has a worker of its own, since UI Automation can block on another program. */
const DOCTOR = { ...READS, ...NAME_ONLY, needs: 'allTools', runsIn: 'doctor' } as const;

export const systemMethods: Methods<Extract<MethodName, `${Group}.${string}`>> = {
  'shell.run': {
    ...CHANGES,
    ...NAME_ONLY,
    needs: ['PowerShell'],
    wallOutcome({ exitCode: status }) {
      if (typeof status !== 'number') return { outcome: 'failed', code: 'Timeout' };
      return status === 0 ? { outcome: 'done' } : { outcome: 'failed', status };
    },
    runsIn: 'shell',
    job: (params, { shells, signal, note }) => shells.run(params, signal, note),
  },

  'file.read': {
    ...READS,
    ...FILE,
    job: (params, job) => onFile(params, job, (file) => readText(file, job.native.legacyCodePages(), job.signal)),
  },
  'file.list': {
    ...READS,
    ...FILE,
    job: (params, job) => onFile(params, job, (folder, own) => listFolder(job.native, folder, own, job.signal)),
  },
  'file.info': {
    ...READS,
    ...FILE,
    job: (params, job) => onFile(params, job, ({ path }) => describeFile(job.native, path), 'itself'),
  },
  'file.write': {
    ...CHANGES,
    ...FILE,
    job(params, job) {
      const { legacyCodePages, replaceFile } = job.native;
      return onFile(params, job, (file) => writeText(file, { pages: legacyCodePages(), replaceFile }, job.signal));
    },
  },
  'file.copy': {
    ...CHANGES,
    ...FILE,
    job: (params, job) => withFileOperations(params, job, (files) => files.copy(params)),
  },
  'file.move': {
    ...CHANGES,
    ...FILE,
    job: (params, job) => withFileOperations(params, job, (files) => files.move(params)),
  },
  'file.delete': {
    ...CHANGES,
    ...FILE,
    job: (params, job) => withFileOperations(params, job, (files) => files.delete(params)),
  },

  'transfer.offer': {
    ...READS,
    ...TRANSFER,
    ...PATHS,
    run: (call, { transfers }) => transfers.offer(call.params, call),
  },
  'transfer.seek': { ...PIECE, run: (call, { transfers }) => transfers.seek(call.params, call) },
  'transfer.read': { ...PIECE, run: (call, { transfers }) => transfers.read(call.params, call) },
  'transfer.digest': { ...PIECE, run: (call, { transfers }) => transfers.digest(call.params, call) },
  'transfer.begin': {
    ...CHANGES,
    ...TRANSFER,
    ...PATHS,
    auditTarget: (params, result) => [(result ?? params).path],
    run: (call, { transfers }) => transfers.begin(call.params, call),
  },
  'transfer.write': { ...PIECE, changes: 'system', run: (call, { transfers }) => transfers.write(call.params, call) },
  'transfer.commit': {
    ...CHANGES,
    ...TRANSFER,
    ...NAME_ONLY,
    run: (call, { transfers }) => transfers.commit(call.params, call),
  },
  'transfer.close': { ...PIECE, run: (call, { transfers }) => transfers.close(call.params, call) },

  // One value of a local hive is read in microseconds, and waits for no other program.
  'registry.get': {
    ...READS,
    ...REGISTRY,
    runsIn: 'agent',
    run: ({ params }, { native }) => native.getRegistryValue(params),
  },
  'registry.list': {
    ...READS,
    ...REGISTRY,
    runsIn: 'state',
    job: (params, { native }) => native.listRegistryKey(params),
  },
  'registry.set': {
    ...CHANGES,
    ...REGISTRY,
    runsIn: 'state',
    job: (params, { native }) => native.setRegistryValue(params),
  },
  'registry.delete': {
    ...CHANGES,
    ...REGISTRY,
    runsIn: 'state',
    job: (params, { native }) => native.deleteFromRegistry(params),
  },

  'process.list': {
    ...READS,
    ...NAME_ONLY,
    needs: ['Process'],
    runsIn: 'state',
    job: (params, { native, clock }) => listProcesses(native.processTable, clock, params),
  },
  'process.kill': {
    ...CHANGES,
    needs: ['Process'],
    auditTarget: ({ name, pid }) => [name, pid !== undefined && `process ${pid}`],
    wallSubject: () => ({}),
    runsIn: 'state',
    job: (params, { native, clock, limits }) => killProcesses(native.processTable, clock, { ...params, ...limits }),
  },

  'clipboard.get': {
    ...READS,
    ...NAME_ONLY,
    needs: ['Clipboard'],
    runsIn: 'clipboard',
    job: (_, job) => getText(job),
  },
  'clipboard.set': {
    ...WORK,
    ...NAME_ONLY,
    needs: ['Clipboard'],
    // This counts as a change to the desktop, since a run of steps that holds it may be about to paste.
    changes: 'desktop',
    runsIn: 'clipboard',
    job: ({ text }, job) => setText(text, job),
  },
  'notification.show': {
    ...CHANGES,
    ...NAME_ONLY,
    needs: ['Notification'],
    runsIn: 'state',
    job: (params, { native, signal }) => notify(native, params, signal),
  },

  'doctor.facts': { ...DOCTOR, job: (_, { native, signal }) => machineFacts(native, signal) },
  'doctor.uia': { ...DOCTOR, job: async () => (await import('../controls/uia/client.ts')).automationLevel() },
};
