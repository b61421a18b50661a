import { existsSync, mkdirSync, realpathSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { replaceFile } from '@deskwire/runtime/private-file';
import { errorCode, SetupError } from '@deskwire/runtime/text-file';
import { htmlReport } from './html.ts';
import { junitReport, unfinishedJunit } from './junit.ts';
import type { Summary } from './results.ts';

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
