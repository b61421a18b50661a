import { lookup } from 'node:dns/promises';
import { connect, isIP, type Socket } from 'node:net';
import ipaddr from 'ipaddr.js';
import { invalid, ToolError } from '../../replies/reply.ts';
import { quote } from '../../replies/text.ts';

/** The only two ways in which Scrape touches the network. */
export interface Network {
  resolve(name: string): Promise<string[]>;
  connect(address: string, port: number): Socket;
}

export const systemNetwork: Network = {
  resolve: async (name) => (await lookup(name, { all: true })).map(({ address }) => address),
  connect: (host, port) => connect({ host, port }),
};

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');
const NAT64 = ipaddr.parseCIDR('64:ff9b::/96');
/** This address is in public space, but on Azure it is the machine's own platform endpoint. */
const AZURE_PLATFORM = '168.63.129.16';

export function isPublic(text: string): boolean {
  if (!isIP(text) || text.includes('%')) return false;
  const address = ipaddr.parse(text);
  if (address.kind() === 'ipv4') return address.range() === 'unicast' && text !== AZURE_PLATFORM;
  // An IPv6-only network reaches every IPv4 site this way.
  if (address.match(NAT64)) return isPublic(address.toByteArray().slice(12).join('.'));
  return address.range() === 'unicast' && address.match(GLOBAL_IPV6);
}

/** The parser also turns every spelling of an address, such as 0x7f.1 or 2130706433, into the usual one. */
export function parseUrl(text: string, base?: URL): URL {
  const spelled = base || /^[a-z][a-z\d+.-]*:(?!\d+(\/|$))/i.test(text.trim()) ? text : `https://${text.trim()}`;
  const what = base ? 'the address that the page redirects to' : 'url';
  const url = URL.parse(spelled, base?.href);
  if (!url) throw invalid(`${what} is not a web address. Pass one like https://example.com/page.`);

  if (url.protocol !== 'http:' && url.protocol !== 'https:')
    throw new ToolError(
      'PolicyDenied',
      `${what} starts with ${quote(url.protocol, 20)}. Scrape reads http and https only.`,
    );
  if (url.username || url.password)
    throw new ToolError('PolicyDenied', `${what} holds a user name or password. Pass an address without them.`);
  return url;
}

/** Resolves a URL's host, and throws unless all of its addresses are public. */
export async function publicAddresses(url: URL, network: Network): Promise<string[]> {
  const host = url.hostname.replace(/^\[|\]$/g, '');
  const isLocalName = /(^|\.)localhost\.?$/.test(host);
  const addresses = isIP(host) || isLocalName ? [host] : await network.resolve(host).catch(() => []);
  if (addresses.length === 0)
    throw new ToolError('FetchFailed', `the name ${quote(host)} was not found. Check its spelling and the network.`);
  if (addresses.every(isPublic)) return addresses;
  throw new ToolError(
    'PolicyDenied',
    `${quote(host)} is a private, local or reserved address, so no connection was made. Scrape fetches public sites only: open the page in a browser and pass use_dom=true.`,
  );
}
