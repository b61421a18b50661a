// The Express set-up that the MCP server and the wall share: routing, request bodies and error responses.
import type { IncomingMessage } from 'node:http';
import { decodeText } from '@deskwire/runtime/encoding';
import type { Log } from '@deskwire/runtime/log';
import express, { type ErrorRequestHandler, type Express, type Request, type RequestHandler, Router } from 'express';
import { plainAddress } from '../../config/addresses.ts';
import { parseJson } from '../../tools/arguments.ts';
import { expiring, type Limits } from './limits.ts';

/** A handler throws this to refuse a request. The message goes to the client and the log, so it must hold no secret. */
export class HttpError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly headers: Record<string, string> = {},
    readonly code: number | string = -32_000,
  ) {
    super(message);
  }
}

/** Returns the address of the socket's other end. `X-Forwarded-For` is ignored, because any client can send it. */
export function addressOf(request: IncomingMessage): string {
  return plainAddress(request.socket.remoteAddress ?? '');
}

/** Returns this server's origin as the client sees it, such as `https://desk.example.com`. */
export function originOf(request: Request): string {
  // Any client can send this header, but it only chooses the scheme of the links in the response to that client.
  const secure = request.secure || /^https\b/i.test(request.get('x-forwarded-proto') ?? '');
  return new URL(`${secure ? 'https' : 'http'}://${request.get('host')}`).origin;
}

export function queryOf({ url }: Request): URLSearchParams {
  return new URLSearchParams(url.replace(/^[^?]*/, ''));
}

export const newRouter = (): Router => Router({ caseSensitive: true });

/** Refuses every other method. Without it Express would run a GET handler for HEAD, and so open a stream. */
export function allowMethods(...methods: string[]): RequestHandler {
  const allow = methods.join(', ');
  return ({ method }, response, next) => {
    if (methods.includes(method)) return next();
    if (method !== 'OPTIONS') throw new HttpError(405, `This path takes only ${allow}.`, { allow });
    response.status(204).set({ allow }).end();
  };
}

/** Sets `request.body` to the body's text. `express.text` would misread the UTF-16 and ANSI that Windows tools send. */
export function textBody(limit: number): RequestHandler {
  const read = express.raw({ limit, type: () => true, inflate: false });
  return (request, response, next) =>
    read(request, response, (error?: { status?: number }) => {
      if (error?.status === 413)
        return next(new HttpError(413, `The body is larger than the limit of ${limit} bytes. Send less at a time.`));
      if (error) return next(new HttpError(400, 'The body is incomplete or compressed. Send all of it, uncompressed.'));
      request.body = decodeText(request.body ?? Buffer.alloc(0));
      next();
    });
}

export function isJson({ headers }: Request): boolean {
  return /^application\/json\s*(;|$)/i.test(headers['content-type'] ?? '');
}

/** Parses the text that `textBody` has read. */
export function jsonOf(request: Request): unknown {
  if (!isJson(request)) throw new HttpError(415, 'The body must be JSON. Send "Content-Type: application/json".');
  const body = parseJson(request.body);
  // The parser's own message is not passed on, since it quotes the input, which may be a password.
  if (body === undefined) throw new HttpError(400, 'The body is not valid JSON. Check its quoting.', {}, -32_700);
  return body;
}

interface AppOptions {
  /** This sentence ends the response to an unknown path or method. */
  hint: string;
  /** Returns the body of an error response. A string is sent as plain text, and an object as JSON. */
  errorBody: (message: string, code: HttpError['code']) => string | object;
  limits: Pick<Limits, 'addresses' | 'failureWindowMs' | 'now'>;
  log: Log;
}

/** Returns an app that passes each request to the router, and answers 404 if that does not respond. */
export function createApp(router: Router, { hint, errorBody, limits, log }: AppOptions): Express {
  const warned = expiring<object>(limits.addresses, limits.failureWindowMs, limits.now);

  /** A guard's refusal is a warning only once a minute for each address, so that a client cannot flood the log. */
  function logRefusal({ status, message }: HttpError, request: Request): void {
    const key = `${addressOf(request)} ${status}`;
    const line = `Refused a request from ${addressOf(request)} with ${status}: ${message}`;
    const byGuard = [403, 413, 429, 503].includes(status) || (status === 401 && 'authorization' in request.headers);
    if (!byGuard || warned.has(key)) return void log.debug(line);
    warned.set(key, {});
    log.warn(line);
  }

  const begin: RequestHandler = (_request, response, next) => {
    response.set({ 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' });
    next();
  };
  const notFound: RequestHandler = () => {
    throw new HttpError(404, `There is nothing at this path. ${hint}`);
  };
  const sendError: ErrorRequestHandler = (error: unknown, request, response, _next) => {
    if (error instanceof HttpError) logRefusal(error, request);
    else log.error(`A request failed: ${error instanceof Error ? error.stack : String(error)}`);
    if (response.headersSent) return void response.destroy();
    const { status, message, headers, code } =
      error instanceof HttpError ? error : new HttpError(500, 'The server failed. See its log.');
    const body = errorBody(status === 405 ? `${message} ${hint}` : message, code);
    response.status(status).set(headers);
    response.type(typeof body === 'string' ? 'text' : 'json').send(body);
  };
  return express().disable('x-powered-by').disable('etag').use(begin, router, notFound, sendError);
}
