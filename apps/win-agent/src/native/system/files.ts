// What Node's fs does not tell or do on Windows.
import { win32 } from 'node:path';
import { Fault, type FileEntry } from '@deskwire/protocol/model';
import { win } from '../declarations/constants.ts';
import { kernel32 } from '../declarations/system.ts';
import { FOLDERID_Desktop, kernel, sys, WIN32_FIND_DATAW } from '../declarations/system-tools.ts';
import { knownFolder } from '../known-folders.ts';
import { owned } from '../resources.ts';

const FILETIME_AT_1970_MS = 11_644_473_600_000;
/** This bit marks a reparse point that stands for another path, unlike those of OneDrive or deduplication. */
const NAME_SURROGATE = 0x20000000;

const BUSY = new Set<number>([
  sys.ERROR_SHARING_VIOLATION,
  sys.ERROR_LOCK_VIOLATION,
  sys.ERROR_UNABLE_TO_REMOVE_REPLACED,
  sys.ERROR_UNABLE_TO_MOVE_REPLACEMENT,
]);

const ATTRIBUTES = {
  'read-only': sys.FILE_ATTRIBUTE_READONLY,
  hidden: sys.FILE_ATTRIBUTE_HIDDEN,
  system: sys.FILE_ATTRIBUTE_SYSTEM,
  compressed: sys.FILE_ATTRIBUTE_COMPRESSED,
  offline: sys.FILE_ATTRIBUTE_OFFLINE,
  encrypted: sys.FILE_ATTRIBUTE_ENCRYPTED,
};

export function milliseconds(time: { dwLowDateTime: number; dwHighDateTime: number }): number {
  return (time.dwHighDateTime * 2 ** 32 + time.dwLowDateTime) / 10_000;
}

function faultFor(error: number, path: string): Fault {
  if (error === sys.ERROR_FILE_NOT_FOUND || error === sys.ERROR_PATH_NOT_FOUND)
    return new Fault('fileMissing', { path });
  if (error === win.ERROR_ACCESS_DENIED) return new Fault('fileDenied', { path });
  if (error === sys.ERROR_DISK_FULL) return new Fault('diskFull', { path });
  return BUSY.has(error) ? new Fault('fileBusy', { path }) : new Fault('fileFailed', { path, code: `${error}` });
}

function toEntry(buffer: Buffer): FileEntry {
  const found = WIN32_FIND_DATAW.read(buffer);
  const { dwFileAttributes: attributes, dwReserved0: tag } = found;
  // A reparse point of no known kind is never entered either.
  const isLink = attributes & sys.FILE_ATTRIBUTE_REPARSE_POINT && (tag === 0 || tag & NAME_SURROGATE);
  const plainKind = attributes & win.FILE_ATTRIBUTE_DIRECTORY ? 'folder' : 'file';
  return {
    name: found.cFileName,
    kind: isLink ? 'link' : plainKind,
    size: found.nFileSizeHigh * 2 ** 32 + found.nFileSizeLow,
    modified: milliseconds(found.ftLastWriteTime) - FILETIME_AT_1970_MS,
    hidden: (attributes & sys.FILE_ATTRIBUTE_HIDDEN) !== 0,
  };
}

function* find(query: string, about: string): Generator<FileEntry> {
  const buffer = WIN32_FIND_DATAW.make();
  const handle = kernel.FindFirstFileW(query, buffer);
  if (handle === win.INVALID_HANDLE_VALUE) {
    const error = kernel32.GetLastError();
    if (error === sys.ERROR_FILE_NOT_FOUND) return;
    throw faultFor(error, about);
  }
  using search = owned(handle, (value) => kernel.FindClose(value));
  do {
    const entry = toEntry(buffer);
    if (entry.name !== '.' && entry.name !== '..') yield entry;
  } while (kernel.FindNextFileW(search.value, buffer));
  // A share that drops halfway must not pass for a shorter folder: a move would then delete what it never copied.
  const error = kernel32.GetLastError();
  if (error !== sys.ERROR_NO_MORE_FILES) throw faultFor(error, about);
}

/** One pass gives each entry's kind, size and time, with no call for each file. */
export function entriesIn(folder: string): Generator<FileEntry> {
  return find(win32.join(win32.toNamespacedPath(folder), '*'), folder);
}

/** Returns the directory entry at a path, which must hold no wildcard. */
export function entryNamed(path: string): Pick<FileEntry, 'name' | 'kind'> {
  if (win32.dirname(path) === path) return { name: '', kind: 'folder' };
  const [entry] = find(win32.toNamespacedPath(path), path);
  if (!entry) throw new Fault('fileMissing', { path });
  return entry;
}

export function attributesOf(path: string): string[] {
  const bits = kernel32.GetFileAttributesW(win32.toNamespacedPath(path));
  if (bits === win.INVALID_FILE_ATTRIBUTES) return [];
  return Object.entries(ATTRIBUTES).flatMap(([name, bit]) => (bits & bit ? name : []));
}

/** Unlike a rename, this keeps the old file's permissions, attributes and creation time. */
export function replaceFile(path: string, replacement: string, backup: string): void {
  const long = (name: string): string => win32.toNamespacedPath(name);
  if (
    !kernel.ReplaceFileW(long(path), long(replacement), long(backup), sys.REPLACEFILE_IGNORE_MERGE_ERRORS, null, null)
  )
    throw faultFor(kernel32.GetLastError(), path);
}

export function desktopFolder(): string | undefined {
  return knownFolder(FOLDERID_Desktop);
}

export function legacyCodePages(): { ansi: number; oem: number } {
  return { ansi: kernel.GetACP(), oem: kernel.GetOEMCP() };
}
