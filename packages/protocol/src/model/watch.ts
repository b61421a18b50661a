// Watching a host. The two methods that read are long polls that name what the watcher already has, so the agent works only while
// someone asks, sends only what is new, and never queues anything for a watcher that is slow to ask again.
import { z } from 'zod';
import { Bytes } from './capture.ts';
import { ControlInfo, WindowInfo } from './desktop.ts';
import { observes, repeatable } from './method.ts';

export const WATCH_LIMITS = { waitMs: 60_000, entries: 200, entriesAtOnce: 50, effects: 12, characters: 200 } as const;

export const FrameSize = z.enum(['tile', 'full']);
export type FrameSize = z.infer<typeof FrameSize>;

const SeenWindow = WindowInfo.pick({ title: true, process: true, kind: true, state: true });
export type SeenWindow = z.infer<typeof SeenWindow>;

const SeenControl = ControlInfo.pick({ type: true, name: true });
export type SeenControl = z.infer<typeof SeenControl>;

const SeenEffect = z.object({
  kind: z.string(),
  window: SeenWindow,
  from: z.string().optional(),
  control: SeenControl.optional(),
});
export type SeenEffect = z.infer<typeof SeenEffect>;

/** One call, or effects that came after one. It has no room for typed text, values, scripts or file contents. */
export const WatchEntry = z.object({
  /** An entry that was `running` comes again under the same id when it ends. */
  id: z.string(),
  /** Milliseconds since 1970. */
  at: z.number(),
  key: z.string(),
  who: z.string().optional(),
  tool: z.string().optional(),
  method: z.string(),
  outcome: z.enum(['running', 'done', 'failed', 'late']),
  ms: z.number().optional(),
  /** The error code of a failure or refusal. */
  code: z.string().optional(),
  /** Says more than `outcome` can: one of `watch.mark`'s outcomes, or `partway` for input that was cut short. */
  detail: z.string().optional(),
  /** A script's exit status, unless it is 0. */
  status: z.number().optional(),
  /** The method's action, or the shortcut that was pressed. */
  action: z.string().optional(),
  /** How many characters were typed. */
  characters: z.int().optional(),
  /** A file or a registry key. */
  path: z.string().optional(),
  window: SeenWindow.optional(),
  control: SeenControl.optional(),
  /** The call's window is one that the watcher's key may not see. */
  hidden: z.boolean().optional(),
  effects: z.array(SeenEffect),
});
export type WatchEntry = z.infer<typeof WatchEntry>;

const mark = z.string().max(64);
const waitMs = z.number().min(0).max(WATCH_LIMITS.waitMs);

export const watchMethods = {
  /** Returns all displays as a JPEG, once they differ from the picture `seen`. No `bytes` means that the wait ran out. */
  'watch.frame': observes(
    { size: FrameSize, seen: mark.optional(), waitMs },
    { picture: mark, bytes: Bytes.optional() },
  ),
  /** Returns the entries after `cursor`. `fresh` says that the cursor was unknown, so the list starts at the oldest entry. */
  'watch.entries': observes(
    { cursor: mark.optional(), waitMs },
    { entries: z.array(WatchEntry), cursor: mark, fresh: z.boolean() },
  ),
  /** Returns the server's verdict on this client's calls with the same `step`, where their results do not show it. */
  'watch.mark': repeatable(
    {
      outcome: z.enum(['waiting', 'passed', 'skipped', 'unverified', 'failed']),
      code: z
        .string()
        .regex(/^[A-Za-z]{1,32}$/)
        .optional(),
    },
    {},
  ),
};
