import { EventEmitter, once } from 'node:events';
import { Fault } from '../model/faults.ts';

/** Runs work on a stream in the order of its offsets. After a reconnect, calls arrive in any order, and some twice. */
export class Turns {
  /** The offset up to which the stream has been processed. */
  position = 0;
  private busy = false;
  private closed = false;
  private readonly events = new EventEmitter().setMaxListeners(0);

  async at<T>(offset: number, signal: AbortSignal | undefined, work: () => Promise<T>): Promise<T> {
    while (!this.closed && (this.busy || offset > this.position)) await once(this.events, 'turn', { signal });
    if (this.closed) throw new Fault('transferGone', {});
    this.busy = true;
    try {
      return await work();
    } finally {
      this.busy = false;
      this.events.emit('turn');
    }
  }

  /** Resolves once the work under way has ended, and lets no more start. */
  async close(): Promise<void> {
    this.closed = true;
    this.events.emit('turn');
    while (this.busy) await once(this.events, 'turn');
  }
}
