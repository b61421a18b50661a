// The page's files hold nothing about any host, so they need no token. Everything else goes over one WebSocket, which
// does. The token reaches the page in the URL's fragment, which a browser sends to no server and in no Referer.
import { readFileSync } from 'node:fs';
import { type IncomingMessage, STATUS_CODES } from 'node:http';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import type { Log } from '@deskwire/runtime/log';
import type { Router } from 'express';
import { type WebSocket, WebSocketServer } from 'ws';
import { hostNameOf, isLoopback } from '../../config/addresses.ts';
import type { Hosts } from '../../hosts/hosts.ts';
import { allowMethods, createApp, HttpError, newRouter } from '../http/app.ts';
import { newSecret, sameSecret } from '../http/authentication.ts';
import { LIMITS } from '../http/limits.ts';
import { HttpListener } from '../http/listener.ts';
import { Board } from './board.ts';
import { CLOSED, SOCKET_PATH, SUBPROTOCOL, WALL_LIMITS } from './messages.ts';
import { Viewer } from './viewer.ts';

const ADDRESS = '127.0.0.1';
const HTTP_LIMITS = { ...LIMITS, connections: 256, headersMs: 10_000, requestMs: 10_000, now: Date.now };
const HEARTBEAT_MS = 30_000;

const FILES = { '/': 'wall.html', '/wall.js': 'wall.js', '/wall.css': 'wall.css', '/wall.svg': 'wall.svg' };

const HEADERS = {
  // With no Trusted Types policy allowed, the page cannot turn a string into markup even by mistake.
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; base-uri 'none'; " +
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'",
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
};

export interface WallOptions {
  hosts: Hosts;
  /** Returns the names of the hosts to show now. */
  names(): string[];
  port: number;
  /** Agents record a pause from this wall under this name. */
  who: string;
  folder: string;
  log: Log;
}

export interface Wall {
  /** The URL includes the token. */
  url: string;
  close(): Promise<void>;
}

/** Returns why a request cannot be from the wall's own page. Host may name any port, since a tunnel may change it. */
function whyRefused({ headers: { host = '', origin } }: IncomingMessage, needsOrigin: boolean): string | undefined {
  if (!isLoopback(hostNameOf(host) ?? '')) return `The wall answers only to ${ADDRESS} and localhost.`;
  if (origin === undefined ? needsOrigin : origin !== `http://${host}`) return "Only the wall's own page may use it.";
  return undefined;
}

function pageRouter(folder: string): Router {
  const router = newRouter().use((request, response, next) => {
    response.set(HEADERS);
    const reason = whyRefused(request, false);
    next(reason && new HttpError(403, reason));
  });
  for (const [path, file] of Object.entries(FILES)) {
    const body = readFileSync(join(folder, file), 'utf8');
    router.all(path, allowMethods('GET', 'HEAD'), (_request, response) => response.type(file).send(body));
  }
  return router;
}

/** A page at the far end of a tunnel can vanish without closing anything. */
function dropWhenSilent(socket: WebSocket): void {
  let heard = true;
  const timer = setInterval(() => {
    if (!heard) return socket.terminate();
    heard = false;
    socket.ping();
  }, HEARTBEAT_MS);
  socket.on('pong', () => (heard = true)).once('close', () => clearInterval(timer));
}

export async function startWall(options: WallOptions): Promise<Wall> {
  const { folder, log } = options;
  const token = newSecret();
  const board = new Board(options);
  const sockets = new WebSocketServer({
    noServer: true,
    maxPayload: WALL_LIMITS.messageBytes,
    handleProtocols: () => SUBPROTOCOL,
  });

  /** A page cannot see why an upgrade failed, but it can see why its socket was closed. */
  function admit(socket: WebSocket, { headers }: IncomingMessage): void {
    socket.on('error', (error) => log.debug(`A viewer's socket failed: ${error.message}`));
    const given = headers['sec-websocket-protocol']?.split(',')[1]?.trim() ?? '';
    if (!sameSecret(given, token)) return socket.close(CLOSED.badToken);
    if (board.viewers >= WALL_LIMITS.viewers) return socket.close(CLOSED.full);
    dropWhenSilent(socket);
    new Viewer(socket, board, log).start();
  }

  function onUpgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    const status = whyRefused(request, true) ? 403 : request.url === SOCKET_PATH ? undefined : 404;
    if (!status) return sockets.handleUpgrade(request, stream, head, admit);
    stream.on('error', () => undefined);
    stream.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`, () => stream.destroy());
  }

  const hint = 'Open the address that "deskwire watch" printed.';
  const app = createApp(pageRouter(folder), { hint, errorBody: (message) => message, limits: HTTP_LIMITS, log });
  const listener = new HttpListener({ app, onUpgrade, limits: HTTP_LIMITS, log });
  const port = await listener.listen([ADDRESS], options.port);
  return { url: `http://${ADDRESS}:${port}/#token=${token}`, close: () => listener.close() };
}
