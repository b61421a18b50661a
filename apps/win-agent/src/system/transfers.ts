// The agent's end of transfers. The bytes stay in this process, whose file calls are all asynchronous: passing them to
// a child would cost more than the link does.
import { basename, join } from 'node:path';
import type { Params, Result } from '@deskwire/protocol';
import { Fault, SYSTEM_LIMITS } from '@deskwire/protocol/model';
import { canonical, diskFault, entryAt, nameProblem } from '@deskwire/protocol/transfer/disk';
import { checkName, packManifest, scan, totalBytes, unpackManifest } from '@deskwire/protocol/transfer/manifest';
import { Receiver } from '@deskwire/protocol/transfer/receiver';
import { Sender } from '@deskwire/protocol/transfer/sender';
import type { CallContext } from '../model/call.ts';
import { PathGuard, type PathLimits } from './files/path-guard.ts';
import { endsInSlash, type PathEnvironment, resolvePath } from './files/paths.ts';

/** A transfer that nobody asks about for this long lets go of its files. */
const IDLE_MS = 120_000;

type Step = 'offer' | 'seek' | 'read' | 'digest' | 'begin' | 'write' | 'commit' | 'close';
export type Transfers = {
  [S in Step]: (params: Params<`transfer.${S}`>, call: CallContext) => Promise<Result<`transfer.${S}`>>;
};

type End = Sender | Receiver;

async function longName(folder: string, name: string): Promise<string> {
  const path = join(folder, name);
  return (await entryAt(path))?.isDirectory() ? basename(await canonical(path)) : name;
}

/** `own` are the agent's folders, which no transfer may reach. */
export function createTransfers(places: PathEnvironment, own: readonly string[]): Transfers {
  const open = new Map<string, { end: End; users: number; idle: NodeJS.Timeout }>();

  async function close(id: string, discard: boolean): Promise<void> {
    const entry = open.get(id);
    open.delete(id);
    clearTimeout(entry?.idle);
    await entry?.end.close(discard).catch(() => undefined);
  }

  async function start<E extends End>(id: string, create: () => Promise<E>): Promise<E> {
    await close(id, false);
    const limit = SYSTEM_LIMITS.transfersAtOnce;
    if (open.size >= limit) throw new Fault('limit', { what: 'transfers at once', limit });
    const end = await create().catch((error: unknown) => Promise.reject(diskFault(error)));
    const idle = setTimeout(() => void (open.get(id)?.users === 0 && close(id, false)), IDLE_MS).unref();
    // An offer that was repeated after a drop may have opened it meanwhile.
    void close(id, false);
    open.set(id, { end, users: 0, idle });
    return end;
  }

  async function use<T>(id: string, work: (end: End) => Promise<T> | false): Promise<T> {
    const entry = open.get(id);
    const working = entry && work(entry.end);
    if (!entry || !working) throw new Fault('transferGone', {});
    entry.users += 1;
    try {
      return await working;
    } catch (error) {
      throw diskFault(error);
    } finally {
      entry.users -= 1;
      entry.idle.refresh();
    }
  }

  async function displace(target: string): Promise<void> {
    for (const [id, { end }] of open) if (end instanceof Receiver && end.target === target) await close(id, false);
  }

  async function enter(given: string, bounds: PathLimits): Promise<{ path: string; guard: PathGuard }> {
    const guard = await PathGuard.around(bounds, places);
    const named = resolvePath(given, places);
    return { guard, path: await guard.enter(named).catch((error: unknown) => Promise.reject(diskFault(error, named))) };
  }

  const nothing = (): Record<string, never> => ({});
  return {
    async offer({ id, path: given, serverFiles }, call) {
      const { path, guard } = await enter(given, { own, serverFiles, folders: call.policy().folders });
      const isOwn = guard.ownBelow(path).length > 0 ? guard.isOwn : () => false;
      const found = await scan(path, isOwn, call.signal).catch((error: unknown) => Promise.reject(diskFault(error)));
      const strays = [...(await guard.strays(path, found.manifest)).keys()];
      const kept = found.manifest.filter(({ name }) => !strays.some((stray) => `${name}/`.startsWith(`${stray}/`)));
      const manifest = await packManifest(kept);
      await start(id, async () => new Sender(path, kept));
      const offer = {
        path,
        name: basename(path),
        manifest,
        skipped: found.skipped + found.manifest.length - kept.length,
      };
      if (totalBytes(kept) > SYSTEM_LIMITS.wholeTransferBytes) return offer;
      const whole = await use(id, (end) => end instanceof Sender && end.whole(call.signal));
      await close(id, true);
      return { ...offer, whole };
    },
    seek: ({ id, offset }, { signal }) =>
      use(id, (end) => end instanceof Sender && end.seek(offset, signal).then(nothing)),
    read: ({ id, offset, length }, { signal }) =>
      use(id, (end) => end instanceof Sender && end.read(offset, length, signal, (data) => ({ data }))),
    digest: ({ id }, { signal }) =>
      use(id, (end) => end instanceof Sender && end.digest(signal).then((sha256) => ({ sha256 }))),

    async begin({ id, path: given, whole, serverFiles, ...rest }, call) {
      const bounds = { own, serverFiles, folders: call.policy().folders };
      const { path, guard } = await enter(given, bounds);
      // The name may be added to the path, and may be a short one that stands for the agent's folder or one above it.
      const name = rest.name.includes('~') && !nameProblem(rest.name) ? await longName(path, rest.name) : rest.name;
      const permit = guard.ownBelow(path).length > 0 ? guard.permit : () => undefined;
      const request = { ...rest, name, path, inside: endsInSlash(given), permit };
      if (bounds.folders) {
        if (request.inside) checkName(name);
        const strays = await guard.strays(
          request.inside ? join(path, name) : path,
          await unpackManifest(rest.manifest),
        );
        const [refusal] = strays.values();
        if (refusal) throw diskFault(refusal);
      }
      const { target, received } = await start(id, () => Receiver.open(request, call.signal, displace));
      if (!whole) return { path: target, received };
      await use(id, (end) => end instanceof Receiver && end.takeWhole(whole, call.signal));
      await close(id, true);
      return { path: target, received };
    },
    write: ({ id, offset, data }, { signal }) =>
      use(id, (end) => end instanceof Receiver && end.write(offset, data, signal).then(nothing)),
    commit: ({ id, sha256 }, { signal }) =>
      use(id, (end) => end instanceof Receiver && end.commit(sha256, signal).then(nothing)),
    close: ({ id, discard }) => close(id, discard).then(nothing),
  };
}
