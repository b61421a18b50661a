import { Fault } from '@deskwire/protocol/model';
import type { FromChild, Jobs, ToChild } from './messages.ts';

function tell(message: FromChild): void {
  if (process.connected) process.send?.(message, () => undefined);
}

/** Runs in a child process: does the parent's jobs, and exits when the parent lets go or dies. */
export async function serveParent(start: () => Promise<{ jobs: Jobs; finish?: () => Promise<void> }>): Promise<void> {
  const running = new Map<number, { controller: AbortController; ended: Promise<void> }>();
  let finish: (() => Promise<void>) | undefined;

  // Ending each job in the ordinary way releases whatever it holds down.
  async function leave(): Promise<void> {
    for (const { controller } of running.values()) controller.abort(new Fault('cancelled', {}));
    await Promise.all([...running.values()].map(({ ended }) => ended));
    await finish?.();
    process.exit(0);
  }

  async function run(
    jobs: Jobs,
    { id, name, input }: Extract<ToChild, { t: 'run' }>,
    signal: AbortSignal,
  ): Promise<void> {
    const outcome: Pick<Extract<FromChild, { t: 'done' }>, 'output' | 'fault'> = {};
    try {
      // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the parent is this same build, and typed its input
      outcome.output = await jobs[name]?.(input as never, { signal, note: (note) => tell({ t: 'note', id, note }) });
    } catch (error) {
      outcome.fault = Fault.from(error).toWire();
    }
    tell({ t: 'done', id, ...outcome, residentBytes: process.memoryUsage.rss() });
  }

  // Programs are launched from child processes, and with this variable an Electron app would start with no window.
  delete process.env.ELECTRON_RUN_AS_NODE;
  process.once('disconnect', () => void leave());
  try {
    const { jobs, finish: onLeave } = await start();
    finish = onLeave;
    process.on('message', (message: ToChild) => {
      if (message.t === 'abort') return running.get(message.id)?.controller.abort(Fault.fromWire(message.fault));
      const controller = new AbortController();
      const ended = run(jobs, message, controller.signal).finally(() => running.delete(message.id));
      running.set(message.id, { controller, ended });
    });
    tell({ t: 'ready', residentBytes: process.memoryUsage.rss() });
  } catch (error) {
    tell({ t: 'ready', fault: Fault.from(error).toWire() });
  }
}
