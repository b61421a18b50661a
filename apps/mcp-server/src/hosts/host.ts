import { randomBytes } from 'node:crypto';
import { EventEmitter } from 'node:events';
import type { Fault, Link } from '@deskwire/protocol';
import type { HostSettings } from '../config/hosts.ts';

/** Returns a random id for a client, a lease, a hold or a transfer. */
export const newId = (): string => randomBytes(12).toString('base64url');

export function nameInId(id: string): string {
  return id.slice(0, id.lastIndexOf('#'));
}

/** One configured machine. When the config points its name elsewhere, it is retired and a new `Host` takes over. */
export class Host extends EventEmitter<{ retire: [] }> {
  /** When the link came up. It is undefined while the link is down. */
  upSince: number | undefined;
  retired = false;
  /** The last failure to reach the host. It is cleared when the link comes up again. */
  lastFailure: { fault: Fault; at: number } | undefined;
  /** How many of this server's clients have a lease on it that is being renewed. */
  leases = 0;
  private readonly pending = new Set<Promise<unknown>>();

  /** Unlike `name`, the `id` is never given to another host of this server. */
  constructor(
    readonly name: string,
    readonly id: string,
    public settings: HostSettings,
    readonly link: Link,
  ) {
    super();
    this.setMaxListeners(0);
    link.on('up', () => {
      this.upSince = performance.now();
      this.lastFailure = undefined;
    });
    link.on('down', () => (this.upSince = undefined));
  }

  /** Keeps the link open until `work` has ended, even if the host is being closed. */
  keepLinkOpen<T>(work: Promise<T>): Promise<T> {
    const task: Promise<unknown> = work.catch(() => undefined).finally(() => this.pending.delete(task));
    this.pending.add(task);
    return work;
  }

  async retire(): Promise<void> {
    this.retired = true;
    this.emit('retire');
    await this.close();
  }

  async close(): Promise<void> {
    while (this.pending.size > 0) await Promise.all(this.pending);
    await this.link.close();
  }
}
