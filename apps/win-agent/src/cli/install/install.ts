import { existsSync } from 'node:fs';
import { VERSION } from '@deskwire/runtime/environment';
import { registerTask, removeTask } from '@deskwire/runtime/logon-task';
import { SetupError } from '@deskwire/runtime/text-file';
import {
  findInstallation,
  type Installation,
  installRoot,
  programsFolder,
  requireOwnDesktop,
} from '../../service/installation.ts';
import { keyFileIn, readKeys } from '../../service/key-store.ts';
import { backgroundCommand, reachAgent, stopAgent } from '../../service/lifecycle.ts';
import { ask } from '../../service/pipe-client.ts';
import { saveAddress, savedAddress } from '../../service/settings.ts';
import { closeFirewall, isLoopback } from '../network.ts';
import { copyProgram, removeCopies } from './copies.ts';
import { elevatedCommand, requireAdministrator, restrictFolders } from './elevated.ts';

const say = (line: string): void => void process.stdout.write(`${line}\n`);

async function register(installation: Installation, elevated: boolean): ReturnType<typeof copyProgram> {
  const { user } = installation;
  if (elevated) restrictFolders(installation);
  const programs = programsFolder(user, elevated);
  const copy = await copyProgram(programs);
  try {
    const command = elevated ? elevatedCommand(copy) : backgroundCommand(copy, installation.home);
    const description = 'Keeps the Deskwire agent running while this user is signed in.';
    registerTask(
      { name: installation.task, description, user: user.sid, elevated, command },
      installRoot(user, elevated),
    );
  } catch (error) {
    await removeCopies(programs, (folder) => folder === copy.folder);
    throw error;
  }
  return copy;
}

export async function install({ elevated = false }: { elevated?: boolean }): Promise<void> {
  const before = await findInstallation();
  requireOwnDesktop(before);
  if (elevated) requireAdministrator(before);
  else if (before.elevatedInstall)
    throw new SetupError(
      'The agent is installed with --elevated. Give that again, or run "deskwire-agent uninstall" first.',
    );
  const running = await ask(before, { op: 'status' });
  const copy = await register(before, elevated);
  say(`Installed version ${VERSION} in ${copy.folder}.\nThe logon task "${before.task}" keeps it running.`);

  const inTerminal = running?.background === false && !elevated;
  if (inTerminal) say(`It takes over when "deskwire-agent serve" (process ${running.pid}) ends.`);
  else await stopAgent(before);
  for (const kind of new Set([elevated, false]))
    await removeCopies(programsFolder(before.user, kind), (folder) => folder !== copy.folder);
  const installation = await findInstallation();
  if (!inTerminal) {
    const { report, stream } = await reachAgent(installation, { op: 'status' }, { program: copy, preferTask: true });
    stream.destroy();
    say(`The agent is running${report.elevated && elevated ? ' as administrator' : ''} (process ${report.pid}).`);
  }
  if (elevated && !before.elevatedInstall && readKeys(before.home).length > 0)
    say('The earlier keys do not work with it, because ordinary programs could read them.');
  if (!savedAddress(installation.home)) say('To use it from another machine, run "deskwire-agent pair".');
}

export async function uninstall(): Promise<void> {
  const installation = await findInstallation();
  const installed = removeTask(installation.task, installRoot(installation.user, installation.elevatedInstall));
  say(installed ? `Removed the logon task "${installation.task}".` : 'There is no logon task to remove.');
  const saved = savedAddress(installation.home);
  if (saved) {
    saveAddress(installation.home, undefined);
    say('Listening is turned off.');
    const command = isLoopback(saved.host) ? undefined : closeFirewall(saved.port);
    if (command !== undefined) say(`To remove its firewall rule, run this as administrator:\n  ${command}`);
  }
  if (await stopAgent(installation)) say('Stopped the agent.');
  for (const folder of await removeCopies(programsFolder(installation.user, installation.elevatedInstall)))
    say(`${folder} is in use. Delete it when this command has ended.`);
  if (existsSync(keyFileIn(installation.home))) say(`The keys stay in ${keyFileIn(installation.home)}.`);
}
