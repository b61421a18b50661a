import { EventEmitter, once } from 'node:events';
import { type FileHandle, open } from 'node:fs/promises';
import { join } from 'node:path';
import { Fault } from '../model/faults.ts';
import type { Manifest } from './manifest.ts';

export interface Piece {
  path: string;
  size: number;
  modified: number;
  /** Where the file starts in the stream. */
  start: number;
}

interface Span {
  piece: Piece;
  handle: FileHandle;
  /** The position within the file. */
  position: number;
  bytes: Uint8Array;
}

/** The files of a manifest as one run of bytes, with one of them open at a time. */
export class FileStream {
  readonly pieces: Piece[] = [];
  readonly length: number = 0;
  private current: { piece: Piece; handle: FileHandle } | undefined;

  constructor(root: string, manifest: Manifest) {
    for (const { name, size, modified = 0 } of manifest) {
      if (size !== undefined) this.pieces.push({ path: join(root, name), size, modified, start: this.length });
      this.length += size ?? 0;
    }
  }

  /** Divides `buffer`, which lies at `offset` in the stream, among the files that it covers. */
  async *spans(offset: number, buffer: Uint8Array, flags: number): AsyncGenerator<Span> {
    for (let done = 0; done < buffer.length; ) {
      const piece = this.pieceAt(offset + done);
      if (this.current?.piece !== piece) await this.close();
      this.current ??= { piece, handle: await open(piece.path, flags) };
      const position = offset + done - piece.start;
      const bytes = buffer.subarray(done, done + piece.size - position);
      yield { ...this.current, position, bytes };
      done += bytes.length;
    }
  }

  async close(): Promise<void> {
    const handle = this.current?.handle;
    this.current = undefined;
    await handle?.close();
  }

  private pieceAt(offset: number): Piece {
    let [low, high] = [0, this.pieces.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((this.pieces[middle]?.start ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    const piece = this.pieces[low];
    if (!piece || offset >= this.length) throw new RangeError('beyond the end of the transfer');
    return piece;
  }
}

/** Runs work on a stream in the order of its offsets. After a reconnect, calls arrive in any order, and some twice. */
export class OffsetQueue {
  /** The offset up to which the stream has been processed. */
  position = 0;
  private busy = false;
  private closed = false;
  private readonly events = new EventEmitter().setMaxListeners(0);

  async at<T>(offset: number, signal: AbortSignal | undefined, work: () => Promise<T>): Promise<T> {
    while (!this.closed && (this.busy || offset > this.position)) await once(this.events, 'turn', { signal });
    if (this.closed) throw new Fault('transferGone', {});
    this.busy = true;
    try {
      return await work();
    } finally {
      this.busy = false;
      this.events.emit('turn');
    }
  }

  /** Resolves once the work under way has ended, and lets no more start. */
  async close(): Promise<void> {
    this.closed = true;
    this.events.emit('turn');
    while (this.busy) await once(this.events, 'turn');
  }
}
