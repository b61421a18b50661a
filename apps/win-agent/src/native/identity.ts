// The user and the logon session of this process, and the mutex that allows one agent in each session.
import { Fault } from '@deskwire/protocol/model';
import { SetupError } from '@deskwire/runtime/text-file';
import { win } from './declarations/constants.ts';
import { FOLDERID_LocalAppData, FOLDERID_ProgramFiles } from './declarations/shell.ts';
import { kernel32 } from './declarations/system.ts';
import { user32 } from './declarations/user32.ts';
import { pidOf } from './hwnd.ts';
import { checked, lastError, owned } from './resources.ts';
import { knownFolder } from './shell.ts';
import { isElevated, userOf } from './token.ts';

export interface Identity {
  sid: string;
  session: number;
  elevated: boolean;
  programFiles: string;
  localAppData: string;
}

/** The process that shows the desktop or the taskbar, usually Explorer. */
export function shellProcess(): number | undefined {
  const window = user32.GetShellWindow() || user32.FindWindowExW(0, 0, 'Shell_TrayWnd', null);
  return pidOf(window) || undefined;
}

/** The folder comes from the shell, since any program of the user could have set an environment variable. */
function requireFolder(id: Buffer, name: string): string {
  const path = knownFolder(id);
  if (path !== undefined) return path;
  throw new SetupError(`Windows names no ${name} folder for this user. Run this as a user who has signed in before.`);
}

export function identity(): Identity {
  const sid = userOf(process.pid);
  if (sid === undefined) throw new Fault('systemCall', { call: 'GetTokenInformation', ...lastError() });
  const session = Buffer.alloc(4);
  checked('ProcessIdToSessionId', kernel32.ProcessIdToSessionId(process.pid, session));
  return {
    sid,
    session: session.readUInt32LE(),
    elevated: isElevated(process.pid),
    programFiles: requireFolder(FOLDERID_ProgramFiles, 'Program Files'),
    get localAppData() {
      return requireFolder(FOLDERID_LocalAppData, 'local AppData');
    },
  };
}

const SESSION_MUTEX = 'Local\\deskwire-agent';

/** Returns false when this logon session has an agent already. The claim lasts until the process ends. */
export function claimSession(): boolean {
  const mutex = kernel32.CreateMutexW(null, 0, SESSION_MUTEX);
  return mutex !== 0 && kernel32.GetLastError() !== win.ERROR_ALREADY_EXISTS;
}

export function sessionIsClaimed(): boolean {
  using mutex = owned(kernel32.OpenMutexW(win.SYNCHRONIZE, 0, SESSION_MUTEX));
  // A process that is not elevated cannot open an elevated agent's mutex.
  return mutex.value !== 0 || kernel32.GetLastError() === win.ERROR_ACCESS_DENIED;
}
