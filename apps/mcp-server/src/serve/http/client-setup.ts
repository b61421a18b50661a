// The default key of a server, and the config entry with which a client reaches it. Every account on a machine can
// reach its loopback ports, so a server there has a key even when it was given none.
import { join } from 'node:path';
import { writePrivateFile } from '@deskwire/runtime/private-file';
import { readTextFile } from '@deskwire/runtime/text-file';
import { isLoopback, isWildcard, machineNames } from '../../config/addresses.ts';
import { type HttpSettings, mcpUrl } from '../../config/http-settings.ts';
import { newSecret } from './authentication.ts';
import { bindAddresses } from './listener.ts';

/** The default key has a file of its own, since a config may be shared, read-only or under version control. */
export function defaultKeyFile(home: string): string {
  return join(home, 'http.key');
}

export function readDefaultKey(home: string): string | undefined {
  return readTextFile(defaultKeyFile(home))?.trim() || undefined;
}

export function makeDefaultKey(home: string): string {
  const key = newSecret();
  writePrivateFile(defaultKeyFile(home), `${key}\n`);
  return key;
}

/** Only a server on loopback gets a default key. Any other must be set up by its user, who also decides on TLS. */
export async function needsDefaultKey(http: HttpSettings): Promise<boolean> {
  if (http.authKey !== undefined || http.oauth || http.allowUnauthenticated || http.allowInsecureRemote) return false;
  return (await bindAddresses(http.host)).every(isLoopback);
}

/** Returns the entry that a client's config needs in order to reach a server with these settings. */
export function httpEntry(http: HttpSettings, key: string): object {
  const reachable = isWildcard(http.host) ? (machineNames()[0] ?? 'localhost') : http.host;
  return {
    type: http.transport === 'sse' ? 'sse' : 'http',
    url: mcpUrl({ ...http, host: reachable }),
    headers: { Authorization: `Bearer ${key}` },
  };
}

export function clientConfig(entry: object): string {
  return JSON.stringify({ mcpServers: { deskwire: entry } }, undefined, 2);
}
