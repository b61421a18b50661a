// A lease keeps a host for one client. The agent stores it, so servers need not know of each other.
// A hold keeps the desktop for a run of steps, and makes other actions wait instead of refusing them. A call that
// carries a hold's id takes it, so a hold costs no round trip.
import { z } from 'zod';
import { once, reason, repeatable } from './method.ts';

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

/** A hold that has had no call for this long goes to whoever wants the desktop next. */
export const HOLD_MS = 10_000;

const hold = z.string().min(1).max(64);

export const holdMethods = {
  'hold.renew': repeatable({ hold }, {}),
  'hold.release': repeatable({ hold }, {}),
};

export const holdFaults = {
  holdLost: reason('HostBusy', {}),
};
