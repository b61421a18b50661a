import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { type Environment, expandHome, homeFolder, variable } from '@deskwire/runtime/environment';
import { writePrivateFile } from '@deskwire/runtime/private-file';
import { readTextFile } from '@deskwire/runtime/text-file';
import { setToml } from '@deskwire/runtime/toml-edit';
import { readTomlFile } from '@deskwire/runtime/toml-file';
import { z } from 'zod';
import { sections } from './sections.ts';

const Paths = z.object({
  server: sections.server,
  transfer: sections.transfer,
  hosts: z
    .record(z.string(), z.object({ key_file: z.string().optional(), command: z.array(z.string()).optional() }))
    .default({}),
});

/** Returns a config's text with absolute paths, so that it means the same files when it is saved elsewhere. */
function withAbsolutePaths(file: string): string {
  const { server, transfer, hosts = {} } = readTomlFile(file, Paths) ?? {};
  const absolute = (path: string): string => (isAbsolute(expandHome(path)) ? path : resolve(dirname(file), path));
  let text = readTextFile(file) ?? '';
  for (const key of ['ssl_certfile', 'ssl_keyfile'] as const)
    if (server?.[key]) text = setToml(text, ['server', key], absolute(server[key]));
  for (const [name, host] of Object.entries(hosts)) {
    if (host.key_file) text = setToml(text, ['hosts', name, 'key_file'], absolute(host.key_file));
    const [program = '', ...args] = host.command ?? [];
    if (/[\\/]/.test(program)) text = setToml(text, ['hosts', name, 'command'], [absolute(program), ...args]);
  }
  return transfer?.folders ? setToml(text, ['transfer', 'folders'], transfer.folders.map(absolute)) : text;
}

/** Returns the config to read and the one to write. They differ while only Windows-MCP's config exists. */
export function configFiles(flags: { config?: string }, env: Environment): { source: string; target: string } {
  const named = namedConfigFile(flags, env);
  if (named !== undefined) return { source: named, target: named };
  return { source: defaultConfigFile(homeFolder(env)), target: join(homeFolder(env), 'config.toml') };
}

/** Rewrites the config and returns its path. The first write of Deskwire's own file copies Windows-MCP's. */
export function updateConfig(flags: { config?: string }, env: Environment, edit: (text: string) => string): string {
  const { source, target } = configFiles(flags, env);
  writePrivateFile(target, edit(source === target ? (readTextFile(target) ?? '') : withAbsolutePaths(source)));
  return target;
}

/** Resolves a path that is written in the config `file`. */
export function besideConfig(file: string, path: string): string {
  return resolve(dirname(file), expandHome(path));
}

/** Returns the config file that a flag or a variable names, if one does. */
export function namedConfigFile(flags: { config?: string }, env: Environment): string | undefined {
  const named = flags.config ?? variable(env, 'CONFIG')?.value;
  return named === undefined ? undefined : resolve(expandHome(named));
}

/** Returns the folder in which Windows-MCP keeps its config. */
export function inheritedFolder(): string {
  return join(homedir(), '.windows-mcp');
}

/** Returns Deskwire's own config file, or Windows-MCP's if only that one exists. */
export function defaultConfigFile(home: string): string {
  const ours = join(home, 'config.toml');
  return [ours, join(inheritedFolder(), 'config.toml')].find((file) => existsSync(file)) ?? ours;
}
