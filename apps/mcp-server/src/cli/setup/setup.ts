import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { expandHome, SMALL_HEAP, variable } from '@deskwire/runtime/environment';
import { SetupError } from '@deskwire/runtime/text-file';
import { loadSettings } from '../../config/settings.ts';
import { quote } from '../../replies/text.ts';
import { parseJson } from '../../tools/arguments.ts';
import { type Client, type ClientName, CLIENTS } from './clients.ts';
import { entryFor, httpKeysIn, type Launch, NAME, readServers, withEntry } from './entry.ts';
import { isOnWindowsDrive, windowsSide } from './from-wsl.ts';
import { SavedFile } from './saved-file.ts';
import { isTemporaryCopy, type SystemInfo } from './system-info.ts';

export interface SetupFlags {
  print?: boolean;
  config?: string;
  file?: string;
}

interface Plan {
  file: SavedFile;
  text: string;
  /** Only Deskwire's entry, so that no secret of another server is shown. */
  snippet: string;
  isNew: boolean;
  notes: string[];
}

function nearestFolder(path: string): string {
  const folder = dirname(path);
  return existsSync(folder) ? folder : nearestFolder(folder);
}

function locate(client: Client, flags: SetupFlags, system: SystemInfo): { files: string[]; launch: Launch } {
  const named = flags.file === undefined ? undefined : resolve(expandHome(flags.file));
  const distro = system.platform === 'linux' ? system.env.WSL_DISTRO_NAME : undefined;
  const crosses = distro && client.graphical && (named === undefined || isOnWindowsDrive(system, nearestFolder(named)));
  const { profile, launcher } = crosses ? windowsSide(system, distro) : { profile: system, launcher: [] };
  // The config is loaded now, because a client would hide the error of a server that fails to start.
  const given = flags.config ?? variable(system.env, 'CONFIG')?.value;
  const config = given === undefined ? undefined : loadSettings({ config: given }, system.env).file;
  const forwarded = distro ? ['WSL_DISTRO_NAME', 'WSL_INTEROP'] : [];
  return {
    files: named === undefined ? client.files(profile) : [named],
    launch: { program: [...launcher, system.node, ...SMALL_HEAP, system.entry], config, forwarded },
  };
}

/** Escapes the non-ASCII characters of paths, for a file that is not in Unicode. */
function escaped(client: Client, text: string, launch: Launch): string {
  const code = (mark: string): string =>
    client.format === 'toml'
      ? `\\U${(mark.codePointAt(0) ?? 0).toString(16).padStart(8, '0')}`
      : mark.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  const paths = [...launch.program, launch.config ?? ''].map((path) => JSON.stringify(path));
  return paths.reduce((all, path) => all.replaceAll(path, () => path.replace(/\P{ASCII}/gu, code)), text);
}

function plan(client: Client, path: string, launch: Launch): Plan {
  const file = new SavedFile(path);
  const { servers, existing } = readServers(client, file);
  const entry = entryFor(client, launch, existing);
  const edited = withEntry(client, file.text, entry, existing);
  const text = file.encoding === 'latin1' ? escaped(client, edited, launch) : edited;
  const rivals = Object.keys(servers).filter(
    (name) => name !== NAME && /windows[-_]mcp/i.test(`${name} ${JSON.stringify(servers[name])}`),
  );
  const dropped = httpKeysIn(existing);
  const notes = [
    ...rivals.map(
      (name) =>
        `Note: ${quote(name)} in ${path} is Windows-MCP, whose tools have the same names. Remove it once Deskwire works.`,
    ),
    dropped.length > 0 && `Note: the entry was for HTTP. The new one is for stdio, and has no ${dropped.join(' or ')}.`,
    (file.encoding !== 'utf-8' || (file.marked && client.format === 'json')) &&
      `Warning: ${client.title} may not read ${path} as it is encoded. If so, save it as UTF-8 with no byte-order mark.`,
    client.format === 'json' &&
      parseJson(text) === undefined &&
      `Warning: ${path} has comments or trailing commas, which ${client.title} may refuse. If so, remove them.`,
  ].filter((note) => note !== false);
  return { file, text, snippet: withEntry(client, '', entry, {}), isNew: !(NAME in servers), notes };
}

function carryOut({ file, text, isNew }: Plan): string {
  if (text === file.text) return `${file.path} already has this ${NAME} entry. Nothing was changed.`;
  const backup = file.save(text);
  const done = `${isNew ? `Added ${NAME} to` : `Updated ${NAME} in`} ${file.path}.`;
  return backup === undefined ? done : `${done}\nThe file as it was: ${backup}`;
}

/** Returns what goes to stdout, and the lines for stderr. Every file is read before any is written. */
export function setup(name: ClientName, flags: SetupFlags, system: SystemInfo): { output: string; notes: string[] } {
  const client = CLIENTS[name];
  const { files, launch } = locate(client, flags, system);
  const plans = files.map((path) => {
    try {
      return plan(client, path, launch);
    } catch (error) {
      if (!(error instanceof SetupError)) throw error;
      const snippet = withEntry(client, '', entryFor(client, launch, {}), {}).trimEnd();
      throw new SetupError(
        `${error.message}\nNothing was changed. Correct it and try again, or add this by hand:\n${snippet}`,
      );
    }
  });
  const notes = [
    ...plans.flatMap((each) => each.notes),
    isTemporaryCopy(system.entry) &&
      `Warning: this copy of Deskwire is in a temporary folder of npx or the like, and the entry stops working when that is cleared. Install it with "npm install --global" and run setup again.`,
    Boolean(system.env.DESKWIRE_HOME) &&
      `Note: DESKWIRE_HOME is set here. Unless ${client.title} passes it on too, the server will use ~/.deskwire.`,
  ].filter((note) => note !== false);
  if (flags.print)
    return { output: plans[0]?.snippet ?? '', notes: [`For ${files.join(' and ')}; nothing was written.`, ...notes] };
  const lines = [...plans.map(carryOut), `${client.next} "deskwire doctor" checks the way to Windows.`];
  return { output: `${lines.join('\n')}\n`, notes };
}
