import { isIP } from 'node:net';
import { dirname, resolve } from 'node:path';
import { formatAddress } from '@deskwire/protocol';
import { type Environment, expandHome, variable } from '@deskwire/runtime/environment';
import { SetupError } from '@deskwire/runtime/text-file';
import { hostNameOf, parseRange, type Range } from './addresses.ts';
import type { SavedHttp, Transport } from './sections.ts';

export interface HttpFlags {
  transport?: Transport;
  host?: string;
  port?: number;
  authKey?: string;
  sslCertfile?: string;
  sslKeyfile?: string;
  statelessHttp?: boolean;
  allowInsecureRemote?: boolean;
  allowUnauthenticated?: boolean;
  ipAllowlist?: string;
  corsOrigins?: string;
  allowedHosts?: string;
  oauthClientId?: string;
  oauthClientSecret?: string;
}

export interface HttpSettings {
  transport: Exclude<Transport, 'stdio'>;
  host: string;
  port: number;
  authKey: string | undefined;
  tls: { certFile: string; keyFile: string } | undefined;
  stateless: boolean;
  allowInsecureRemote: boolean;
  /** No key is made for a server on loopback that was given none. */
  allowUnauthenticated: boolean;
  /** An empty list lets every address in. */
  ipAllowlist: Range[];
  corsOrigins: string[];
  allowedHosts: string[];
  oauth: { id: string; secret: string } | undefined;
}

interface Found {
  /** The flag, variable or config key that gave the value. */
  name: string;
  value: string;
  /** The folder that a relative path starts from. */
  folder?: string;
}

function pair(first: Found | undefined, second: Found | undefined, both: string): [Found, Found] | undefined {
  if (first && second) return [first, second];
  const alone = first ?? second;
  if (alone) throw new SetupError(`${alone.name} is set alone. Give both ${both}, or neither.`);
  return undefined;
}

function entries<T>(found: Found | undefined, parse: (entry: string) => T | undefined, expected: string): T[] {
  return (found?.value.match(/[^\s,;]+/g) ?? []).map((entry) => {
    const parsed = parse(entry);
    if (parsed === undefined) throw new SetupError(`${found?.name}: "${entry}" is not ${expected}.`);
    return parsed;
  });
}

function parseOrigin(text: string): string | undefined {
  // Any scheme is allowed, since editors and browser extensions have their own.
  const url = /^[a-z][a-z\d+.-]*:\/\/[^/?#@*]+\/?$/i.test(text) && URL.parse(text);
  return url ? `${url.protocol}//${url.host}`.toLowerCase() : undefined;
}

function secret({ name, value }: Found): string {
  if (/^[ -~]{1,1024}$/.test(value)) return value;
  throw new SetupError(`${name} cannot be sent in an HTTP header. Use up to 1024 ASCII letters, digits and signs.`);
}

function path({ value, folder = '.' }: Found): string {
  return resolve(folder, expandHome(value));
}

function isStateless(flags: HttpFlags, env: Environment, saved: SavedHttp): boolean {
  const found = variable(env, 'STATELESS_HTTP');
  if (flags.statelessHttp || !found) return flags.statelessHttp ?? saved.stateless_http ?? false;
  if (/^(1|true|yes|on)$/i.test(found.value)) return true;
  if (/^(0|false|no|off)$/i.test(found.value)) return false;
  throw new SetupError(`${found.name} is "${found.value}". Set it to true or false.`);
}

function bindHost(flag: string | undefined, saved: string | undefined, file: string): string {
  const host = (flag ?? (saved || 'localhost')).trim().replace(/^\[(.*)\]$/, '$1');
  if (isIP(host) !== 0 || /^[\p{L}\p{N}._-]+$/u.test(host)) return host;
  throw new SetupError(
    `${flag === undefined ? `${file}: server.host` : '--host'}: "${host}" is not a name or an IP address. Write one such as localhost or 0.0.0.0, with no port.`,
  );
}

/** A flag comes before the environment, which comes before the config file. */
export function httpSettings(
  flags: HttpFlags,
  env: Environment,
  { file, savedHttp: saved }: { file: string; savedHttp: SavedHttp },
): HttpSettings {
  function find(section: string, key: keyof SavedHttp, flag: string | undefined): Found | undefined {
    if (flag !== undefined) return { name: `--${key.replaceAll('_', '-')}`, value: flag.trim() };
    const value = String(saved[key] ?? '').trim();
    const inFile = value === '' ? undefined : { name: `${file}: ${section}.${key}`, value, folder: dirname(file) };
    return variable(env, key.toUpperCase()) ?? inFile;
  }

  /** An unset shell variable after a flag must not switch a guard off. */
  function filled(...where: Parameters<typeof find>): Found | undefined {
    const found = find(...where);
    if (found && /^[\s,;]*$/.test(found.value))
      throw new SetupError(`${found.name} is empty. Give it a value, or leave it out.`);
    return found;
  }

  const key = filled('server', 'auth_key', flags.authKey);
  const tls = pair(
    filled('server', 'ssl_certfile', flags.sslCertfile),
    filled('server', 'ssl_keyfile', flags.sslKeyfile),
    '--ssl-certfile and --ssl-keyfile',
  );
  const oauth = pair(
    filled('security', 'oauth_client_id', flags.oauthClientId),
    filled('security', 'oauth_client_secret', flags.oauthClientSecret),
    '--oauth-client-id and --oauth-client-secret',
  );
  return {
    transport: (flags.transport ?? saved.transport) === 'sse' ? 'sse' : 'streamable-http',
    host: bindHost(flags.host, saved.host, file),
    port: flags.port ?? saved.port ?? 8000,
    authKey: key && secret(key),
    tls: tls && { certFile: path(tls[0]), keyFile: path(tls[1]) },
    stateless: isStateless(flags, env, saved),
    allowInsecureRemote: flags.allowInsecureRemote ?? saved.allow_insecure_remote ?? false,
    allowUnauthenticated: flags.allowUnauthenticated ?? saved.allow_unauthenticated ?? false,
    ipAllowlist: entries(
      filled('security', 'ip_allowlist', flags.ipAllowlist),
      parseRange,
      'an IP address or a CIDR range. Write it like 192.168.1.5, 10.0.0.0/8 or fd00::/8',
    ),
    corsOrigins: entries(
      find('security', 'cors_origins', flags.corsOrigins),
      parseOrigin,
      'an origin. Name each one, like https://app.example.com or http://localhost:6274, with no path or *',
    ),
    allowedHosts: entries(
      find('security', 'allowed_hosts', flags.allowedHosts),
      (name) => hostNameOf(isIP(name) === 6 ? `[${name}]` : name),
      'a host name. Name each one, like desk.example.com, with no scheme or *',
    ),
    oauth: oauth && { id: secret(oauth[0]), secret: secret(oauth[1]) },
  };
}

export function mcpPathOf({ transport }: HttpSettings): string {
  return transport === 'sse' ? '/sse' : '/mcp';
}

export function mcpUrl(http: HttpSettings): string {
  return `${http.tls ? 'https' : 'http'}://${formatAddress(http)}${mcpPathOf(http)}`;
}
