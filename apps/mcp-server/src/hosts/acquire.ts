// Getting one of several hosts. Each is watched by itself and the first that is free is asked for, so a dead one holds
// nothing up. They are asked in a random order, so that clients which start together do not all want the same one.
import { randomInt } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type ErrorCode, Fault } from '@deskwire/protocol';
import pLimit from 'p-limit';
import { ToolError } from '../replies/reply.ts';
import { type Claim, HOSTS_TOOL, type Seat } from './seat.ts';
import { type Sighting, type Status, Survey } from './survey.ts';

/** The pause between two looks at one of `hosts` hosts. It grows, so that all together get about 200 calls a second. */
export const pollInterval = (hosts: number): number => Math.max(500, 5 * hosts) * (0.5 + Math.random());

/** Waiting does not help against these errors. */
export const LASTING_ERRORS: readonly ErrorCode[] = ['PolicyDenied', 'AuthFailed', 'Unsupported'];

export interface Wish extends Claim {
  waitMs: number;
  /** Whether a host in this state will do. */
  suits(status: Status): boolean;
}

export type Outcome = { won: Seat; status: Status } | { won?: undefined; seen: Map<Seat, Sighting> };

export function isFree({ session, lease, busy, paused, viewOnly }: Status): boolean {
  return session === 'usable' && !lease && !busy && !paused && !viewOnly;
}

function shuffled<T>(items: readonly T[]): T[] {
  return items
    .map((item) => ({ item, place: randomInt(2 ** 32) }))
    .toSorted((a, b) => a.place - b.place)
    .map(({ item }) => item);
}

/** Waiting does not help against these. */
function isLasting({ fault, status }: Sighting): boolean {
  return fault ? LASTING_ERRORS.includes(fault.code) : status.viewOnly === true;
}

export function acquireOne(seats: readonly Seat[], wish: Wish): Promise<Outcome> {
  const over = new AbortController();
  const signal = AbortSignal.any([wish.signal, over.signal]);
  setMaxListeners(0, signal);
  const survey = new Survey(HOSTS_TOOL, signal);
  // Only one is asked for at a time, so there is never a second lease to give back.
  const oneAtATime = pLimit(1);
  const deadline = performance.now() + wish.waitMs;
  const seen = new Map<Seat, Sighting>();

  return new Promise((resolve, reject) => {
    async function ask(seat: Seat, status: Status): Promise<Sighting> {
      try {
        if (signal.aborted) throw new Fault('cancelled', {});
        await seat.acquire(wish);
        over.abort();
        resolve({ won: seat, status });
        return { status, ms: 0 };
      } catch (error) {
        return { fault: error instanceof ToolError ? error : Fault.from(error) };
      }
    }

    async function watch(seat: Seat): Promise<void> {
      while (!signal.aborted) {
        const first = await survey.see(seat);
        const sighting = first.status && wish.suits(first.status) ? await oneAtATime(ask, seat, first.status) : first;
        seen.set(seat, sighting);
        const left = deadline - performance.now();
        if (left <= 0 || isLasting(sighting) || seat.host.retired) return;
        await sleep(Math.min(left, pollInterval(seats.length)), undefined, { signal }).catch(() => undefined);
      }
    }

    Promise.all(shuffled(seats).map(watch)).then(
      () => (wish.signal.aborted ? reject(new Fault('cancelled', {})) : resolve({ seen })),
      reject,
    );
  });
}
