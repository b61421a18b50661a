import { win } from './declarations/constants.ts';
import { kernel32 } from './declarations/system.ts';
import { owned } from './resources.ts';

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
