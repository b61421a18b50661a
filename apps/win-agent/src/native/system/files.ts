// What Node's fs does not tell or do on Windows.
import { win32 } from 'node:path';
import { Fault, type FileEntry } from '@deskwire/protocol/model';
import { win } from '../declarations/constants.ts';
import { FOLDERID_Desktop } from '../declarations/shell.ts';
import { WIN32_FIND_DATAW } from '../declarations/structs.ts';
import { kernel32 } from '../declarations/system.ts';
import { owned } from '../resources.ts';
import { knownFolder } from '../shell.ts';

const FILETIME_AT_1970_MS = 11_644_473_600_000;
/** This bit marks a reparse point that stands for another path, unlike those of OneDrive or deduplication. */
const NAME_SURROGATE = 0x20000000;

const BUSY = new Set<number>([
  win.ERROR_SHARING_VIOLATION,
  win.ERROR_LOCK_VIOLATION,
  win.ERROR_UNABLE_TO_REMOVE_REPLACED,
  win.ERROR_UNABLE_TO_MOVE_REPLACEMENT,
]);

const ATTRIBUTES = {
  'read-only': win.FILE_ATTRIBUTE_READONLY,
  hidden: win.FILE_ATTRIBUTE_HIDDEN,
  system: win.FILE_ATTRIBUTE_SYSTEM,
  compressed: win.FILE_ATTRIBUTE_COMPRESSED,
  offline: win.FILE_ATTRIBUTE_OFFLINE,
  encrypted: win.FILE_ATTRIBUTE_ENCRYPTED,
};

export function milliseconds(time: { dwLowDateTime: number; dwHighDateTime: number }): number {
  return (time.dwHighDateTime * 2 ** 32 + time.dwLowDateTime) / 10_000;
}

function faultFor(error: number, path: string): Fault {
  if (error === win.ERROR_FILE_NOT_FOUND || error === win.ERROR_PATH_NOT_FOUND)
    return new Fault('fileMissing', { path });
  if (error === win.ERROR_ACCESS_DENIED) return new Fault('fileDenied', { path });
  if (error === win.ERROR_DISK_FULL) return new Fault('diskFull', { path });
  return BUSY.has(error) ? new Fault('fileBusy', { path }) : new Fault('fileFailed', { path, code: `${error}` });
}

function toEntry(buffer: Buffer): FileEntry {
  const found = WIN32_FIND_DATAW.read(buffer);
  const { dwFileAttributes: attributes, dwReserved0: tag } = found;
  // A reparse point of no known kind is never entered either.
  const isLink = attributes & win.FILE_ATTRIBUTE_REPARSE_POINT && (tag === 0 || tag & NAME_SURROGATE);
  const plainKind = attributes & win.FILE_ATTRIBUTE_DIRECTORY ? 'folder' : 'file';
  return {
    name: found.cFileName,
    kind: isLink ? 'link' : plainKind,
    size: found.nFileSizeHigh * 2 ** 32 + found.nFileSizeLow,
    modified: milliseconds(found.ftLastWriteTime) - FILETIME_AT_1970_MS,
    hidden: (attributes & win.FILE_ATTRIBUTE_HIDDEN) !== 0,
  };
}

function* find(query: string, about: string): Generator<FileEntry> {
  const buffer = WIN32_FIND_DATAW.make();
  const handle = kernel32.FindFirstFileW(query, buffer);
  if (handle === win.INVALID_HANDLE_VALUE) {
    const error = kernel32.GetLastError();
    if (error === win.ERROR_FILE_NOT_FOUND) return;
    throw faultFor(error, about);
  }
  using search = owned(handle, (value) => kernel32.FindClose(value));
  do {
    const entry = toEntry(buffer);
    if (entry.name !== '.' && entry.name !== '..') yield entry;
  } while (kernel32.FindNextFileW(search.value, buffer));
  // A share that drops halfway must not pass for a shorter folder: a move would then delete what it never copied.
  const error = kernel32.GetLastError();
  if (error !== win.ERROR_NO_MORE_FILES) throw faultFor(error, about);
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
    !kernel32.ReplaceFileW(long(path), long(replacement), long(backup), win.REPLACEFILE_IGNORE_MERGE_ERRORS, null, null)
  )
    throw faultFor(kernel32.GetLastError(), path);
}

export function desktopFolder(): string | undefined {
  return knownFolder(FOLDERID_Desktop);
}

export function legacyCodePages(): { ansi: number; oem: number } {
  return { ansi: kernel32.GetACP(), oem: kernel32.GetOEMCP() };
}
