import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { createServer, IncomingMessage, type Server, type ServerOptions, ServerResponse } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import type { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { formatAddress } from '@deskwire/protocol';
import type { Log } from '@deskwire/runtime/log';
import { errorCode, SetupError } from '@deskwire/runtime/text-file';
import type { Express } from 'express';
import type { Limits } from './limits.ts';
import type { Identity } from './tls.ts';

const DRAIN_MS = 1000;
/** This is longer than clients and proxies keep an idle connection, or a request could cross with its closing. */
const KEEP_ALIVE_MS = 75_000;
const NO_IPV6 = ['EADDRNOTAVAIL', 'EAFNOSUPPORT'];

const REMEDIES: Record<string, string> = {
  EADDRINUSE: 'the port is in use. Choose another with --port, or stop the program that has it',
  EACCES: 'the port is reserved or needs more rights. Choose another with --port',
  EADDRNOTAVAIL: "that is not one of this machine's addresses. Correct --host, or use 0.0.0.0 for all of them",
};

/** Clients differ in which address they take for localhost, so it gets both. */
export async function bindAddresses(host: string): Promise<string[]> {
  if (host.toLowerCase() === 'localhost') return ['127.0.0.1', '::1'];
  try {
    return [(await lookup(host)).address];
  } catch (error) {
    throw new SetupError(`The name "${host}" cannot be resolved (${errorCode(error)}). Correct --host.`);
  }
}

/** Express swaps the prototype of each request and response, which slows V8 down, unless they are made with that one. */
function classesFor(app: Express): Pick<ServerOptions, 'IncomingMessage' | 'ServerResponse'> {
  class AppRequest extends IncomingMessage {}
  class AppResponse<Request extends IncomingMessage> extends ServerResponse<Request> {}
  app.request = Object.setPrototypeOf(AppRequest.prototype, app.request);
  app.response = Object.setPrototypeOf(AppResponse.prototype, app.response);
  return { IncomingMessage: AppRequest, ServerResponse: AppResponse };
}

interface ListenerOptions {
  app: Express;
  onUpgrade?: (request: IncomingMessage, socket: Duplex, head: Buffer) => void;
  identity?: Identity;
  limits: Pick<Limits, 'headersMs' | 'requestMs' | 'connections' | 'connectionsPerAddress'>;
  log: Log;
}

/** Owns the listening sockets of the MCP server or the wall, and limits their connections. */
export class HttpListener {
  private readonly servers: Server[] = [];
  private readonly sockets = new Map<string, Set<Socket>>();
  private readonly responses = new Set<ServerResponse>();

  private readonly classes;

  constructor(private readonly options: ListenerOptions) {
    this.classes = classesFor(options.app);
  }

  /** Returns the port, which all the addresses share. */
  async listen(addresses: readonly string[], wanted: number): Promise<number> {
    let port = wanted;
    for (const [index, host] of addresses.entries()) {
      const server = this.newServer();
      try {
        await once(server.listen({ host, port }), 'listening');
      } catch (error) {
        const code = errorCode(error) ?? '';
        if (index > 0 && NO_IPV6.includes(code)) continue;
        for (const started of this.servers.splice(0)) started.close();
        if (port !== wanted && code === 'EADDRINUSE') return this.listen(addresses, wanted);
        const remedy = REMEDIES[code] ?? `${code}. Check --host and --port`;
        throw new SetupError(`Cannot listen on ${formatAddress({ host, port })}: ${remedy}.`);
      }
      server.on('error', (error) => this.options.log.warn(`A connection could not be accepted (${errorCode(error)}).`));
      this.servers.push(server);
      const bound = server.address();
      if (typeof bound === 'object' && bound) port = bound.port;
    }
    return port;
  }

  /** Stops listening, and gives the responses under way a moment to finish. */
  async close(): Promise<void> {
    for (const server of this.servers) server.close();
    const sent = Promise.allSettled([...this.responses].map((response) => once(response, 'close')));
    await Promise.race([sent, sleep(DRAIN_MS, undefined, { ref: false })]);
    for (const sockets of this.sockets.values()) for (const socket of sockets) socket.destroy();
  }

  private newServer(): Server {
    const { app, onUpgrade, identity, limits } = this.options;
    const options = {
      ...this.classes,
      headersTimeout: limits.headersMs,
      requestTimeout: limits.requestMs,
      connectionsCheckingInterval: limits.headersMs / 4,
      keepAliveTimeout: KEEP_ALIVE_MS,
    };
    const server: Server = identity
      ? createSecureServer({ ...options, cert: identity.cert, key: identity.key, handshakeTimeout: limits.headersMs })
      : createServer(options);
    server.maxConnections = limits.connections;
    server.on('connection', (socket) => this.track(socket));
    if (onUpgrade) server.on('upgrade', onUpgrade);
    return server.on('request', (request, response) => {
      this.responses.add(response);
      response.once('close', () => this.responses.delete(response));
      app(request, response);
    });
  }

  private track(socket: Socket): void {
    const address = socket.remoteAddress ?? '';
    const sockets = this.sockets.get(address) ?? new Set();
    if (sockets.size >= this.options.limits.connectionsPerAddress) return void socket.destroy();
    this.sockets.set(address, sockets.add(socket));
    socket.once('close', () => {
      sockets.delete(socket);
      if (sockets.size === 0) this.sockets.delete(address);
    });
  }
}
