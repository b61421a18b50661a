import { setImmediate as yieldTurn } from 'node:timers/promises';
import { VERSION } from '@deskwire/runtime/environment';
import { openCatalog } from '../automation/catalog.ts';
import { POLL_MS } from '../config/follow.ts';
import { serverLog, type Settings } from '../config/settings.ts';
import { newId } from '../hosts/host.ts';
import { Hosts } from '../hosts/hosts.ts';
import { serveStdio } from '../serve/mcp/server.ts';
import { Session } from '../session/session.ts';

function clientGone(): Promise<void> {
  return new Promise((resolve) => {
    process.stdin.once('end', resolve).once('close', resolve);
    process.stdout.on('error', () => resolve());
    process.once('SIGINT', () => resolve()).once('SIGTERM', () => resolve());
  });
}

export async function serve(settings: Settings, reload: () => Settings): Promise<void> {
  const log = serverLog(settings, false);
  const catalog = await openCatalog(settings, log, { pollMs: POLL_MS });
  const hosts = new Hosts(settings, log);
  const gone = clientGone();
  const session = new Session(newId(), hosts, settings, log, catalog);
  const server = await serveStdio(session, log);
  hosts.follow(reload);
  log.info(`deskwire ${VERSION} is serving MCP on stdio with ${settings.hosts.size} host(s) from ${settings.file}.`);
  await gone;
  // Requests that arrived with the end of input and need no host are still answered.
  await yieldTurn();
  await server.close();
  session.close();
  await hosts.close();
  process.stdout.write('', () => process.exit(0));
}
