import type { Log } from '@deskwire/runtime/log';
import type { RequestHandler, Router } from 'express';
import type { Session } from '../../session/session.ts';
import { HttpError } from './app.ts';
import type { AuthenticatedResponse } from './authentication.ts';
import type { Limits } from './limits.ts';

interface Entry<Client> {
  client: Client;
  credential: string;
  /** This counts the client's open requests and streams. */
  open: number;
  lastUsed: number;
}

/** Holds the state of each session, or of each credential when the server is stateless. */
export class Clients<Client extends { close(): void }> {
  private readonly entries = new Map<string, Entry<Client>>();

  constructor(private readonly limits: Limits) {}

  get size(): number {
    return this.entries.size;
  }

  /** Returns the client, which cannot expire while the response is open. Another credential's client is never returned. */
  use(id: string, response: AuthenticatedResponse): Client | undefined {
    const entry = this.entries.get(id);
    if (entry?.credential !== response.locals.credential) return undefined;
    if (this.hasExpired(entry)) {
      this.remove(id);
      return undefined;
    }
    this.hold(entry, response);
    return entry.client;
  }

  add(id: string, response: AuthenticatedResponse, create: () => Client): Client {
    const { credential } = response.locals;
    this.makeRoom(credential);
    const entry = { client: create(), credential, open: 0, lastUsed: this.limits.now() };
    this.entries.set(id, entry);
    this.hold(entry, response);
    return entry.client;
  }

  remove(id: string): void {
    const entry = this.entries.get(id);
    this.entries.delete(id);
    entry?.client.close();
  }

  sweep(): void {
    for (const [id, entry] of this.entries) if (this.hasExpired(entry)) this.remove(id);
  }

  close(): void {
    for (const id of this.entries.keys()) this.remove(id);
  }

  private hold(entry: Entry<Client>, response: AuthenticatedResponse): void {
    if (response.closed) return;
    entry.open += 1;
    response.once('close', () => {
      entry.open -= 1;
      entry.lastUsed = this.limits.now();
    });
  }

  private hasExpired({ open, lastUsed }: Entry<Client>): boolean {
    return open === 0 && this.limits.now() - lastUsed > this.limits.sessionIdleMs;
  }

  /** Many clients never end their sessions, so a full table drops the longest idle, preferring the same credential's. */
  private makeRoom(credential: string): void {
    this.sweep();
    if (this.entries.size < this.limits.sessions) return;
    const idle = [...this.entries]
      .filter(([, { open }]) => open === 0)
      .toSorted(([, a], [, b]) => a.lastUsed - b.lastUsed);
    const [id] = idle.find(([, entry]) => entry.credential === credential) ?? idle[0] ?? [];
    if (id === undefined)
      throw new HttpError(503, `All ${this.limits.sessions} sessions are in use. Close a client, and try again.`, {
        'retry-after': '5',
      });
    this.remove(id);
  }
}

export interface EndpointOptions {
  /** This is the path that a client is configured with. */
  path: string;
  authenticate: RequestHandler;
  newSession: () => Session;
  limits: Limits;
  log: Log;
}

export interface Endpoint {
  router: Router;
  clients: { readonly size: number; sweep(): void; close(): void };
}

/** The status tells a client to start a new session. */
export function noSuchSession(): never {
  throw new HttpError(404, 'The session has ended, or belongs to another credential. Start a new one.');
}
