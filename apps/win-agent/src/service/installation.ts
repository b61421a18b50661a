// Where this user's agent keeps its files, and how it is reached from this machine.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Fault } from '@deskwire/protocol/model';
import { homeFolder } from '@deskwire/runtime/environment';
import { taskFile, taskName } from '@deskwire/runtime/logon-task';
import { replaceFile, writePrivateFile } from '@deskwire/runtime/private-file';
import { SetupError } from '@deskwire/runtime/text-file';
import type { AgentHome } from '../guards/guard.ts';
import type * as Instance from '../native/instance.ts';
import { loadInstance } from '../native/load.ts';

export interface Installation {
  native: typeof Instance;
  user: Instance.Identity;
  /** False in a service or an SSH login. */
  hasDesktop: boolean;
  /** The agent is installed with --elevated. */
  elevatedInstall: boolean;
  home: AgentHome;
  task: string;
  sessionPipe: string;
  /** Sessions without a desktop use this pipe. The first of the user's agents that has a desktop listens on it. */
  userPipe: string;
}

export function plainHome(folder: string, owner?: string): AgentHome {
  return { folder, write: (file, content) => writePrivateFile(file, content, owner) };
}

/** The files of an elevated agent inherit this folder's access list, which admits only administrators. */
export function elevatedHome(user: Instance.Identity): AgentHome {
  return { folder: join(installRoot(user, true), 'data'), write: (file, content) => replaceFile(file, content, 0o600) };
}

export function installRoot(user: Instance.Identity, elevated: boolean): string {
  return elevated ? join(user.programFiles, 'Deskwire', user.sid) : join(user.localAppData, 'Deskwire', 'installed');
}

/** Returns the folder that holds one folder for each installed copy. */
export function programsFolder(user: Instance.Identity, elevated: boolean): string {
  return join(installRoot(user, elevated), 'program');
}

/** Returns the task's definition file, which exists exactly while a complete elevated installation does. */
function elevatedMark(user: Instance.Identity): string {
  return taskFile(taskName('agent', user.sid), installRoot(user, true));
}

export function explainNative(error: unknown): never {
  if (!(error instanceof Fault) || !('file' in error.facts)) throw error;
  throw new SetupError(
    `${error.facts.file} could not be loaded (${error.facts.detail}). Antivirus software often removes this file: ` +
      'restore it from quarantine and exclude its folder, or install Deskwire again on this machine.',
  );
}

export async function findInstallation(folder = homeFolder(process.env)): Promise<Installation> {
  if (process.platform !== 'win32') {
    throw new SetupError(
      'The agent runs on Windows, in the logon session to be operated. On this system, run "deskwire serve".',
    );
  }
  const native = await loadInstance().catch(explainNative);
  const user = native.identity();
  const elevatedInstall = existsSync(elevatedMark(user));
  if (elevatedInstall && !user.elevated) {
    throw new SetupError(
      'The agent is installed with --elevated, so only administrators may use it directly. Run this as administrator, ' +
        'or give an ordinary client a key: "deskwire-agent pair --host 127.0.0.1" in a terminal opened as administrator.',
    );
  }
  const userPipe = `\\\\.\\pipe\\deskwire-agent-${user.sid}`;
  return {
    native,
    user,
    hasDesktop: native.sessionFacts().interactive,
    elevatedInstall,
    home: elevatedInstall ? elevatedHome(user) : plainHome(folder, user.sid),
    task: taskName('agent', user.sid),
    sessionPipe: `${userPipe}-session-${user.session}`,
    userPipe,
  };
}

/** On a standard account, "Run as administrator" means another user, whose task and agent would never meet this desktop. */
export function requireOwnDesktop({ native, user }: Installation): void {
  const shell = native.shellProcess();
  if (shell === undefined || (native.userOf(shell) ?? user.sid) === user.sid) return;
  throw new SetupError(
    'This terminal runs as another user than the one signed in. Run this in an ordinary terminal, which prints anything that an administrator must do. For --elevated, sign in as an administrator.',
  );
}
