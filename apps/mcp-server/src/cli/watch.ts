import { hostname } from 'node:os';
import { join } from 'node:path';
import type { Environment } from '@deskwire/runtime/environment';
import { openLog } from '@deskwire/runtime/log';
import { SetupError } from '@deskwire/runtime/text-file';
import { loadSettings } from '../config/settings.ts';
import { Hosts } from '../hosts/hosts.ts';
import { ToolError } from '../replies/reply.ts';
import { count } from '../replies/text.ts';
import { startWall } from '../serve/wall/server.ts';
import type { CommonFlags } from './commands/common.ts';

export interface WatchFlags extends CommonFlags {
  port: number;
}

/** Expands `spec` term by term, so that a host which leaves the config takes only itself off the wall. */
function stillThere(hosts: Hosts, spec: string): string[] {
  const names = spec.split(',').flatMap((term) => {
    try {
      return hosts.select(term);
    } catch (error) {
      if (error instanceof ToolError) return [];
      throw error;
    }
  });
  return [...new Set(names)];
}

export async function watch(spec: string | undefined, flags: WatchFlags, env: Environment): Promise<void> {
  const settings = loadSettings(flags, env);
  const log = openLog({ file: join(settings.home, 'logs', 'watch.log'), debug: settings.debug, quiet: true });
  const hosts = new Hosts(settings, log);
  try {
    if (spec !== undefined) hosts.select(spec);
  } catch (error) {
    throw error instanceof ToolError ? new SetupError(error.message) : error;
  }
  const signalled = new Promise<void>((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGBREAK']) process.once(signal, () => resolve());
  });
  const names = (): string[] => stillThere(hosts, spec ?? '*');
  const user = env.USER ?? env.USERNAME;
  const who = `the wall of ${user ? `${user}@` : ''}${hostname()}`;
  const wall = await startWall({ hosts, names, port: flags.port, who, folder: import.meta.dirname, log });
  hosts.follow(() => loadSettings(flags, env));
  // The token goes to stdout alone, never through the log.
  console.log(`The wall of ${count(names().length, 'host')} is at\n\n  ${wall.url}\n`);
  console.log('Whoever has this address can watch, pause and resume. Ctrl+C ends it.');
  await signalled;
  await wall.close();
  await hosts.close();
  process.stdout.write('', () => process.exit(0));
}
