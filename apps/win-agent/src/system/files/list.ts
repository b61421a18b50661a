import { lstat, readlink } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate as yieldTurn } from 'node:timers/promises';
import { Fault, type FileEntry, type Params, type Result, SYSTEM_LIMITS } from '@deskwire/protocol/model';
import { foldCase } from '@deskwire/protocol/transfer/disk';
import type { Native } from '../../native/load.ts';
import { wildcard } from './wildcards.ts';

const ENTRIES_PER_TURN = 1000;
const SEARCH_MS = 45_000;
/** More names than this could not be shown, and long ones would not fit in a frame. */
const NAME_CHARACTERS = 100_000;

/** Keeps only the entries that can still be on the page, so a folder of any size takes little memory. */
export async function listFolder(
  native: Native,
  params: Params<'file.list'>,
  /** These paths, relative to the folder, are neither listed nor entered. */
  omitted: readonly string[],
  signal: AbortSignal,
): Promise<Result<'file.list'>> {
  const { path, offset, limit } = params;
  if (native.entryNamed(path).kind === 'file') throw new Fault('wrongKind', { path, found: 'file' });
  const pattern = wildcard(params.pattern ?? '*', params.recursive);
  const wanted = offset - 1 + limit;
  const counts = { total: 0, hidden: 0, unreadable: 0, complete: true };
  const stopAt = performance.now() + SEARCH_MS;
  let kept: (FileEntry & { order: string })[] = [];
  const trim = (): void => {
    kept = kept.toSorted((a, b) => (a.order < b.order ? -1 : 1)).slice(0, wanted);
  };
  const skipped = new Set(omitted.map(foldCase));
  let seen = 0;

  async function visit(folder: string, depth: number): Promise<void> {
    for (const entry of native.entriesIn(join(path, folder))) {
      seen += 1;
      if (seen % ENTRIES_PER_TURN === 0) await yieldTurn(undefined, { signal });
      if (seen > SYSTEM_LIMITS.searchedEntries || performance.now() > stopAt) return void (counts.complete = false);
      const name = folder === '' ? entry.name : `${folder}\\${entry.name}`;
      if (skipped.size > 0 && skipped.has(foldCase(name))) continue;
      if (!params.hidden && (entry.hidden || entry.name.startsWith('.'))) {
        counts.hidden += 1;
        continue;
      }
      if (pattern.test(name)) {
        counts.total += 1;
        kept.push({ ...entry, name, order: `${entry.kind === 'folder' ? 0 : 1}${foldCase(name)}` });
        if (kept.length > 2 * wanted + ENTRIES_PER_TURN) trim();
      }
      if (entry.kind !== 'folder' || depth >= pattern.depth) continue;
      if (depth >= SYSTEM_LIMITS.folderDepth) counts.unreadable += 1;
      else await visit(name, depth + 1).catch(skip);
    }
  }
  function skip(): void {
    signal.throwIfAborted();
    counts.unreadable += 1;
  }

  await visit('', 1);
  trim();
  let room = NAME_CHARACTERS;
  const entries = kept.slice(offset - 1).filter(({ name }) => (room -= name.length) >= 0);
  return { path, entries, ...counts };
}

function countEntries(native: Native, folder: string): number | undefined {
  try {
    let count = 0;
    for (const _ of native.entriesIn(folder)) count += 1;
    return count;
  } catch {
    return undefined;
  }
}

export async function describeFile(native: Native, path: string): Promise<Result<'file.info'>> {
  const { kind } = native.entryNamed(path);
  const stats = await lstat(path);
  return {
    path,
    kind,
    size: stats.size,
    created: stats.birthtimeMs,
    modified: stats.mtimeMs,
    accessed: stats.atimeMs,
    attributes: native.attributesOf(path),
    target: kind === 'link' ? await readlink(path).catch(() => undefined) : undefined,
    entries: kind === 'folder' ? countEntries(native, path) : undefined,
  };
}
