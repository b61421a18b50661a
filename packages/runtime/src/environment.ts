import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import manifest from '../../../package.json' with { type: 'json' };

export const VERSION: string = manifest.version;

/** Node's flags for a server that runs all day and mostly waits. By default V8 lets its heap grow to three times an idle Node. */
export const SMALL_HEAP = ['--max-semi-space-size=1', '--optimize-for-size', '--v8-pool-size=1'];

export type Environment = Readonly<Record<string, string | undefined>>;

/** No shell expands a `~` in a config file, or in the arguments and variables that an MCP client starts a server with. */
export function expandHome(path: string): string {
  return /^~($|[\\/])/.test(path) ? join(homedir(), path.slice(1)) : path;
}

/** Where config, keys and logs live. */
export function homeFolder(env: Environment): string {
  return env.DESKWIRE_HOME ? resolve(expandHome(env.DESKWIRE_HOME)) : join(homedir(), '.deskwire');
}

/** Finds a setting's variable under Deskwire's prefix, or else under the one that Windows-MCP uses. */
export function variable(env: Environment, name: string): { name: string; value: string } | undefined {
  for (const full of [`DESKWIRE_${name}`, `WINDOWS_MCP_${name}`]) {
    const value = env[full]?.trim();
    if (value) return { name: full, value };
  }
  return undefined;
}

export function isSwitchedOn(env: Environment, name: string): boolean {
  return /^(1|true|yes|on)$/i.test(variable(env, name)?.value ?? '');
}
