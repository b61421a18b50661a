import { Fault } from '@deskwire/protocol/model';
import pLimit from 'p-limit';

const MAX_WAITING = 256;

/** Runs jobs one at a time, in order. A job that is aborted while it waits fails at once, and never starts. */
export class Queue {
  private readonly limit = pLimit(1);
  private readonly waiting = new Set<() => void>();

  run<T>(signal: AbortSignal, job: () => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (signal.aborted) throw neverStarted(signal);
      if (this.waiting.size >= MAX_WAITING) throw new Fault('limit', { what: 'waiting calls', limit: MAX_WAITING });
      const leave = (): void => {
        if (this.waiting.delete(leave)) reject(neverStarted(signal));
      };
      this.waiting.add(leave);
      signal.addEventListener('abort', leave);
      void this.limit(async () => {
        signal.removeEventListener('abort', leave);
        if (this.waiting.delete(leave)) await job().then(resolve, reject);
      });
    });
  }
}

export function neverStarted(signal: AbortSignal): Fault {
  const fault = Fault.from(signal.reason);
  return fault.reason === 'timeout' ? new Fault('timeout', { stage: 'queued' }) : fault;
}
