// Putting finished work in place. A file replaces another in one rename. A folder is merged into one that exists, and
// if any step of that fails, the steps before it are undone.
import { randomBytes } from 'node:crypto';
import { access, constants, link, mkdir, readdir, rename } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Fault } from '../model/faults.ts';
import { diskFault, entryAt, hasCode, kindOf, removeQuietly, STAGING } from './disk.ts';

const HELD_MS = 5000;
const STAGED_HELD_MS = 60_000;
const LONGEST_PAUSE_MS = 250;

interface Step {
  from: string;
  to: string;
  replaces: boolean;
}

export function stagingName(id = randomBytes(8).toString('hex')): string {
  return `.deskwire-${id}.part`;
}

/** Whether the file at `path`, if there is one, is read-only or held open so that it cannot be replaced. */
async function resistsReplacing(path: string): Promise<boolean> {
  try {
    await access(path, constants.W_OK);
    await rename(path, path);
    return false;
  } catch (error) {
    return !hasCode(error, 'ENOENT');
  }
}

/**
 * Repeats an attempt to put `from` in the place of `to` while a file is held open. A file that was only just staged is
 * held by a virus scanner or the indexer, which will let go, so it gets longer. Any other file may be held by an
 * editor, which will not.
 */
export async function retryWhileLocked<T>(
  attempt: () => T | Promise<T>,
  { from, to, signal }: { from: string; to: string; signal?: AbortSignal | undefined },
): Promise<T> {
  const isStaged = from.split(sep).some((name) => STAGING.test(name));
  const started = performance.now();
  for (let pause = 20; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    try {
      return await attempt();
    } catch (error) {
      if (!hasCode(error, 'EPERM', 'EBUSY', 'EACCES') && Fault.from(error).reason !== 'fileBusy') throw error;
      const waited = performance.now() - started;
      if (waited > STAGED_HELD_MS || (waited > HELD_MS && (!isStaged || (await resistsReplacing(to))))) throw error;
    }
    await sleep(pause);
    signal?.throwIfAborted();
  }
}

export function renameWithRetry(from: string, to: string, signal?: AbortSignal): Promise<void> {
  return retryWhileLocked(() => rename(from, to), { from, to, signal });
}

/** Whether something is at `path` that a file or a folder may replace or join. It throws if anything else is there. */
export async function occupied(path: string, byFolder: boolean): Promise<boolean> {
  const there = await entryAt(path);
  if (there && kindOf(there) !== (byFolder ? 'folder' : 'file'))
    throw new Fault('wrongKind', { path, found: kindOf(there) });
  return there !== undefined;
}

async function plan(from: string, to: string, steps: Step[]): Promise<Step[]> {
  const isFolder = (await entryAt(from))?.isDirectory() ?? false;
  const replaces = await occupied(to, isFolder);
  if (replaces && isFolder) for (const name of await readdir(from)) await plan(join(from, name), join(to, name), steps);
  else steps.push({ from, to, replaces });
  return steps;
}

async function merge(steps: readonly Step[], keep: string, signal: AbortSignal): Promise<void> {
  const undo: (() => Promise<void>)[] = [];
  await mkdir(keep);
  for (const [index, { from, to, replaces }] of steps.entries()) {
    const old = join(keep, String(index));
    try {
      if (replaces) {
        // This fails for a file that is held open, whose second name could not be removed again.
        await renameWithRetry(to, to, signal);
        // A second name keeps the old file with no moment in which its own name is missing. FAT has no such names.
        await link(to, old).catch(() => renameWithRetry(to, old));
        undo.push(async () => {
          if (!(await entryAt(to))) await renameWithRetry(old, to);
        });
      }
      await renameWithRetry(from, to, signal);
      undo.push(() => renameWithRetry(to, from));
    } catch (error) {
      // If undoing fails too, `keep` stays, with the old files in it.
      for (const step of undo.toReversed()) await step();
      await removeQuietly(keep);
      throw hasCode(error, 'EXDEV') ? error : diskFault(error, to);
    }
  }
  await removeQuietly(keep);
}

/** Moves `from` to `to` on one volume. A merged folder leaves its empty folders behind at `from`. */
export async function putInPlace(from: string, to: string, overwrite: boolean, signal: AbortSignal): Promise<void> {
  if (!overwrite && (await entryAt(to))) throw new Fault('fileExists', { path: to });
  const steps = await plan(from, to, []);
  if (steps[0]?.to !== to) return merge(steps, join(to, stagingName()), signal);
  await renameWithRetry(from, to, signal).catch((error: unknown) => {
    throw hasCode(error, 'EXDEV') ? error : diskFault(error, to);
  });
}
