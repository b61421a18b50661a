import { isUtf8 } from 'node:buffer';
import { stripVTControlCharacters } from 'node:util';
import type { Printed } from '@deskwire/protocol/model';
import { decode, isEncoding } from '@deskwire/runtime/code-pages';
import { utf8Or } from '@deskwire/runtime/encoding';

const KEPT_BYTES = 24 * 1024;
const RECENT_BYTES = 1024;

/** Drops the halves of UTF-8 characters that a cut has left at the start or the end. */
function whole(bytes: Buffer, cutAt: 'start' | 'end'): Buffer {
  const lineOf = (part: Buffer): Buffer =>
    cutAt === 'end' ? part.subarray(part.lastIndexOf(10) + 1) : part.subarray(0, part.indexOf(10) + 1 || undefined);
  const parts = [0, 1, 2, 3].map((by) => (cutAt === 'end' ? bytes.subarray(0, bytes.length - by) : bytes.subarray(by)));
  return parts.find((part) => isUtf8(lineOf(part))) ?? bytes;
}

/** Removes the spaces that pad a line. The end of a chunk counts as a line's end, since it may cut the padding in two. */
function withoutPadding(bytes: Buffer): Buffer {
  const text = bytes.toString('latin1');
  const isAtEnd = (end: number): boolean => end === text.length || text[end] === '\r' || text[end] === '\n';
  return Buffer.from(
    text.replace(/ {200,}/g, (run, at: number) => (isAtEnd(at + run.length) ? '' : run)),
    'latin1',
  );
}

/** Keeps the start and the end of what a program prints, in bounded memory. */
export class Output {
  private head: Buffer = Buffer.alloc(0);
  private tail: Buffer = Buffer.alloc(0);
  total = 0;
  private reportedBytes = 0;

  /**
   * The console is set to UTF-8, but some programs write in `legacy` whatever it is set to. Output is `padded` under
   * Windows PowerShell, which fills the lines of tables and errors with spaces up to the console's width.
   */
  constructor(
    private readonly legacy: string,
    private readonly padded = false,
  ) {}

  add(bytes: Buffer): void {
    const chunk = this.padded ? withoutPadding(bytes) : bytes;
    const room = KEPT_BYTES - this.head.length;
    if (room > 0) this.head = Buffer.concat([this.head, chunk.subarray(0, room)]);
    this.tail = Buffer.concat([this.tail, chunk.subarray(room).subarray(-KEPT_BYTES)]).subarray(-KEPT_BYTES);
    this.total += chunk.length;
  }

  /** Returns the end of what has come since this was last called. */
  takeRecent(): string {
    const fresh = Math.min(this.total - this.reportedBytes, RECENT_BYTES);
    this.reportedBytes = this.total;
    return fresh === 0 ? '' : this.decode(whole(Buffer.concat([this.head, this.tail]).subarray(-fresh), 'start'));
  }

  printed(): Printed {
    const omitted = this.total - this.head.length - this.tail.length;
    if (omitted === 0) return { head: this.decode(Buffer.concat([this.head, this.tail])), omitted, tail: '' };
    return { head: this.decode(whole(this.head, 'end')), omitted, tail: this.decode(whole(this.tail, 'start')) };
  }

  private decode(bytes: Buffer): string {
    const lines = bytes
      .toString('latin1')
      .split('\n')
      .map((line) => Buffer.from(line, 'latin1'))
      .map((line) => decode(line, utf8Or(isEncoding(this.legacy) ? this.legacy : 'utf-8', line)));
    // wsl.exe and sfc.exe print UTF-16, whose Latin letters are readable once the zeros are gone.
    return stripVTControlCharacters(lines.join('\n').replaceAll('\0', ''))
      .replace(/\r+\n/g, '\n')
      .replace(/^\ufeff/, '');
  }
}
