import { closeSync, openSync, readSync } from 'node:fs';

/** A problem that the person running the command can fix. Its message is shown as it is, without a stack. */
export class SetupError extends Error {}

const MAX_BYTES = 4 * 1024 * 1024;

/** Which form of Unicode a file is in, if it is in one. */
export function encodingOf(bytes: Buffer): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  // With no byte-order mark, UTF-16 shows in the zero half of the ASCII character that settings start with.
  if (bytes[0] !== 0 && bytes[1] === 0) return 'utf-16le';
  if (bytes[0] === 0 && bytes[1] !== 0) return 'utf-16be';
  return 'utf-8';
}

/** Decodes text however an editor saved it, with every line ending as `\n`. */
export function decodeText(bytes: Buffer): string {
  let text: string;
  try {
    text = new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
  } catch {
    // Notepad's "ANSI". Unless it is streamed, some releases of Node read it as Latin-1, and lose € and curly quotes.
    text = new TextDecoder('windows-1252').decode(bytes, { stream: true });
  }
  return text.replace(/\r\n?/g, '\n');
}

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

/** Reads a file of settings. One that does not exist gives `undefined`. */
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
