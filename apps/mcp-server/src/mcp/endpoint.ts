import type { Log } from '@deskwire/runtime/log';
import type { RequestHandler, Router } from 'express';
import { HttpError } from '../http/app.ts';
import type { Limits } from '../http/limits.ts';
import type { Session } from '../session.ts';

export interface EndpointOptions {
  /** This is the path that a client is configured with. */
  path: string;
  authenticate: RequestHandler;
  newSession: () => Session;
  limits: Limits;
  log: Log;
}

/** An endpoint serves one of MCP's transports over HTTP. */
export interface Endpoint {
  router: Router;
  clients: { readonly size: number; sweep(): void; close(): void };
}

/** The status tells a client to start a new session. */
export function noSuchSession(): never {
  throw new HttpError(404, 'The session has ended, or belongs to another credential. Start a new one.');
}
