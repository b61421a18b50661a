import { ole32, shell32 } from './declarations/shell.ts';
import { win } from './declarations/constants.ts';
import { POINTER_SIZE, pointerAt, wideStringAt } from './ffi.ts';
import { owned } from './resources.ts';

/** Receives a string that the shell allocates, and frees it even when the call fails. */
export function receiveString(call: (out: Buffer) => number): string | undefined {
  const out = Buffer.alloc(POINTER_SIZE);
  const result = call(out);
  using text = owned(pointerAt(out), (memory) => ole32.CoTaskMemFree(memory));
  return result >= 0 && text.value ? wideStringAt(text.value).toWellFormed() : undefined;
}

/** OneDrive and group policy move known folders. The path is not verified, since it may be on a network share. */
export function knownFolder(id: Buffer): string | undefined {
  return receiveString((out) => shell32.SHGetKnownFolderPath(id, win.KF_FLAG_DONT_VERIFY, 0, out));
}
