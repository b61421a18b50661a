// The methods that do not touch the desktop, and so never wait for its queue.
import { z } from 'zod';
import { Bytes } from './capture.ts';
import { once, repeatable } from './method.ts';
import { Protection } from './system-faults.ts';

export const SYSTEM_LIMITS = {
  scriptCharacters: 500_000,
  shellSeconds: 1500,
  shellsAtOnce: 8,
  /** The most text that can be written to a file or the clipboard. At three bytes a character it fits in one frame. */
  textCharacters: 1_000_000,
  /** The most text that one result carries. */
  pageCharacters: 18_000,
  listedEntries: 1000,
  listOffset: 200_000,
  searchedEntries: 2_000_000,
  folderDepth: 128,
  registryValueBytes: 1024 * 1024,
  transferEntries: 50_000,
  transferChunkBytes: 2 * 1024 * 1024,
  /** Up to this size, a transfer is a single call. */
  wholeTransferBytes: 256 * 1024,
  transfersAtOnce: 16,
  serverFiles: 4096,
} as const;

const data = Bytes;
/** All the bytes of a small transfer. */
const whole = z.object({ data, sha256: z.string() }).optional();
const path = z.string().min(1).max(32_767);
const text = z.string().max(SYSTEM_LIMITS.textCharacters);
const encoding = z.string().max(40);
const size = z.number().min(0);
const id = z.string().max(64);
/** Win32 would end a name at a NUL, and act on another key than the one that was checked. */
const registryName = z
  .string()
  .max(16_383)
  .refine((name) => !name.includes('\0'), 'a name cannot hold a NUL');

/** The start and the end of a stream, and how many bytes lay between them. */
export const Printed = z.object({ head: z.string(), omitted: size, tail: z.string() });
export type Printed = z.infer<typeof Printed>;

const Kind = z.enum(['file', 'folder', 'link']);

export const FileEntry = z.object({ name: z.string(), kind: Kind, size, modified: z.number(), hidden: z.boolean() });
export type FileEntry = z.infer<typeof FileEntry>;

const Hive = z.enum(['HKCU', 'HKLM', 'HKCR', 'HKU', 'HKCC']);
export const RegistryKey = z.object({ hive: Hive, parts: z.array(registryName.regex(/^[^\\]{1,255}$/)).max(512) });
export type RegistryKey = z.infer<typeof RegistryKey>;

export function keyPath({ hive, parts }: RegistryKey): string {
  return [hive, ...parts].join('\\');
}

/** Keys that lie deeper by their path, but are a hive or a key directly under one by another. */
const VITAL_ALIASES =
  /^(HKU\\[^\\]+\\[^\\]+|HK(LM|CU|U\\[^\\]+)\\Software\\(Classes|WOW6432Node)|HKLM\\System\\(CurrentControlSet|ControlSet\d+))$/i;

/** Whether a key is a hive or lies directly under one. The agent never deletes such a key. */
export function isVitalKey(key: RegistryKey): boolean {
  return key.parts.length < 2 || VITAL_ALIASES.test(keyPath(key));
}

/** `data` may be only the start of a value of `size` bytes. */
export const RegistryValue = z.object({ name: z.string(), type: z.int(), data, size });
export type RegistryValue = z.infer<typeof RegistryValue>;

/**
 * One of the server's config files, key files or folders. A host that shares a disk with the server knows it by a path
 * of its own, so it is recognised by its last names and by its time and size.
 */
export const ServerFile = z.object({
  names: z.array(z.string().min(1).max(255)).min(1).max(SYSTEM_LIMITS.folderDepth),
  /** How many of the last names do not exist yet. The time is that of the folder above them. */
  missing: z.int().min(0).max(SYSTEM_LIMITS.folderDepth),
  modified: z.number(),
  size: size.optional(),
});
export type ServerFile = z.infer<typeof ServerFile>;

const onDisk = { path, serverFiles: z.array(ServerFile).max(SYSTEM_LIMITS.serverFiles).optional() };
const processIdentity = { pid: z.int(), name: z.string() };
const writing = { ...onDisk, content: text, encoding: encoding.optional(), append: z.boolean() };
const wrote = { path, written: size, size, encoding, existed: z.boolean(), matches: z.boolean() };
const relocation = { ...onDisk, destination: path, overwrite: z.boolean() };
const relocated = { path, destination: path, kind: Kind, replaced: z.boolean() };

export const VARIABLE_NAME = /^[A-Za-z_]\w{0,63}$/;

const script = {
  command: z.string().max(SYSTEM_LIMITS.scriptCharacters),
  timeoutMs: z
    .number()
    .min(1)
    .max(SYSTEM_LIMITS.shellSeconds * 1000),
  /** An error, or a program that fails, ends the script. */
  stopOnError: z.boolean().optional(),
  variables: z.record(z.string().regex(VARIABLE_NAME), z.string()).optional(),
};
/** No `exitCode` means that time ran out. */
const ran = { exitCode: z.number().optional(), stdout: Printed, stderr: Printed };

export const systemMethods = {
  'shell.run': once(script, ran),

  'file.read': repeatable(
    { ...onDisk, encoding: encoding.optional(), offset: z.int().min(1), limit: z.int().min(1).optional() },
    {
      path,
      size,
      encoding,
      /** The bytes were not UTF-8, so the host's legacy code page was used. */
      guessed: z.boolean(),
      lines: z.array(z.string()),
      /** The last line is longer than a page, and only its start is here. */
      cut: z.boolean(),
      /** Present when the read reached the end of the file. */
      totalLines: z.int().optional(),
    },
  ),
  /** With `onlyNew`, a file that exists is refused. */
  'file.write': once({ ...writing, onlyNew: z.boolean().optional() }, wrote),
  'file.copy': once(relocation, relocated),
  'file.move': once(relocation, relocated),
  'file.delete': once({ ...onDisk, recursive: z.boolean() }, { path, kind: Kind }),
  'file.list': repeatable(
    {
      ...onDisk,
      pattern: z.string().max(1000).optional(),
      recursive: z.boolean(),
      hidden: z.boolean(),
      offset: z.int().min(1).max(SYSTEM_LIMITS.listOffset),
      limit: z.int().min(1).max(SYSTEM_LIMITS.listedEntries),
    },
    { path, entries: z.array(FileEntry), total: z.int(), hidden: z.int(), unreadable: z.int(), complete: z.boolean() },
  ),
  'file.info': repeatable(onDisk, {
    path,
    kind: Kind,
    size,
    created: z.number(),
    modified: z.number(),
    accessed: z.number(),
    attributes: z.array(z.string()),
    target: z.string().optional(),
    entries: z.int().optional(),
  }),

  'registry.get': repeatable({ key: RegistryKey, name: registryName }, { value: RegistryValue }),
  'registry.list': repeatable(
    { key: RegistryKey },
    { keys: z.array(z.string()), values: z.array(RegistryValue), keyCount: z.int(), valueCount: z.int() },
  ),
  'registry.set': once(
    { key: RegistryKey, name: registryName, type: z.int().min(0).max(11), data },
    { before: RegistryValue.optional(), matches: z.boolean() },
  ),
  'registry.delete': once({ key: RegistryKey, name: registryName.optional() }, { gone: z.boolean() }),

  'process.list': repeatable(
    {
      name: z.string().max(260).optional(),
      pid: z.int().optional(),
      sort: z.enum(['memory', 'cpu', 'name']),
      limit: z.int().min(1).max(SYSTEM_LIMITS.listedEntries),
    },
    /** `cpu` is a share of all processors, from 0 to 1. */
    { processes: z.array(z.object({ ...processIdentity, cpu: z.number(), memory: size })), total: z.int() },
  ),
  'process.kill': once(
    { name: z.string().max(260).optional(), pid: z.int().optional(), force: z.boolean() },
    {
      processes: z.array(
        z.object({
          ...processIdentity,
          outcome: z.union([z.enum(['closed', 'terminated', 'running', 'denied']), Protection]),
          /** The process is still running because it has no window that could be asked to close. */
          windowless: z.boolean().optional(),
        }),
      ),
    },
  ),

  'clipboard.get': repeatable(
    {},
    { text: z.string().optional(), length: z.int(), holds: z.array(z.enum(['image', 'files', 'other'])) },
  ),
  'clipboard.set': once({ text }, { matches: z.boolean() }),
  'notification.show': once(
    { title: z.string().max(200), message: z.string().max(2000), appId: z.string().max(128).optional() },
    { as: z.enum(['toast', 'balloon']), cut: z.boolean() },
  ),

  /** A small transfer comes in the result, and then leaves nothing to close. */
  'transfer.offer': repeatable({ id, ...onDisk }, { path, name: z.string(), manifest: data, skipped: z.int(), whole }),
  'transfer.seek': repeatable({ id, offset: size }, {}),
  'transfer.read': repeatable({ id, offset: size, length: size.max(SYSTEM_LIMITS.transferChunkBytes) }, { data }),
  'transfer.digest': repeatable({ id }, { sha256: z.string() }),
  /** Given `whole`, this call also writes, commits and closes the transfer. */
  'transfer.begin': once(
    { id, ...onDisk, name: z.string(), manifest: data, overwrite: z.boolean(), whole },
    { path, received: size },
  ),
  /** This only fills the staging area that `transfer.begin` opened, where a chunk that comes twice is ignored. */
  'transfer.write': repeatable({ id, offset: size, data }, {}),
  'transfer.commit': once({ id, sha256: z.string() }, {}),
  'transfer.close': repeatable({ id, discard: z.boolean() }, {}),
};
