// The programs that come with Windows, for the parts of Deskwire that load no native code.
import { spawnSync } from 'node:child_process';
import { win32 } from 'node:path';
import { SetupError } from './text-file.ts';

const TOOL_MS = 30_000;

/** System programs are run by their full path, since the PATH may hold a namesake, such as Git's `whoami`. */
export function systemPath(...parts: string[]): string {
  return win32.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', ...parts);
}

/** The output is in the console's language and code page: show it, and rely on its ASCII alone. */
export function runTool(name: string, args: readonly string[]): { ok: boolean; output: string } {
  const { status, stdout, stderr, error } = spawnSync(systemPath(`${name}.exe`), args, {
    stdio: ['ignore', 'pipe', 'pipe'],
    encoding: 'utf8',
    windowsHide: true,
    timeout: TOOL_MS,
  });
  return { ok: status === 0, output: error?.message ?? `${stdout}${stderr}`.replace(/\s+/g, ' ').trim() };
}

let knownSid: string | undefined;

/** The security identifier of this process's user. Unlike a name, it is the same in every language. */
export function userSid(): string {
  if (knownSid !== undefined) return knownSid;
  const { output } = runTool('whoami', ['/user']);
  knownSid = output.match(/S-1(-\d+)+/g)?.at(-1);
  if (knownSid !== undefined) return knownSid;
  throw new SetupError(`"whoami /user" did not name this user (${output}). Check that it runs in a terminal.`);
}

export function changeAccess(path: string, args: readonly string[]): void {
  const { ok, output } = runTool('icacls', [path, ...args, '/q']);
  if (!ok)
    throw new SetupError(`${path} cannot be made private (${output}). Use a folder of your own on an NTFS drive.`);
}
