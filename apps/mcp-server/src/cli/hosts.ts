// The subcommands of `deskwire hosts`. Each function returns the text to print.
import { existsSync, mkdtempSync, realpathSync, unlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Address, formatAddress, LIMITS, parseAddress } from '@deskwire/protocol';
import type { Environment } from '@deskwire/runtime/environment';
import { writePrivateFile } from '@deskwire/runtime/private-file';
import { didYouMean } from '@deskwire/runtime/suggest';
import { SetupError } from '@deskwire/runtime/text-file';
import { removeToml, setToml, type TomlValue } from '@deskwire/runtime/toml-edit';
import { readTomlFile } from '@deskwire/runtime/toml-file';
import { z } from 'zod';
import { configFiles, namedConfigFile, updateConfig } from '../config/config-file.ts';
import {
  ADDRESS_RULE,
  HOST_NAME,
  HOST_NAME_RULE,
  type HostSettings,
  MAX_TAGS,
  TAG_RULE,
  Tags,
} from '../config/hosts.ts';
import { loadSettings, type Settings } from '../config/settings.ts';
import { knownHosts, LOCAL_HOST } from '../hosts/hosts.ts';
import { readCode, redeem } from '../hosts/pairing.ts';
import type { CommonFlags } from './commands/common.ts';

export interface AddFlags extends CommonFlags {
  ssh?: string;
  local?: boolean;
  address?: string[];
  tag?: string[];
  default?: boolean;
  force?: boolean;
}

type Entry = Record<string, TomlValue>;

/** Reads only as much of the config as an edit needs, so that a host with invalid settings can be repaired. */
const Outline = z.object({
  default_host: z.string().optional(),
  hosts: z.record(z.string(), z.object({ address: z.unknown().optional(), tags: Tags.catch([]) })).default({}),
});

function readAddresses(texts: readonly string[]): Address[] {
  if (texts.length > LIMITS.addresses)
    throw new SetupError(`a host has at most ${LIMITS.addresses} addresses. Give fewer.`);
  return texts.map((text) => {
    const address = parseAddress(text);
    if (!address) throw new SetupError(`${JSON.stringify(text)} is not an address: ${ADDRESS_RULE}.`);
    return address;
  });
}

function splitTags(texts: readonly string[]): string[] {
  return [...new Set(texts.flatMap((text) => text.split(',')).map((tag) => tag.trim().replace(/^tag:/i, '')))];
}

function checkTags(tags: string[]): string[] {
  const wrong = tags.find((tag) => !HOST_NAME.test(tag));
  if (wrong !== undefined) throw new SetupError(`${JSON.stringify(wrong)} is not a tag: ${TAG_RULE}.`);
  if (tags.length > MAX_TAGS) throw new SetupError(`a host has at most ${MAX_TAGS} tags. Give fewer.`);
  return tags;
}

function addressValue(addresses: readonly Address[]): TomlValue {
  const [only = '', ...more] = addresses.map(formatAddress);
  return more.length === 0 ? only : [only, ...more];
}

function sshCommand(destination: string): string[] {
  if (!/^[^\s-]\S*$/.test(destination))
    throw new SetupError(
      '--ssh takes one destination, such as me@vm or ssh://me@vm:2222. Put other options in ~/.ssh/config.',
    );
  // Where PowerShell is the SSH shell, the bare name would find npm's .ps1 wrapper, which passes stdin on as text.
  return ['ssh', '-T', '-o', 'BatchMode=yes', '-o', 'ConnectTimeout=4', destination, 'deskwire-agent.cmd', 'attach'];
}

function withHost(text: string, name: string, entry: Entry): string {
  const set = Object.entries(entry).reduce(
    (edited, [key, value]) => setToml(edited, ['hosts', name, key], value),
    text,
  );
  return ['address', 'key', 'key_file', 'command', 'local']
    .filter((key) => !(key in entry))
    .reduce((edited, key) => removeToml(edited, ['hosts', name, key]), set);
}

function defaultOf(settings: Settings): string | undefined {
  const names = [...knownHosts(settings).keys()];
  return settings.defaultHost ?? (names.length === 1 ? names[0] : undefined);
}

/** A pairing code works only once, so the file for its key is tested before the code is used. */
function checkWritable(file: string): void {
  const trial = `${existsSync(file) ? realpathSync(file) : file}.trial`;
  writePrivateFile(trial, '');
  unlinkSync(trial);
}

function rescue(error: unknown, name: string, entry: Entry): SetupError {
  const file = join(mkdtempSync(join(tmpdir(), 'deskwire-')), 'host.toml');
  writePrivateFile(file, withHost('', name, entry));
  const cause = error instanceof Error ? error.message : String(error);
  return new SetupError(`${cause} The pairing itself worked: move the section in ${file} into the config.`);
}

/** Creates the config if --config names a file that does not exist yet. */
function currentSettings(flags: CommonFlags, env: Environment): Settings {
  const named = namedConfigFile(flags, env);
  if (named !== undefined && !existsSync(named)) updateConfig(flags, env, (text) => text);
  return loadSettings(flags, env);
}

export async function addHost(
  name: string,
  words: readonly string[],
  flags: AddFlags,
  env: Environment,
): Promise<string> {
  if ([words.length > 0, flags.ssh !== undefined, flags.local].filter(Boolean).length !== 1)
    throw new SetupError(
      'after the name, give one of: the code from "deskwire-agent pair", --ssh DESTINATION, or --local.',
    );
  if (!HOST_NAME.test(name)) throw new SetupError(`${HOST_NAME_RULE}.`);
  if (flags.address && words.length === 0) throw new SetupError('--address goes with a pairing code. Leave it out.');
  const code = words.length > 0 ? readCode(words.join('')) : undefined;
  if (code && flags.address) code.addresses = readAddresses(flags.address);
  const tagged: Entry = flags.tag ? { tags: checkTags(splitTags(flags.tag)) } : {};
  let entry: Entry = { ...(flags.ssh === undefined ? { local: true } : { command: sshCommand(flags.ssh) }), ...tagged };

  const settings = currentSettings(flags, env);
  const implicitLocal = settings.hosts.size === 0 && knownHosts(settings).size > 0 && !flags.local;
  if ((settings.hosts.has(name) || (implicitLocal && name === LOCAL_HOST)) && !flags.force)
    throw new SetupError(`there is already a host "${name}". Choose another name, or add --force to replace it.`);
  const keepsLocal = implicitLocal && name !== LOCAL_HOST;
  // Calls that name no host go on reaching the one that they reached before.
  const before = settings.hosts.size > 0 || keepsLocal ? defaultOf(settings) : undefined;
  const chosen = flags.default ? name : before;

  const lines: string[] = [];
  if (code) {
    checkWritable(configFiles(flags, env).target);
    const paired = await redeem(name, code);
    entry = { address: addressValue(code.addresses), key: paired.key, ...tagged };
    lines.push(`Paired. The agent knows this machine's key as "${paired.name}".`);
  }
  try {
    const file = updateConfig(flags, env, (text) => {
      const added = withHost(keepsLocal ? withHost(text, LOCAL_HOST, { local: true }) : text, name, entry);
      return chosen === undefined ? added : setToml(added, ['default_host'], chosen);
    });
    lines.push(`Saved the host "${name}" in ${file}. "deskwire doctor ${name}" checks it.`);
  } catch (error) {
    throw code ? rescue(error, name, entry) : error;
  }
  if (keepsLocal) lines.push(`This machine's own desktop stays, as the host "${LOCAL_HOST}".`);
  if (chosen !== undefined && chosen !== name)
    lines.push(`Calls go to "${chosen}" unless they pass host="${name}". default_host in that file changes this.`);
  return lines.join('\n');
}

function describe(host: HostSettings): string {
  if ('addresses' in host) return host.addresses.map(formatAddress).join(', ');
  if ('local' in host) return "this machine's Windows desktop";
  return host.command.map((word) => (/^[^\s"\p{Cc}]+$/u.test(word) ? word : JSON.stringify(word))).join(' ');
}

export function listHosts(flags: CommonFlags, env: Environment): string {
  const settings = loadSettings(flags, env);
  const chosen = defaultOf(settings);
  const rows = [...knownHosts(settings)].map(([name, host]) => ({
    label: name === chosen ? `${name} (default)` : name,
    host,
  }));
  if (rows.length === 0)
    return `${settings.file} has no hosts. Run "deskwire-agent pair" on a Windows machine to add one.`;
  const width = Math.max(...rows.map(({ label }) => label.length));
  const tagsOf = ({ tags = [] }: HostSettings): string => (tags.length > 0 ? `  [${tags.join(', ')}]` : '');
  return rows.map(({ label, host }) => `${label.padEnd(width)}  ${describe(host)}${tagsOf(host)}`).join('\n');
}

function findHost(
  name: string,
  flags: CommonFlags,
  env: Environment,
): { addressed: boolean; isDefault: boolean; tags: string[] } {
  const file = configFiles(flags, env).target;
  const config = readTomlFile(file, Outline);
  const hosts = new Map(Object.entries(config?.hosts ?? {}));
  const host = hosts.get(name);
  if (host) return { addressed: host.address !== undefined, isDefault: config?.default_host === name, tags: host.tags };
  throw new SetupError(
    `${file} has no host "${name}".${didYouMean(name, [...hosts.keys()])} "deskwire hosts list" names them.`,
  );
}

export function removeHost(name: string, flags: CommonFlags, env: Environment): string {
  const { addressed, isDefault } = findHost(name, flags, env);
  const file = updateConfig(flags, env, (text) =>
    removeToml(isDefault ? removeToml(text, ['default_host']) : text, ['hosts', name]),
  );
  const revoke = addressed ? ' Its agent accepts the key until "deskwire-agent keys revoke" is run there.' : '';
  return `Removed the host "${name}" from ${file}.${isDefault ? ' It was the default.' : ''}${revoke}`;
}

export function setAddress(name: string, texts: readonly string[], flags: CommonFlags, env: Environment): string {
  const addresses = readAddresses(texts);
  if (!findHost(name, flags, env).addressed)
    throw new SetupError(
      `the host "${name}" has no address to change. Replace it with "deskwire hosts add ${name} ... --force".`,
    );
  updateConfig(flags, env, (text) => setToml(text, ['hosts', name, 'address'], addressValue(addresses)));
  return `The host "${name}" is now at ${addresses.map(formatAddress).join(', ')}.`;
}

export function changeTags(
  verb: 'tag' | 'untag',
  name: string,
  texts: readonly string[],
  flags: CommonFlags,
  env: Environment,
): string {
  const given = splitTags(texts);
  const before = findHost(name, flags, env).tags;
  const absent = given.find((tag) => !before.includes(tag));
  if (verb === 'untag' && absent !== undefined)
    throw new SetupError(
      `the host "${name}" has no tag ${JSON.stringify(absent)}.${didYouMean(absent, before)} "deskwire hosts list" shows its tags.`,
    );
  const tags =
    verb === 'tag' ? checkTags([...new Set([...before, ...given])]) : before.filter((tag) => !given.includes(tag));
  const path = ['hosts', name, 'tags'];
  updateConfig(flags, env, (text) => (tags.length > 0 ? setToml(text, path, tags) : removeToml(text, path)));
  return `The host "${name}" now has ${tags.length > 0 ? `the tags ${tags.join(', ')}` : 'no tags'}.`;
}
