import { z } from 'zod';
import { observes, reason } from './method.ts';

export const AUDIT_PAGE_LINES = 500;
const LONGEST_AUDIT_LINE = 4096;

/** One line of the log. Later releases only add fields. */
export const AuditEntry = z.object({
  version: z.int(),
  time: z.string(),
  /** The `started` line and the final line of a change have the same id. */
  id: z.string(),
  key: z.string().optional(),
  client: z.string().optional(),
  who: z.string().optional(),
  tool: z.string().optional(),
  method: z.string(),
  target: z.string().optional(),
  /** `started`, `ok`, or an error code. */
  outcome: z.string(),
  reason: z.string().optional(),
  ms: z.number().optional(),
});
export type AuditEntry = z.infer<typeof AuditEntry>;

export function parseAuditLine(line: string): AuditEntry | undefined {
  try {
    return line.length > LONGEST_AUDIT_LINE ? undefined : AuditEntry.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}

export const auditMethods = {
  /** Returns lines newest first. For the next page, give the last line as `before`. */
  'audit.read': observes(
    {
      limit: z.int().min(1).max(AUDIT_PAGE_LINES),
      /** Milliseconds since 1970. */
      since: z.number().optional(),
      key: z.string().max(64).optional(),
      before: z.string().min(1).max(LONGEST_AUDIT_LINE).optional(),
    },
    { lines: z.array(z.string()), damaged: z.int() },
  ),
};

export const auditFaults = {
  unrecorded: reason('PolicyDenied', { file: z.string(), detail: z.string() }),
  auditUnreadable: reason('InternalError', { file: z.string(), detail: z.string() }),
};
