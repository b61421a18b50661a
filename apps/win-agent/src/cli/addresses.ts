import type { NetworkInterfaceInfo } from 'node:os';
import { type Address, LIMITS, parseAddress } from '@deskwire/protocol';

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
