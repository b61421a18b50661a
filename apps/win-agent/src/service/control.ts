// How commands on this machine talk to the running agent: over its named pipe, in TLS with the local key, one line of
// JSON each way. After `attach`, the same stream carries a link. Releases differ, so fields are only ever added.
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import { readTextFile } from '@deskwire/runtime/text-file';
import parseVersion from 'semver/functions/parse.js';
import { z } from 'zod';
import type { AgentHome } from '../guards/guard.ts';

const LONGEST_LINE = 64 * 1024;

const Address = z.object({ host: z.string(), port: z.int() });

export const Request = z.discriminatedUnion('op', [
  /** `offers` is the version that the attaching command would start in this agent's place. */
  z.object({ op: z.literal('attach'), pid: z.int(), offers: z.string().optional() }),
  z.object({ op: z.literal('status') }),
  z.object({ op: z.literal('reload') }),
  z.object({ op: z.literal('stop') }),
  z.object({ op: z.literal('pause') }),
  /** `ageMs` is how long ago the command started. */
  z.object({ op: z.literal('resume'), ageMs: z.number().min(0) }),
  z.object({ op: z.literal('pair'), address: Address, seconds: z.number().positive() }),
]);
export type Request = z.infer<typeof Request>;

export const Report = z.object({
  version: z.string(),
  pid: z.int(),
  /** False for an agent that was started with `serve`, in a terminal. */
  background: z.boolean(),
  elevated: z.boolean(),
  desktop: z.string(),
  listening: z.array(Address),
  /** The name of the key of each link. */
  links: z.array(z.string()),
  paused: z.object({ how: z.string(), by: z.string().optional(), since: z.number() }).optional(),
  lease: z.object({ key: z.string(), who: z.string().optional(), secondsLeft: z.number() }).optional(),
  /** A sentence about each hotkey. */
  hotkeys: z.string().optional(),
  /** The agent exits after this answer. */
  leaving: z.boolean().optional(),
  pairing: z.object({ secret: z.string(), address: Address }).optional(),
  error: z.string().optional(),
});
export type Report = z.infer<typeof Report>;

export function localKeyFile(home: AgentHome): string {
  return join(home.folder, 'local.key');
}

export function readLocalKey(home: AgentHome): string | undefined {
  return /^\s*([0-9a-f]{64})\s*$/i.exec(readTextFile(localKeyFile(home)) ?? '')?.[1];
}

/** Returns false for text that is not a version, which another release may send. */
export function isNewer(version: string, than: string): boolean {
  return parseVersion(version)?.compare(than) === 1;
}

export function toLine(message: Request | Report): string {
  return `${JSON.stringify(message)}\n`;
}

/** Reads one line of JSON. The other side waits for an answer after it, so no further bytes are lost. */
export async function readLine(stream: Duplex): Promise<unknown> {
  const line = await new Promise<Buffer>((resolve, reject) => {
    let bytes = Buffer.alloc(0);
    const read = (more: Buffer): void => {
      bytes = Buffer.concat([bytes, more]);
      if (bytes.length > LONGEST_LINE) stream.destroy();
      if (!more.includes('\n')) return;
      stream.off('data', read);
      resolve(bytes);
    };
    stream.on('data', read).once('close', () => reject(new Error('the connection closed')));
  });
  return JSON.parse(line.toString());
}
