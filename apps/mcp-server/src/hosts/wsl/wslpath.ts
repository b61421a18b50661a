import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { promisify } from 'node:util';

export function onPath(program: string): string[] {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  return folders.map((folder) => join(folder, program));
}

/** The usual folders are searched too, since an MCP client may have replaced the PATH. */
function findWslpath(): string | undefined {
  if (process.platform !== 'linux') return undefined;
  return [...onPath('wslpath'), '/usr/bin/wslpath', '/bin/wslpath'].find((file) => existsSync(file));
}

/**
 * WSL puts wslpath in every distribution. It is a better sign than the WSL_* variables, which MCP clients strip, and
 * than the kernel's name, which containers share.
 */
export function inWsl(): boolean {
  return findWslpath() !== undefined;
}

async function wslpath(direction: '-u' | '-w', path: string): Promise<string | undefined> {
  try {
    // wslpath fails in a working folder that has been deleted.
    const options = { cwd: '/', timeout: 10_000 };
    const { stdout } = await promisify(execFile)(findWslpath() ?? 'wslpath', [direction, path], options);
    return stdout.replace(/\n$/, '') || undefined;
  } catch {
    return undefined;
  }
}

/** Translates an absolute Windows path. Returns undefined for one on a drive that is not mounted. */
export function linuxPath(windows: string): Promise<string | undefined> {
  return wslpath('-u', windows);
}

/** Translates an absolute Linux path that exists. Links are followed. */
export function windowsPath(linux: string): Promise<string | undefined> {
  return wslpath('-w', linux);
}
