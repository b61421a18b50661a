import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { type Environment, expandHome, variable } from '@deskwire/runtime/environment';

/** What a path in the config `file` means. */
export function besideConfig(file: string, path: string): string {
  return resolve(dirname(file), expandHome(path));
}

/** The config that a flag or a variable names, if one does. */
export function namedConfigFile(flags: { config?: string }, env: Environment): string | undefined {
  const named = flags.config ?? variable(env, 'CONFIG')?.value;
  return named === undefined ? undefined : resolve(expandHome(named));
}

/** Where Windows-MCP keeps its config. */
export function inheritedFolder(): string {
  return join(homedir(), '.windows-mcp');
}

/** Ours, or else the one that Windows-MCP left. */
export function defaultConfigFile(home: string): string {
  const ours = join(home, 'config.toml');
  return [ours, join(inheritedFolder(), 'config.toml')].find((file) => existsSync(file)) ?? ours;
}
