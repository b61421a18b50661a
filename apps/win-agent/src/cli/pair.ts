import { hostname, networkInterfaces } from 'node:os';
import { type Address, DEFAULT_PORT, formatAddress } from '@deskwire/protocol';
import { formatCode } from '@deskwire/protocol/link/pairing-code';
import { taskExists } from '@deskwire/runtime/logon-task';
import { SetupError } from '@deskwire/runtime/text-file';
import type { Report, Request } from '../service/control.ts';
import { findInstallation, type Installation, requireOwnDesktop } from '../service/installation.ts';
import { reachAgent } from '../service/lifecycle.ts';
import { PairingCodes } from '../service/pairing-codes.ts';
import { describePolicy } from '../service/policy-schema.ts';
import { savedAddress } from '../service/settings.ts';
import type { PolicyFlags } from './flags.ts';
import { changesFrom } from './keys.ts';
import { closeFirewall, isLoopback, openFirewall, reachableAt } from './network.ts';

export interface PairFlags extends Partial<Address>, PolicyFlags {
  /** The addresses to put in the code instead of this machine's own. */
  address?: Address[];
  expires: { seconds: number; text: string };
}

const say = (line: string): void => void process.stderr.write(`${line}\n`);

async function askAgent(installation: Installation, request: Request): Promise<Report> {
  const { report, stream } = await reachAgent(installation, request, { preferTask: true });
  stream.destroy();
  return report;
}

function letIn({ host, port }: Address): void {
  if (isLoopback(host)) return;
  const command = openFirewall(port);
  if (command === undefined) return say(`Windows Firewall lets the local subnet reach port ${port}.`);
  say(`No firewall rule could be added. Run this once in a terminal opened as administrator:\n\n  ${command}\n`);
  say(
    'If Windows now asks about Node, any answer but Allow adds a blocking rule, which an administrator must delete.\n',
  );
}

export async function pair(flags: PairFlags): Promise<void> {
  const policy = changesFrom(flags);
  const limits = describePolicy(policy);
  const installation = await findInstallation();
  requireOwnDesktop(installation);
  const saved = savedAddress(installation.home);
  const { listening } = await askAgent(installation, { op: 'status' });
  const wanted = {
    host: flags.host ?? saved?.host ?? '0.0.0.0',
    port: flags.port ?? saved?.port ?? listening[0]?.port ?? DEFAULT_PORT,
  };
  // With the rule there first, Windows does not ask the user about the port.
  if (wanted.port !== 0) letIn(wanted);
  const { pairing } = await askAgent(installation, { op: 'pair', address: wanted, seconds: flags.expires.seconds });
  if (!pairing) throw new SetupError('The running agent made no code. Run "deskwire-agent stop", and pair again.');
  const { address, secret } = pairing;
  // The code has not been printed yet, so nobody can redeem it before it has its limits.
  if (limits.length > 0) new PairingCodes(installation.home).limit(secret, policy);
  if (wanted.port === 0) letIn(address);
  if (saved && saved.port !== address.port) {
    if (!isLoopback(saved.host)) closeFirewall(saved.port);
    say(`Port ${saved.port} is closed. Where it was paired before, run "deskwire hosts set-address".`);
  }

  const interfaces = Object.values(networkInterfaces()).flatMap((list) => list ?? []);
  const addresses = flags.address ?? reachableAt(address, hostname(), interfaces);
  const reach = isLoopback(address.host) ? ', for this machine alone; --host 0.0.0.0 lets others in' : '';
  say(`The agent is listening on ${formatAddress(address)}${reach}.`);
  if (!taskExists(installation.task))
    say('It runs until you sign out. "deskwire-agent install" starts it at every sign-in.');
  const gives = limits.length > 0 ? `a key with limits (${limits.join('; ')})` : 'control of this desktop';
  say(`Run this where the server is, within ${flags.expires.text}. It works once, and gives ${gives}:\n`);
  const name = /^[a-z\d][\w-]{0,63}/.exec(hostname().toLowerCase())?.[0] ?? 'windows';
  process.stdout.write(`deskwire hosts add ${name} ${formatCode({ secret, addresses })}\n`);
}
