// Runs Windows programs from WSL. The kernel hands an .exe to WSL through a binfmt_misc entry.
import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { decodeText } from '@deskwire/runtime/encoding';
import { SetupError } from '@deskwire/runtime/text-file';
import { linuxPath, onPath } from './wslpath.ts';

const RUN_MS = 20_000;
const SWITCH_ON =
  'Set enabled = true under [interop] in /etc/wsl.conf, run "wsl --shutdown" in Windows, and start WSL again.';
const OVER_NETWORK = 'Or reach Windows over the network: run "deskwire-agent install" and "deskwire-agent pair" there.';

function readOrEmpty(file: string): string {
  try {
    return decodeText(readFileSync(file));
  } catch {
    return '';
  }
}

function isSwitchedOff(conf: string): boolean {
  const sections = conf.split(/^(?=[ \t]*\[)/m).filter((section) => /^\s*\[\s*interop\s*\]/i.test(section));
  return sections.some((section) => /^\s*enabled\s*=\s*"?(false|0)\b/im.test(section));
}

/**
 * `off` is certain. It is `doubtful` where the entries cannot be read, or where wsl.conf has it off: that file is read
 * only when the distribution starts, and WSL 2 has one entry for all distributions.
 */
export function interopState(root = '/'): 'on' | 'off' | 'doubtful' {
  const entry = (name: string): string => readOrEmpty(join(root, 'proc/sys/fs/binfmt_misc', name));
  const isEnabled = (name: string): boolean => entry(name).startsWith('enabled');
  if (entry('status') === '') return 'doubtful';
  if (!isEnabled('status') || !['WSLInterop', 'WSLInterop-late'].some(isEnabled)) return 'off';
  return isSwitchedOff(readOrEmpty(join(root, 'etc/wsl.conf'))) ? 'doubtful' : 'on';
}

/** Returns stdout. It runs in the program's own folder, because cmd.exe refuses a UNC path, as any Linux folder is. */
export function runWindows(program: string, args: string[]): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const options = { cwd: dirname(program), encoding: 'buffer', timeout: RUN_MS, killSignal: 'SIGKILL' } as const;
    execFile(program, args, options, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      const said = stderr
        .toString()
        .replace(/[\s\p{C}\ufffd]+/gu, ' ')
        .trim()
        .slice(0, 200);
      const status = typeof error.code === 'number' ? `status ${error.code}` : (error.code ?? error.signal);
      reject(new SetupError(error.killed ? `no answer in ${RUN_MS / 1000} s` : said || String(status)));
    }).stdin?.end();
  });
}

async function findCmd(): Promise<string> {
  const usual = await linuxPath('C:\\Windows\\System32\\cmd.exe');
  const found = [...(usual === undefined ? [] : [usual]), ...onPath('cmd.exe')].find((file) => existsSync(file));
  if (found !== undefined) return found;
  throw new SetupError(
    `Windows' drive is not mounted in WSL, so the agent cannot be started. Set enabled = true under [automount] in /etc/wsl.conf and run "wsl --shutdown" in Windows. ${OVER_NETWORK}`,
  );
}

/** Returns the Windows user's environment variables, with their names in capitals. */
export async function windowsEnvironment(): Promise<Map<string, string>> {
  // With no entry the C library would run an .exe as a shell script, so it is not tried.
  if (interopState() === 'off')
    throw new SetupError(
      `WSL interop is switched off, so no Windows program can be started. ${SWITCH_ON} ${OVER_NETWORK}`,
    );
  const cmd = await findCmd();
  // /u prints UTF-16, where the console's code page would lose letters of the user's name. /d skips AutoRun.
  const output = await runWindows(cmd, ['/d', '/u', '/c', 'set']).catch((error: Error) => {
    throw new SetupError(
      `${cmd} did not run (${error.message}), so WSL interop seems to be switched off. ${SWITCH_ON} ${OVER_NETWORK}`,
    );
  });
  const lines = output.toString('utf16le').matchAll(/^\ufeff?([^=\r\n]+)=(.*)$/gm);
  return new Map(Array.from(lines, ([, name = '', value = '']) => [name.toUpperCase(), value]));
}
