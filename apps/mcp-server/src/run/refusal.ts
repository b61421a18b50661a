// A run that is refused must not leave the last run's reports to be taken for its own.
import { SetupError } from '@deskwire/runtime/text-file';
import type { Settings } from '../config/settings.ts';
import { flowFiles } from './flow-files.ts';
import { JournalInUse } from './journal-lock.ts';
import { journalFile, type ResumeFlags } from './ledger.ts';
import type { PlanFlags } from './plan.ts';
import { type ReportFlags, requireOwnFiles, writeReports } from './reports.ts';

type Flags = PlanFlags & ResumeFlags & ReportFlags;

function unlessRefused<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof SetupError) return undefined;
    throw error;
  }
}

/** The files that a run reads, as far as they can be found. */
export function inputsOf(
  named: readonly string[],
  flags: Flags,
  { file, home, profiles, plugins }: Settings,
): string[] {
  const flows = named.flatMap((each) => unlessRefused(() => flowFiles([each], home)) ?? each);
  const data = flags.each === undefined ? [] : [flags.each, journalFile(flags.each, flags)];
  return [file, ...profiles, ...plugins, ...flows, ...data];
}

/** Puts a `SetupError` in the reports' place, and throws it on. A run that has the journal has the reports too. */
export function refuse(error: unknown, flags: Flags, inputs: readonly string[]): never {
  if (error instanceof SetupError && !(error instanceof JournalInUse))
    unlessRefused(() => {
      requireOwnFiles(flags, inputs);
      writeReports(
        flags,
        { results: [], started: new Date(), ms: 0, notes: [`The run was refused: ${error.message}`] },
        true,
      );
    });
  throw error;
}
