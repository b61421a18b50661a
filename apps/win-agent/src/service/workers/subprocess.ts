// A child process for work that can block in a native call. Nothing rescues a thread from such a call, but a process
// can be ended and replaced.
import { fork } from 'node:child_process';
import { join } from 'node:path';
import { Fault, type WireFault } from '@deskwire/protocol/model';
import { type AskOptions, type Errors, type Handlers, processPeer, SupervisedChild } from '@deskwire/runtime/rpc';
import { neverStarted } from '../../desktop/queue.ts';

/** How long an aborted job has to end by itself. */
const GRACE_MS = 1000;

const FAULTS: Errors = {
  encode: (error) => Fault.from(error).toWire(),
  decode: (wire: WireFault) => Fault.fromWire(wire),
  neverSent: neverStarted,
  unsendable: (error) => Fault.from(error),
};

export interface SubprocessOptions {
  /** The file name of the entry point, which lies beside the agent's own. */
  script: string;
  /** The process is released after this long without a job. */
  idleMs?: number;
  /** The most that each half of V8's young generation may take. */
  youngMegabytes?: number;
  /** Called once a process that was ready has died or been ended, before its jobs fail. */
  onLost?: (lost: { midJob: boolean; why: string }) => void;
}

export type RunOptions = AskOptions & { signal: AbortSignal };

type Starting = { ready(nothing: undefined): number };

interface Instance<Jobs extends Handlers> {
  child: SupervisedChild<Jobs>;
  ready: Promise<void>;
  started: boolean;
  jobs: number;
  residentBytes: number;
}

export class Subprocess<Jobs extends Handlers> {
  private instance: Instance<Jobs> | undefined;
  private idle: NodeJS.Timeout | undefined;

  constructor(private readonly options: SubprocessOptions) {}

  get started(): boolean {
    return this.instance?.started ?? false;
  }

  /** Its memory is as of its start, unless the process reports a later figure. */
  get status(): { pid: number; residentBytes: number } | undefined {
    const pid = this.instance?.child.process.pid;
    return this.instance && pid !== undefined ? { pid, residentBytes: this.instance.residentBytes } : undefined;
  }

  reportMemory(residentBytes: number): void {
    if (this.instance) this.instance.residentBytes = residentBytes;
  }

  start(): Promise<void> {
    this.instance ??= this.spawn();
    return this.instance.ready;
  }

  /** Disconnects the process, which then cleans up and exits by itself. */
  release(): void {
    const process = this.instance?.child.process;
    this.instance = undefined;
    if (process?.connected) process.disconnect();
  }

  /** Ends the process at once, whatever it is doing. */
  end(): void {
    this.instance?.child.kill('ended');
    this.instance = undefined;
  }

  /** Replaces the process, as when a job has not ended in time. */
  abandon(): void {
    this.instance?.child.kill('stuck');
  }

  async run<Name extends keyof Jobs>(
    name: Name,
    input: Parameters<Jobs[Name]>[0],
    options: RunOptions,
  ): Promise<Awaited<ReturnType<Jobs[Name]>>> {
    const { signal } = options;
    clearTimeout(this.idle);
    const instance = (this.instance ??= this.spawn());
    let grace: Disposable | undefined;
    let onAbort = (): void => undefined;
    const abort = (): void => onAbort();
    signal.addEventListener('abort', abort);
    instance.jobs += 1;
    try {
      if (!signal.aborted) await Promise.race([instance.ready, new Promise<void>((resolve) => (onAbort = resolve))]);
      onAbort = () => (grace = instance.child.killAfter(GRACE_MS, 'stuck'));
      return await instance.child.peer.ask(name, input, options);
    } finally {
      signal.removeEventListener('abort', abort);
      grace?.[Symbol.dispose]();
      instance.jobs -= 1;
      const { idleMs } = this.options;
      if (idleMs !== undefined && instance.jobs === 0) this.idle = setTimeout(() => this.release(), idleMs).unref();
    }
  }

  private spawn(): Instance<Jobs> {
    const { script, youngMegabytes = 4, onLost } = this.options;
    // The child is detached, so that when the parent is killed it can still release keys and put the clipboard back.
    const process = fork(join(import.meta.dirname, script), {
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      detached: true,
      // A child does one thing at a time, and needs neither four threads for V8 nor 32 MB for young objects.
      execArgv: [`--max-semi-space-size=${youngMegabytes}`, '--v8-pool-size=1'],
    });
    const child: SupervisedChild<Starting> = new SupervisedChild(process, {}, FAULTS, (how) => {
      const current = this.instance === instance;
      if (current) this.instance = undefined;
      if (!instance.started) return new Fault('internal', { detail: `${script} did not start (${how})` });
      if (current) onLost?.({ midJob: instance.jobs > 0, why: child.killedFor ?? how });
      return child.killedFor === 'stuck'
        ? new Fault('timeout', { stage: 'stuck' })
        : new Fault('outcomeUnknown', { why: 'crashed' });
    });
    const ready = child.peer
      .ask('ready', undefined)
      .then((residentBytes) => void Object.assign(instance, { started: true, residentBytes }));
    const instance: Instance<Jobs> = {
      // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- it offers its jobs once it is ready
      child: child as unknown as SupervisedChild<Jobs>,
      ready,
      started: false,
      jobs: 0,
      residentBytes: 0,
    };
    ready.catch(() => this.instance === instance && this.release());
    return instance;
  }
}

/** Runs in the child process. It does the parent's jobs, and exits when the parent disconnects or dies. */
export function serveParent(start: () => Promise<{ jobs: Handlers; finish?: () => Promise<void> }>): void {
  // Programs are launched from child processes, and with this variable an Electron app would start with no window.
  delete process.env.ELECTRON_RUN_AS_NODE;
  let started: Awaited<ReturnType<typeof start>> | undefined;
  const handlers: Handlers = {
    async ready() {
      started = await start();
      Object.assign(handlers, started.jobs);
      return process.memoryUsage.rss();
    },
  };
  const peer = processPeer(process, handlers, FAULTS);
  process.once('disconnect', () => {
    if (!started) process.exit(0);
    // Ending each job in the ordinary way releases whatever it holds down.
    void peer
      .end(new Fault('cancelled', {}))
      .then(() => started?.finish?.())
      .then(() => process.exit(0));
  });
}
