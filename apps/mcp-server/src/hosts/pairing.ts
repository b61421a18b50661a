import { hostname } from 'node:os';
import { type Address, Caller, Fault, formatAddress, Link } from '@deskwire/protocol';
import { type PairingCode, parseCode } from '@deskwire/protocol/link/pairing-code';
import { VERSION } from '@deskwire/runtime/environment';
import { SetupError } from '@deskwire/runtime/text-file';
import { wordFault } from '../replies/faults.ts';
import { inWsl } from './wsl/wslpath.ts';

const REDEEM_MS = 20_000;

const FROM_WSL = ' WSL 2 has no route to a Hyper-V VM on the Default Switch: see "From WSL to a VM" in docs/hosts.md.';

const UNREADABLE = {
  notACode:
    'that is not a pairing code. One starts with DW, and "deskwire-agent pair" prints it on the Windows machine.',
  mistyped: 'that pairing code is mistyped or cut short: its checksum does not match. Copy all of it again.',
  newer: 'that pairing code is from a newer release. Upgrade Deskwire here.',
};

export function readCode(text: string): PairingCode {
  const code = parseCode(text);
  if (typeof code === 'string') throw new SetupError(UNREADABLE[code]);
  return code;
}

function explain(fault: Fault, host: string, addresses: readonly Address[]): string {
  const tried = addresses.map(formatAddress).join(', ');
  const again = 'The code is not used up, and --address tries it elsewhere.';
  switch (fault.reason) {
    case 'wrongKey':
      return `an agent answered among ${tried}, but not the one that made this code. Check that machine's address and firewall. ${again}`;
    case 'refused':
      return `the connection was refused (tried ${tried}). Check "deskwire-agent status" on that machine. ${again}`;
    case 'silent':
    case 'noRoute':
      return `nothing answered at ${tried}. Check that the machine is on, and that the firewall rule from "deskwire-agent pair" was added.${inWsl() ? FROM_WSL : ''} ${again}`;
    default:
      return wordFault(fault, host);
  }
}

/** Uses up a pairing code. Returns the permanent key, and the agent's name for that key. */
export async function redeem(host: string, { secret, addresses }: PairingCode): Promise<{ name: string; key: string }> {
  const link = new Link({ address: addresses, key: secret, software: `deskwire ${VERSION}` });
  try {
    return await new Caller(link, '').call('pairing.redeem', { client: hostname() }, { timeoutMs: REDEEM_MS });
  } catch (error) {
    throw new SetupError(explain(Fault.from(error), host, addresses));
  } finally {
    await link.close();
  }
}
