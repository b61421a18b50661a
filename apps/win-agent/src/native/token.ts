// Reads a process's access token: its user, its integrity level and that user's environment.
import { win } from './declarations/constants.ts';
import { SID_AND_ATTRIBUTES } from './declarations/structs.ts';
import { advapi32, userenv } from './declarations/system.ts';
import { addressOf, POINTER_SIZE, pointerAt, wideStringAt } from './ffi.ts';
import { openProcess } from './processes.ts';
import { type Owned, owned } from './resources.ts';

/** The handle is 0 when the process is gone, or closed to this user. */
function openToken(pid: number, access = 0): Owned {
  using target = openProcess(pid);
  const out = Buffer.alloc(POINTER_SIZE);
  const opened = target.value && advapi32.OpenProcessToken(target.value, win.TOKEN_QUERY | access, out);
  return owned(opened && pointerAt(out));
}

/** Returns the numbers of a SID in a process's token, for an information class that starts with a SID_AND_ATTRIBUTES. */
function sidOf(pid: number, kind: number): number[] | undefined {
  using token = openToken(pid);
  const answer = Buffer.alloc(128);
  if (!token.value || !advapi32.GetTokenInformation(token.value, kind, answer, answer.length, Buffer.alloc(4)))
    return undefined;
  // The SID lies in the same buffer: a revision, a count, a 48-bit authority, and that many 32-bit parts.
  const sid = answer.subarray(SID_AND_ATTRIBUTES.read(answer).Sid - addressOf(answer));
  const parts = Array.from({ length: sid.readUInt8(1) }, (_, index) => sid.readUInt32LE(8 + 4 * index));
  return [sid.readUInt8(0), sid.readUIntBE(2, 6), ...parts];
}

/** The SID of the user that a process runs as. */
export function userOf(pid: number): string | undefined {
  const sid = sidOf(pid, win.TokenUser);
  return sid && `S-${sid.join('-')}`;
}

/** The mandatory level of a process, such as 0x2000 for a normal one and 0x3000 for an elevated one. */
export function integrityOf(pid: number): number | undefined {
  return sidOf(pid, win.TokenIntegrityLevel)?.at(-1);
}

export function isElevated(pid: number): boolean {
  return (integrityOf(pid) ?? 0) >= win.SECURITY_MANDATORY_HIGH_RID;
}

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
