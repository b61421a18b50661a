import { existsSync, mkdirSync, realpathSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { replaceFile } from '@deskwire/runtime/private-file';
import { errorCode, SetupError } from '@deskwire/runtime/text-file';
import { htmlReport } from './html.ts';
import { junitReport, unfinishedJunit } from './junit.ts';
import type { Summary } from './results.ts';
import type { Settings } from '../../config/settings.ts';
import { flowFiles } from './flow-files.ts';
import { JournalInUse } from './journal-lock.ts';
import type { PlanFlags } from './plan.ts';
import { journalFile, type ResumeFlags } from './resume.ts';

export interface ReportFlags {
  junit?: string;
  html?: string;
}

const real = (file: string): string => (existsSync(file) ? realpathSync(file) : resolve(file));

/** Refuses a report that would overwrite an input, as `--html *.yaml` with a forgotten file name would. */
export function requireOwnFiles({ junit, html }: ReportFlags, inputs: readonly string[]): void {
  const taken = new Set(inputs.map(real));
  for (const [flag, file] of Object.entries({ junit, html })) {
    if (file === undefined) continue;
    if (taken.has(real(file)) || /\.(ya?ml|csv|journal)$/i.test(file) || (existsSync(file) && !statSync(file).isFile()))
      throw new SetupError(`--${flag}: a report cannot take the place of ${file}. Name a file of its own.`);
    taken.add(real(file));
  }
}

function write(file: string, text: string): string {
  try {
    mkdirSync(dirname(file), { recursive: true });
  } catch (error) {
    throw new SetupError(`${file} cannot be written (${errorCode(error)}). Check its folder.`);
  }
  replaceFile(file, text, 0o666);
  return file;
}

/** Returns the files that were written. */
export function writeReports({ junit, html }: ReportFlags, summary: Summary, unfinished: boolean): string[] {
  return [
    junit !== undefined && write(junit, unfinished ? unfinishedJunit(summary) : junitReport(summary)),
    html !== undefined && write(html, htmlReport(unfinished ? { ...summary, results: [] } : summary)),
  ].filter((file) => file !== false);
}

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
 * Rethrows the error. A `SetupError` is first written to each report that does not exist yet. One that exists is kept,
 * since it may be the only record of an earlier run. If another run has the journal, the reports are left to that run.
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
