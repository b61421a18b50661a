// How other machines reach the agent: its addresses, and one inbound firewall rule for each port.
import type { NetworkInterfaceInfo } from 'node:os';
import { type Address, LIMITS, parseAddress } from '@deskwire/protocol';
import { runTool } from '@deskwire/runtime/windows-tools';

export function isLoopback(host: string): boolean {
  return /^(127\.|::1$|localhost$)/i.test(host);
}

/**
 * Returns the addresses at which another machine may reach a listening address. Hyper-V's Default Switch changes a VM's
 * IP address at each boot, but its host always knows the VM as NAME.mshome.net.
 */
export function reachableAt(
  { host, port }: Address,
  machine: string,
  interfaces: readonly Pick<NetworkInterfaceInfo, 'address' | 'family' | 'internal'>[],
): Address[] {
  if (host !== '0.0.0.0' && host !== '::') return [{ host, port }];
  const name = machine.toLowerCase().replace(/\..*/, '');
  const numeric = interfaces
    .filter(
      ({ address, family, internal }) =>
        !internal && (family === 'IPv4' || (host === '::' && !/^fe80:/i.test(address))),
    )
    .map(({ address }) => address);
  return [...new Set([`${name}.mshome.net`, name, `${name}.local`, ...numeric])]
    .filter((candidate) => parseAddress(candidate))
    .slice(0, LIMITS.addresses)
    .map((candidate) => ({ host: candidate, port }));
}

// The agent has one inbound rule for each port. If it cannot change a rule, it returns the command for an administrator.

function netsh(verb: string, port: number, ...more: string[]): { done: boolean; command: string } {
  const args = ['advfirewall', 'firewall', verb, 'rule', `name=Deskwire-agent-${port}`, ...more];
  const { ok, output } = runTool('netsh', args);
  return { done: ok && output !== '', command: `netsh ${args.join(' ')}` };
}

/**
 * Returns the command for an administrator to run, if the rule could not be added. The rule covers every profile, since
 * Windows counts Hyper-V's Default Switch as a public network.
 */
export function openFirewall(port: number): string | undefined {
  if (netsh('show', port).done) return undefined;
  const rule = ['dir=in', 'action=allow', 'protocol=TCP', `localport=${port}`, 'remoteip=localsubnet', 'profile=any'];
  const { done, command } = netsh('add', port, ...rule);
  return done ? undefined : command;
}

export function closeFirewall(port: number): string | undefined {
  if (!netsh('show', port).done) return undefined;
  const { done, command } = netsh('delete', port);
  return done ? undefined : command;
}
