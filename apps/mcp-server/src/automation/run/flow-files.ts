// Expands the files, folders and saved names on the command line into flow files.
import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { didYouMean } from '@deskwire/runtime/suggest';
import { errorCode, readTextFile, SetupError } from '@deskwire/runtime/text-file';
import { isFlowName, isFlowPath, savedFile, savedNames } from '../flows/store.ts';

const DEEPEST = 16;
const natural = new Intl.Collator('en', { numeric: true });

/** JSON without `steps` is skipped. Every YAML file counts as a flow, so that a broken one is reported. */
function isFlowFile(file: string): boolean {
  return isFlowPath(file) && (!/\.json$/i.test(file) || /"steps"\s*:/.test(readTextFile(file) ?? ''));
}

function flowsIn(folder: string, depth: number): string[] {
  if (depth > DEEPEST) throw new SetupError(`${folder} lies more than ${DEEPEST} folders deep. Name a nearer folder.`);
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !/^([._]|node_modules$)/.test(name))
    .toSorted((a, b) => natural.compare(a.name, b.name))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory() ? flowsIn(path, depth + 1) : isFlowFile(path) ? [path] : [];
    });
}

function filesOf(given: string, home: string): string[] {
  const found = statSync(given, { throwIfNoEntry: false });
  if (found?.isDirectory()) {
    const files = flowsIn(given, 0);
    if (files.length > 0) return files;
  } else if (found) return [given];
  const names = isFlowName(given) ? savedNames(home) : [];
  if (names.includes(given)) return [savedFile(home, given)];
  if (found) throw new SetupError(`${given} holds no .yaml file. Name a folder of flows.`);
  throw new SetupError(`${given} is no file, folder or saved flow.${didYouMean(given, names) || ' Correct the path.'}`);
}

/** Returns each file once, in the order given. */
export function flowFiles(given: readonly string[], home: string): string[] {
  const files = new Map<string, string>();
  for (const each of given) {
    try {
      for (const file of filesOf(each, home)) files.set(realpathSync(file), file);
    } catch (error) {
      if (errorCode(error) === undefined) throw error;
      throw new SetupError(`${each} cannot be read (${errorCode(error)}). Check its path, links and permissions.`);
    }
  }
  return [...files.values()];
}
