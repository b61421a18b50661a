// Where flows are kept. A plain name means a file in Deskwire's own folder; anything else is a path.
import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';

const EXTENSION = /\.(ya?ml|json)$/i;

export function flowFolder(home: string): string {
  return join(home, 'flows');
}

/** A flow's name is a file name, and Windows reserves some names for devices and drops a final dot or space. */
export function isFlowName(given: string): boolean {
  const isDevice = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i.test(given);
  return (
    /^[\p{L}\p{N}_]([\p{L}\p{M}\p{N} _.-]{0,78}[\p{L}\p{M}\p{N}_])?$/u.test(given) &&
    !isDevice &&
    !EXTENSION.test(given)
  );
}

export function isFlowPath(given: string): boolean {
  return EXTENSION.test(given);
}

export function nameOfFile(file: string): string {
  return basename(file).replace(EXTENSION, '');
}

/** Returns the file of a saved flow, or the file that it would be saved as. */
export function savedFile(home: string, name: string): string {
  const files = ['yaml', 'yml', 'json'].map((extension) => join(flowFolder(home), `${name}.${extension}`));
  return files.find(existsSync) ?? join(flowFolder(home), `${name}.yaml`);
}

export function savedNames(home: string): string[] {
  const folder = flowFolder(home);
  const files = existsSync(folder) ? readdirSync(folder).filter(isFlowPath) : [];
  return [...new Set(files.map(nameOfFile))].filter(isFlowName).toSorted();
}
