// Converts registry paths and values between the text that callers use and the bytes that Windows stores.
import type { RegistryKey, RegistryValue } from '@deskwire/protocol';
import { z } from 'zod';
import { invalid } from '../../replies/reply.ts';
import { quote } from '../../replies/text.ts';
import { parseJson } from '../arguments.ts';

export const TYPE_NAMES = ['String', 'ExpandString', 'Binary', 'DWord', 'QWord', 'MultiString'] as const;
export type TypeName = (typeof TYPE_NAMES)[number];
export const TYPES: Record<TypeName, number> = {
  String: 1,
  ExpandString: 2,
  Binary: 3,
  DWord: 4,
  MultiString: 7,
  QWord: 11,
};

const HIVES: [RegistryKey['hive'], string][] = [
  ['HKCU', 'HKEY_CURRENT_USER'],
  ['HKLM', 'HKEY_LOCAL_MACHINE'],
  ['HKCR', 'HKEY_CLASSES_ROOT'],
  ['HKU', 'HKEY_USERS'],
  ['HKCC', 'HKEY_CURRENT_CONFIG'],
];

export function parseKey(path: string): RegistryKey {
  const plain = path.trim().replace(/^(Computer\\|(Microsoft\.PowerShell\.Core\\)?Registry::)/i, '');
  // A key's name may hold a slash, as MIME types do, so slashes divide only a path that has no backslash.
  const [root = '', ...parts] = plain
    .replace(/^(\w+):/, plain.includes('\\') ? '$1\\' : '$1/')
    .split(plain.includes('\\') ? '\\' : '/')
    .filter(Boolean);
  const hive = HIVES.find((names) => names.some((name) => name === root.toUpperCase()))?.[0];
  if (!hive)
    throw invalid(
      `${quote(path)} does not start with a hive. Start it with ${HIVES.map(([name]) => name).join(', ')}, as in HKCU:\\Software\\App.`,
    );
  if (parts.some((part) => part.length > 255 || part.includes('\0')))
    throw invalid(`a key's name has at most 255 characters and no NUL. Correct ${quote(path)}.`);
  return { hive, parts };
}

function integer(text: string, type: TypeName, bits: 32 | 64): Buffer {
  const value = /^\s*(-?\d{1,20}|0x[\da-f]{1,16})\s*$/i.test(text) ? BigInt(text) : undefined;
  if (value === undefined || value >= 2n ** BigInt(bits) || value < -(2n ** BigInt(bits - 1)))
    throw invalid(
      `${quote(text, 60)} is not a ${type}. Pass a whole number that fits in ${bits} bits, such as 42 or 0x2a.`,
    );
  const bytes = Buffer.alloc(8);
  bytes.writeBigUInt64LE(BigInt.asUintN(bits, value));
  return bytes.subarray(0, bits / 8);
}

function binary(text: string): Buffer {
  const list = z.array(z.int().min(0).max(255)).safeParse(parseJson(text)).data;
  if (list) return Buffer.from(list);
  const groups = text
    .replace(/^\s*hex:/i, '')
    .split(/[\s,:-]+/)
    .filter(Boolean);
  const digits = groups.map((group) => group.replace(/^0x([\da-f])$/i, '0$1').replace(/^0x/i, ''));
  if (digits.every((group) => group.length % 2 === 0 && /^[\da-f]+$/i.test(group)))
    return Buffer.from(digits.join(''), 'hex');
  throw invalid(
    `${quote(text, 60)} is not Binary. Pass pairs of hex digits, such as "01 ff", or a list such as [1, 255].`,
  );
}

export function encodeValue(text: string, type: TypeName): Buffer {
  if (type === 'DWord' || type === 'QWord') return integer(text, type, type === 'DWord' ? 32 : 64);
  if (type === 'Binary') return binary(text);
  const lines = (): string[] => (text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/));
  const strings = type === 'MultiString' ? (z.array(z.string()).safeParse(parseJson(text)).data ?? lines()) : [text];
  if (strings.some((item) => item.includes('\0'))) throw invalid(`a ${type} cannot hold a NUL character. Use Binary.`);
  if (type !== 'MultiString') return Buffer.from(`${text}\0`, 'utf16le');
  if (strings.includes('')) throw invalid('an empty item would end a MultiString early. Leave it out.');
  return Buffer.from(`${strings.map((item) => `${item}\0`).join('')}\0`, 'utf16le');
}

/** Returns the value alone, in the form that `encodeValue` takes. */
export function plainValue({ type, data }: RegistryValue): string {
  const bytes = Buffer.from(data);
  const text = bytes.toString('utf16le');
  if (type === TYPES.String || type === TYPES.ExpandString) return text.split('\0', 1)[0] ?? '';
  if (type === TYPES.MultiString) return text.replace(/\0+$/, '').replaceAll('\0', '\n');
  return numberIn(type, bytes)?.toString() ?? bytes.toString('hex').replace(/..(?!$)/g, '$& ');
}

function numberIn(type: number, bytes: Buffer): number | bigint | undefined {
  if (type === TYPES.DWord && bytes.length === 4) return bytes.readUInt32LE();
  return type === TYPES.QWord && bytes.length === 8 ? bytes.readBigUInt64LE() : undefined;
}

function contentOf(value: RegistryValue, longest: number): string {
  const { type, data } = value;
  const plain = plainValue(value);
  if (type === TYPES.String || type === TYPES.ExpandString) return quote(plain, longest);
  if (type === TYPES.MultiString) {
    const items = Buffer.from(data).toString('utf16le').replace(/\0+$/, '').split('\0');
    return `[${plain === '' ? '' : items.map((item) => quote(item, longest)).join(', ')}]`;
  }
  const number = numberIn(type, Buffer.from(data));
  return number === undefined ? plain || '(no bytes)' : `${number} (0x${number.toString(16)})`;
}

export function typeNameOf(code: number): TypeName | undefined {
  return TYPE_NAMES.find((name) => TYPES[name] === code);
}

export function describeValue(value: RegistryValue, longest: number): string {
  const type = typeNameOf(value.type) ?? `type ${value.type}`;
  const content = contentOf(value, longest);
  const cut = content.length > longest || value.data.length < value.size;
  return `${type} ${cut ? `${content.slice(0, longest)}… [cut: it has ${value.size} bytes]` : content}`;
}
