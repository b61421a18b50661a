// What a transfer holds. Its files, in this order, are sent as one stream of bytes, so many small files cost no more
// round trips than one large one.
import { lstat, opendir } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import { z } from 'zod';
import { Fault } from '../model/faults.ts';
import { SYSTEM_LIMITS } from '../model/system-methods.ts';
import { foldCase, nameProblem, STAGING } from './disk.ts';

const MAX_MANIFEST_BYTES = 16 * 1024 * 1024;
const STATS_AT_ONCE = 32;

/** The first entry is the file or folder itself, named "". A folder has no size, and comes before what it holds. */
const Manifest = z
  .array(z.object({ name: z.string().max(32_767), size: z.int().min(0).optional(), modified: z.number().optional() }))
  .min(1)
  .max(SYSTEM_LIMITS.transferEntries + 1);
export type Manifest = z.infer<typeof Manifest>;

export function totalBytes(manifest: Manifest): number {
  return manifest.reduce((sum, { size = 0 }) => sum + size, 0);
}

/** Links, devices and whatever `excluded` names are left out and counted. */
export async function scan(
  root: string,
  excluded: (path: string) => boolean,
  signal?: AbortSignal,
): Promise<{ manifest: Manifest; skipped: number }> {
  const top = await lstat(root);
  if (!top.isFile() && !top.isDirectory()) throw new Fault('wrongKind', { path: root, found: 'special' });
  const folders = top.isFile() ? [] : [''];
  const files = top.isFile() ? [''] : [];
  let skipped = 0;
  for (const folder of folders) {
    if (folder.split('/').length > SYSTEM_LIMITS.folderDepth)
      throw new Fault('limit', { what: 'nested folders', limit: SYSTEM_LIMITS.folderDepth });
    for await (const entry of await opendir(join(root, folder), { bufferSize: 512 })) {
      signal?.throwIfAborted();
      if (STAGING.test(entry.name)) continue;
      const name = folder === '' ? entry.name : `${folder}/${entry.name}`;
      // A listing calls every reparse point a link, OneDrive's files included.
      const found = entry.isSymbolicLink() ? await lstat(join(root, name)) : entry;
      if (excluded(join(root, name)) || !(found.isFile() || found.isDirectory())) skipped += 1;
      else (found.isFile() ? files : folders).push(name);
      if (files.length + folders.length > SYSTEM_LIMITS.transferEntries + 1)
        throw new Fault('limit', { what: 'files and folders in one transfer', limit: SYSTEM_LIMITS.transferEntries });
    }
  }
  const manifest: Manifest = folders.toSorted().map((name) => ({ name }));
  files.sort();
  for (let at = 0; at < files.length; at += STATS_AT_ONCE) {
    signal?.throwIfAborted();
    const batch = files.slice(at, at + STATS_AT_ONCE).map(async (name) => {
      const { size, mtimeMs } = await lstat(join(root, name));
      return { name, size, modified: mtimeMs };
    });
    manifest.push(...(await Promise.all(batch)));
  }
  return { manifest, skipped };
}

export async function packManifest(manifest: Manifest): Promise<Uint8Array> {
  const json = Buffer.from(JSON.stringify(manifest));
  if (json.length > MAX_MANIFEST_BYTES)
    throw new Fault('limit', { what: 'bytes of names in one transfer', limit: MAX_MANIFEST_BYTES });
  return promisify(gzip)(json);
}

export function checkName(name: string, whole = name): void {
  const problem = STAGING.test(name) ? 'staging' : nameProblem(name);
  if (problem) throw new Fault('badName', { name: whole, problem });
}

/** The manifest comes from the other side, so each name must be valid on Windows and lie in a folder that it lists. */
export async function unpackManifest(bytes: Uint8Array): Promise<Manifest> {
  const manifest = await promisify(gunzip)(bytes, { maxOutputLength: MAX_MANIFEST_BYTES })
    .then((json) => Manifest.parse(JSON.parse(json.toString())))
    .catch(() => undefined);
  const [root, ...rest] = manifest ?? [];
  if (!manifest || root?.name !== '') throw new Fault('badParams', { detail: 'a malformed list of files' });
  const folders = new Set(root.size === undefined ? [''] : []);
  const seen = new Map<string, string>();
  for (const { name, size } of rest) {
    const parts = name.split('/');
    for (const part of parts) checkName(part, name);
    if (!folders.has(parts.slice(0, -1).join('/'))) throw new Fault('badName', { name, problem: 'orphan' });
    const other = seen.get(foldCase(name));
    if (other !== undefined) throw new Fault('badName', { name, problem: 'case', other });
    seen.set(foldCase(name), name);
    if (size === undefined) folders.add(name);
  }
  return manifest;
}
