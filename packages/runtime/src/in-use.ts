import { open, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { errorCode } from './text-file.ts';

/** Whether a program in this folder is running. Windows may allow renaming its folder, but never writing its file. */
export async function isInUse(folder: string): Promise<boolean> {
  const names = await readdir(folder, { recursive: true });
  for (const name of names.filter((file) => /\.(exe|node)$/.test(file))) {
    try {
      await (await open(join(folder, name), 'r+')).close();
    } catch (error) {
      if (errorCode(error) !== 'ENOENT') return true;
    }
  }
  return false;
}

/** A process that this user may not signal counts as running too. */
export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) !== 'ESRCH';
  }
}
