// `deskwire install` and `uninstall` manage a logon task for the HTTP server. Each returns the text to print.
import { once } from 'node:events';
import { existsSync, realpathSync } from 'node:fs';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Address, formatAddress } from '@deskwire/protocol';
import { type Environment, homeFolder, SMALL_HEAP } from '@deskwire/runtime/environment';
import {
  endTask,
  registerTask,
  removeTask,
  runTask,
  taskExists,
  taskFile,
  taskName,
} from '@deskwire/runtime/logon-task';
import { readTextFile, SetupError } from '@deskwire/runtime/text-file';
import { setToml } from '@deskwire/runtime/toml-edit';
import { userSid } from '@deskwire/runtime/windows-tools';
import { openCatalog } from '../automation/catalog.ts';
import { isLoopback } from '../config/addresses.ts';
import { updateConfig } from '../config/config-file.ts';
import { type HttpFlags, type HttpSettings, httpSettings, mcpUrl } from '../config/http-settings.ts';
import { loadSettings, type Settings, SILENT_LOG } from '../config/settings.ts';
import type { ToolFlags } from '../config/tool-choice.ts';
import { newSecret } from '../serve/http/authentication.ts';
import { clientConfig, httpEntry, needsDefaultKey, readDefaultKey } from '../serve/http/client-setup.ts';
import { bindAddresses } from '../serve/http/listener.ts';
import { readIdentity } from '../serve/http/tls.ts';
import { isTemporaryCopy } from './setup/system-info.ts';

export interface InstallFlags
  extends Pick<HttpFlags, 'transport' | 'host' | 'port' | 'allowUnauthenticated'>,
    Pick<ToolFlags, 'profile' | 'plugin' | 'builtinTools'> {
  config?: string;
  force?: boolean;
}

const ENDING_MS = 5000;

function serverTask(): string {
  if (process.platform === 'win32') return taskName('server', userSid());
  throw new SetupError(
    'logon tasks are for Windows. Here, run "deskwire serve --transport streamable-http" from your service manager.',
  );
}

/** Reports now whatever would stop the server, since the task has no window in which to report it. */
async function check(http: HttpSettings): Promise<string[]> {
  if (http.port === 0) throw new SetupError('clients could not find a server on port 0. Give --port a number.');
  if (http.tls) readIdentity(http.tls);
  if (http.authKey !== undefined || http.oauth || (await needsDefaultKey(http))) return [];
  if (!(await bindAddresses(http.host)).every(isLoopback) && !http.allowInsecureRemote)
    throw new SetupError(
      `the server would refuse to listen on ${http.host} without authentication. Run "deskwire auth" first.`,
    );
  return ['The config holds no key, so whoever reaches that port can operate the desktop. "deskwire auth" makes one.'];
}

/** Returns the flags of `serve` that add tools, with full paths. It throws for a file that would stop the server. */
export async function toolOptions(settings: Settings): Promise<string[]> {
  await openCatalog({ ...settings, tools: {} }, SILENT_LOG);
  return [
    ...settings.profiles.flatMap((file) => ['--profile', file]),
    ...settings.plugins.flatMap((file) => ['--plugin', file]),
    ...(settings.tools.addedOnly ? ['--no-builtin-tools'] : []),
  ];
}

async function answers({ host, port }: Address): Promise<boolean> {
  const socket = connect(port, { '0.0.0.0': '127.0.0.1', '::': '::1' }[host] ?? host);
  const connected = await once(socket, 'connect', { signal: AbortSignal.timeout(ENDING_MS) }).then(
    () => true,
    () => false,
  );
  socket.destroy();
  return connected;
}

/** Task Scheduler ends only the console that it started, so this waits until the server's port has closed too. */
async function endServer(name: string, home: string): Promise<string[]> {
  const [, host, port] = /--host (\S+) --port (\d+)/.exec(readTextFile(taskFile(name, home)) ?? '') ?? [];
  endTask(name);
  if (host === undefined) return [];
  const address = { host, port: Number(port) };
  for (const limit = performance.now() + ENDING_MS; await answers(address); await sleep(100)) {
    if (performance.now() > limit)
      return [`A server still answers on ${formatAddress(address)}. End its node.exe in Task Manager, or sign out.`];
  }
  return [];
}

export async function install(flags: InstallFlags, env: Environment): Promise<string> {
  const name = serverTask();
  const script = realpathSync(process.argv[1] ?? '');
  if (isTemporaryCopy(script))
    throw new SetupError(
      'this copy of Deskwire is in a temporary folder of npx or the like. Install it with "npm install --global" first.',
    );
  const settings = loadSettings(flags, env);
  // The task does not get this terminal's variables.
  const http = httpSettings(flags, {}, settings);
  const warnings = await check(http);
  const added = await toolOptions(settings);
  const replacing = taskExists(name);
  if (replacing && !flags.force) throw new SetupError(`the logon task "${name}" exists. Add --force to replace it.`);

  // The key goes into the config, since the task may have another home folder than this terminal.
  const key = (await needsDefaultKey(http)) ? (readDefaultKey(settings.home) ?? newSecret()) : undefined;
  const withKey = (text: string): string => (key === undefined ? text : setToml(text, ['server', 'auth_key'], key));
  const config = key === undefined && existsSync(settings.file) ? settings.file : updateConfig(flags, env, withKey);
  const options = ['--transport', http.transport, '--host', http.host, '--port', String(http.port), '--config', config];
  if (flags.allowUnauthenticated) options.push('--allow-unauthenticated');
  if (replacing) warnings.push(...(await endServer(name, settings.home)));
  registerTask(
    {
      name,
      description: "Keeps Deskwire's MCP server running while this user is signed in.",
      user: userSid(),
      elevated: false,
      command: [
        realpathSync(process.execPath),
        ...SMALL_HEAP,
        script,
        'serve',
        ...options,
        ...added,
        '--exit-with-parent',
      ],
    },
    settings.home,
  );

  const when = runTask(name) ? 'now' : 'within a minute';
  const entry =
    key === undefined
      ? []
      : [`Saved a key in ${config}. Add this to the client's config:`, clientConfig(httpEntry(http, key))];
  return [
    `The logon task "${name}" serves ${mcpUrl(http)}, starting ${when} and at every sign-in.`,
    ...warnings,
    ...entry,
  ].join('\n');
}

export async function uninstall(env: Environment): Promise<string> {
  const name = serverTask();
  if (!taskExists(name)) return 'There is no logon task to remove.';
  const home = homeFolder(env);
  const warnings = await endServer(name, home);
  removeTask(name, home);
  return [`Removed the logon task "${name}".`, ...warnings].join('\n');
}
