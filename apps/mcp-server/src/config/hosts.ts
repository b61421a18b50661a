import { dirname } from 'node:path';
import { type Address, KeyText, LIMITS, parseAddress } from '@deskwire/protocol';
import { expandHome } from '@deskwire/runtime/environment';
import { readTextFile, SetupError } from '@deskwire/runtime/text-file';
import { table } from '@deskwire/runtime/toml-file';
import { z } from 'zod';
import { besideConfig } from './config-file.ts';

export type HostRoute =
  | { addresses: Address[]; key: string }
  /** The command runs in the config's folder. */
  | { command: string[]; cwd: string }
  | { local: true };

export type HostSettings = HostRoute & { tags?: readonly string[] };

export const HOST_NAME = /^[\p{L}\p{N}][\p{L}\p{N}._-]{0,63}$/u;
export const HOST_NAME_RULE = 'name a host with up to 64 letters, digits, dots, - and _';
export const TAG_RULE = 'write a tag with up to 64 letters, digits, dots, - and _, such as "win11"';
export const MAX_TAGS = 32;
export const ADDRESS_RULE = 'write it as "name-or-IP:port", such as "192.168.1.20:8765", with a port from 1 to 65535';
const COMMAND_RULE = 'write it as a list, the program first: ["ssh", "vm", "deskwire-agent", "attach"]';

const Addresses = z
  .union([z.string(), z.array(z.string())], 'it must be text in quotes, or a list of such texts')
  .transform((value, context) => {
    const addresses = [value].flat().map(parseAddress);
    if (addresses.length === 0 || addresses.length > LIMITS.addresses)
      context.addIssue(`list from 1 to ${LIMITS.addresses} addresses`);
    if (addresses.includes(undefined)) context.addIssue(ADDRESS_RULE);
    return addresses.filter((address) => address !== undefined);
  });

export const Tags = z.preprocess(
  (value) => (typeof value === 'string' ? [value] : value),
  z.array(z.string()).max(MAX_TAGS, `a host has at most ${MAX_TAGS} tags`),
);

export const Host = table({
  address: Addresses.optional(),
  key: KeyText.optional(),
  key_file: z.string().optional(),
  command: z
    .array(z.string(), COMMAND_RULE)
    .refine(([program]) => program?.trim(), COMMAND_RULE)
    .optional(),
  local: z.literal(true, 'it can only be true. Remove the line, or the whole section').optional(),
  tags: Tags.refine((tags) => tags.every((tag) => HOST_NAME.test(tag)), TAG_RULE).optional(),
});
type Host = z.infer<typeof Host>;

function keyOf(file: string, where: string, host: Host): string {
  if (host.key !== undefined && host.key_file !== undefined)
    throw new SetupError(`${where}: it has both key and key_file. Remove one.`);
  if (host.key !== undefined) return host.key;
  if (host.key_file === undefined) {
    throw new SetupError(
      `${where}.key: it is missing. Run "deskwire-agent keys add NAME" on that machine and copy the key here.`,
    );
  }
  const keyFile = besideConfig(file, host.key_file);
  const text = readTextFile(keyFile);
  const key = KeyText.safeParse(text).data;
  if (key !== undefined) return key;
  const problem =
    text === undefined ? 'does not exist. Correct the path' : 'must hold just the 64 hexadecimal digits of the key';
  throw new SetupError(`${where}.key_file: ${keyFile} ${problem}.`);
}

function hostRoute(file: string, name: string, host: Host): HostRoute {
  const where = `${file}: hosts.${name}`;
  if (!HOST_NAME.test(name)) throw new SetupError(`${where}: ${HOST_NAME_RULE}.`);
  const ways = (['address', 'command', 'local'] as const).filter((way) => host[way] !== undefined);
  if (ways.length > 1) throw new SetupError(`${where}: it has both ${ways[0]} and ${ways[1]}. Remove one.`);
  if (ways.length === 0)
    throw new SetupError(`${where}.address: it is missing. Add it, as text in quotes, or else command or local.`);
  if (host.address) return { addresses: host.address, key: keyOf(file, where, host) };
  if (host.key !== undefined || host.key_file !== undefined)
    throw new SetupError(`${where}: only a host with an address has a key. Remove the key.`);
  // The arguments stay as they are, since a ~ in one may be meant for the far side.
  const [program, ...args] = host.command ?? [];
  return program === undefined ? { local: true } : { command: [expandHome(program), ...args], cwd: dirname(file) };
}

export function hostSettings(file: string, name: string, host: Host): HostSettings {
  return { ...hostRoute(file, name, host), ...(host.tags && { tags: [...new Set(host.tags)] }) };
}

/** Returns a text that is equal for settings that reach the same agent in the same way. It contains the key. */
export function routeText(host: HostSettings): string {
  return JSON.stringify({ ...host, tags: undefined });
}
