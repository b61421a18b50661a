import { Fault } from '@deskwire/protocol/model';
import pLimit from 'p-limit';

const MAX_WAITING = 256;

/** Runs jobs one at a time, in order. A job that is aborted while it waits fails at once, and never starts. */
export class Queue {
  private readonly limit = pLimit(1);
  private readonly waiting = new Map<number, () => Promise<void>>();
  private count = 0;

  run<T>(signal: AbortSignal, job: () => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (signal.aborted) throw neverStarted(signal);
      if (this.waiting.size >= MAX_WAITING) throw new Fault('limit', { what: 'waiting calls', limit: MAX_WAITING });
      const id = this.count++;
      const drop = (): void => {
        this.waiting.delete(id);
        reject(neverStarted(signal));
      };
      signal.addEventListener('abort', drop, { once: true });
      this.waiting.set(id, () => {
        // Node never frees a signal from `AbortSignal.any` while it has a listener.
        signal.removeEventListener('abort', drop);
        return job().then(resolve, reject);
      });
      this.takeTurn(id);
    });
  }

  /** p-limit cannot drop a job, so it gets only a number, and a cancelled call's data is freed at once. */
  private takeTurn(id: number): void {
    void this.limit(() => {
      const start = this.waiting.get(id);
      this.waiting.delete(id);
      return start?.();
    });
  }
}

export function neverStarted(signal: AbortSignal): Fault {
  const fault = Fault.from(signal.reason);
  return fault.reason === 'timeout' ? new Fault('timeout', { stage: 'queued' }) : fault;
}
