import { win } from './declarations/constants.ts';
import { userenv } from './declarations/system.ts';
import { POINTER_SIZE, pointerAt, wideStringAt } from './ffi.ts';
import { owned } from './resources.ts';
import { openToken } from './token.ts';

/** The `NAME=value` lines that a new logon of this user would get now, whatever this process was started with. */
export function userEnvironment(): string[] {
  using token = openToken(process.pid, win.TOKEN_DUPLICATE | win.TOKEN_IMPERSONATE);
  const out = Buffer.alloc(POINTER_SIZE);
  if (!token.value || !userenv.CreateEnvironmentBlock(out, token.value, 0)) return [];
  using block = owned(pointerAt(out), (memory) => userenv.DestroyEnvironmentBlock(memory));
  const lines: string[] = [];
  for (let at = block.value, line = wideStringAt(at); line !== ''; line = wideStringAt(at)) {
    lines.push(line);
    at += 2 * (line.length + 1);
  }
  return lines;
}
