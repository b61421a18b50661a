import { z } from 'zod';
import { once } from './method.ts';
import { reason } from './reason.ts';

export const Paused = z.object({
  how: z.enum(['hotkey', 'command', 'link']),
  /** For a pause over a link, this names the key and the client. */
  by: z.string().optional(),
  /** Milliseconds since 1970. */
  since: z.number(),
});
export type Paused = z.infer<typeof Paused>;

export const stopSwitchMethods = {
  /** The answer comes once the changes that were under way have ended. Pausing twice keeps the first pause. */
  'control.pause': once({}, {}),
  'control.resume': once({}, {}),
};

export const stopSwitchFaults = {
  /** Without `interrupted`, the call never started. */
  paused: reason('HostPaused', { ...Paused.shape, interrupted: z.boolean() }),
  stillStopping: reason('HostPaused', {}),
  reservedChord: reason('PolicyDenied', { hotkey: z.string() }),
};
