import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import type { Request, RequestHandler, Response } from 'express';
import { addressOf, HttpError, originOf } from './app.ts';
import { expiring, type Limits } from './limits.ts';

export const RESOURCE_METADATA = '/.well-known/oauth-protected-resource';

/** After `bearerAuth`, `locals.credential` names the key, one OAuth authorization, or nobody where neither is needed. */
export type AuthenticatedResponse = Response<unknown, { credential: string }>;

/**
 * Counts failed attempts to authenticate, by address. Only different guesses lock an address out, so a client that
 * keeps sending one stale key does not lock out the other clients on its machine.
 */
export class FailedAttempts {
  private readonly failures;

  constructor(private readonly limits: Limits) {
    const { addresses, failureWindowMs, now } = limits;
    this.failures = expiring<{ count: number; guesses: Set<string> }>(addresses, failureWindowMs, now);
  }

  /** Returns whether the guess is right. It throws before comparing if the address is locked out, to stop the guessing. */
  check(address: string, guess: string, isRight: () => boolean): boolean {
    const failures = this.failures.get(address) ?? { count: 0, guesses: new Set<string>() };
    if (failures.guesses.size < this.limits.failures) {
      if (isRight()) return true;
      if (failures.count === 0) this.failures.set(address, failures);
      failures.guesses.add(digest(guess));
      failures.count += 1;
      if (failures.count <= this.limits.failures) return false;
    }
    const seconds = Math.max(1, Math.ceil(this.failures.getRemainingTTL(address) / 1000));
    const message = `Too many failed attempts from ${address}. Check the key, and try again in ${seconds} s.`;
    throw new HttpError(429, message, { 'retry-after': String(seconds) });
  }
}

interface BearerOptions {
  key: string | undefined;
  /** It is undefined when the server has no OAuth client. */
  grants: { holderOf(accessToken: string): string | undefined } | undefined;
  attempts: FailedAttempts;
  mcpPath: string;
}

export function bearerAuth({ key, grants, attempts, mcpPath }: BearerOptions): RequestHandler {
  function credentialOf(request: Request): string {
    if (key === undefined && !grants) return 'anonymous';
    const metadata = grants ? `, resource_metadata="${originOf(request)}${RESOURCE_METADATA}${mcpPath}"` : '';
    const challenge = `Bearer realm="deskwire"${metadata}`;
    const token = /^Bearer +(.+)$/i.exec(request.headers.authorization ?? '')?.[1];
    // An OAuth client begins with a request that has no token, so this does not count as a failed attempt.
    if (token === undefined)
      throw new HttpError(401, `Send "Authorization: Bearer" with ${key ? "the server's key" : 'an OAuth token'}.`, {
        'www-authenticate': challenge,
      });
    // An OAuth token cannot be guessed, so it is accepted even from an address that is locked out.
    const grant = grants?.holderOf(token);
    if (grant !== undefined) return `oauth ${grant}`;
    if (attempts.check(addressOf(request), token, () => key !== undefined && sameSecret(token, key))) return 'key';
    const problem = grants
      ? 'The token is wrong or has expired. Refresh it, or authorize again.'
      : 'The key is wrong. "deskwire auth" on the server prints the saved one.';
    throw new HttpError(401, problem, { 'www-authenticate': `${challenge}, error="invalid_token"` });
  }
  return (request, response, next) => {
    response.locals.credential = credentialOf(request);
    next();
  };
}

export function newSecret(): string {
  return randomBytes(32).toString('base64url');
}

/** Tables are keyed by this, so that the time a look-up takes says nothing about a secret. */
export function digest(secret: string): string {
  return createHash('sha256').update(secret).digest('base64url');
}

/** Compares two secrets in constant time, whatever their lengths. */
export function sameSecret(given: string, expected: string): boolean {
  return timingSafeEqual(Buffer.from(digest(given)), Buffer.from(digest(expected)));
}
