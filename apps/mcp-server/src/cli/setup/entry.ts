// Deskwire's entry in a client's list of servers.
import { isDeepStrictEqual } from 'node:util';
import { SetupError } from '@deskwire/runtime/text-file';
import { removeToml, setToml } from '@deskwire/runtime/toml-edit';
import { readTomlFile } from '@deskwire/runtime/toml-file';
import { z } from 'zod';
import type { Client } from './clients.ts';
import { readJson, removeJson, setJson } from './json-edit.ts';
import type { SavedFile } from './saved-file.ts';

export const NAME = 'deskwire';

export type Entry = Record<string, string | string[]>;
type Table = Record<string, unknown>;

export interface Launch {
  /** The words of the command line that come before `serve`. */
  program: string[];
  config: string | undefined;
  /** Variables that Codex is to pass on, since it starts a server with only a few. */
  forwarded: string[];
}

/** With any of these keys a client would connect to a URL instead, or refuse the entry. */
// biome-ignore format: compact
const HTTP_KEYS = ['url', 'httpUrl', 'headers', 'http_headers', 'env_http_headers', 'bearer_token', 'bearer_token_env_var'];

function isTable(value: unknown): value is Table {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

function tableIn(file: SavedFile, what: string, value: unknown): Table {
  if (value === undefined || value === null) return {};
  if (isTable(value)) return value;
  throw new SetupError(`${file.path}: ${what} must hold names with their values, not a list or a single value.`);
}

/** Returns the servers that a client's file lists, and Deskwire's entry among them. */
export function readServers(client: Client, file: SavedFile): { servers: Table; existing: Table } {
  const root = client.format === 'toml' ? readTomlFile(file.path, z.unknown()) : readJson(file.path, file.text);
  const servers = tableIn(file, client.section, tableIn(file, 'the file', root)[client.section]);
  return { servers, existing: tableIn(file, `${client.section}.${NAME}`, servers[NAME]) };
}

function strings(value: unknown): string[] {
  return Array.isArray(value) ? value.map(String) : [];
}

/** Returns the flags that the user gave `serve`. Dropping one such as --exclude-tools would lift a restriction. */
function ownFlags(existing: Table, replaced: readonly string[]): string[] {
  const args = strings(existing.args);
  const flags = args.includes('serve') ? args.slice(args.indexOf('serve') + 1) : [];
  return flags.filter(
    (flag, index) => !replaced.includes(flag.split('=')[0] ?? '') && !replaced.includes(flags[index - 1] ?? ''),
  );
}

export function entryFor(client: Client, { program, config, forwarded }: Launch, existing: Table): Entry {
  const [command = '', ...before] = program;
  const flags = ['--transport', 'stdio', ...(config === undefined ? [] : ['--config', config])];
  const kept = ownFlags(existing, config === undefined ? ['--transport'] : ['--transport', '--config']);
  const variables = [existing.env_vars ?? []].flat();
  // Codex also takes tables in that list, and such a list is left alone.
  const forwards = client.format === 'toml' && forwarded.length > 0 && !variables.some(isTable);
  return {
    ...((client.typed || 'type' in existing) && { type: 'stdio' }),
    command,
    args: [...before, 'serve', ...flags, ...kept],
    ...(forwards && { env_vars: [...new Set([...strings(variables), ...forwarded])] }),
  };
}

export function httpKeysIn(existing: Table): string[] {
  return HTTP_KEYS.filter((key) => key in existing);
}

/** Returns the text with the entry in it. The user's own keys, and those that are right already, are not touched. */
export function withEntry(client: Client, text: string, entry: Entry, existing: Table): string {
  const [set, remove] = client.format === 'toml' ? [setToml, removeToml] : [setJson, removeJson];
  const path = [client.section, NAME];
  if (client.format !== 'toml' && Object.keys(existing).length === 0) return setJson(text, path, entry);
  let edited = text;
  for (const [key, value] of Object.entries(entry))
    if (!isDeepStrictEqual(existing[key], value)) edited = set(edited, [...path, key], value);
  for (const key of httpKeysIn(existing)) edited = remove(edited, [...path, key]);
  return edited;
}
