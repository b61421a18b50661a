import { closeSync, fsyncSync, mkdirSync, openSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { errorCode, SetupError } from './text-file.ts';
import { changeAccess, userSid } from './windows-tools.ts';

const HELD_MS = 15_000;
const LONGEST_PAUSE_MS = 250;

/** Windows renames nothing that a virus scanner holds, and nothing onto a file that another process is reading. */
export function renameWithRetry(from: string, to: string): void {
  const limit = performance.now() + HELD_MS;
  for (let pause = 20; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    try {
      return renameSync(from, to);
    } catch (error) {
      if (performance.now() >= limit || !/^E(PERM|BUSY|ACCES)$/.test(errorCode(error) ?? '')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }
}

function followLinks(file: string): string {
  try {
    return realpathSync(file);
  } catch {
    return file;
  }
}

/** Replaces a file in one step, so that a failure leaves the old one whole. A link to it stays a link. */
export function replaceFile(
  file: string,
  content: string | Uint8Array,
  mode: number,
  prepare?: (draft: string) => void,
): void {
  const target = followLinks(file);
  const draft = `${target}.${process.pid}.tmp`;
  try {
    mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
    const descriptor = openSync(draft, 'w', mode);
    try {
      prepare?.(draft);
      writeFileSync(descriptor, content);
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    renameWithRetry(draft, target);
  } catch (error) {
    if (errorCode(error) !== 'ENOTDIR') rmSync(draft, { force: true });
    if (error instanceof SetupError) throw error;
    throw new SetupError(
      `${file} cannot be written (${errorCode(error)}). Check its folder's permissions and the free space.`,
    );
  }
}

/** Writes a file that only its owner can read, such as a key. `owner` saves looking up this user's SID on Windows. */
export function writePrivateFile(file: string, content: string, owner?: string): void {
  // Windows ignores the mode. The draft gets an access list of one entry while it is still empty.
  const restrict = (draft: string): void =>
    changeAccess(draft, ['/inheritance:r', '/grant:r', `*${owner ?? userSid()}:F`]);
  replaceFile(file, content, 0o600, process.platform === 'win32' ? restrict : undefined);
}
