import {
  Fault,
  isVitalKey,
  keyPath,
  type Params,
  type RegistryKey,
  type RegistryValue,
  type Result,
  SYSTEM_LIMITS,
} from '@deskwire/protocol/model';
import { win } from '../declarations/constants.ts';
import { advapi32 } from '../declarations/system.ts';
import { POINTER_SIZE, pointerAt } from '../ffi.ts';
import { dword, type Owned, owned } from '../resources.ts';

const HIVES = {
  HKCU: win.HKEY_CURRENT_USER,
  HKLM: win.HKEY_LOCAL_MACHINE,
  HKCR: win.HKEY_CLASSES_ROOT,
  HKU: win.HKEY_USERS,
  HKCC: win.HKEY_CURRENT_CONFIG,
};
const LONGEST_NAME = 16_384;
const PREVIEW_BYTES = 400;
const LISTED_NAME_CHARACTERS = 300;

function check(status: number, key: RegistryKey): void {
  if (status === 0) return;
  const facts = { key: keyPath(key) };
  if (status === win.ERROR_FILE_NOT_FOUND || status === win.ERROR_KEY_DELETED) throw new Fault('keyMissing', facts);
  throw status === win.ERROR_ACCESS_DENIED
    ? new Fault('keyDenied', facts)
    : new Fault('registryFailed', { ...facts, error: status });
}

function open(key: RegistryKey, access: number, create = false): Owned {
  const out = Buffer.alloc(POINTER_SIZE);
  const [hive, path] = [HIVES[key.hive], key.parts.join('\\')];
  const status = create
    ? advapi32.RegCreateKeyExW(hive, path, 0, null, 0, access, null, out, null)
    : advapi32.RegOpenKeyExW(hive, path, 0, access, out);
  check(status, key);
  // With no path the hive's own handle may come back, which the whole process shares.
  return owned(pointerAt(out), (handle) => handle !== hive && advapi32.RegCloseKey(handle));
}

/** Reads at most `keep` bytes of a value. A value beyond the size limit comes with no data. */
function query(handle: number, key: RegistryKey, name: string, keep: number): RegistryValue | undefined {
  for (let data = Buffer.alloc(1024); ; ) {
    const [type, length] = [dword(), dword(data.length)];
    const status = advapi32.RegQueryValueExW(handle, name, null, type, data, length);
    if (status === win.ERROR_FILE_NOT_FOUND) return undefined;
    if (status !== win.ERROR_MORE_DATA) check(status, key);
    const value = { name, type: type.readUInt32LE(), size: length.readUInt32LE() };
    if (status === 0) return { ...value, data: Buffer.from(data.subarray(0, Math.min(value.size, keep))) };
    if (value.size > SYSTEM_LIMITS.registryValueBytes) return { ...value, data: Buffer.alloc(0) };
    data = Buffer.alloc(Math.max(value.size, 2 * data.length));
  }
}

export function getRegistryValue({ key, name }: Params<'registry.get'>): Result<'registry.get'> {
  using handle = open(key, win.KEY_QUERY_VALUE);
  const value = query(handle.value, key, name, 2 * SYSTEM_LIMITS.pageCharacters);
  if (!value) throw new Fault('valueMissing', { key: keyPath(key), name });
  return { value };
}

/** Checks for a value without reading its data. A key that is missing or closed to this user has no values. */
export function hasRegistryValue(key: RegistryKey, name: string): boolean {
  try {
    using handle = open(key, win.KEY_QUERY_VALUE);
    return advapi32.RegQueryValueExW(handle.value, name, null, null, null, null) === 0;
  } catch (error) {
    if (error instanceof Fault) return false;
    throw error;
  }
}

function names(next: (index: number, name: Buffer, length: Buffer) => number): string[] {
  const found: string[] = [];
  const name = Buffer.alloc(2 * LONGEST_NAME);
  while (found.length < SYSTEM_LIMITS.listedEntries) {
    const length = dword(LONGEST_NAME);
    if (next(found.length, name, length) !== 0) break;
    found.push(name.toString('utf16le', 0, 2 * length.readUInt32LE()));
  }
  return found;
}

export function listRegistryKey({ key }: Params<'registry.list'>): Result<'registry.list'> {
  using opened = open(key, win.KEY_QUERY_VALUE | win.KEY_ENUMERATE_SUB_KEYS);
  const handle = opened.value;
  const [keyCount, valueCount] = [dword(), dword()];
  check(
    advapi32.RegQueryInfoKeyW(handle, null, null, null, keyCount, null, null, valueCount, null, null, null, null),
    key,
  );
  const values = names((index, name, length) =>
    advapi32.RegEnumValueW(handle, index, name, length, null, null, null, null),
  )
    .flatMap((name) => query(handle, key, name, PREVIEW_BYTES) ?? [])
    .map((value) => ({ ...value, name: value.name.slice(0, LISTED_NAME_CHARACTERS) }));
  return {
    keys: names((index, name, length) => advapi32.RegEnumKeyExW(handle, index, name, length, null, null, null, null)),
    values,
    keyCount: keyCount.readUInt32LE(),
    valueCount: valueCount.readUInt32LE(),
  };
}

export function setRegistryValue({ key, name, type, data }: Params<'registry.set'>): Result<'registry.set'> {
  const limit = SYSTEM_LIMITS.registryValueBytes;
  if (data.length > limit) throw new Fault('limit', { what: 'bytes in a registry value', limit });
  using handle = open(key, win.KEY_QUERY_VALUE | win.KEY_SET_VALUE, true);
  const before = query(handle.value, key, name, PREVIEW_BYTES);
  check(advapi32.RegSetValueExW(handle.value, name, 0, type, Buffer.from(data), data.length), key);
  const after = query(handle.value, key, name, limit);
  return { before, matches: after?.type === type && Buffer.compare(after.data, data) === 0 };
}

export function deleteFromRegistry({ key, name }: Params<'registry.delete'>): Result<'registry.delete'> {
  if (name !== undefined) {
    using handle = open(key, win.KEY_QUERY_VALUE | win.KEY_SET_VALUE);
    const status = advapi32.RegDeleteValueW(handle.value, name);
    if (status === win.ERROR_FILE_NOT_FOUND) throw new Fault('valueMissing', { key: keyPath(key), name });
    check(status, key);
    return { gone: query(handle.value, key, name, 0) === undefined };
  }
  if (isVitalKey(key)) throw new Fault('vitalKey', { key: keyPath(key) });
  {
    using handle = open(key, win.DELETE | win.KEY_ENUMERATE_SUB_KEYS | win.KEY_QUERY_VALUE | win.KEY_SET_VALUE);
    check(advapi32.RegDeleteTreeW(handle.value, null), key);
  }
  check(advapi32.RegDeleteKeyW(HIVES[key.hive], key.parts.join('\\')), key);
  try {
    // HKCR shows the machine's key once the user's own is gone.
    using _again = open(key, win.KEY_QUERY_VALUE);
    return { gone: false };
  } catch (error) {
    return { gone: Fault.from(error).reason === 'keyMissing' };
  }
}
