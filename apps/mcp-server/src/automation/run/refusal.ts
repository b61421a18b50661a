// A run that is refused replaces no report, since that may be the only record of what an earlier run did.
import { existsSync } from 'node:fs';
import { SetupError } from '@deskwire/runtime/text-file';
import type { Settings } from '../../config/settings.ts';
import { flowFiles } from './flow-files.ts';
import { JournalInUse } from './journal-lock.ts';
import type { PlanFlags } from './plan.ts';
import { type ReportFlags, requireOwnFiles, writeReports } from './reports.ts';
import { journalFile, type ResumeFlags } from './resume.ts';

type Flags = PlanFlags & ResumeFlags & ReportFlags;

function unlessRefused<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof SetupError) return undefined;
    throw error;
  }
}

/** Returns the files that a run reads, as far as they can be found. */
export function inputsOf(
  named: readonly string[],
  flags: Flags,
  { file, home, profiles, plugins }: Settings,
): string[] {
  const flows = named.flatMap((each) => unlessRefused(() => flowFiles([each], home)) ?? each);
  const data = flags.each === undefined ? [] : [flags.each, journalFile(flags.each, flags)];
  return [file, ...profiles, ...plugins, ...flows, ...data];
}

/**
 * Rethrows the error. A `SetupError` is first written to each report that does not exist yet, and names those that do.
 * If another run has the journal, the reports are left to that run.
 */
export function refuse(error: unknown, flags: Flags, inputs: readonly string[]): never {
  if (!(error instanceof SetupError) || error instanceof JournalInUse) throw error;
  const kept = unlessRefused(() => {
    requireOwnFiles(flags, inputs);
    const earlier = [flags.junit, flags.html].filter((file) => file !== undefined && existsSync(file));
    const [junit, html] = [flags.junit, flags.html].map((file) => (earlier.includes(file) ? undefined : file));
    const notes = [`The run was refused: ${error.message}`];
    writeReports({ junit, html }, { results: [], started: new Date(), ms: 0, notes }, true);
    return earlier;
  });
  throw kept?.length ? new SetupError(`${error.message}\nKept from an earlier run: ${kept.join(', ')}.`) : error;
}
