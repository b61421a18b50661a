// A CSV that was renamed, or saved under a new name, has left its journal behind in the same folder.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { errorCode, SetupError } from '@deskwire/runtime/text-file';
import { type Contents, parseJournal } from './journal.ts';

const MOST_READ = 20;

/** A journal that cannot be read belongs to another job, and does not stop this run. */
function unlessUnreadable<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof SetupError || errorCode(error) !== undefined) return undefined;
    throw error;
  }
}

/** Yields the most recently written journals in the same folder, newest first. */
export function* neighboursOf(journal: string): Generator<Contents & { file: string }> {
  const recent = readdirSync(dirname(journal), { withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name.endsWith('.journal'))
    .map(({ name }) => join(dirname(journal), name))
    .map((file) => ({ file, writtenMs: unlessUnreadable(() => statSync(file).mtimeMs) ?? 0 }))
    .toSorted((a, b) => b.writtenMs - a.writtenMs)
    .slice(0, MOST_READ);
  for (const { file } of recent) {
    const contents = unlessUnreadable(() => parseJournal(file, readFileSync(file, 'utf8')));
    if (contents) yield { file, ...contents };
  }
}
