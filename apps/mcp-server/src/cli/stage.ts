import { dirname, join, win32 } from 'node:path';
import { homeFolder } from '@deskwire/runtime/environment';
import { replaceFile } from '@deskwire/runtime/private-file';
import { SetupError } from '@deskwire/runtime/text-file';
import {
  findNode,
  findUser,
  NoWindowsNode,
  ownNode,
  remember,
  stagedAgent,
  type WindowsSide,
  type WindowsUser,
} from '../hosts/wsl/windows-side.ts';
import { inWsl } from '../hosts/wsl/wslpath.ts';
import { downloadNode, readNode, type WindowsNode } from './node-download/node-release.ts';

export interface StageFlags {
  downloadNode?: boolean;
  node?: string;
}

const say = (line: string): void => void process.stderr.write(`${line}\n`);

function useNode(user: WindowsUser, { program, licence, arch }: WindowsNode): Promise<WindowsSide['node']> {
  if (arch === 'arm64' && user.arch !== 'arm64')
    throw new SetupError('that Node is for arm64, and this Windows is x64. Give the x64 one.');
  if (licence) replaceFile(join(dirname(ownNode(user)), 'LICENSE'), licence, 0o644);
  replaceFile(ownNode(user), program, 0o755);
  return findNode(user);
}

async function chooseNode(user: WindowsUser, flags: StageFlags, home: string): Promise<WindowsSide['node']> {
  if (flags.node !== undefined) return useNode(user, readNode(flags.node));
  try {
    return await findNode(user);
  } catch (error) {
    if (!flags.downloadNode || !(error instanceof NoWindowsNode)) throw error;
    return useNode(user, await downloadNode(user.arch, { home, env: process.env, say }));
  }
}

export async function stageCommand(flags: StageFlags): Promise<void> {
  if (!inWsl())
    throw new SetupError(
      'this is not WSL, so there is nothing to stage. On Windows the server needs no preparation; for another machine, run "deskwire bundle".',
    );
  const home = homeFolder(process.env);
  const user = await findUser();
  const side = { folder: user.folder, node: await chooseNode(user, flags, home) };
  const [node, script] = await stagedAgent(side);
  remember(home, side);
  process.stdout.write(
    `The agent is staged in ${win32.dirname(win32.dirname(script))}\nIt runs on Node ${side.node.version} (${side.node.arch}) at ${node}\n`,
  );
}
