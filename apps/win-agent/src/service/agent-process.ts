// Puts the agent together, in the process that has claimed the session.
import { watchFile } from 'node:fs';
import { join } from 'node:path';
import { type Address, type Credential, formatAddress, Listener } from '@deskwire/protocol';
import { homeFolder, VERSION } from '@deskwire/runtime/environment';
import { type Log, openLog } from '@deskwire/runtime/log';
import { errorCode } from '@deskwire/runtime/text-file';
import { Coordinator } from '../desktop/coordinator.ts';
import { Guards } from '../guards/guards.ts';
import { chooseHotkeys } from '../guards/stop-switch/hotkeys.ts';
import { StopSwitchThread } from '../guards/stop-switch/thread.ts';
import type { Agent } from '../methods/method.ts';
import { systemClock } from '../model/clock.ts';
import { sessionState } from '../model/desktop.ts';
import { loadWindows } from '../native/load.ts';
import { pathEnvironment } from '../system/files/paths.ts';
import { createTransfers } from '../system/transfers.ts';
import { createDispatcher } from './dispatcher.ts';
import { explainNative, type Installation } from './installation.ts';
import { keyFileIn, policyInForce, readKeys } from './key-store.ts';
import { PairingCodes } from './pairing-codes.ts';
import { localCredential, PipeServer } from './pipe-server.ts';
import { keepListening, listenOn, savedAddress, savedHotkeys } from './settings.ts';
import { DesktopProcess } from './workers/desktop.ts';
import { printHelper } from './workers/helpers.ts';
import { PictureProcess } from './workers/pictures.ts';
import { SystemWorkers } from './workers/system.ts';

const KEY_WATCH_MS = 2000;
const RETRY_MS = 15_000;

function logged<T>(log: Log, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    log.error(error instanceof Error ? error.message : String(error));
    return undefined;
  }
}

/** Retries in the background until it succeeds, since another program may hold a port or pipe, or the network may be down. */
async function persist(attempt: () => Promise<unknown>, onFirstFailure?: (error: unknown) => unknown): Promise<void> {
  await attempt().catch((error: unknown) => {
    onFirstFailure?.(error);
    setTimeout(() => void persist(attempt), RETRY_MS).unref();
  });
}

/** Without `address` the agent runs in the background, and listens on the network only if pairing has turned that on. */
export async function startAgent(
  installation: Installation,
  { address, debug }: { address?: Address; debug: boolean },
): Promise<void> {
  const { home } = installation;
  const native = await loadWindows().catch(explainNative);
  const { desktop } = await import('../controls/desktop.ts');
  const log = openLog({ file: join(home.folder, 'logs', 'agent.log'), debug });
  const tasks = new DesktopProcess(desktop, log);
  await tasks.process.start().catch(explainNative);
  const pictures = new PictureProcess();
  const codes = new PairingCodes(home);
  const local = localCredential(home);
  // A file that has become unreadable lets nobody new in, but ends no link: it may be in the middle of an edit.
  const keys = (): Credential[] | undefined => logged(log, () => readKeys(home));
  // A server or an earlier agent of this user keeps its keys in the usual places, wherever this agent's are.
  const ownFolders = [...new Set([home.folder, homeFolder(process.env), homeFolder({})])];
  const guards = new Guards({ home, log, clock: systemClock, desktop }, (key) => policyInForce(home, key));
  const { stopSwitch } = guards;
  const agent: Agent = {
    guards,
    native,
    camera: pictures,
    transfers: createTransfers(pathEnvironment(native.desktopFolder), ownFolders),
    desktop: new Coordinator({
      desktop,
      clock: systemClock,
      tasks,
      print: printHelper(),
      capturer: pictures,
      onError: (error) => log.error(`Watching for effects failed: ${String(error)}`),
    }),
    status: () => ({
      session: sessionState(desktop.sessionFacts()),
      agent: { pid: process.pid, residentBytes: process.memoryUsage.rss() },
      desktop: tasks.process.status,
    }),
  };
  const hotkeys = chooseHotkeys(logged(log, () => savedHotkeys(home)) ?? {});
  const switchUi = installation.hasDesktop
    ? new StopSwitchThread({ stopSwitch, hotkeys, log, wakeThread: native.wakeThread })
    : undefined;
  if (switchUi) stopSwitch.attach(switchUi);
  if (stopSwitch.paused) log.warn('The agent is paused, as it was before. "deskwire-agent resume" ends that.');
  const listener: Listener = new Listener({
    software: `deskwire-agent ${VERSION}`,
    credentials: () => [...(keys() ?? []), ...(logged(log, () => codes.credentials()) ?? [])],
    handlers: createDispatcher(agent, new SystemWorkers(ownFolders, () => listener.origins())),
    onLink: ({ peer, key, closed }) =>
      log.info(`Link from ${peer}${key ? ` with key ${key}` : ''} ${closed ? `ended: ${closed}` : 'is up'}.`),
    onCall: ({ key, method, ms, fault }) =>
      log.debug(`${key} ${method} ${Math.round(ms)} ms ${fault?.message ?? 'ok'}`),
  });
  const reload = (): void => {
    const valid = keys();
    if (valid) listener.keepOnly([local, ...valid, ...(logged(log, () => codes.credentials()) ?? [])]);
  };
  watchFile(keyFileIn(home), { interval: KEY_WATCH_MS, persistent: false }, reload);

  const pipes = new PipeServer({
    listener,
    local,
    replaceable: !address && !installation.elevatedInstall,
    reload,
    stopSwitch,
    lease: () => guards.leases.status({ client: local.name }).lease,
    report: () => ({
      version: VERSION,
      pid: process.pid,
      background: !address,
      elevated: installation.user.elevated,
      desktop: sessionState(desktop.sessionFacts()),
      listening: listener.addresses(),
      links: listener.keysInUse(),
      paused: stopSwitch.paused,
      hotkeys: switchUi?.describe(),
    }),
    async pair(wanted, seconds) {
      const bound = await keepListening(listener, home, wanted);
      log.info(`Made a pairing code for ${formatAddress(bound)}.`);
      return { address: bound, secret: codes.issue(seconds) };
    },
    exit(why) {
      log.info(`Stopping: ${why}.`);
      // The delay gives the log a moment to be written.
      setTimeout(() => process.exit(0), 50);
    },
  });
  const listenAsSaved = async (): Promise<void> => {
    const saved = savedAddress(home);
    if (saved && listener.addresses().length === 0) await listenOn(listener, saved);
  };
  if (address) await listenOn(listener, address);
  else await persist(listenAsSaved, (error) => log.error(error instanceof Error ? error.message : String(error)));
  await persist(
    () => pipes.listen(installation.sessionPipe),
    (error) => log.error(`Another program holds ${installation.sessionPipe} (${errorCode(error)}).`),
  );
  if (installation.hasDesktop) await persist(() => pipes.listen(installation.userPipe));
  else log.warn('This session has no desktop. Start the agent from a signed-in desktop, not as a service or over SSH.');
  const [bound] = listener.addresses();
  log.info(bound ? `Listening on ${formatAddress(bound)}.` : `Version ${VERSION} is serving this machine only.`);
}
