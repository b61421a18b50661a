// Converts between text and bytes in any encoding that a user can name. It is apart from encoding.ts because
// iconv-lite takes 2 MB and 5 ms to load, and every process reads a config as it starts.
import iconv from 'iconv-lite';

export function isEncoding(name: string): boolean {
  return iconv.encodingExists(name);
}

/** A byte-order mark stays in the text, so that `encode` gives the same bytes back. */
export function decode(bytes: Buffer, encoding: string): string {
  return iconv.decode(bytes, encoding, { stripBOM: false });
}

/** Returns a decoder for bytes that arrive in chunks, which may end within a character. */
export function chunkDecoder(encoding: string): { write(chunk: Buffer): string; end(): string | undefined } {
  return iconv.getDecoder(encoding, { stripBOM: false });
}

/** A character that the encoding lacks becomes a question mark. */
export function encode(text: string, encoding: string): Buffer {
  return iconv.encode(text, encoding);
}
