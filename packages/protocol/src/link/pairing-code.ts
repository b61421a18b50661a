// A pairing code is "DW" and then, in Crockford's base 32: a version byte, a 256-bit secret, the agent's addresses
// (deflated, since people do type these), and four bytes of SHA-256 over all that. Letters and digits alone make it one
// word to a double click and to every shell.
import { createHash } from 'node:crypto';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { type Address, DEFAULT_PORT, formatAddress, parseAddress } from './address.ts';
import { LIMITS } from './limits.ts';

export interface PairingCode {
  secret: string;
  addresses: Address[];
}

const PREFIX = 'DW';
const VERSION = 1;
const DIGITS = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';
const SECRET_END = 33;
const CHECKSUM_BYTES = 4;
const LONGEST = 8192;
/** This dictionary is part of the code's format, so it must never change. */
const dictionary = Buffer.from('.local 10.0.0. 192.168.1 172.2 desktop-.mshome.net ');

function checksum(body: Buffer): Buffer {
  return createHash('sha256').update(body).digest().subarray(0, CHECKSUM_BYTES);
}

/** Encodes the bytes as one big number, which the version byte keeps from starting with a zero. */
function toDigits(bytes: Buffer): string {
  return BigInt(`0x${bytes.toString('hex')}`)
    .toString(32)
    .replace(/./g, (digit) => DIGITS.charAt(Number.parseInt(digit, 32)));
}

function fromDigits(digits: string): Buffer {
  const hex = Array.from(digits)
    .reduce((value, digit) => 32n * value + BigInt(DIGITS.indexOf(digit)), 0n)
    .toString(16);
  return Buffer.from(hex.length % 2 === 0 ? hex : `0${hex}`, 'hex');
}

export function formatCode({ secret, addresses }: PairingCode, version = VERSION): string {
  const list = addresses.map((address) => (address.port === DEFAULT_PORT ? address.host : formatAddress(address)));
  const packed = deflateRawSync(list.join(' '), { dictionary });
  const body = Buffer.concat([Buffer.of(version), Buffer.from(secret, 'hex'), packed]);
  return PREFIX + toDigits(Buffer.concat([body, checksum(body)]));
}

function unpack(packed: Buffer): Address[] {
  try {
    const list = inflateRawSync(packed, { dictionary, maxOutputLength: LONGEST }).toString().split(' ');
    return list.flatMap((text) => parseAddress(text) ?? []).slice(0, LIMITS.addresses);
  } catch {
    return [];
  }
}

/** Case, spaces, line breaks, hyphens, quotes and invisible marks do not matter, nor O for 0, nor I or L for 1. */
export function parseCode(text: string): PairingCode | 'notACode' | 'mistyped' | 'newer' {
  const word = text.replace(/[\s\p{Cf}\p{Pd}\p{Pi}\p{Pf}"'`]/gu, '').toUpperCase();
  if (!word.startsWith(PREFIX) || word.length > LONGEST) return 'notACode';
  const digits = word.slice(PREFIX.length).replaceAll('O', '0').replace(/[IL]/g, '1');
  if (!Array.from(digits).every((digit) => DIGITS.includes(digit))) return 'mistyped';
  const bytes = fromDigits(digits);
  const body = bytes.subarray(0, -CHECKSUM_BYTES);
  if (!checksum(body).equals(bytes.subarray(-CHECKSUM_BYTES))) return 'mistyped';
  if (body[0] !== VERSION) return 'newer';
  const addresses = unpack(body.subarray(SECRET_END));
  return addresses.length > 0 ? { secret: body.toString('hex', 1, SECRET_END), addresses } : 'mistyped';
}
