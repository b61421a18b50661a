// The side of a transfer that gets the files. They wait in a staging folder on the destination's volume until the
// checksum has matched. That folder's name follows from the destination, so a later attempt finds it and goes on.
import { createHash, randomBytes } from 'node:crypto';
import { constants } from 'node:fs';
import { chmod, mkdir, open, readFile, utimes, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Fault } from '../model/faults.ts';
import { canonical, diskFault, entryAt, removeQuietly } from './disk.ts';
import { checkName, type Manifest, scan, unpackManifest } from './manifest.ts';
import { occupied, putInPlace, retryWhileLocked, stagingName } from './placing.ts';
import { hashRange } from './sender.ts';
import { FileStream, OffsetQueue } from './stream.ts';

const WRITING = constants.O_WRONLY | constants.O_CREAT | (constants.O_NOFOLLOW ?? 0);

export interface ReceiveRequest {
  /** An absolute path. With `inside`, or when a file is sent to a folder, the source's `name` is added to it. */
  path: string;
  inside: boolean;
  name: string;
  manifest: Uint8Array;
  overwrite: boolean;
  /** Throws for a canonical path that may not be written. */
  permit(path: string): void;
}

const digestOf = (data: string | Uint8Array): string => createHash('sha256').update(data).digest('hex');

/** Flushes a file to disk. Otherwise a power cut just after the rename could leave neither the old content nor the new. */
async function flush(path: string): Promise<void> {
  const file = await open(path, 'r+');
  await file.sync().finally(() => file.close());
}

/** Checks that all of the manifest can go to the destination, and returns that. */
async function destination(request: ReceiveRequest, manifest: Manifest): Promise<{ target: string; exists: boolean }> {
  let target = await canonical(request.path);
  if (request.inside || (manifest[0]?.size !== undefined && (await entryAt(target))?.isDirectory())) {
    checkName(request.name);
    target = join(target, request.name);
  }
  for (const { name } of manifest) request.permit(join(target, name));
  const exists = await occupied(target, manifest[0]?.size === undefined);
  if (exists && !request.overwrite) throw new Fault('fileExists', { path: target });
  for (const { name, size } of exists ? manifest : []) {
    // A short name such as DESKWI~1 is another spelling of what it stands for.
    if ((await occupied(join(target, name), size === undefined)) && name.includes('~'))
      request.permit(await canonical(join(target, name)));
  }
  return { target, exists };
}

export class Receiver {
  private readonly queue = new OffsetQueue();
  private readonly hash = createHash('sha256');
  private readonly stream: FileStream;
  private readonly data: string;
  private readonly claimFile: string;
  /** Identifies what is being sent, and which attempt owns the staging folder. */
  private readonly claim: string;

  private constructor(
    readonly target: string,
    private readonly staging: string,
    private readonly manifest: Manifest,
    private readonly overwrite: boolean,
  ) {
    this.data = join(staging, 'data');
    this.claimFile = join(staging, 'claim');
    this.claim = `${digestOf(JSON.stringify(manifest))} ${randomBytes(8).toString('hex')}`;
    this.stream = new FileStream(this.data, manifest);
  }

  /** `displace` is given the destination before anything is written, to stop an earlier attempt at it. */
  static async open(
    request: ReceiveRequest,
    signal: AbortSignal,
    displace?: (target: string) => Promise<void>,
  ): Promise<Receiver> {
    const manifest = await unpackManifest(request.manifest);
    const { target, exists } = await destination(request, manifest);
    await displace?.(target);
    const home = exists && manifest[0]?.size === undefined ? target : dirname(target);
    const staging = join(home, stagingName(digestOf(target).slice(0, 16)));
    const receiver = new Receiver(target, staging, manifest, request.overwrite);
    try {
      await receiver.prepare(signal);
    } catch (error) {
      await receiver.close(false);
      throw diskFault(error, target);
    }
    return receiver;
  }

  get received(): number {
    return this.queue.position;
  }

  write(offset: number, chunk: Uint8Array, signal: AbortSignal): Promise<void> {
    return this.queue.at(offset, signal, async () => {
      if (offset < this.queue.position) return;
      try {
        for await (const { handle, position, bytes } of this.stream.spans(offset, chunk, WRITING)) {
          for (let done = 0; done < bytes.length; ) {
            const writing = handle.write(bytes, done, bytes.length - done, position + done);
            // The hash is worked out while another thread writes.
            if (done === 0) this.hash.update(bytes);
            done += (await writing).bytesWritten;
          }
        }
      } catch (error) {
        // Part of the chunk is in the hash, so it must not be tried again.
        void this.queue.close();
        throw diskFault(error, this.target);
      }
      this.queue.position += chunk.length;
    });
  }

  commit(sha256: string, signal: AbortSignal): Promise<void> {
    return this.queue.at(0, signal, async () => {
      await this.stream.close();
      if ((await this.claimant()) !== this.claim) throw new Fault('transferGone', {});
      if (this.received !== this.stream.length || this.hash.copy().digest('hex') !== sha256)
        throw new Fault('checksumMismatch', { path: this.target });
      const replaces = (await entryAt(this.target)) !== undefined;
      for (const { path, size, modified } of this.stream.pieces) {
        if (size === 0) await writeFile(path, '');
        // A virus scanner may have opened it by now.
        const finish = async (): Promise<void> => {
          if (replaces && size > 0) await flush(path);
          await utimes(path, new Date(), new Date(modified));
        };
        await retryWhileLocked(finish, { from: path, to: this.target, signal });
      }
      if (this.overwrite && process.platform !== 'win32') await this.keepModes();
      signal.throwIfAborted();
      await putInPlace(this.data, this.target, this.overwrite, signal);
      await removeQuietly(this.staging);
    });
  }

  /** Writes and commits a transfer that came in one piece. */
  async takeWhole({ data, sha256 }: { data: Uint8Array; sha256: string }, signal: AbortSignal): Promise<void> {
    if (data.length !== this.stream.length) throw new Fault('checksumMismatch', { path: this.target });
    await this.write(this.received, data.subarray(this.received), signal);
    await this.commit(sha256, signal);
  }

  /** Without `discard`, what has arrived stays for the next attempt. */
  async close(discard: boolean): Promise<void> {
    await this.queue.close();
    await this.stream.close();
    if (discard && (await this.claimant()) === this.claim) await removeQuietly(this.staging);
  }

  /** A private file stays private, and a script stays executable, when it is replaced. */
  private async keepModes(): Promise<void> {
    for (const { name, size } of this.manifest) {
      const old = size === undefined ? undefined : await entryAt(join(this.target, name));
      if (old?.isFile()) await chmod(join(this.data, name), old.mode & 0o777);
    }
  }

  private async claimant(): Promise<string | undefined> {
    const real = (await entryAt(this.staging))?.isDirectory() && (await entryAt(this.claimFile))?.isFile();
    return real ? readFile(this.claimFile, 'utf8') : undefined;
  }

  /** Returns how many bytes an earlier attempt at the same files has left. */
  private async leftOver(): Promise<number> {
    if ((await this.claimant())?.split(' ')[0] !== this.claim.split(' ')[0]) return 0;
    const found = await scan(this.data, () => false).catch(() => undefined);
    if (!found || found.skipped > 0) return 0;
    const sizes = new Map(found.manifest.map(({ name, size }) => [join(this.data, name), size]));
    const listed = new Map(this.manifest.map(({ name, size }) => [name, size ?? 0]));
    if (found.manifest.some(({ name, size = 0 }) => size > (listed.get(name) ?? -1))) return 0;
    const partial = this.stream.pieces.find(({ path, size }) => (sizes.get(path) ?? 0) < size);
    return partial ? partial.start + (sizes.get(partial.path) ?? 0) : this.stream.length;
  }

  private async prepare(signal: AbortSignal): Promise<void> {
    const received = await this.leftOver();
    if (received === 0) await removeQuietly(this.staging);
    await mkdir(this.staging, { recursive: true });
    await writeFile(this.claimFile, this.claim);
    for (const { name, size } of this.manifest)
      if (size === undefined) await mkdir(join(this.data, name), { recursive: true });
    await hashRange(this.stream, [0, received], this.hash, signal);
    await this.stream.close();
    this.queue.position = received;
  }
}
