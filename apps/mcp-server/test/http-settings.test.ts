import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { type HttpFlags, httpSettings } from '../src/config/http-settings.ts';
import type { SavedHttp } from '../src/config/sections.ts';
import { inRanges, parseRange, plainAddress } from '../src/config/addresses.ts';

const file = resolve('saved', 'config.toml');
const read = (flags: HttpFlags, env = {}, savedHttp: SavedHttp = {}) => httpSettings(flags, env, { file, savedHttp });

test('the defaults are closed', () => {
  expect(read({})).toEqual({
    transport: 'streamable-http',
    host: 'localhost',
    port: 8000,
    stateless: false,
    allowInsecureRemote: false,
    allowUnauthenticated: false,
    ipAllowlist: [],
    corsOrigins: [],
    allowedHosts: [],
  });
});

test('a flag wins over our variable, that over the old one, and that over the file', () => {
  const saved = (n: number) => ({
    auth_key: `key${n}`,
    ssl_certfile: `cert${n}`,
    ssl_keyfile: `pem${n}`,
    ip_allowlist: [`10.0.0.${n}`, '::1'],
    cors_origins: [`https://page${n}.example`],
    allowed_hosts: [`name${n}`],
    oauth_client_id: `id${n}`,
    oauth_client_secret: `secret${n}`,
  });
  const renamed = (n: number, name: (key: string) => string) =>
    Object.fromEntries(Object.entries(saved(n)).map(([key, value]) => [name(key), String(value)]));
  const expected = (n: number, folder = '.') => ({
    authKey: `key${n}`,
    tls: { certFile: resolve(folder, `cert${n}`), keyFile: resolve(folder, `pem${n}`) },
    ipAllowlist: [parseRange(`10.0.0.${n}`), parseRange('::1')],
    corsOrigins: [`https://page${n}.example`],
    allowedHosts: [`name${n}`],
    oauth: { id: `id${n}`, secret: `secret${n}` },
  });
  const old = renamed(2, (key) => `WINDOWS_MCP_${key.toUpperCase()}`);
  const both = { ...old, ...renamed(3, (key) => `DESKWIRE_${key.toUpperCase()}`) };
  const flags = renamed(4, (key) => key.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()));
  expect(read({}, {}, saved(1))).toMatchObject(expected(1, 'saved'));
  expect(read({}, old, saved(1))).toMatchObject(expected(2));
  expect(read({}, both, saved(1))).toMatchObject(expected(3));
  expect(read(flags, both, saved(1))).toMatchObject(expected(4));
});

test('the same holds for where it listens, and for switches', () => {
  const saved = { transport: 'sse', host: '::', port: 1, stateless_http: true, allow_insecure_remote: true } as const;
  const off = { WINDOWS_MCP_STATELESS_HTTP: 'False' };
  expect(read({}, {}, saved)).toMatchObject({
    transport: 'sse',
    host: '::',
    port: 1,
    stateless: true,
    allowInsecureRemote: true,
  });
  const flags = { transport: 'streamable-http', host: 'desk', port: 0 } as const;
  expect(read(flags, off, saved)).toMatchObject({ ...flags, stateless: false });
  expect(read({ statelessHttp: true }, off).stateless).toBe(true);
  expect(read({}, { DESKWIRE_STATELESS_HTTP: '1' }).stateless).toBe(true);
});

test.for<[HttpFlags, object, SavedHttp, string]>([
  [{ authKey: '' }, {}, {}, '--auth-key is empty'],
  [{ ipAllowlist: ' , ' }, {}, {}, '--ip-allowlist is empty'],
  [{ authKey: 'pässword' }, {}, {}, '--auth-key cannot be sent'],
  [{ host: 'localhost:8000' }, {}, {}, '--host: "localhost:8000" is not a name'],
  [{ host: '' }, {}, {}, '--host: "" is not a name'],
  [{ corsOrigins: '*' }, {}, {}, '--cors-origins: "*" is not an origin'],
  [{ corsOrigins: 'https://a.example/page' }, {}, {}, 'is not an origin'],
  [{ allowedHosts: '*' }, {}, {}, '--allowed-hosts: "*" is not a host name'],
  [{ oauthClientId: 'id' }, {}, {}, '--oauth-client-id is set alone'],
  [{}, { DESKWIRE_SSL_KEYFILE: 'key.pem' }, {}, 'DESKWIRE_SSL_KEYFILE is set alone'],
  [{}, { DESKWIRE_STATELESS_HTTP: 'maybe' }, {}, 'Set it to true or false'],
  [{}, {}, { ip_allowlist: ['10.0.0.0/33'] }, `${file}: security.ip_allowlist: "10.0.0.0/33" is not an IP address`],
  [{ ipAllowlist: '10.1' }, {}, {}, '"10.1" is not an IP address'],
])('%j, %j and %j are refused with their source', ([flags, env, saved, words]) => {
  expect(() => read(flags, env, saved)).toThrow(words);
});

test.for([
  ['10.1.2.3', '10.9.9.9/8', true],
  ['11.0.0.0', '10.0.0.0/8', false],
  ['::ffff:10.1.2.3', '10.1.2.3', true],
  ['10.1.2.3', '::ffff:10.1.0.0/112', true],
  ['10.2.2.3', '::ffff:10.1.0.0/112', false],
  ['10.1.2.3', '::/0', false],
  ['fd00::1', '0.0.0.0/0', false],
  ['fd12::1', 'FD00::/8', true],
  ['fe80::1%eth0', 'fe80::/10', true],
  ['2001:db8::2', '2001:db8::1', false],
  ['', '0.0.0.0/0', false],
] as const)('%s in %s is %s', ([address, range, inside]) => {
  expect(inRanges(plainAddress(address), [parseRange(range)!])).toBe(inside);
});
