// Files are polled, because a watch is lost when an editor replaces the file, cannot be set on one that does not exist
// yet, and hears nothing on many mounted folders.
import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Settings } from './settings.ts';

export const POLL_MS = 500;
/** A broken config is read again after this many polls, since it may lack only a key file that is not watched. */
const RETRY_POLLS = 4;

export interface Polling {
  pollMs: number;
  signal?: AbortSignal;
}

export interface Following<T> extends Polling {
  load(): T | Promise<T>;
  apply(loaded: T): void;
  refuse(problem: string): void;
}

async function stamp(files: readonly string[]): Promise<string> {
  const stamps: string[] = [];
  // The files are checked one at a time, so that hundreds of key files do not delay a transfer's reads.
  for (const file of files) {
    const found = await stat(file).catch(() => undefined);
    stamps.push(found ? `${found.ino} ${found.size} ${found.mtimeMs} ${found.ctimeMs}` : '');
  }
  return stamps.join();
}

export async function followFiles<T>(files: () => readonly string[], following: Following<T>): Promise<void> {
  const { signal, pollMs } = following;
  // Nothing counts as read at first, since a file may have changed after the server read it.
  let read: string | undefined;
  let seen: string | undefined;
  let broken = false;
  for (let polls = 0; await sleep(pollMs, true, { signal, ref: false }).catch(() => false); polls += 1) {
    const before = seen;
    seen = await stamp(files());
    // A file that is being saved may be empty for a moment, which would read as a config with no hosts.
    if (seen !== before || (seen === read && !(broken && polls % RETRY_POLLS === 0))) continue;
    let next: { loaded: T } | string;
    try {
      next = { loaded: await following.load() };
    } catch (error) {
      next = error instanceof Error ? error.message : String(error);
    }
    if ((await stamp(files())) !== seen || signal?.aborted) continue;
    read = seen;
    broken = typeof next === 'string';
    if (typeof next === 'string') following.refuse(next);
    else following.apply(next.loaded);
  }
}

export function followConfig(first: Settings, following: Following<Settings>): Promise<void> {
  let settings = first;
  let existed = existsSync(first.file);
  return followFiles(() => settings.hostFiles, {
    ...following,
    load() {
      if (existed && !existsSync(settings.file)) throw new Error(`${settings.file} is gone.`);
      return following.load();
    },
    apply(next) {
      settings = next;
      existed = existsSync(next.file);
      following.apply(next);
    },
  });
}
