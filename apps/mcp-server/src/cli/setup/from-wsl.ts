// From WSL, a client that is a Windows program keeps its config on the Windows side and starts the server with wsl.exe.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { win32 } from 'node:path';
import { SetupError } from '@deskwire/runtime/text-file';
import type { Profile } from './clients.ts';
import type { SystemInfo } from './system-info.ts';

const ANSWER_MS = 15_000;
const FOLDERS = ['USERPROFILE', 'APPDATA', 'LOCALAPPDATA', 'VSCODE_PORTABLE', 'VSCODE_APPDATA'];

function run({ env }: SystemInfo, program: string, ...args: string[]): Buffer | undefined {
  try {
    return execFileSync(program, args, { env, timeout: ANSWER_MS, stdio: ['ignore', 'pipe', 'ignore'] });
  } catch {
    return undefined;
  }
}

function wslpath(system: SystemInfo, form: '-u' | '-w', path: string): string | undefined {
  return run(system, 'wslpath', form, path)?.toString().replace(/\n$/, '');
}

function windowsVariables(system: SystemInfo): Map<string, string> {
  // With /u, cmd.exe prints UTF-16 instead of a code page that may lack the letters of the user's name.
  const list = (cmd: string | undefined): Buffer | undefined =>
    cmd === undefined ? undefined : run(system, cmd, '/d', '/u', '/c', 'set');
  // Windows' folders are not on the PATH where appendWindowsPath is off.
  const printed = list('cmd.exe') ?? list(wslpath(system, '-u', 'C:\\Windows\\System32\\cmd.exe'));
  const pairs = (printed?.toString('utf16le') ?? '').matchAll(/^([^=\r\n]+)=(.*)$/gm);
  return new Map([...pairs].map(([, name = '', value = '']) => [name.toUpperCase(), value]));
}

export function isOnWindowsDrive(system: SystemInfo, folder: string): boolean {
  return /^[a-z]:/i.test(wslpath(system, '-w', folder) ?? '');
}

/** Returns the Windows user's folders as WSL sees them, and the prefix with which Windows runs a command in WSL. */
export function windowsSide(system: SystemInfo, distro: string): { profile: Profile; launcher: string[] } {
  const variables = system.interop() === 'off' ? new Map<string, string>() : windowsVariables(system);
  const env = Object.fromEntries(
    FOLDERS.map((name) => [name, variables.has(name) ? wslpath(system, '-u', variables.get(name) ?? '') : undefined]),
  );
  const home = env.USERPROFILE;
  if (home === undefined || !existsSync(home))
    throw new SetupError(
      'this client is a Windows program, and your Windows profile cannot be reached from WSL. In /etc/wsl.conf set enabled=true under [interop] and [automount], then run "wsl --shutdown" in Windows and try again.',
    );
  const wsl = win32.join(variables.get('SYSTEMROOT') ?? 'C:\\Windows', 'System32', 'wsl.exe');
  // --exec leaves out the Linux shell, which would read the paths as its own syntax.
  const launcher = [wsl, '--distribution', distro, '--user', system.user(), '--exec'];
  return { profile: { platform: 'win32', env, home }, launcher };
}
