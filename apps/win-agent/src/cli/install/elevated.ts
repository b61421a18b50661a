// An elevated agent must take neither code nor keys from anywhere that an ordinary program can write.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { replaceFile } from '@deskwire/runtime/private-file';
import { errorCode, SetupError } from '@deskwire/runtime/text-file';
import { changeAccess, systemPath } from '@deskwire/runtime/windows-tools';
import { elevatedHome, type Installation, installRoot } from '../../service/installation.ts';
import type { Copy } from './copies.ts';

const [ADMINISTRATORS, SYSTEM, USERS] = ['*S-1-5-32-544', '*S-1-5-18', '*S-1-5-32-545'];
/** An entry for this SID takes away the right that a file's owner otherwise has to change its access list. */
const OWNER_RIGHTS = '*S-1-3-4';

/** These variables make Node, OpenSSL or libvips load code or write files, and any program of the user can set them. */
// biome-ignore format: compact
const LOADING_VARIABLES = [
  'NODE_OPTIONS', 'NODE_PATH', 'NODE_COMPILE_CACHE', 'NODE_V8_COVERAGE', 'NODE_ICU_DATA', 'NODE_REDIRECT_WARNINGS',
  'OPENSSL_CONF', 'OPENSSL_MODULES', 'OPENSSL_ENGINES', 'VIPSHOME',
];

export function requireAdministrator({ user }: Installation): void {
  if (!user.elevated) throw new SetupError('--elevated needs a terminal opened as administrator. Run it again in one.');
}

function restrict(folder: string, ...readers: string[]): void {
  try {
    mkdirSync(folder, { recursive: true });
  } catch (error) {
    throw new SetupError(`${folder} cannot be created (${errorCode(error)}). Run this as administrator.`);
  }
  const grants = [`${ADMINISTRATORS}:(OI)(CI)F`, `${SYSTEM}:(OI)(CI)F`, `${OWNER_RIGHTS}:(OI)(CI)(RC)`];
  changeAccess(folder, ['/inheritance:r', '/grant:r', ...grants, ...readers.map((sid) => `${sid}:(OI)(CI)RX`)]);
}

/** Users may read the program's folder, which tells their commands that it is installed, but not the keys. */
export function restrictFolders({ user }: Installation): void {
  restrict(installRoot(user, true), USERS);
  restrict(elevatedHome(user).folder);
}

/** Returns the logon task's command: a batch file that clears `LOADING_VARIABLES`, since Node has no flag to ignore them. */
export function elevatedCommand({ folder }: Copy): string[] {
  const script = join(folder, 'start.cmd');
  const lines = [
    '@echo off',
    ...LOADING_VARIABLES.map((name) => `set ${name}=`),
    '"%~dp0node.exe" "%~dp0agent\\main.js" run',
  ];
  replaceFile(script, `${lines.join('\r\n')}\r\n`, 0o644);
  // /d leaves out the user's AutoRun commands.
  return [systemPath('cmd.exe'), '/d', '/c', 'call', script];
}
