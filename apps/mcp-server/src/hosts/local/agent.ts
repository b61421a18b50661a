import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type { HostCommand } from '@deskwire/protocol';
import type { Log } from '@deskwire/runtime/log';
import { SetupError } from '@deskwire/runtime/text-file';
import type { Settings } from '../../config/settings.ts';
import { stagedAgent, windowsSide } from '../wsl/windows-side.ts';
import { inWsl } from '../wsl/wslpath.ts';
import { isArchitecture, NODE_NEEDED, nodeProblem } from './agent-files.ts';
import { stageAgent } from './staging.ts';

/** Whether this server runs on Windows or in WSL, and so has a desktop to reach with no config. */
export function hasLocalDesktop(): boolean {
  return process.platform === 'win32' || inWsl();
}

/**
 * Runs the agent from a copy, since Windows locks its loaded modules and npm could then not upgrade the package. The
 * copy is not in local app data, because a client from the Store sees only a private version of that folder.
 */
async function onWindows(home: string): Promise<string[]> {
  const { execPath, versions, arch } = process;
  const problem = nodeProblem({ version: versions.node, arch });
  if (problem !== undefined || !isArchitecture(arch))
    throw new SetupError(`${execPath} ${problem}, and the agent needs ${NODE_NEEDED}. Run Deskwire with one.`);
  return [execPath, join(home, await stageAgent(home, arch))];
}

/** Returns the command whose stdio reaches `deskwire-agent attach` on this machine's Windows. */
export async function localAgentCommand(settings: Settings, log: Log): Promise<HostCommand> {
  if (process.platform === 'win32') return { command: [...(await onWindows(settings.home)), 'attach'], cwd: homedir() };
  const side = await windowsSide(settings.home);
  const [node, script] = await stagedAgent(side);
  log.debug(`The agent is staged as ${script}, for Node ${side.node.version} at ${node}.`);
  // Windows would see a folder of the distribution as a network path, which goes when WSL stops.
  return { command: [node, script, 'attach'], cwd: dirname(side.folder.linux) };
}
