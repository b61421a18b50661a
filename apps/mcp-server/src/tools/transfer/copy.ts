// The server drives a transfer in both directions.
import { basename, sep } from 'node:path';
import { Fault, type ServerFile, SYSTEM_LIMITS } from '@deskwire/protocol';
import { diskFault } from '@deskwire/protocol/transfer/disk';
import { type Manifest, packManifest, scan, totalBytes, unpackManifest } from '@deskwire/protocol/transfer/manifest';
import { Receiver } from '@deskwire/protocol/transfer/receiver';
import { Sender } from '@deskwire/protocol/transfer/sender';
import { newId } from '../../hosts/host.ts';
import { ToolError } from '../../replies/reply.ts';
import { pathName } from '../../replies/system-faults.ts';
import type { ToolContext } from '../../session/context.ts';
import type { LocalAccess } from './confinement.ts';
import { pump } from './pump.ts';

const CHUNK_MS = 120_000;
/** The timeout for listing the files, hashing what is there already, and moving the result into place. */
const STEP_MS = 25 * 60_000;
const CLOSE_MS = 10_000;

interface Request {
  local: string;
  remote: string;
  overwrite: boolean;
  serverFiles?: ServerFile[];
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

type Context = Pick<ToolContext, 'call' | 'progress' | 'signal' | 'cleanUp'>;

function summary(manifest: Manifest): Pick<Transferred, 'isFolder' | 'files' | 'bytes'> {
  const files = manifest.filter(({ size }) => size !== undefined).length;
  return { isFolder: manifest[0]?.size === undefined, files, bytes: totalBytes(manifest) };
}

/** Whether repeating the call after this failure can resume from what has arrived. */
function isInterruption(error: unknown): boolean {
  const { code, reason } = Fault.from(error);
  return ['HostUnreachable', 'Timeout', 'OutcomeUnknown'].includes(code) || reason === 'transferGone';
}

interface Ends {
  readonly id: string;
  local?: Sender | Receiver;
  /** The agent has closed its end by itself, as it does after a transfer that went in one piece. */
  remoteClosed?: boolean;
  /** Everything has arrived, and only has to be put in place. */
  arrived?: boolean;
}

/** Runs a transfer, and makes both ends close their files whatever happens. */
async function closing(context: Context, work: (ends: Ends) => Promise<Transferred>): Promise<Transferred> {
  const ends: Ends = { id: newId() };
  let discard = true;
  try {
    return await work(ends);
  } catch (error) {
    discard = !isInterruption(error);
    if (error instanceof ToolError) throw error;
    const fault = diskFault(error);
    if (!ends.arrived || !('path' in fault.facts) || !['fileBusy', 'fileDenied'].includes(fault.reason)) throw fault;
    discard = false;
    throw new ToolError(
      fault.code,
      `everything arrived, but ${pathName(fault.facts.path)} is open in another program or protected, so nothing was replaced. Clear that and repeat the call, which will not send it again.`,
    );
  } finally {
    await ends.local?.close(discard);
    if (discard && !ends.remoteClosed)
      await context.cleanUp('transfer.close', { id: ends.id, discard }, CLOSE_MS).catch(() => undefined);
  }
}

export async function upload(
  { local, remote, overwrite, serverFiles }: Request,
  access: LocalAccess,
  context: Context,
): Promise<Transferred> {
  const { signal } = context;
  const from = await access.resolve(local);
  return closing(context, async (ends) => {
    const { id } = ends;
    const { manifest, skipped } = await scan(from, (path) => access.isOurs(path), signal);
    const totals = summary(manifest);
    const sender = (ends.local = new Sender(from, manifest));
    const whole = totals.bytes <= SYSTEM_LIMITS.wholeTransferBytes ? await sender.whole(signal) : undefined;
    const offer = { id, path: remote, name: basename(from), manifest: await packManifest(manifest), overwrite, whole };
    const { path: to, received } = await context.call('transfer.begin', { ...offer, serverFiles }, STEP_MS);
    const facts = { from, to, ...totals, resumedAt: received, skipped };
    ends.remoteClosed = whole !== undefined;
    if (whole) return { ...facts, sha256: whole.sha256 };
    await sender.seek(received, signal);
    await pump([received, totals.bytes], context, (offset, length) =>
      sender.read(offset, length, signal, (data) => context.call('transfer.write', { id, offset, data }, CHUNK_MS)),
    );
    const sha256 = await sender.digest(signal);
    ends.arrived = true;
    await context.call('transfer.commit', { id, sha256 }, STEP_MS);
    return { ...facts, sha256 };
  });
}

export async function download(
  { local, remote, overwrite, serverFiles }: Request,
  access: LocalAccess,
  context: Context,
): Promise<Transferred> {
  const { signal } = context;
  const path = await access.resolve(local);
  return closing(context, async (ends) => {
    const { id } = ends;
    const { whole, ...offer } = await context.call('transfer.offer', { id, path: remote, serverFiles }, STEP_MS);
    ends.remoteClosed = whole !== undefined;
    const totals = summary(await unpackManifest(offer.manifest));
    const inside = local.endsWith('/') || local.endsWith(sep);
    const permit = (target: string): void => access.permit(target);
    const receiver = (ends.local = await Receiver.open({ ...offer, path, inside, overwrite, permit }, signal));
    const resumedAt = receiver.received;
    const facts = { from: offer.path, to: receiver.target, ...totals, resumedAt, skipped: offer.skipped };
    if (whole) {
      await receiver.takeWhole(whole, signal);
      return { ...facts, sha256: whole.sha256 };
    }
    if (resumedAt > 0) await context.call('transfer.seek', { id, offset: resumedAt }, STEP_MS);
    await pump([resumedAt, totals.bytes], context, async (offset, length) => {
      const { data } = await context.call('transfer.read', { id, offset, length }, CHUNK_MS);
      if (data.length !== length) throw new Fault('checksumMismatch', { path });
      await receiver.write(offset, data, signal);
    });
    const { sha256 } = await context.call('transfer.digest', { id }, CHUNK_MS);
    ends.arrived = true;
    await receiver.commit(sha256, signal);
    return { ...facts, sha256 };
  });
}
