// Keeping the desktop for a run of steps. A call that carries a hold's id takes it, so a hold costs no round trip.
// Unlike a lease it refuses nobody at first: other actions wait their turn.
import { z } from 'zod';
import { repeatable } from './method.ts';
import { reason } from './reason.ts';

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
