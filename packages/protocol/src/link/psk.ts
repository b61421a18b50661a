import { createHash, randomBytes } from 'node:crypto';
import { z } from 'zod';

/** A 256-bit pre-shared key, as it is written in a file. */
export const KeyText = z
  .string()
  .trim()
  .regex(/^[0-9a-f]{64}$/i, 'a key is 64 hexadecimal digits, as printed by "deskwire-agent keys add"');

export function newKey(): string {
  return randomBytes(32).toString('hex');
}

/** Returns the PSK identity of a key. TLS sends that in the clear, so it is a digest and not the key's name. */
export function keyIdentity(key: string): string {
  return createHash('sha256').update('deskwire key identity\0').update(key, 'hex').digest('hex').slice(0, 32);
}
