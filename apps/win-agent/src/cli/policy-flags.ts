import { SetupError } from '@deskwire/runtime/text-file';
import type { PolicyFlags } from './flags.ts';
import type { Policy } from '../model/call.ts';
import { PolicySchema } from '../service/policy-schema.ts';

/** Returns the limits that the flags change. A limit that they remove is present as `undefined`. */
export function changesFrom(flags: PolicyFlags): Policy {
  const { viewOnly, tools, folder, hide } = flags;
  const parsed = PolicySchema.safeParse({ tools, folders: folder, hidden_programs: hide });
  if (!parsed.success) throw new SetupError(parsed.error.issues.map(({ message }) => `${message}.`).join('\n'));
  const { data } = parsed;
  return {
    ...((viewOnly ?? tools ?? flags.allTools) && { view_only: viewOnly, tools: data.tools }),
    ...((folder ?? flags.allFolders) && { folders: data.folders }),
    ...((hide ?? flags.hideNothing) && { hidden_programs: data.hidden_programs }),
  };
}
