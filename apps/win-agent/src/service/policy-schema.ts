// Checks and describes a key's policy, as it is given in agent-keys.toml or by flags.
import { win32 } from 'node:path';
import { TOOL_NAMES } from '@deskwire/protocol/model';
import { didYouMean } from '@deskwire/runtime/suggest';
import { z } from 'zod';
import type { Policy } from '../model/call.ts';
import { isFullPath } from '../system/files/paths.ts';

const MAX_ENTRIES = 200;

function listOf<T>(item: z.ZodType<T, string>): z.ZodOptional<z.ZodType<T[]>> {
  return z
    .array(item)
    .max(MAX_ENTRIES, `it takes at most ${MAX_ENTRIES} entries`)
    .transform((items) => [...new Set(items)])
    .optional();
}

const Tool = z.string().transform((given, context) => {
  const name = TOOL_NAMES.find((known) => known.toLowerCase() === given.trim().toLowerCase());
  if (name) return name;
  context.addIssue(`unknown tool "${given}".${didYouMean(given, TOOL_NAMES)} Valid tools: ${TOOL_NAMES.join(', ')}`);
  return z.NEVER;
});

const Folder = z.string().refine((path) => isFullPath(path, () => 'C:\\any'), {
  error: ({ input }) =>
    `${JSON.stringify(input)} is not the full path of a folder. Write it as 'C:\\Work', '\\\\server\\share' or '~\\Documents', without wildcards`,
});

const Program = z
  .string()
  .transform((given) => win32.basename(given.trim()))
  .refine((name) => /^[^<>:"|?*\p{Cc}]{1,260}$/u.test(name), {
    error: ({ input }) =>
      `${JSON.stringify(input)} cannot name a program. Give the name of its file, such as "KeePass.exe", without wildcards`,
  });

/** A limit that is left out is no limit, and an empty list of tools or folders allows none. */
export const POLICY_FIELDS = {
  view_only: z.boolean().optional(),
  tools: listOf(Tool),
  folders: listOf(Folder),
  hidden_programs: listOf(Program),
};
export const PolicySchema = z.object(POLICY_FIELDS);

/** Returns a phrase for each limit. */
export function describePolicy({ view_only, tools, folders, hidden_programs: hidden }: Policy): string[] {
  const listed = (what: string, items: string[] | undefined): string | undefined =>
    items && `${what}: ${items.join(', ') || 'none'}`;
  return [
    view_only ? 'view-only' : undefined,
    listed('tools', tools),
    listed('folders', folders),
    hidden?.length ? listed('hidden', hidden) : undefined,
  ].filter((phrase) => phrase !== undefined);
}
