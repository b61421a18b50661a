// A queue of cases and the boxes that may run them. Each box is watched by itself, taken only while a case is waiting
// that no other box is being taken for, and given back as soon as none is.
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { pollInterval } from '../hosts/acquire.ts';
import { Survey } from '../hosts/survey.ts';
import { flowTool } from '../tools/flow.ts';
import type { Box, Obstacle } from './box.ts';
import type { Case } from './plan.ts';

export interface LaneWork {
  /** No case starts after this. */
  signal: AbortSignal;
  /** How long to wait, with no box in hand, for one that is busy and for one that is down. */
  patienceMs: Record<'busy' | 'down', number>;
  /** A box that is `lost` is used no more, since no teardown has tidied it. */
  attempt(job: Case, box: Box): Promise<{ again: boolean; lost: string | undefined }>;
  waiting(box: Box, obstacle: Obstacle): void;
}

export class Lane {
  /** What last kept each box from being used. */
  readonly obstacles = new Map<Box, Obstacle>();
  private readonly over = new AbortController();
  private readonly signal: AbortSignal;
  private readonly survey: Survey;
  private readonly sleepers: (() => void)[] = [];
  private taking = 0;
  private working = 0;
  private idleSince = performance.now();

  constructor(
    /** Those that are left in the end got no box. */
    readonly pending: Case[],
    private readonly boxes: readonly Box[],
    private readonly work: LaneWork,
  ) {
    this.signal = AbortSignal.any([work.signal, this.over.signal]);
    setMaxListeners(0, this.signal);
    this.signal.addEventListener('abort', () => this.wake());
    this.survey = new Survey(flowTool.name, this.signal);
  }

  /** Every box has been given back when it ends, also when it throws. */
  async run(): Promise<void> {
    this.review();
    const ends = await Promise.allSettled(
      this.boxes.map((box) =>
        this.serve(box).catch((error: unknown) => {
          this.over.abort();
          throw error;
        }),
      ),
    );
    for (const end of ends) if (end.status === 'rejected') throw end.reason;
  }

  private async serve(box: Box): Promise<void> {
    const { signal } = this;
    while (!signal.aborted && this.obstacles.get(box)?.kind !== 'closed') {
      if (this.pending.length <= this.taking) {
        this.obstacles.delete(box);
        await new Promise<void>((resolve) => this.sleepers.push(resolve));
        continue;
      }
      const obstacle = (await box.look(this.survey)) ?? (await this.use(box));
      if (signal.aborted && obstacle?.kind !== 'closed') return;
      const before = this.obstacles.get(box);
      if (obstacle) this.obstacles.set(box, obstacle);
      else this.obstacles.delete(box);
      this.review();
      if (!obstacle || obstacle.kind === 'closed' || signal.aborted) continue;
      if (before?.kind !== obstacle.kind) this.work.waiting(box, obstacle);
      await sleep(pollInterval(this.boxes.length), undefined, { signal }).catch(() => undefined);
    }
  }

  private async use(box: Box): Promise<Obstacle | undefined> {
    if (this.pending.length <= this.taking || this.signal.aborted) return undefined;
    let [taken, obstacle]: [boolean, Obstacle | undefined] = [false, undefined];
    this.taking += 1;
    const refusal = await box.use(this.signal, async () => {
      taken = true;
      this.taking -= 1;
      this.working += 1;
      this.obstacles.delete(box);
      try {
        obstacle = await this.drain(box);
      } finally {
        this.working -= 1;
        this.idleSince = performance.now();
      }
    });
    if (!taken) this.taking -= 1;
    return refusal ?? obstacle;
  }

  private async drain(box: Box): Promise<Obstacle | undefined> {
    for (let job = this.next(); job; job = this.next()) {
      const { again, lost } = await this.work.attempt(job, box);
      if (again) {
        this.pending.unshift(job);
        this.wake();
      }
      if (lost !== undefined) return { kind: 'closed', words: lost };
      // A case is given only to a box that has just answered, so none is spent on one that died between two.
      const obstacle = this.pending.length > 0 && !this.signal.aborted ? await box.check() : undefined;
      if (obstacle) return obstacle;
    }
    return undefined;
  }

  private next(): Case | undefined {
    return this.signal.aborted ? undefined : this.pending.shift();
  }

  private review(): void {
    const waitedMs = performance.now() - this.idleSince;
    const isHopeless = (box: Box): boolean => {
      const kind = this.obstacles.get(box)?.kind;
      return kind === 'closed' || (kind !== undefined && waitedMs >= this.work.patienceMs[kind]);
    };
    if (this.working === 0 && (this.pending.length === 0 || this.boxes.every(isHopeless))) this.over.abort();
    this.wake();
  }

  private wake(): void {
    for (const wake of this.sleepers.splice(0)) wake();
  }
}
