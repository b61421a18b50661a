import { isAscii, isUtf8 } from 'node:buffer';
import type { FileHandle } from 'node:fs/promises';
import { Fault } from '@deskwire/protocol/model';
import iconv from 'iconv-lite';

export interface Encoding {
  name: string;
  /** The length of the byte-order mark. */
  mark: number;
  guessed: boolean;
}

const SAMPLE_BYTES = 256 * 1024;
const MARKS = [
  ['utf-8', 'efbbbf'],
  ['utf-32le', 'fffe0000'],
  ['utf-32be', '0000feff'],
  ['utf-16le', 'fffe'],
  ['utf-16be', 'feff'],
] as const;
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
    return { name: iconv.encodingExists(`cp${page}`) ? `cp${page}` : 'cp1252', marked: false };
  }
  if (/^(hex|base64)$/.test(plain) || !iconv.encodingExists(plain))
    throw new Fault('unknownEncoding', { encoding: given });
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

/** Spaces, line ends and Latin letters each have a zero half, always on the same side. */
function unmarkedUtf16(sample: Buffer): string | undefined {
  const zeros = (side: number): number => sample.filter((byte, at) => byte === 0 && at % 2 === side).length;
  const [even, odd] = [zeros(0), zeros(1)];
  if (even + odd < sample.length / 10 && isUtf8(sample)) return undefined;
  const name = odd > even ? 'utf-16le' : 'utf-16be';
  const lopsided = Math.max(even, odd) > Math.max(3 * Math.min(even, odd), sample.length / 200);
  return lopsided && sample.length % 2 === 0 && looksLikeText(iconv.decode(sample, name)) ? name : undefined;
}

/** A stray byte does not make a UTF-8 file a legacy one, but legacy text seldom spells UTF-8 by chance. */
function isMostlyUtf8(sample: Buffer): boolean {
  const text = new TextDecoder().decode(sample, { stream: sample.length === SAMPLE_BYTES });
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  const broken = count(/\ufffd/g) - (sample.toString('latin1').match(/\xef\xbf\xbd/g)?.length ?? 0);
  return count(/[\u0080-\ufffc]/g) >= 4 * broken;
}

interface Hints {
  /** The caller's choice. Only a byte-order mark overrules it. */
  stated: string | undefined;
  legacy: string;
  /** Reads on through plain ASCII, however much there is, to the first bytes that tell. */
  thorough?: AbortSignal;
}

/** Gives `undefined` for a binary file. */
export async function detectEncoding(
  file: FileHandle,
  { stated, legacy, thorough }: Hints,
): Promise<Encoding | undefined> {
  let sample = await readAt(file, 0);
  const marked = MARKS.find(([, mark]) => sample.toString('hex', 0, 4).startsWith(mark));
  if (marked) return { name: marked[0], mark: marked[1].length / 2, guessed: false };
  const name = stated ?? (sample.includes(0) ? unmarkedUtf16(sample) : undefined);
  if (name !== undefined) return { name, mark: 0, guessed: false };
  if (!looksLikeText(sample.toString('latin1'))) return undefined;
  if (thorough)
    for (let at = sample.length; sample.length > 0 && isAscii(sample); at += sample.length) {
      thorough.throwIfAborted();
      sample = await readAt(file, at);
    }
  return isMostlyUtf8(sample) ? { name: 'utf-8', mark: 0, guessed: false } : { name: legacy, mark: 0, guessed: true };
}

/** Refuses text that would not read back the same, where an encoder would write question marks. */
export function encodeExactly(text: string, encoding: string, path: string): Buffer {
  const survives = (part: string): boolean =>
    iconv.decode(iconv.encode(part, encoding), encoding, { stripBOM: false }) === part;
  if (survives(text)) return iconv.encode(text, encoding);
  const character = [...new Set(text)].find((candidate) => !survives(candidate)) ?? '';
  throw new Fault('unencodable', { path, encoding, character });
}
