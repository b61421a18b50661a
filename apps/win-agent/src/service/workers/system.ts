// The worker processes of the system tools. Each starts on first use.
import { hostname } from 'node:os';
import type { Params, Result, ServerProcess } from '@deskwire/protocol';
import { Fault } from '@deskwire/protocol/model';
import { removeQuietly } from '@deskwire/protocol/transfer/disk';
import { METHODS } from '../../methods/index.ts';
import type { Method, ServedMethod, Worker } from '../../methods/method.ts';
import { type CallContext, hiddenPrograms } from '../../model/call.ts';
import type { JobLimits, JobNote, SystemJob } from '../../system/job.ts';
import type { ProtectedProcesses } from '../../system/processes.ts';
import type { Workers } from '../dispatcher.ts';
import { Subprocess } from './subprocess.ts';

/** The shell's worker stays longest, so that the next command finds PowerShell started. */
const IDLE_MS: Record<Worker, number> = {
  shell: 30 * 60_000,
  files: 60_000,
  state: 60_000,
  clipboard: 60_000,
  doctor: 5000,
};

type SystemJobs = {
  run<M extends ServedMethod>(
    input: { method: M; params: Params<M>; limits: JobLimits },
    signal: AbortSignal,
    note: (note: JobNote) => void,
  ): unknown;
};

/** Returns the jobs that a worker process serves. */
export function systemJobs(shared: Pick<SystemJob, 'native' | 'clock' | 'shells'>): SystemJobs {
  return {
    run({ method: name, params, limits }, signal, note) {
      const method: Method<typeof name> = METHODS[name];
      if (!('job' in method)) throw new Fault('unknownMethod', { method: name });
      return method.job(params, { ...shared, limits, signal, note });
    },
  };
}

function protectedProcesses(origins: readonly ServerProcess[]): ProtectedProcesses {
  const here = origins.filter(({ windowsMachine }) => windowsMachine?.toLowerCase() === hostname().toLowerCase());
  return { agent: process.pid, servers: here.map(({ pid }) => pid), wsl: origins.some(({ wsl }) => wsl) };
}

export class SystemWorkers implements Workers {
  private readonly processes: Partial<Record<Worker, Subprocess<SystemJobs>>> = {};

  /** `own` are the agent's folders, and `origins` gives the servers that are linked to it. */
  constructor(
    private readonly own: readonly string[],
    private readonly origins: () => ServerProcess[],
  ) {}

  async run<M extends ServedMethod>(worker: Worker, call: CallContext<M>): Promise<Result<M>> {
    const { method, params, signal } = call;
    const process = (this.processes[worker] ??= new Subprocess({
      script: 'system-process.js',
      idleMs: IDLE_MS[worker],
    }));
    const { folders } = call.policy();
    const limits = {
      own: this.own,
      folders,
      hidden: hiddenPrograms(call),
      protectedProcesses: protectedProcesses(this.origins()),
    };
    let staging: string | undefined;
    const onNote = (note: JobNote): void => {
      if ('staging' in note) staging = note.staging;
      else call.progress(note);
    };
    try {
      // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the pairing of method and result does not cross processes
      return (await process.run('run', { method, params, limits }, { signal, onNote })) as Result<M>;
    } catch (error) {
      // A copy cannot be interrupted, only ended with its process, which then leaves it behind half made.
      if (staging !== undefined) await removeQuietly(staging);
      throw error;
    }
  }
}
