import { type Environment, VERSION } from '@deskwire/runtime/environment';
import { isRunning } from '@deskwire/runtime/in-use';
import { openCatalog } from '../automation/catalog.ts';
import { POLL_MS } from '../config/follow.ts';
import { type HttpFlags, httpSettings } from '../config/http-settings.ts';
import { serverLog, type Settings } from '../config/settings.ts';
import { newId } from '../hosts/host.ts';
import { Hosts } from '../hosts/hosts.ts';
import {
  clientConfig,
  defaultKeyFile,
  httpEntry,
  makeDefaultKey,
  needsDefaultKey,
  readDefaultKey,
} from '../serve/http/client-setup.ts';
import { startHttp } from '../serve/http/server.ts';
import { Session } from '../session/session.ts';

const PARENT_POLL_MS = 500;

function onParentGone(then: () => void): void {
  const parent = process.ppid;
  setInterval(() => isRunning(parent) || then(), PARENT_POLL_MS).unref();
}

export async function serveHttp(
  loaded: Settings,
  reload: () => Settings,
  flags: HttpFlags & { exitWithParent?: boolean },
  env: Environment,
): Promise<void> {
  const given = httpSettings(flags, env, loaded);
  const keyless = await needsDefaultKey(given);
  const kept = keyless ? readDefaultKey(loaded.home) : undefined;
  const defaultKey = keyless ? (kept ?? makeDefaultKey(loaded.home)) : undefined;
  const http = { ...given, authKey: given.authKey ?? defaultKey };
  const settings = { ...loaded, privatePaths: [...loaded.privatePaths, ...(http.tls ? [http.tls.keyFile] : [])] };
  const log = serverLog(settings, false);
  const catalog = await openCatalog(settings, log, { pollMs: POLL_MS });
  const hosts = new Hosts(settings, log);
  hosts.follow(reload);
  const signalled = new Promise<string>((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGBREAK']) process.once(signal, () => resolve(signal));
    if (flags.exitWithParent) onParentGone(() => resolve('the end of its parent'));
  });
  const newSession = (): Session => new Session(newId(), hosts, settings, log, catalog);
  const server = await startHttp(http, hosts, newSession, log);
  if (defaultKey !== undefined) {
    log.info(
      `Clients must send the key in ${defaultKeyFile(loaded.home)}. For one that cannot, pass --allow-unauthenticated.`,
    );
    // A service manager logs what is printed, so there the key is shown only once.
    if (kept === undefined || process.stdout.isTTY)
      process.stdout.write(`${clientConfig(httpEntry({ ...http, port: server.port }, defaultKey))}\n`);
  }
  log.info(
    `deskwire ${VERSION} is serving MCP on ${server.url} with ${settings.hosts.size} host(s) from ${settings.file}.`,
  );
  if (flags.transport === undefined)
    log.info(`That file chose ${http.transport}. A client that starts this server must pass --transport stdio.`);
  log.info(`Stopping on ${await signalled}.`);
  await server.close();
  await hosts.close();
  process.stderr.write('', () => process.exit(0));
}
