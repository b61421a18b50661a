// Leases one of several hosts. Each is polled on its own and the first free one is taken, so a dead host delays
// nothing. They are tried in a random order, so that clients which start together do not compete for the same one.
import { randomInt } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type ErrorCode, Fault } from '@deskwire/protocol';
import pLimit from 'p-limit';
import { ToolError } from '../replies/reply.ts';
import { HOSTS_TOOL, type HostSession, type LeaseRequest } from './host-session.ts';
import { type ProbeResult, type Status, StatusProbe } from './probe.ts';

/** The pause between two looks at one of `hosts` hosts. It grows, so that all together get about 200 calls a second. */
export const pollInterval = (hosts: number): number => Math.max(500, 5 * hosts) * (0.5 + Math.random());

/** Waiting does not help against these errors. */
export const LASTING_ERRORS: readonly ErrorCode[] = ['PolicyDenied', 'AuthFailed', 'Unsupported'];

export interface AcquireOptions extends LeaseRequest {
  waitMs: number;
  /** Whether a host in this state will do. */
  suits(status: Status): boolean;
}

export type AcquireResult =
  { acquired: HostSession; status: Status } | { acquired?: undefined; seen: Map<HostSession, ProbeResult> };

export function isFree({ session, lease, busy, paused, viewOnly }: Status): boolean {
  return session === 'usable' && !lease && !busy && !paused && !viewOnly;
}

function shuffled<T>(items: readonly T[]): T[] {
  return items
    .map((item) => ({ item, place: randomInt(2 ** 32) }))
    .toSorted((a, b) => a.place - b.place)
    .map(({ item }) => item);
}

function isLasting({ fault, status }: ProbeResult): boolean {
  return fault ? LASTING_ERRORS.includes(fault.code) : status.viewOnly === true;
}

export function acquireOne(sessions: readonly HostSession[], options: AcquireOptions): Promise<AcquireResult> {
  const over = new AbortController();
  const signal = AbortSignal.any([options.signal, over.signal]);
  setMaxListeners(0, signal);
  const probe = new StatusProbe(HOSTS_TOOL, signal);
  // Only one is asked for at a time, so there is never a second lease to give back.
  const oneAtATime = pLimit(1);
  const deadline = performance.now() + options.waitMs;
  const seen = new Map<HostSession, ProbeResult>();

  return new Promise((resolve, reject) => {
    async function ask(session: HostSession, status: Status): Promise<ProbeResult> {
      try {
        if (signal.aborted) throw new Fault('cancelled', {});
        await session.acquire(options);
        over.abort();
        resolve({ acquired: session, status });
        return { status, ms: 0 };
      } catch (error) {
        return { fault: error instanceof ToolError ? error : Fault.from(error) };
      }
    }

    async function watch(session: HostSession): Promise<void> {
      while (!signal.aborted) {
        const first = await probe.check(session);
        const probed =
          first.status && options.suits(first.status) ? await oneAtATime(ask, session, first.status) : first;
        seen.set(session, probed);
        const left = deadline - performance.now();
        if (left <= 0 || isLasting(probed) || session.host.retired) return;
        await sleep(Math.min(left, pollInterval(sessions.length)), undefined, { signal }).catch(() => undefined);
      }
    }

    Promise.all(shuffled(sessions).map(watch)).then(
      () => (options.signal.aborted ? reject(new Fault('cancelled', {})) : resolve({ seen })),
      reject,
    );
  });
}
