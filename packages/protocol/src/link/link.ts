import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Effect } from '../model/desktop.ts';
import { Fault } from '../model/faults.ts';
import { type Address, formatAddress } from './address.ts';
import type { HostCommand } from './command.ts';
import type { Connection } from './connection.ts';
import { dial } from './dial.ts';
import { type HandshakeOptions, unlessAborted } from './handshake.ts';
import { TIMING, type Timing } from './limits.ts';

export type { HostCommand };

/** Several addresses are tried together. A command is asked for at each attempt, and what that throws is passed on. */
export type Route = { address: Address | readonly Address[]; key: string } | { command(): Promise<HostCommand> };

export type LinkOptions = Route & { software: string; timing?: Partial<Timing> };

interface LinkEvents {
  up: [software: string];
  down: [reason: string];
  effects: [client: string, effects: Effect[]];
}

/** The way to one agent, shared by any number of callers. It dials on first use, and again after a drop. */
export class Link extends EventEmitter<LinkEvents> {
  readonly options: Route & HandshakeOptions;
  /** The addresses or the program, as error messages name them. */
  where = '';
  private current: Promise<Connection> | undefined;
  private connection: Connection | undefined;
  private readonly closing = new AbortController();

  constructor(options: LinkOptions) {
    super();
    this.setMaxListeners(0);
    this.options = { ...options, timing: { ...TIMING, ...options.timing } };
  }

  /** A command may have to set an agent up and start it first, which no call's own deadline should pay for. */
  async prepare(signal: AbortSignal | undefined): Promise<void> {
    if ('command' in this.options && !this.connection && !signal?.aborted) await unlessAborted(this.connect(), signal);
  }

  /** Returns the open connection, or else makes one attempt at a new one. */
  connect(): Promise<Connection> {
    if (this.closed) return Promise.reject(new Fault('cancelled', {}));
    this.current ??= this.dial().then(
      (connection) => this.adopt(connection),
      (error: unknown) => {
        this.current = undefined;
        throw error;
      },
    );
    return this.current;
  }

  /** Keeps dialling with growing, jittered pauses. Returns `undefined` when the time for recovery has run out. */
  async reconnect(signal?: AbortSignal): Promise<Connection | undefined> {
    const { firstRetryMs, longestRetryMs, recoveryMs } = this.options.timing;
    const giveUp = performance.now() + recoveryMs;
    for (
      let pause = firstRetryMs;
      !this.closed && performance.now() < giveUp;
      pause = Math.min(2 * pause, longestRetryMs)
    ) {
      await sleep(pause * (0.75 + Math.random() / 4), undefined, { signal });
      const connection = await this.connect().catch(() => undefined);
      if (connection) return connection;
    }
    return undefined;
  }

  /** Closes the link once the frames that are queued, such as cancellations, have left. */
  async close(): Promise<void> {
    this.closing.abort();
    const channel = this.connection?.channel;
    if (!channel) return;
    await Promise.race([channel.write({ t: 'ping', sent: performance.now() }), sleep(500, undefined, { ref: false })]);
    channel.close('the server is stopping');
  }

  private get closed(): boolean {
    return this.closing.signal.aborted;
  }

  private async dial(): Promise<Connection> {
    const { options } = this;
    const { signal } = this.closing;
    if ('address' in options) {
      const addresses = [options.address].flat();
      this.where = addresses.map(formatAddress).join(', ');
      return dial(addresses, options.key, options, signal);
    }
    const [{ dialCommand }, command] = await unlessAborted(
      Promise.all([import('./command.ts'), options.command()]),
      signal,
    );
    this.where = command.command[0] ?? '';
    return dialCommand(command, options, signal);
  }

  private adopt(connection: Connection): Connection {
    this.connection = connection;
    connection.channel.on('frame', (frame) => {
      if (frame.t === 'effects') this.emit('effects', frame.client, frame.effects);
    });
    connection.channel.once('close', (reason) => {
      this.current = undefined;
      this.connection = undefined;
      this.emit('down', reason);
    });
    this.emit('up', connection.welcome.software);
    if (this.closed) connection.channel.close('the server is stopping');
    return connection;
  }
}
