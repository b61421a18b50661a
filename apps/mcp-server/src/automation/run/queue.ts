// A queue of cases and the workers that may run them. Each worker polls its own host, takes it only while a case is
// waiting that no other worker is about to run, and releases it as soon as none is.
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { pollInterval } from '../../hosts/acquire.ts';
import { StatusProbe } from '../../hosts/probe.ts';
import { flowTool } from '../flows/tool.ts';
import type { Case } from './plan.ts';
import type { HostWorker, Obstacle } from './worker.ts';

export interface QueueOptions {
  /** No case starts after this signal has aborted. */
  signal: AbortSignal;
  /** How long to wait for a host that is busy, and for one that is down, while no worker has a host. */
  patienceMs: Record<'busy' | 'down', number>;
  /** Runs one case. A host that is `lost` is not used again, since no teardown has cleaned it up. */
  attempt(job: Case, worker: HostWorker): Promise<{ again: boolean; lost: string | undefined }>;
  waiting(worker: HostWorker, obstacle: Obstacle): void;
}

export class CaseQueue {
  /** The last obstacle that kept each worker from its host. */
  readonly obstacles = new Map<HostWorker, Obstacle>();
  private readonly over = new AbortController();
  private readonly signal: AbortSignal;
  private readonly probe: StatusProbe;
  private readonly sleepers: (() => void)[] = [];
  private taking = 0;
  private working = 0;
  private idleSince = performance.now();

  constructor(
    /** The cases that are waiting. Those that are left at the end got no host. */
    readonly pending: Case[],
    private readonly workers: readonly HostWorker[],
    private readonly work: QueueOptions,
  ) {
    this.signal = AbortSignal.any([work.signal, this.over.signal]);
    setMaxListeners(0, this.signal);
    this.signal.addEventListener('abort', () => this.wake());
    this.probe = new StatusProbe(flowTool.name, this.signal);
  }

  /** Every host has been released when this ends, even if it throws. */
  async run(): Promise<void> {
    this.review();
    const ends = await Promise.allSettled(
      this.workers.map((worker) =>
        this.serve(worker).catch((error: unknown) => {
          this.over.abort();
          throw error;
        }),
      ),
    );
    for (const end of ends) if (end.status === 'rejected') throw end.reason;
  }

  private async serve(worker: HostWorker): Promise<void> {
    const { signal } = this;
    while (!signal.aborted && this.obstacles.get(worker)?.kind !== 'closed') {
      if (this.pending.length <= this.taking) {
        this.obstacles.delete(worker);
        await new Promise<void>((resolve) => this.sleepers.push(resolve));
        continue;
      }
      const obstacle = (await worker.look(this.probe)) ?? (await this.use(worker));
      if (signal.aborted && obstacle?.kind !== 'closed') return;
      const before = this.obstacles.get(worker);
      if (obstacle) this.obstacles.set(worker, obstacle);
      else this.obstacles.delete(worker);
      this.review();
      if (!obstacle || obstacle.kind === 'closed' || signal.aborted) continue;
      if (before?.kind !== obstacle.kind) this.work.waiting(worker, obstacle);
      await sleep(pollInterval(this.workers.length), undefined, { signal }).catch(() => undefined);
    }
  }

  private async use(worker: HostWorker): Promise<Obstacle | undefined> {
    if (this.pending.length <= this.taking || this.signal.aborted) return undefined;
    let [taken, obstacle]: [boolean, Obstacle | undefined] = [false, undefined];
    this.taking += 1;
    const refusal = await worker.use(this.signal, async () => {
      taken = true;
      this.taking -= 1;
      this.working += 1;
      this.obstacles.delete(worker);
      try {
        obstacle = await this.drain(worker);
      } finally {
        this.working -= 1;
        this.idleSince = performance.now();
      }
    });
    if (!taken) this.taking -= 1;
    return refusal ?? obstacle;
  }

  private async drain(worker: HostWorker): Promise<Obstacle | undefined> {
    for (let job = this.next(); job; job = this.next()) {
      const { again, lost } = await this.work.attempt(job, worker);
      if (again) {
        this.pending.unshift(job);
        this.wake();
      }
      if (lost !== undefined) return { kind: 'closed', words: lost };
      // The host is checked between cases, so that no case is spent on a host that has just died.
      const obstacle = this.pending.length > 0 && !this.signal.aborted ? await worker.check() : undefined;
      if (obstacle) return obstacle;
    }
    return undefined;
  }

  private next(): Case | undefined {
    return this.signal.aborted ? undefined : this.pending.shift();
  }

  private review(): void {
    const waitedMs = performance.now() - this.idleSince;
    const isHopeless = (worker: HostWorker): boolean => {
      const kind = this.obstacles.get(worker)?.kind;
      return kind === 'closed' || (kind !== undefined && waitedMs >= this.work.patienceMs[kind]);
    };
    if (this.working === 0 && (this.pending.length === 0 || this.workers.every(isHopeless))) this.over.abort();
    this.wake();
  }

  private wake(): void {
    for (const wake of this.sleepers.splice(0)) wake();
  }
}
