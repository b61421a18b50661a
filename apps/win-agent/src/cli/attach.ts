import { ATTACHED } from '@deskwire/protocol/link/limits';
import { VERSION } from '@deskwire/runtime/environment';
import { findInstallation } from '../service/installation.ts';
import { reachAgent } from '../service/lifecycle.ts';

/** Joins this process's stdin and stdout to the agent, until either side ends. */
export async function attach(): Promise<void> {
  const installation = await findInstallation();
  // Without a desktop this command can only start the logon task, which would run the older agent again.
  const offers = installation.hasDesktop ? VERSION : undefined;
  const { stream } = await reachAgent(installation, { op: 'attach', pid: process.pid, offers });
  const finish = (): unknown => process.stdout.write('', () => process.exit(0));
  stream.once('close', finish);
  process.stdin.on('error', finish);
  process.stdout.on('error', () => process.exit(0)).write(ATTACHED);
  process.stdin.pipe(stream).pipe(process.stdout, { end: false });
}
