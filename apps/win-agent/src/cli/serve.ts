// The two commands that start an agent: `serve` in a terminal, and `run` for the logon task and for `attach`.
import { rm } from 'node:fs/promises';
import { type Address, DEFAULT_PORT, Fault } from '@deskwire/protocol';
import { replaceFile } from '@deskwire/runtime/private-file';
import { SetupError } from '@deskwire/runtime/text-file';
import { findInstallation } from '../service/installation.ts';
import { keyFileIn, readKeys } from '../service/key-store.ts';
import { failureFile } from '../service/lifecycle.ts';
import { savedAddress } from '../service/settings.ts';

export async function serve({ host, port, debug }: Partial<Address> & { debug: boolean }): Promise<void> {
  const installation = await findInstallation();
  const saved = savedAddress(installation.home);
  if (!saved && readKeys(installation.home).length === 0) {
    throw new SetupError(
      `The agent never listens without a key, and ${keyFileIn(installation.home)} has none. Run "deskwire-agent keys add NAME" first.`,
    );
  }
  if (!installation.native.claimSession()) {
    throw new SetupError(
      'An agent is already running in this logon session. Any number of servers can share it; "deskwire-agent stop" ends it.',
    );
  }
  // An empty address would mean every network.
  const address = {
    host: host === undefined ? (saved?.host ?? '127.0.0.1') : host.trim() || '127.0.0.1',
    port: port ?? saved?.port ?? DEFAULT_PORT,
  };
  const { startAgent } = await import('../service/agent-process.ts');
  await startAgent(installation, { address, debug });
}

/** The logon task runs this every minute, so an agent that is already running is no error. */
export async function run({ home, debug }: { home?: string; debug: boolean }): Promise<void> {
  const installation = await findInstallation(home);
  if (!installation.native.claimSession())
    return void process.stderr.write('An agent is already running in this logon session.\n');
  try {
    await rm(failureFile(installation.home), { force: true });
    const { startAgent } = await import('../service/agent-process.ts');
    await startAgent(installation, { debug });
  } catch (error) {
    const { facts } = Fault.from(error);
    replaceFile(failureFile(installation.home), 'detail' in facts ? facts.detail : String(error), 0o600);
    throw error;
  }
}
