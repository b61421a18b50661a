import { isIP } from 'node:net';
import { hostname } from 'node:os';
import ipaddr from 'ipaddr.js';

export type Range = [ipaddr.IPv4 | ipaddr.IPv6, number];

/** The bits before the IPv4 address in `::ffff:10.0.0.1`. */
const MAPPED_BITS = 96;

/** Removes an address's zone, and unwraps an IPv4 address that was seen through an IPv6 socket. */
export function plainAddress(address: string): string {
  return address.replace(/%.*/, '').replace(/^::ffff:(?=\d+\.)/i, '');
}

export function parseRange(text: string): Range | undefined {
  const [, written = '', digits] = /^([^/%]+)(?:%[^/]+)?(?:\/(\d{1,3}))?$/.exec(text) ?? [];
  // ipaddr.js alone would take "10" and "010.0.0.1", and not as their writers meant them.
  if (isIP(written) === 0) return undefined;
  const address = ipaddr.parse(written);
  const most = address.kind() === 'ipv4' ? 32 : 128;
  const bits = Number(digits ?? most);
  if (bits > most) return undefined;
  const mapped = address instanceof ipaddr.IPv6 && address.isIPv4MappedAddress() && bits >= MAPPED_BITS;
  return mapped ? [address.toIPv4Address(), bits - MAPPED_BITS] : [address, bits];
}

export function inRanges(address: string, ranges: readonly Range[]): boolean {
  const [parsed] = parseRange(address) ?? [];
  return ranges.some(([base, bits]) => parsed?.kind() === base.kind() && parsed.match(base, bits));
}

export function isLoopback(host: string): boolean {
  return host === 'localhost' || parseRange(host)?.[0].range() === 'loopback';
}

export function isWildcard(host: string): boolean {
  return parseRange(host)?.[0].range() === 'unspecified';
}

/** The name or address in `name`, `name:port` or `[v6]:port`, in the form in which names are compared. */
export function hostNameOf(authority: string): string | undefined {
  if (!/^([\p{L}\p{N}._-]+|\[[\da-f:.]+\])(:\d{1,5})?$/iu.test(authority)) return undefined;
  return URL.parse(`http://${authority}`)?.hostname.replace(/^\[|\]$|\.$/g, '');
}

/** Returns the names by which others reach this machine: its own, its mDNS name, and its name on a Hyper-V host. */
export function machineNames(): string[] {
  const [short] = hostname().split('.');
  return [...new Set([hostname(), `${short}.local`, `${short}.mshome.net`].flatMap((name) => hostNameOf(name) ?? []))];
}
