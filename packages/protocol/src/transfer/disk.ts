import type { Stats } from 'node:fs';
import { lstat, realpath, rm } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { Fault } from '../model/faults.ts';
import type { NameProblem } from '../model/system-faults.ts';

function codeOf(error: unknown): string | undefined {
  return error instanceof Error && !(error instanceof Fault) && 'syscall' in error && 'code' in error
    ? String(error.code)
    : undefined;
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes(codeOf(error) ?? '');
}

/** Converts a file system error to a fault about `about`, or else about the path in the error. */
export function diskFault(error: unknown, about?: string): Fault {
  const code = codeOf(error);
  if (code === undefined) return Fault.from(error);
  const named = error instanceof Error && 'path' in error ? String(error.path) : '';
  const path = about ?? named.replace(/^\\\\\?\\UNC\\/, '\\\\').replace(/^\\\\\?\\/, '');
  if (code === 'ENOENT' || code === 'ENOTDIR') return new Fault('fileMissing', { path });
  if (code === 'EPERM' || code === 'EACCES' || code === 'EROFS') return new Fault('fileDenied', { path });
  if (code === 'EBUSY') return new Fault('fileBusy', { path });
  if (code === 'ENOSPC' || code === 'EDQUOT') return new Fault('diskFull', { path });
  if (code === 'EISDIR') return new Fault('wrongKind', { path, found: 'folder' });
  return new Fault('fileFailed', { path, code });
}

export function kindOf(stats: Pick<Stats, 'isFile' | 'isDirectory' | 'isSymbolicLink'>): 'file' | 'folder' | 'link' {
  if (stats.isSymbolicLink()) return 'link';
  return stats.isDirectory() ? 'folder' : 'file';
}

/** Returns the stats of a path without following a link there, or undefined if nothing is there. */
export async function entryAt(path: string): Promise<Stats | undefined> {
  try {
    return await lstat(path);
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
    throw error;
  }
}

/** Resolves the links, short names and case in an absolute path, which need not exist yet. */
export async function canonical(path: string): Promise<string> {
  try {
    return await realpath(path);
  } catch (error) {
    if (dirname(path) === path) return path;
    // Some RAM disks and network drives cannot give a final path, and say so with these codes.
    if (!hasCode(error, 'ENOENT', 'ENOTDIR', 'EISDIR', 'UNKNOWN')) throw error;
    if ((await entryAt(path))?.isSymbolicLink()) throw new Fault('wrongKind', { path, found: 'link' });
    return join(await canonical(dirname(path)), basename(path));
  }
}

/** Whether `path` is `folder` or lies in it. Both must be canonical. */
export function isWithin(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** Returns a test for paths in any of `folders`. It ignores case, since the disk may. */
export async function anyOf(folders: readonly string[]): Promise<(path: string) => boolean> {
  const fold = (path: string): string => `${path}${sep}`.normalize().toLowerCase();
  const real = await Promise.all(folders.map((folder) => canonical(folder).catch(() => folder)));
  const prefixes = [...folders, ...real].map(fold);
  return (path) => prefixes.some((prefix) => fold(path).startsWith(prefix));
}

/** Removes a temporary file or folder, and ignores a failure. */
export function removeQuietly(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true, maxRetries: 3 }).catch(() => undefined);
}

// oxlint-disable-next-line no-control-regex -- Windows forbids control characters in names
const FORBIDDEN = /[<>:"/\\|?*\u0000-\u001f]/;
const DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *(\.|$)/i;

/** The names of the folders in which unfinished work waits. */
export const STAGING = /^\.deskwire-[0-9a-f]{16}\.part$/i;

/** Returns the reason why Windows cannot use this as the name of a file or folder, if there is one. */
export function nameProblem(name: string): NameProblem | undefined {
  if (name === '' || name === '.' || name === '..') return 'climbs';
  if (FORBIDDEN.test(name) || !name.isWellFormed()) return 'character';
  if (DEVICE.test(name)) return 'device';
  if (/[. ]$/.test(name)) return 'ending';
  return name.length > 255 ? 'length' : undefined;
}

/** NTFS compares names by upper-casing each character alone, so "ß" and "SS" stay apart. */
export function foldCase(name: string): string {
  return name.replace(/./gs, (unit) => (unit.toUpperCase().length === 1 ? unit.toUpperCase() : unit));
}
