// Finds what staging needs from the Windows around this distribution: the user's folder, and a suitable Node.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, win32 } from 'node:path';
import { replaceFile } from '@deskwire/runtime/private-file';
import { SetupError } from '@deskwire/runtime/text-file';
import { z } from 'zod';
import { type Architecture, ARCHITECTURES, isArchitecture, NODE_NEEDED, nodeProblem } from '../local/agent-files.ts';
import { stageAgent } from '../local/staging.ts';
import { interopState, runWindows, windowsEnvironment } from './interop.ts';
import { linuxPath } from './wslpath.ts';

const Folder = z.object({ windows: z.string(), linux: z.string() });
const Node = z.object({ file: z.string(), version: z.string(), arch: z.enum(ARCHITECTURES), stamp: z.string() });
const Remembered = z.object({ version: z.literal(1), folder: Folder, node: Node });
export type WindowsSide = Pick<z.infer<typeof Remembered>, 'folder' | 'node'>;

export interface WindowsUser {
  /** Deskwire's folder in the user's local app data. */
  folder: WindowsSide['folder'];
  arch: Architecture;
  variables: Map<string, string>;
}

/**
 * A version manager's node.exe is a shim or lies behind a link that lasts for one shell, so the real one is asked for.
 * A shim may pass this through cmd.exe, so the separator, a bar, is not written out.
 */
const PROBE = '[process.versions.node,process.arch,fs.realpathSync(process.execPath)].join(String.fromCharCode(124))';

export class NoWindowsNode extends SetupError {}

function stampOf(file: string): string {
  const { size, mtimeMs } = statSync(file);
  return `${size}@${mtimeMs}`;
}

export async function findUser(): Promise<WindowsUser> {
  const variables = await windowsEnvironment();
  const appData = variables.get('LOCALAPPDATA') ?? '';
  const linux = appData && (await linuxPath(appData));
  if (!linux || !existsSync(linux))
    throw new SetupError(
      `Windows' LOCALAPPDATA ("${appData}") is not a folder that WSL can reach. Mount its drive, or correct the variable in Windows.`,
    );
  return {
    folder: { windows: win32.join(appData, 'Deskwire'), linux: join(linux, 'Deskwire') },
    arch: variables.get('PROCESSOR_ARCHITECTURE') === 'ARM64' ? 'arm64' : 'x64',
    variables,
  };
}

/** Returns where `deskwire stage` puts a Node of its own. */
export function ownNode({ folder }: WindowsUser): string {
  return join(folder.linux, 'node', 'node.exe');
}

/** Windows' own PATH is searched, because WSL may be set not to append it, and a client may have replaced ours. */
async function candidates(user: WindowsUser): Promise<Set<string>> {
  const { variables } = user;
  const folders = [
    ...(variables.get('PATH') ?? '').replaceAll('"', '').split(';'),
    win32.join(variables.get('PROGRAMFILES') ?? '', 'nodejs'),
  ].filter((folder) => /^[a-z]:\\/i.test(folder));
  const files = await Promise.all(folders.map((folder) => linuxPath(win32.join(folder, 'node.exe'))));
  return new Set([ownNode(user), ...files].flatMap((file) => (file !== undefined && existsSync(file) ? file : [])));
}

export async function findNode(user: WindowsUser): Promise<WindowsSide['node']> {
  const refused: string[] = [];
  for (const candidate of await candidates(user)) {
    try {
      const [version = '', arch = '', real = ''] = String(await runWindows(candidate, ['-p', PROBE]))
        .trim()
        .split('|');
      const problem = real === '' ? 'is not Node' : nodeProblem({ version, arch });
      if (problem === undefined && isArchitecture(arch)) {
        const file = (await linuxPath(real)) ?? candidate;
        return { file, version, arch, stamp: stampOf(file) };
      }
      refused.push(`${candidate} ${problem}`);
    } catch (error) {
      refused.push(`${candidate} did not run (${error instanceof Error ? error.message : String(error)})`);
    }
  }
  throw new NoWindowsNode(
    `the agent needs ${NODE_NEEDED} on Windows, ${refused.length === 0 ? 'and none is installed there' : `but ${refused.join(', and ')}`}. ` +
      'Run "deskwire stage --download-node" in WSL for a checksum-verified copy from nodejs.org that only Deskwire uses, or install Node on Windows. Then try again.',
  );
}

const memoryIn = (home: string): string => join(home, 'wsl.json');

export function remember(home: string, side: WindowsSide): void {
  try {
    replaceFile(memoryIn(home), `${JSON.stringify({ version: 1, ...side })}\n`, 0o600);
  } catch {
    // The file is only a cache, so without it the next start is merely slower.
  }
}

function recall(home: string): WindowsSide | undefined {
  try {
    const side = Remembered.parse(JSON.parse(readFileSync(memoryIn(home), 'utf8')));
    return side.node.stamp === stampOf(side.node.file) && existsSync(side.folder.linux) ? side : undefined;
  } catch {
    return undefined;
  }
}

/** Finding these runs two Windows programs, so the answer is cached for as long as that node.exe is unchanged. */
export async function windowsSide(home: string): Promise<WindowsSide> {
  const known = interopState() === 'on' ? recall(home) : undefined;
  if (known) return known;
  const user = await findUser();
  const side = { folder: user.folder, node: await findNode(user) };
  remember(home, side);
  return side;
}

/**
 * Returns the command line that runs the agent from WSL. Windows loads programs slowly from a distribution's files, and
 * not at all once WSL has stopped, so it is staged on Windows' own drive.
 */
export async function stagedAgent({ folder, node }: WindowsSide): Promise<[node: string, script: string]> {
  // Interop translates the program's path, and passes the arguments as they are.
  return [node.file, win32.join(folder.windows, await stageAgent(folder.linux, node.arch))];
}
