// Keeping a host to oneself. The agent holds the lease, so servers need not know of each other.
import { z } from 'zod';
import { once, repeatable } from './method.ts';
import { reason } from './reason.ts';

export const LONGEST_LEASE_SECONDS = 24 * 3600;

const holder = { key: z.string(), who: z.string().optional() };
const lease = z.string().min(1).max(64);
const seconds = z.number().positive().max(LONGEST_LEASE_SECONDS);

export const LeaseStatus = z.object({ ...holder, secondsLeft: z.number(), yours: z.boolean() });
export type LeaseStatus = z.infer<typeof LeaseStatus>;

export const leaseMethods = {
  /**
   * The lease ends `seconds` after the holder's last call. A holder that asks again keeps its lease, with the new term.
   * A caller that proposes the id can release the lease even if the answer is lost. With `fresh`, another lease of the
   * same client counts as somebody else's, for jobs that share a key.
   */
  'lease.acquire': once({ seconds, lease: lease.optional(), fresh: z.boolean().optional() }, { lease }),
  'lease.renew': repeatable({ lease }, {}),
  /** Without `lease`, this releases whichever lease the client holds. */
  'lease.release': once({ lease: lease.optional() }, { released: z.boolean() }),
};

export const leaseFaults = {
  leased: reason('HostBusy', { ...holder, secondsLeft: z.number() }),
  /** Nobody holds the host, but another client's call is still changing it. */
  inUse: reason('HostBusy', holder),
  leaseLost: reason('HostBusy', { now: z.object({ ...holder, secondsLeft: z.number() }).optional() }),
};
