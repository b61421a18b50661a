import { SetupError } from '@deskwire/runtime/text-file';
import type { Site } from '../../service/site.ts';

/** On a standard account, "Run as administrator" means another user, whose task and agent would never meet this desktop. */
export function requireOwnDesktop({ native, user }: Site): void {
  const shell = native.shellProcess();
  if (shell === undefined || (native.userOf(shell) ?? user.sid) === user.sid) return;
  throw new SetupError(
    'This terminal runs as another user than the one signed in. Run this in an ordinary terminal, which prints anything that an administrator must do. For --elevated, sign in as an administrator.',
  );
}
