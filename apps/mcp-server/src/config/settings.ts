import { join, resolve } from 'node:path';
import { MAX_ELEMENTS } from '@deskwire/protocol';
import { type Environment, expandHome, homeFolder, isSwitchedOn, variable } from '@deskwire/runtime/environment';
import { type Log, openLog } from '@deskwire/runtime/log';
import { didYouMean } from '@deskwire/runtime/suggest';
import { SetupError } from '@deskwire/runtime/text-file';
import { readTomlFile, table } from '@deskwire/runtime/toml-file';
import { z } from 'zod';
import { besideConfig, defaultConfigFile, inheritedFolder, namedConfigFile } from './config-file.ts';
import { Host, type HostSettings, hostSettings } from './hosts.ts';
import { type SavedHttp, sections, type Transport } from './sections.ts';
import { type ToolChoice, toolChoice, type ToolFlags } from './tool-choice.ts';

export interface Settings {
  /** The config file that was read, or where one would be. */
  file: string;
  home: string;
  hosts: ReadonlyMap<string, HostSettings>;
  defaultHost: string | undefined;
  /** The files that the hosts come from, or would come from if they existed. */
  hostFiles: string[];
  debug: boolean;
  tools: ToolChoice;
  profiles: string[];
  plugins: string[];
  savedTransport: Transport;
  /** The HTTP settings as written. They are checked only when HTTP is served, so they cannot stop a stdio server. */
  savedHttp: SavedHttp;
  /** The folders that Transfer may use, when the config names them. */
  transferFolders: string[] | undefined;
  /** Config, keys, profiles and plugins, which no tool may read or write. */
  privatePaths: string[];
  screenshotScale: number;
  tree: TreeSettings;
  /** Whether a config with no hosts means this machine's own desktop, where it has one. */
  impliesLocal: boolean;
}

const ConfigFile = table({
  version: z.literal(1, 'this release reads version 1. Upgrade Deskwire').optional(),
  default_host: z.string().optional(),
  hosts: z.record(z.string(), Host).default({}),
  ...sections,
});

function screenshotScale(env: Environment): number {
  const found = variable(env, 'SCREENSHOT_SCALE');
  const scale = Number(found?.value ?? 1);
  if (scale >= 0.1 && scale <= 1) return scale;
  throw new SetupError(`${found?.name} is "${found?.value}". Set it to a number from 0.1 to 1.`);
}

function distinctFiles(paths: readonly string[] = []): string[] {
  return [...new Set(paths.map((path) => resolve(expandHome(path))))];
}

/** A flag comes before the environment, which comes before the config file. */
export function loadSettings(flags: { config?: string; debug?: boolean } & ToolFlags, env: Environment): Settings {
  const home = homeFolder(env);
  const named = namedConfigFile(flags, env);
  const file = named ?? defaultConfigFile(home);
  const config = readTomlFile(file, ConfigFile);
  if (!config && named !== undefined)
    throw new SetupError(`${file} does not exist. Correct the path given to --config.`);
  const hosts = new Map(
    Object.entries(config?.hosts ?? {}).map(([name, host]) => [name, hostSettings(file, name, host)]),
  );
  const defaultHost = config?.default_host;
  if (defaultHost !== undefined && !hosts.has(defaultHost)) {
    const hint = didYouMean(defaultHost, [...hosts.keys()]) || ' Add that section, or name a host that has one.';
    throw new SetupError(`${file}: default_host: there is no [hosts.${defaultHost}].${hint}`);
  }
  const debug = flags.debug ?? isSwitchedOn(env, 'DEBUG');
  const besideFile = (path: string): string => besideConfig(file, path);
  const keyFiles = [...Object.values(config?.hosts ?? {}).map((host) => host.key_file), config?.server?.ssl_keyfile];
  const [profiles, plugins] = [distinctFiles(flags.profile), distinctFiles(flags.plugin)];
  return {
    profiles,
    plugins,
    tools: toolChoice(flags, env, { name: `${file}: tools.exclude`, value: config?.tools?.exclude?.join(',') }),
    savedTransport: config?.server?.transport ?? 'stdio',
    savedHttp: { ...config?.server, ...config?.security },
    transferFolders: config?.transfer?.folders?.map(besideFile),
    privatePaths: [
      file,
      home,
      homeFolder({}),
      inheritedFolder(),
      ...profiles,
      ...plugins,
      ...[variable(env, 'SSL_KEYFILE')].flatMap((found) => (found ? resolve(expandHome(found.value)) : [])),
      ...keyFiles.flatMap((path) => (path ? besideFile(path) : [])),
    ],
    file,
    home,
    hosts,
    defaultHost,
    hostFiles: [
      file,
      ...(named === undefined ? [join(home, 'config.toml')] : []),
      ...Object.values(config?.hosts ?? {}).flatMap((host) => (host.key_file ? besideFile(host.key_file) : [])),
    ],
    debug,
    screenshotScale: screenshotScale(env),
    tree: treeSettings(env),
    impliesLocal: !/^(0|false|no|off)$/i.test(variable(env, 'LOCAL_DESKTOP')?.value ?? ''),
  };
}

/** Opens the server's log. Unless `quiet` is false, only warnings and errors also go to stderr. */
export function serverLog({ home, debug }: Pick<Settings, 'home' | 'debug'>, quiet = true): Log {
  return openLog({ file: join(home, 'logs', 'server.log'), debug, quiet });
}

export const SILENT_LOG: Log = { error() {}, warn() {}, info() {}, debug() {} };

export interface TreeSettings {
  maxElements: number;
  /** Programs whose controls are never read. */
  excludeProcesses: string[];
  profile: boolean;
}

export function treeSettings(env: Environment): TreeSettings {
  const found = variable(env, 'MAX_TREE_ELEMENTS');
  const wanted = Number(found?.value ?? 500);
  if (!Number.isInteger(wanted) || wanted < 1)
    throw new SetupError(`${found?.name} is "${found?.value}". Set it to a whole number from 1 to ${MAX_ELEMENTS}.`);
  const names = (variable(env, 'EXCLUDE_PROCESSES')?.value ?? '').split(/[,;]/).map((name) => name.trim());
  return {
    maxElements: Math.min(wanted, MAX_ELEMENTS),
    excludeProcesses: names.filter(Boolean),
    profile: isSwitchedOn(env, 'PROFILE_SNAPSHOT'),
  };
}
