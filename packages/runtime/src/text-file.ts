import { closeSync, openSync, readSync } from 'node:fs';
import { decodeText } from './encoding.ts';

/** A problem that the person running the command can fix. Its message is shown as it is, without a stack. */
export class SetupError extends Error {}

const MAX_BYTES = 4 * 1024 * 1024;

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}

function readAtMost(file: string, limit: number): Buffer {
  const descriptor = openSync(file, 'r');
  try {
    const buffer = Buffer.allocUnsafe(limit);
    let length = 0;
    for (let read = -1; read !== 0 && length < limit; length += read) {
      read = readSync(descriptor, buffer, length, limit - length, null);
    }
    return buffer.subarray(0, length);
  } finally {
    closeSync(descriptor);
  }
}

/** Reads a file of settings. Returns undefined if it does not exist. */
export function readTextFile(file: string): string | undefined {
  let bytes: Buffer;
  try {
    bytes = readAtMost(file, MAX_BYTES + 1);
  } catch (error) {
    const code = errorCode(error);
    if (code === 'ENOENT' || code === 'ENOTDIR') return undefined;
    const fix = code === 'EISDIR' ? 'It is a folder: name a file.' : 'Check the path and its permissions.';
    throw new SetupError(`${file} cannot be read (${code}). ${fix}`);
  }
  if (bytes.length > MAX_BYTES)
    throw new SetupError(`${file} is larger than the limit of 4 MiB. Check that it is the right file.`);
  return decodeText(bytes);
}
