import { join } from 'node:path';
import { type Credential, KeyText, newKey } from '@deskwire/protocol';
import { didYouMean } from '@deskwire/runtime/suggest';
import { readTextFile, SetupError } from '@deskwire/runtime/text-file';
import { removeToml, setToml } from '@deskwire/runtime/toml-edit';
import { readTomlFile, table } from '@deskwire/runtime/toml-file';
import { z } from 'zod';
import type { AgentHome } from '../guards/guard.ts';
import { type Policy } from '../model/call.ts';
import { POLICY_FIELDS } from './policy-schema.ts';

const NAME = /^[A-Za-z0-9_-]{1,64}$/;

/** Servers that come through `attach` share one key. `name` is what commands call it, and `link` names its links. */
export const LOCAL = { name: 'local', link: '(local)' };

const KeyFile = table({
  version: z.literal(1, 'this agent reads version 1. Upgrade it, or move the file away and add keys again').optional(),
  keys: z.record(z.string(), table({ key: KeyText, ...POLICY_FIELDS })).default({}),
  local: table(POLICY_FIELDS).optional(),
});
type KeyFile = z.infer<typeof KeyFile>;

/**
 * Each key's policy, by the name of its links, as of the last time that the file could be read. The agent reads it at
 * every handshake and whenever it changes, so a call costs no look at the disk, and a broken file changes nothing.
 */
const inForce = new WeakMap<AgentHome, Map<string, Policy>>();

export function keyFileIn(home: AgentHome): string {
  return join(home.folder, 'agent-keys.toml');
}

function read(home: AgentHome): KeyFile {
  const file = readTomlFile(keyFileIn(home), KeyFile) ?? { keys: {} };
  const policies = new Map<string, Policy>();
  for (const [name, { view_only, tools, folders, hidden_programs }] of Object.entries(file.keys))
    policies.set(name, { view_only, tools, folders, hidden_programs });
  // An editor that is saving leaves the file empty or missing for a moment.
  const blank = file.version === undefined && policies.size === 0;
  policies.set(LOCAL.link, file.local ?? (blank ? inForce.get(home)?.get(LOCAL.link) : undefined) ?? {});
  inForce.set(home, policies);
  return file;
}

export function readKeys(home: AgentHome): Credential[] {
  return Object.entries(read(home).keys).map(([name, { key }]) => ({ name, key }));
}

/** Returns undefined for a key that is gone, and for every key until the file has once been read. */
export function policyInForce(home: AgentHome, link: string): Policy | undefined {
  try {
    if (!inForce.has(home)) read(home);
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
  }
  return inForce.get(home)?.get(link);
}

/** Sets the limits that `changes` has, and removes those that it has as `undefined`. */
function save(home: AgentHome, text: string, section: string[], changes: Policy): void {
  const changed = Object.entries(changes).reduce(
    (sofar, [field, value]) =>
      value === undefined ? removeToml(sofar, [...section, field]) : setToml(sofar, [...section, field], value),
    text,
  );
  home.write(keyFileIn(home), changed);
  read(home);
}

function textOf(home: AgentHome): string {
  const text = readTextFile(keyFileIn(home));
  return text?.trim() ? text : 'version = 1\n';
}

function noSuchKey(name: string, names: string[]): SetupError {
  return new SetupError(`There is no key "${name}".${didYouMean(name, names)} "deskwire-agent keys list" names them.`);
}

export function addKey(home: AgentHome, name: string, policy: Policy = {}): string {
  const file = keyFileIn(home);
  if (!NAME.test(name) || name === '__proto__')
    throw new SetupError(`"${name}" cannot name a key. Use 1 to 64 letters, digits, - or _.`);
  if (name === LOCAL.name)
    throw new SetupError(`"${name}" stands for the servers on this machine, which need no key. Choose another name.`);
  if (readKeys(home).some((known) => known.name === name)) {
    throw new SetupError(
      `${file} already has a key named "${name}". Choose another name, or run "deskwire-agent keys revoke ${name}" first.`,
    );
  }
  const key = newKey();
  save(home, setToml(textOf(home), ['keys', name, 'key'], key), ['keys', name], policy);
  return key;
}

/** Returns the key's whole policy after the change. */
export function changePolicy(home: AgentHome, name: string, changes: Policy): Policy {
  const names = readKeys(home).map((known) => known.name);
  const named = names.includes(name);
  if (!named && name !== LOCAL.name) throw noSuchKey(name, [...names, LOCAL.name]);
  save(home, textOf(home), named ? ['keys', name] : ['local'], changes);
  return policyInForce(home, named ? name : LOCAL.link) ?? {};
}

/** Returns a name that no key has, as near to `wanted` as the rules allow. */
export function freeKeyName(home: AgentHome, wanted: string): string {
  const stem =
    wanted
      .replace(/[^A-Za-z0-9-]+/g, '-')
      .replace(/^-+|-+$/g, '')
      .slice(0, 56) || 'client';
  const taken = new Set([LOCAL.name, ...readKeys(home).map(({ name }) => name)]);
  let name = stem;
  for (let count = 2; taken.has(name); count += 1) name = `${stem}-${count}`;
  return name;
}

export function removeKey(home: AgentHome, name: string): void {
  const file = keyFileIn(home);
  const names = readKeys(home).map((known) => known.name);
  if (!names.includes(name)) throw noSuchKey(name, names);
  home.write(file, removeToml(readTextFile(file) ?? '', ['keys', name]));
}
