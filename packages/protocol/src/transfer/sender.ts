import { createHash, type Hash } from 'node:crypto';
import { constants } from 'node:fs';
import { Fault } from '../model/faults.ts';
import { SYSTEM_LIMITS } from '../model/system-methods.ts';
import type { Manifest } from './manifest.ts';
import { FileStream, OffsetQueue } from './stream.ts';

const CHUNK = SYSTEM_LIMITS.transferChunkBytes;
const READING = constants.O_RDONLY | (constants.O_NOFOLLOW ?? 0);

/** Fills `buffer` from the stream. A log that has grown since it was listed is sent as it was then. */
async function fill(stream: FileStream, offset: number, buffer: Buffer, watch: boolean): Promise<Buffer> {
  for await (const { piece, handle, position, bytes } of stream.spans(offset, buffer, READING)) {
    for (let done = 0; done < bytes.length; ) {
      const { bytesRead } = await handle.read(bytes, done, bytes.length - done, position + done);
      if (bytesRead === 0) throw new Fault('sourceChanged', { path: piece.path });
      done += bytesRead;
    }
    const now = watch && position + bytes.length === piece.size ? await handle.stat() : undefined;
    if (now && now.size <= piece.size && now.mtimeMs !== piece.modified)
      throw new Fault('sourceChanged', { path: piece.path });
  }
  return buffer;
}

/** Hashes what an earlier attempt has sent or received already. */
export async function hashRange(
  stream: FileStream,
  [from, to]: [number, number],
  hash: Hash,
  signal: AbortSignal,
): Promise<void> {
  const buffer = Buffer.allocUnsafe(CHUNK);
  for (let at = from; at < to; at += CHUNK) {
    signal.throwIfAborted();
    hash.update(await fill(stream, at, buffer.subarray(0, to - at), false));
  }
}

/** The side of a transfer that has the files. */
export class Sender {
  private readonly stream: FileStream;
  private readonly queue = new OffsetQueue();
  private hash = createHash('sha256');
  private readonly spare: Buffer[] = [];

  constructor(root: string, manifest: Manifest) {
    this.stream = new FileStream(root, manifest);
  }

  seek(offset: number, signal: AbortSignal): Promise<void> {
    return this.queue.at(0, signal, async () => {
      const hash = createHash('sha256');
      await hashRange(this.stream, [0, offset], hash, signal);
      this.hash = hash;
      this.queue.position = offset;
    });
  }

  /** The chunk stays valid until `use` has ended, and long enough after that to copy it synchronously. */
  async read<T>(
    offset: number,
    length: number,
    signal: AbortSignal,
    use: (chunk: Buffer) => Promise<T> | T,
  ): Promise<T> {
    const { buffer, chunk } = await this.queue.at(offset, signal, async () => {
      // The buffer that came back last is left alone, since a reply may yet be made of it.
      const room =
        (this.spare.length > 1 && this.spare.shift()) || Buffer.allocUnsafe(Math.min(CHUNK, this.stream.length));
      const bytes = await fill(
        this.stream,
        offset,
        room.subarray(0, Math.min(length, this.stream.length - offset)),
        true,
      );
      if (offset === this.queue.position) {
        this.hash.update(bytes);
        this.queue.position += bytes.length;
      }
      return { buffer: room, chunk: bytes };
    });
    const result = await use(chunk);
    this.spare.push(buffer);
    return result;
  }

  /** Reads everything at once, for a transfer that is no larger than a chunk. */
  async whole(signal: AbortSignal): Promise<{ data: Uint8Array; sha256: string }> {
    const data = await this.read(0, this.stream.length, signal, (chunk) => Buffer.from(chunk));
    return { data, sha256: await this.digest(signal) };
  }

  digest(signal: AbortSignal): Promise<string> {
    return this.queue.at(this.stream.length, signal, async () => this.hash.copy().digest('hex'));
  }

  async close(): Promise<void> {
    await this.queue.close();
    await this.stream.close();
  }
}
