import { isAscii } from 'node:buffer';
import type { FileHandle } from 'node:fs/promises';
import { Fault } from '@deskwire/protocol/model';
import { decode, encode, isEncoding } from '@deskwire/runtime/code-pages';
import { detectEncoding, findBom, utf8Or } from '@deskwire/runtime/encoding';

export interface Encoding {
  name: string;
  /** The length of the byte-order mark, in bytes. */
  mark: number;
  guessed: boolean;
}

const SAMPLE_BYTES = 256 * 1024;
// oxlint-disable-next-line no-control-regex -- these are what text does not hold
const NOT_TEXT = /[\0-\x06\x0e-\x19\x1c-\x1f]/g;

/** Takes the names that Python, .NET and PowerShell use. `marked` says that a new file starts with a byte-order mark. */
export function encodingNamed(given: string, pages: { ansi: number; oem: number }): { name: string; marked: boolean } {
  const plain = given.toLowerCase().replace(/[^a-z\d]/g, '');
  if (/^utf8(sig|bom)$/.test(plain)) return { name: 'utf-8', marked: true };
  if (/^(utf16|unicode|ucs2)$/.test(plain)) return { name: 'utf-16le', marked: true };
  if (plain === 'bigendianunicode') return { name: 'utf-16be', marked: true };
  if (plain === 'utf32') return { name: 'utf-32le', marked: true };
  const unicode = /^utf(8|16[lb]e|32[lb]e)(nobom)?$/.exec(plain)?.[1];
  if (unicode) return { name: `utf-${unicode}`, marked: false };
  if (/^(ansi|mbcs|default|oem)$/.test(plain)) {
    const page = plain === 'oem' ? pages.oem : pages.ansi;
    // A machine that is set to UTF-8 has no legacy code page of its own.
    return { name: isEncoding(`cp${page}`) ? `cp${page}` : 'cp1252', marked: false };
  }
  if (/^(hex|base64)$/.test(plain) || !isEncoding(plain)) throw new Fault('unknownEncoding', { encoding: given });
  return { name: given.trim().toLowerCase(), marked: false };
}

export async function readAt(file: FileHandle, position: number, length = SAMPLE_BYTES): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, position);
  return buffer.subarray(0, bytesRead);
}

/** A log may have a stray NUL where its writer crashed. */
function looksLikeText(text: string): boolean {
  return (text.match(NOT_TEXT)?.length ?? 0) <= text.length / 20;
}

interface Hints {
  /** The caller named this encoding. Only a byte-order mark overrules it. */
  stated: string | undefined;
  legacy: string;
  /** With this signal, the file is read on past any amount of ASCII, to the first bytes that show its encoding. */
  thorough?: AbortSignal;
}

/** Returns `undefined` for a binary file. */
export async function encodingOfFile(
  file: FileHandle,
  { stated, legacy, thorough }: Hints,
): Promise<Encoding | undefined> {
  let sample = await readAt(file, 0);
  const bom = findBom(sample);
  const known = bom?.name ?? stated;
  if (known !== undefined) return { name: known, mark: bom?.length ?? 0, guessed: false };
  const first = detectEncoding(sample, legacy, true);
  if (!looksLikeText(decode(sample, first))) return undefined;
  if (first.startsWith('utf-16')) return { name: first, mark: 0, guessed: false };
  if (thorough)
    for (let at = sample.length; sample.length > 0 && isAscii(sample); at += sample.length) {
      thorough.throwIfAborted();
      sample = await readAt(file, at);
    }
  const name = utf8Or(legacy, sample, sample.length === SAMPLE_BYTES);
  return { name, mark: 0, guessed: name === legacy };
}

/** Refuses text that would not read back the same, where an encoder would write question marks. */
export function encodeExactly(text: string, encoding: string, path: string): Buffer {
  const survives = (part: string): boolean => decode(encode(part, encoding), encoding) === part;
  if (survives(text)) return encode(text, encoding);
  const character = [...new Set(text)].find((candidate) => !survives(candidate)) ?? '';
  throw new Fault('unencodable', { path, encoding, character });
}
