// The server drives a transfer in both directions.
import { randomBytes } from 'node:crypto';
import { basename, sep } from 'node:path';
import { Fault } from '@deskwire/protocol';
import { free } from '@deskwire/protocol/free';
import { diskFault } from '@deskwire/protocol/transfer/disk';
import { type Manifest, packManifest, scan, totalBytes, unpackManifest } from '@deskwire/protocol/transfer/manifest';
import { Receiver } from '@deskwire/protocol/transfer/receiver';
import { Sender } from '@deskwire/protocol/transfer/sender';
import { ToolError } from '../replies/reply.ts';
import type { ToolContext } from '../tools/tool.ts';
import type { LocalAccess } from './confinement.ts';
import { pump } from './pump.ts';

const CHUNK_MS = 120_000;
/** For listing, hashing what is there already, and putting in place. */
const STEP_MS = 25 * 60_000;
const CLOSE_MS = 10_000;

interface Request {
  local: string;
  remote: string;
  overwrite: boolean;
}

export interface Transferred {
  from: string;
  to: string;
  isFolder: boolean;
  files: number;
  bytes: number;
  resumedAt: number;
  skipped: number;
  sha256: string;
}

type Context = Pick<ToolContext, 'call' | 'progress' | 'signal' | 'settle'>;

function summary(manifest: Manifest): Pick<Transferred, 'isFolder' | 'files' | 'bytes'> {
  const files = manifest.filter(({ size }) => size !== undefined).length;
  return { isFolder: manifest[0]?.size === undefined, files, bytes: totalBytes(manifest) };
}

/** A failure after which the same call can go on from what has arrived. */
function isInterruption(error: unknown): boolean {
  const { code, reason } = Fault.from(error);
  return ['HostUnreachable', 'Timeout', 'OutcomeUnknown'].includes(code) || reason === 'transferGone';
}

/** Runs a transfer, and has both ends let go of their files whatever happens. */
async function closing(
  context: Context,
  work: (id: string, onClose: (close: (discard: boolean) => Promise<void>) => void) => Promise<Transferred>,
): Promise<Transferred> {
  const id = randomBytes(12).toString('base64url');
  let closeLocal: ((discard: boolean) => Promise<void>) | undefined;
  let discard = true;
  try {
    return await work(id, (close) => (closeLocal = close));
  } catch (error) {
    discard = !isInterruption(error);
    throw error instanceof ToolError ? error : diskFault(error);
  } finally {
    await closeLocal?.(discard);
    if (discard) await context.settle('transfer.close', { id, discard }, CLOSE_MS).catch(() => undefined);
  }
}

export async function upload(
  { local, remote, overwrite }: Request,
  access: LocalAccess,
  context: Context,
): Promise<Transferred> {
  const { signal } = context;
  const from = await access.resolve(local);
  return closing(context, async (id, onClose) => {
    const { manifest, skipped } = await scan(from, (path) => access.isOurs(path), signal);
    const offer = { id, path: remote, name: basename(from), manifest: await packManifest(manifest), overwrite };
    const { path: to, received } = await context.call('transfer.begin', offer, STEP_MS);
    const sender = new Sender(from, manifest);
    onClose(() => sender.close());
    await sender.seek(received, signal);
    await pump([received, totalBytes(manifest)], context, async (offset, length, room) =>
      context.call('transfer.write', { id, offset, data: await sender.read(offset, length, signal, room()) }, CHUNK_MS),
    );
    const sha256 = await sender.digest(signal);
    await context.call('transfer.commit', { id, sha256 }, STEP_MS);
    return { from, to, ...summary(manifest), resumedAt: received, skipped, sha256 };
  });
}

export async function download(
  { local, remote, overwrite }: Request,
  access: LocalAccess,
  context: Context,
): Promise<Transferred> {
  const { signal } = context;
  const path = await access.resolve(local);
  return closing(context, async (id, onClose) => {
    const offer = await context.call('transfer.offer', { id, path: remote }, STEP_MS);
    const totals = summary(await unpackManifest(offer.manifest));
    const inside = local.endsWith('/') || local.endsWith(sep);
    const permit = (target: string): void => access.permit(target);
    const receiver = await Receiver.open({ ...offer, path, inside, overwrite, permit }, signal);
    onClose((discard) => receiver.close(discard));
    const resumedAt = receiver.received;
    if (resumedAt > 0) await context.call('transfer.seek', { id, offset: resumedAt }, STEP_MS);
    await pump([resumedAt, totals.bytes], context, async (offset, length) => {
      const { data } = await context.call('transfer.read', { id, offset, length }, CHUNK_MS);
      if (data.length !== length) throw new Fault('checksumMismatch', { path });
      await receiver.write(offset, data, signal);
      free(data);
    });
    const { sha256 } = await context.call('transfer.digest', { id }, CHUNK_MS);
    await receiver.commit(sha256, signal);
    return { from: offer.path, to: receiver.target, ...totals, resumedAt, skipped: offer.skipped, sha256 };
  });
}
