import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { createServer, type Server } from 'node:net';
import type { Duplex } from 'node:stream';
import { WebSocketServer } from 'ws';
import { Fault } from '../model/faults.ts';
import type { Address } from './address.ts';
import { CallRegistry } from './call-registry.ts';
import { Channel, SOCKET_OPTIONS } from './channel.ts';
import { type ServerProcess, VERSIONS } from './frames.ts';
import { LIMITS, TIMING, type Timing } from './limits.ts';
import { type CallRecord, type Handlers, Responder } from './responder.ts';
import { type Credential as Key, secureAcceptor } from './tls.ts';

export type { CallRecord };

export interface Credential extends Key {
  /** The only handlers that this key may call. A link with such a key lasts no longer than a handshake may. */
  only?: Handlers;
}

export interface ListenerOptions {
  software: string;
  /** This is called at every handshake, so a change of keys needs no restart. */
  credentials(): readonly Credential[];
  handlers: Handlers;
  onCall?(record: CallRecord): void;
  onLink?(event: { peer: string; key?: string; closed?: string }): void;
  timing?: Partial<Timing>;
}

/** One connection, from its first byte. */
interface Incoming {
  readonly peer: string;
  readonly stream: Duplex;
  /** The processes that the connection depends on. */
  readonly origins: ServerProcess[];
  credential?: Credential;
  channel?: Channel;
}

/** Takes connections through TLS, the WebSocket upgrade and the version handshake, then serves calls on them. */
export class Listener {
  private readonly timing: Timing;
  private readonly registry: CallRegistry;
  private readonly pending = new Set<Incoming>();
  private readonly linked = new Set<Incoming>();
  private readonly servers = new Map<Server, Address>();

  constructor(private readonly options: ListenerOptions) {
    this.timing = { ...TIMING, ...options.timing };
    this.registry = new CallRegistry(this.timing.keepResultMs);
  }

  async listen({ host, port }: Address): Promise<Address> {
    const server = createServer({ noDelay: true }, (socket) => {
      this.accept(socket, `${socket.remoteAddress}:${socket.remotePort}`);
    });
    await once(server.listen(port, host), 'listening');
    const bound = server.address();
    const address = typeof bound === 'object' && bound ? { host: bound.address, port: bound.port } : { host, port };
    this.servers.set(server, address);
    return address;
  }

  addresses(): Address[] {
    return [...this.servers.values()];
  }

  /** Closes a port. The links that came in through it stay open. */
  stopListening(port: number): void {
    for (const [server, address] of this.servers)
      if (address.port === port && this.servers.delete(server)) server.close();
  }

  /** Returns the processes of the connected servers, as they report them, and of the relays that they come through. */
  origins(): ServerProcess[] {
    return [...this.linked].flatMap(({ origins }) => origins);
  }

  /** The name of the key of each link. */
  keysInUse(): string[] {
    return [...this.linked].flatMap(({ credential }) => credential?.name ?? []);
  }

  /** Nobody with a key is connected or connecting, and no call is running. */
  get idle(): boolean {
    return !this.connections().some(({ credential }) => credential) && this.registry.underWay().length === 0;
  }

  /** Ends the links, and cancels the calls, of every key but these. */
  keepOnly(valid: readonly Key[]): void {
    const revoked = this.connections().filter(
      ({ credential }) => credential && !valid.some(({ key }) => key === credential.key),
    );
    for (const { keyName, channel, controller } of this.registry.underWay()) {
      const stays =
        valid.some(({ name }) => name === keyName) && !revoked.some((incoming) => incoming.channel === channel);
      if (!stays) controller.abort(new Fault('cancelled', {}));
    }
    for (const incoming of revoked) this.end(incoming, 'its key was revoked');
  }

  close(): void {
    for (const { port } of this.addresses()) this.stopListening(port);
    for (const incoming of this.connections()) this.end(incoming, 'the agent is stopping');
  }

  accept(stream: Duplex, peer: string): void {
    const incoming = this.admit({ stream, peer, origins: [] });
    const tls = secureAcceptor(
      () => this.options.credentials(),
      (socket, credential) => this.upgrade(socket, incoming, credential),
    );
    tls.on('tlsClientError', (error: NodeJS.ErrnoException) => this.end(incoming, `no valid key (${error.code})`));
    tls.emit('connection', stream);
  }

  /** Serves a stream whose far end, a relay on this machine, has already proved that it holds `credential`. */
  acceptRelayed(stream: Duplex, credential: Credential, relay: ServerProcess): void {
    this.upgrade(stream, this.admit({ stream, peer: `process ${relay.pid}`, origins: [relay] }), credential);
  }

  private connections(): Incoming[] {
    return [...this.pending, ...this.linked];
  }

  private admit(incoming: Incoming): Incoming {
    // Dropping the oldest, not the newest, keeps idle connections from locking real clients out.
    const [oldest] = this.pending;
    if (oldest && this.pending.size >= LIMITS.pendingHandshakes) {
      this.pending.delete(oldest);
      oldest.stream.destroy();
    }
    this.pending.add(incoming);
    const expire = (): unknown => this.pending.has(incoming) && this.end(incoming, 'no handshake in time');
    const timer = setTimeout(expire, this.timing.handshakeMs);
    incoming.stream.on('error', (error) => this.fail(incoming, error));
    incoming.stream.once('close', () => {
      clearTimeout(timer);
      this.pending.delete(incoming);
    });
    return incoming;
  }

  /** Only ECONNRESET and EPIPE come from the peer. Other errors are local, as when a script switches an adapter off. */
  private fail(incoming: Incoming, error: NodeJS.ErrnoException): void {
    incoming.channel?.close(error.message, error.code === 'ECONNRESET' || error.code === 'EPIPE');
    this.end(incoming, error.message);
  }

  private end(incoming: Incoming, closed: string): void {
    if (this.pending.delete(incoming) && !incoming.channel) this.options.onLink?.({ peer: incoming.peer, closed });
    incoming.channel?.close(closed);
    incoming.stream.destroy();
  }

  private upgrade(socket: Duplex, incoming: Incoming, credential: Credential): void {
    incoming.credential = credential;
    socket.on('error', (error) => incoming.channel && this.fail(incoming, error));
    const sockets = new WebSocketServer({ ...SOCKET_OPTIONS, noServer: true, clientTracking: false });
    createHttpServer(() => this.end(incoming, 'not a WebSocket'))
      .on('clientError', () => this.end(incoming, 'not HTTP'))
      .on('upgrade', (request, stream, head) => {
        sockets.handleUpgrade(request, stream, head, (upgraded) =>
          this.greet(new Channel(upgraded, this.timing), incoming, credential),
        );
      })
      .emit('connection', socket);
  }

  private greet(channel: Channel, incoming: Incoming, { name: key, only }: Credential): void {
    const { peer } = incoming;
    const { software } = this.options;
    const handlers = only ?? this.options.handlers;
    incoming.channel = channel;
    channel.once('close', (closed) => {
      this.linked.delete(incoming);
      this.options.onLink?.({ peer, key, closed });
    });
    channel.once('frame', (hello) => {
      if (hello.t !== 'hello') return channel.close('the first frame was not hello');
      if (this.linked.size >= LIMITS.links) return channel.close(`more than ${LIMITS.links} links`);
      const version = VERSIONS.findLast((known) => hello.versions.includes(known));
      const capabilities = Object.keys(handlers);
      channel.send({
        t: 'welcome',
        version,
        versions: [...VERSIONS],
        software,
        capabilities,
        clock: performance.now(),
      });
      if (version === undefined) return;
      if (!only) {
        this.pending.delete(incoming);
        this.linked.add(incoming);
      }
      if (hello.origin) incoming.origins.push(hello.origin);
      this.options.onLink?.({ peer, key });
      const onCall = (record: CallRecord): void => this.options.onCall?.(record);
      const { recoveryMs, longestRetryMs, handshakeMs } = this.timing;
      const recallMs = recoveryMs + longestRetryMs + handshakeMs;
      const responder = new Responder({ channel, keyName: key, handlers, registry: this.registry, recallMs, onCall });
      channel.on('frame', (frame) => responder.receive(frame));
    });
  }
}
