// Text from outside is UTF-8, UTF-16 or in a legacy code page, as Notepad and Windows PowerShell save it. This module
// is the one place that tells them apart.
import { isUtf8 } from 'node:buffer';

const BYTE_ORDER_MARKS = [
  ['utf-8', 'efbbbf'],
  ['utf-32le', 'fffe0000'],
  ['utf-32be', '0000feff'],
  ['utf-16le', 'fffe'],
  ['utf-16be', 'feff'],
] as const;

/** Returns the encoding that a byte-order mark names, and the mark's length in bytes. */
export function findBom(bytes: Buffer): { name: string; length: number } | undefined {
  const found = BYTE_ORDER_MARKS.find(([, mark]) => bytes.toString('hex', 0, 4).startsWith(mark));
  return found && { name: found[0], length: found[1].length / 2 };
}

/** Returns `utf-8` if the bytes are valid in it, or else `legacy`. Bytes that are `cut` may end within a character. */
export function utf8Or(legacy: string, bytes: Buffer, cut = false): string {
  return (cut ? [0, 1, 2, 3] : [0]).some((by) => isUtf8(bytes.subarray(0, bytes.length - by))) ? 'utf-8' : legacy;
}

/** Returns `utf-16le`, `utf-16be`, `utf-8` or `legacy`. */
export function detectEncoding(bytes: Buffer, legacy: string, cut = false): string {
  // UTF-16 starts with its byte-order mark, or with an ASCII character whose other half is zero.
  const startsUtf16 = (unit: number): boolean => unit === 0xfeff || (unit >= 0x09 && unit < 0x7f);
  if (bytes.length >= 2 && startsUtf16(bytes.readUInt16LE())) return 'utf-16le';
  if (bytes.length >= 2 && startsUtf16(bytes.readUInt16BE())) return 'utf-16be';
  return utf8Or(legacy, bytes, cut);
}

/** Decodes text however an editor saved it, with no byte-order mark and every line ending as `\n`. */
export function decodeText(bytes: Buffer): string {
  // Unless it is streamed, some releases of Node read Windows-1252 as Latin-1, and lose € and curly quotes.
  const text = new TextDecoder(detectEncoding(bytes, 'windows-1252')).decode(bytes, { stream: true });
  return text.replace(/\r\n?/g, '\n');
}
