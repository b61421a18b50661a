import { LRUCache } from 'lru-cache';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;

export const LIMITS = {
  bodyBytes: 16 * 1024 * 1024,
  formBytes: 16 * 1024,
  headersMs: 20_000,
  requestMs: 2 * MINUTE,
  connections: 4096,
  connectionsPerAddress: 1024,
  sessions: 256,
  sessionIdleMs: 8 * HOUR,
  failures: 20,
  failureWindowMs: MINUTE,
  addresses: 4096,
  codes: 1024,
  codesPerAddress: 32,
  codeMs: 5 * MINUTE,
  grants: 256,
  accessTokens: 1024,
  accessMs: HOUR,
  refreshMs: 30 * 24 * HOUR,
};

/** `now` is the clock by which sessions, tokens and failed attempts expire. */
export type Limits = Readonly<typeof LIMITS> & { now: () => number };

/** A table that forgets an entry `ttl` after it was set, and the least recently used one when it is full. */
export function expiring<Value extends object>(max: number, ttl: number, now: () => number): LRUCache<string, Value> {
  return new LRUCache({ max, ttl, ttlResolution: 0, perf: { now } });
}
