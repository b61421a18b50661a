// A child process for work that can block in a native call. Nothing rescues a thread from such a call, but a process
// can be ended and replaced.
import { type ChildProcess, fork } from 'node:child_process';
import { Fault } from '@deskwire/protocol/model';
import { neverStarted } from '../../desktop/queue.ts';
import type { FromChild, Jobs, ToChild } from './messages.ts';

/** How long an aborted job has to end by itself. */
const GRACE_MS = 1000;

export interface SubprocessOptions {
  script: string;
  /** Lets the process go after this long without a job. */
  idleMs?: number;
  /** The most that each half of V8's young generation may take. */
  youngMegabytes?: number;
  /** Called once a process that was ready has died or been ended, before its jobs fail. */
  onLost?: (lost: { midJob: boolean; why: string }) => void;
}

export interface RunOptions {
  signal: AbortSignal;
  note?: (note: never) => void;
}

interface Pending {
  note: RunOptions['note'];
  resolve(output: unknown): void;
  reject(fault: Fault): void;
}

interface Instance {
  child: ChildProcess;
  ready: Promise<void>;
  pending: Map<number, Pending>;
  started: boolean;
  stuck: boolean;
}

export class Subprocess<J extends Jobs> {
  private instance: Instance | undefined;
  private nextId = 0;
  private idle: NodeJS.Timeout | undefined;
  private residentBytes = 0;

  constructor(private readonly options: SubprocessOptions) {}

  get started(): boolean {
    return this.instance?.started ?? false;
  }

  /** Its memory is as of its last job. */
  status(): { pid: number; residentBytes: number } | undefined {
    const pid = this.instance?.child.pid;
    return pid === undefined ? undefined : { pid, residentBytes: this.residentBytes };
  }

  start(): Promise<void> {
    this.instance ??= this.spawn();
    return this.instance.ready;
  }

  /** The process finishes what it must and exits by itself. */
  release(): void {
    const child = this.instance?.child;
    this.instance = undefined;
    if (child?.connected) child.disconnect();
  }

  /** Ends the process at once, whatever it is doing. */
  end(): void {
    const child = this.instance?.child;
    this.instance = undefined;
    child?.kill('SIGKILL');
  }

  /** Replaces the process, as when a job has not ended in time. */
  abandon(): void {
    if (!this.instance) return;
    this.instance.stuck = true;
    this.instance.child.kill('SIGKILL');
  }

  async run<N extends keyof J & string>(
    name: N,
    input: Parameters<J[N]>[0],
    { signal, note }: RunOptions,
  ): Promise<Awaited<ReturnType<J[N]>>> {
    clearTimeout(this.idle);
    this.instance ??= this.spawn();
    const { instance } = this;
    const id = this.nextId++;
    let sent = false;
    let grace: NodeJS.Timeout | undefined;
    const outcome = new Promise<unknown>((resolve, reject) => instance.pending.set(id, { note, resolve, reject }));
    const tell = (message: ToChild): void => void instance.child.send(message, () => undefined);
    const abort = (): void => {
      if (!sent) return instance.pending.get(id)?.reject(neverStarted(signal));
      tell({ t: 'abort', id, fault: Fault.from(signal.reason).toWire() });
      grace = setTimeout(() => {
        instance.stuck = true;
        instance.child.kill('SIGKILL');
      }, GRACE_MS);
    };
    signal.addEventListener('abort', abort);
    try {
      if (!signal.aborted) await Promise.race([instance.ready, outcome]);
      if (signal.aborted) throw neverStarted(signal);
      sent = true;
      tell({ t: 'run', id, name, input });
      // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the child is this same build
      return (await outcome) as Awaited<ReturnType<J[N]>>;
    } finally {
      signal.removeEventListener('abort', abort);
      clearTimeout(grace);
      instance.pending.delete(id);
      const { idleMs } = this.options;
      if (idleMs !== undefined && instance.pending.size === 0)
        this.idle = setTimeout(() => this.release(), idleMs).unref();
    }
  }

  private spawn(): Instance {
    // Detached, so that when the parent is killed the child can still release keys and put the clipboard back.
    const child = fork(this.options.script, {
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      detached: true,
      // A child does one thing at a time, and needs neither four threads for V8 nor 32 MB for young objects.
      execArgv: [`--max-semi-space-size=${this.options.youngMegabytes ?? 4}`, '--v8-pool-size=1'],
    });
    const pending = new Map<number, Pending>();
    const ready = new Promise<void>((resolve, reject) => {
      const end = (why: string): void => {
        const current = this.instance?.child === child;
        if (current) this.instance = undefined;
        if (!instance.started)
          return reject(new Fault('internal', { detail: `${this.options.script} did not start (${why})` }));
        if (current) this.options.onLost?.({ midJob: pending.size > 0, why: instance.stuck ? 'stuck' : why });
        const fault = instance.stuck
          ? new Fault('timeout', { stage: 'stuck' })
          : new Fault('outcomeUnknown', { why: 'crashed' });
        for (const job of pending.values()) job.reject(fault);
      };
      child.on('error', (error) => end(error.message)).once('exit', (code, signal) => end(`exit ${code ?? signal}`));
      child.on('message', (message: FromChild) => {
        if (message.t !== 'ready') return this.receive(message, pending.get(message.id));
        this.residentBytes = message.residentBytes ?? 0;
        instance.started = !message.fault;
        if (!message.fault) return resolve();
        reject(Fault.fromWire(message.fault));
        if (this.instance?.child === child) this.release();
      });
    });
    const instance: Instance = { child, ready, pending, started: false, stuck: false };
    ready.catch(() => undefined);
    return instance;
  }

  private receive(message: Exclude<FromChild, { t: 'ready' }>, job: Pending | undefined): void {
    // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the child is this same build
    if (message.t === 'note') return job?.note?.(message.note as never);
    this.residentBytes = message.residentBytes;
    if (message.fault) job?.reject(Fault.fromWire(message.fault));
    else job?.resolve(message.output);
  }
}
