import { formatAddress } from '@deskwire/protocol';
import type { HttpSettings } from '../config/http-settings.ts';
import { isWildcard, machineNames } from './addresses.ts';

/** What a client's config needs in order to reach a server with these settings. */
export function httpEntry({ transport, host, port, tls }: HttpSettings, key: string): object {
  const reachable = isWildcard(host) ? (machineNames()[0] ?? 'localhost') : host;
  const [type, path] = transport === 'sse' ? ['sse', '/sse'] : ['http', '/mcp'];
  const url = `${tls ? 'https' : 'http'}://${formatAddress({ host: reachable, port })}${path}`;
  return { type, url, headers: { Authorization: `Bearer ${key}` } };
}

export function clientConfig(entry: object): string {
  return JSON.stringify({ mcpServers: { deskwire: entry } }, undefined, 2);
}
