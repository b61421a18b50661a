// TLS 1.3 with a pre-shared key and no certificates: each side proves that it holds the key.
import { constants, createHash, randomBytes } from 'node:crypto';
import type { Duplex } from 'node:stream';
import { connect, createServer, type Server, type TLSSocket } from 'node:tls';
import { z } from 'zod';

const COMMON = {
  minVersion: 'TLSv1.3',
  // OpenSSL ties a key from the PSK callback to SHA-256.
  ciphers: 'TLS_AES_128_GCM_SHA256:TLS_CHACHA20_POLY1305_SHA256',
  // With session tickets, a key that has been revoked would still get back in.
  secureOptions: constants.SSL_OP_NO_TICKET,
} as const;

export class KeylessPeer extends Error {}

/** The alerts with which OpenSSL answers a key that it does not know, or one that does not match. */
const KEY_ALERTS = /ALERT_(HANDSHAKE_FAILURE|DECRYPT_ERROR|ILLEGAL_PARAMETER|UNKNOWN_PSK_IDENTITY)/;

export function refusedKey(error: unknown): boolean {
  return KEY_ALERTS.test(errorCode(error) ?? '');
}

export function secureDial(stream: Duplex, key: string): Promise<TLSSocket> {
  return new Promise((resolve, reject) => {
    const socket = connect({
      ...COMMON,
      socket: stream,
      // A peer may ignore the key and show a certificate instead. None is trusted, and the key must have been used.
      ca: [],
      checkServerIdentity: () => undefined,
      pskCallback: () => ({ identity: keyIdentity(key), psk: Buffer.from(key, 'hex') }),
    });
    socket.on('error', (error) => reject(socket.authorizationError ? new KeylessPeer() : error));
    socket.once('close', () => reject(new Error('the connection closed')));
    socket.once('secureConnect', () => {
      if (socket.isSessionReused()) resolve(socket);
      else socket.destroy(new KeylessPeer());
    });
  });
}

export interface Credential {
  name: string;
  key: string;
}

/** A TLS server that listens nowhere: emit `connection` on it with any stream. Keys are looked up per handshake. */
export function secureAcceptor<C extends Credential>(
  credentials: () => readonly C[],
  accept: (socket: TLSSocket, credential: C) => void,
): Server {
  const claimed = new WeakMap<TLSSocket, C>();
  const pskCallback = (socket: TLSSocket, identity: string): Buffer | null => {
    const credential = credentials().find(({ key }) => keyIdentity(key) === identity);
    if (!credential) return null;
    claimed.set(socket, credential);
    return Buffer.from(credential.key, 'hex');
  };
  return createServer({ ...COMMON, pskCallback }, (socket) => {
    const credential = claimed.get(socket);
    if (credential && socket.isSessionReused()) accept(socket, credential);
    else socket.destroy();
  });
}

/** Returns Node's name for a failure, such as ECONNREFUSED. */
export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}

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
