// oxlint-disable vitest/expect-expect -- expectTyping asserts the status, and whether the tool ran
import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { hostname, networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { selfSigned } from '@deskwire/mcp-server/serve/http/certificate';
import { LIMITS } from '@deskwire/mcp-server/serve/http/limits';
import { expect } from 'vitest';
import { bearer, KEY, TYPE_X, test, toolCall } from './harness.ts';

const statelessHttp = true;
const hasIPv6 = Object.values(networkInterfaces()).some((list) => list?.some(({ address }) => address === '::1'));
const from = (localAddress: string, options = {}) => ({ localAddress, ...options });

test('only the whole key, in its header, gets in', async ({ serve }) => {
  const served = await serve({ statelessHttp });
  for (const authorization of [
    undefined,
    'Bearer',
    KEY,
    `Basic ${KEY}`,
    `Bearer ${KEY}x`,
    `Bearer ${KEY.slice(0, -1)}`,
  ]) {
    const { headers } = await served.expectTyping(401, { headers: { authorization } });
    expect(headers['www-authenticate']).toMatch(/^Bearer /);
  }
  await served.expectTyping(401, { path: `/mcp?access_token=${KEY}`, headers: { authorization: undefined } });
  await served.expectTyping(200, { path: '/mcp/', headers: { authorization: `bearer ${KEY}` } });
  expect(served.logged.join()).not.toContain(KEY.slice(0, -1));
});

test("SSE's stream and its messages are each guarded", async ({ serve }) => {
  const served = await serve({ transport: 'sse' });
  expect((await served.send(undefined, bearer('wrong'))).status).toBe(401);
  const [event] = await once(await served.open(undefined), 'data');
  const path = /data: (\S+)/.exec(String(event))![1];
  await served.expectTyping(401, { path, ...bearer('wrong') });
  await served.expectTyping(403, { path, headers: { origin: 'http://other.example' } });
  await served.expectTyping(403, { path, headers: { host: 'other.example' } });
  await served.expectTyping(404, { path: '/messages/?sessionId=none' });
  expect((await served.expectTyping(404, { path: '/mcp' })).text).toContain('over sse at /sse');
  expect((await served.send(TYPE_X, { path })).status).toBe(202);
  await expect.poll(() => served.typed).toBe('x');
});

test('an address that guesses is shut out for a minute, and nobody else is', async ({ serve }) => {
  const served = await serve({ statelessHttp }, { failures: 3 });
  for (const guess of ['a', 'b', 'c']) await served.expectTyping(401, from('127.0.0.2', bearer(guess)));
  expect((await served.expectTyping(429, from('127.0.0.2'))).headers['retry-after']).toBe('60');
  await served.expectTyping(200);
  served.time += LIMITS.failureWindowMs + 1;
  await served.expectTyping(200, from('127.0.0.2'));
  expect(served.logged.filter((line) => line.includes('429'))).toHaveLength(1);
});

test('a client with a stale key does not shut out its neighbour', async ({ serve }) => {
  const served = await serve({ statelessHttp }, { failures: 3 });
  for (const status of [401, 401, 401, 429]) await served.expectTyping(status, bearer('stale'));
  await served.expectTyping(200);
});

test('the allow-list goes by the socket, not by a header', async ({ serve }) => {
  const served = await serve({ statelessHttp, ipAllowlist: '127.0.0.2, 127.0.1.0/24' });
  await served.expectTyping(403, { headers: { 'x-forwarded-for': '127.0.0.2' } });
  await served.expectTyping(200, from('127.0.0.2'));
  await served.expectTyping(200, from('127.0.1.200'));
});

test.runIf(hasIPv6)('on a socket for both families, the allow-list tells them apart', async ({ serve }) => {
  const four = await serve({ statelessHttp, host: '::', ipAllowlist: '127.0.0.1' });
  await four.expectTyping(200);
  await four.expectTyping(403, { hostname: '::1' });
  const six = await serve({ statelessHttp, host: '[::]', ipAllowlist: '::1' });
  await six.expectTyping(403);
  await six.expectTyping(200, { hostname: '::1' });
});

test('localhost is served under each of its addresses', async ({ serve }) => {
  const served = await serve({ statelessHttp, host: 'localhost' });
  for (const hostname of hasIPv6 ? ['127.0.0.1', '::1'] : ['127.0.0.1']) await served.expectTyping(200, { hostname });
});

test.for(['127.0.0.1', '0.0.0.0'])('bound to %s, it answers only to its own names', async (bind, { serve }) => {
  const served = await serve({ statelessHttp, host: bind, allowedHosts: 'Desk.Example.com', ipAllowlist: '127.0.0.1' });
  const named = (host: string) => ({ headers: { host, 'x-forwarded-host': 'localhost' } });
  for (const host of ['other.example', 'localhost.other.example', 'other.example@localhost', 'a.desk.example.com'])
    expect((await served.expectTyping(403, named(host))).text).toContain('--allowed-hosts');
  for (const host of ['LOCALHOST:1', '[::1]:8000', 'desk.example.com', 'desk.example.com.:443'])
    await served.expectTyping(200, named(host));
  for (const host of ['192.0.2.7:8000', `${hostname().split('.')[0]}.local`])
    await served.expectTyping(bind === '0.0.0.0' ? 200 : 403, named(host));
});

test('by default no web page gets in, even where no key is needed', async ({ serve }) => {
  const served = await serve({ statelessHttp, authKey: undefined });
  for (const origin of ['https://other.example', 'null', 'http://localhost:3000', 'http://127.0.0.1']) {
    const refused = await served.expectTyping(403, { headers: { origin } });
    const preflight = await served.send(undefined, { method: 'OPTIONS', headers: { origin } });
    expect(Object.keys({ ...refused.headers, ...preflight.headers }).join()).not.toContain('access-control');
  }
  await served.expectTyping(403, { headers: { 'sec-fetch-mode': 'no-cors', 'sec-fetch-site': 'cross-site' } });
  await served.expectTyping(415, { headers: { 'content-type': 'text/plain' } });
  await served.expectTyping(200, { headers: { origin: new URL(served.url).origin, authorization: undefined } });
});

test('a listed origin gets CORS, and still needs the key', async ({ serve }) => {
  const served = await serve({ statelessHttp, corsOrigins: 'https://App.example:443/' });
  const origin = 'https://app.example';
  const asking = { origin, authorization: undefined, 'access-control-request-headers': 'authorization' };
  expect(await served.send(undefined, { method: 'OPTIONS', headers: asking })).toMatchObject({
    status: 204,
    headers: { 'access-control-allow-origin': origin, 'access-control-allow-headers': 'authorization' },
  });
  await served.expectTyping(401, { headers: asking });
  await served.expectTyping(403, { headers: { origin: 'http://app.example' } });
  expect((await served.expectTyping(200, { headers: { origin } })).headers).toMatchObject({
    'access-control-allow-origin': origin,
    'access-control-expose-headers': expect.stringContaining('Mcp-Session-Id'),
  });
});

test('beyond loopback it needs authentication, or to be told not to', async ({ serve }) => {
  const open = { statelessHttp, host: '0.0.0.0', authKey: undefined, ipAllowlist: '127.0.0.1' };
  for (const host of ['0.0.0.0', '::'])
    await expect(serve({ ...open, host })).rejects.toThrow('without authentication');
  const served = await serve({ ...open, allowInsecureRemote: true });
  await served.expectTyping(200, { headers: { authorization: undefined } });
  expect(served.logged[0]).toContain('anyone who reaches this port');
});

test('a body is bounded, whether or not it says its length', async ({ serve }) => {
  const served = await serve({ statelessHttp });
  const padded = (length: number) => JSON.stringify(TYPE_X).padEnd(length);
  await served.expectTyping(413, {}, padded(LIMITS.bodyBytes + 1));
  await served.expectTyping(413, { headers: { 'transfer-encoding': 'chunked' } }, padded(LIMITS.bodyBytes + 1));
  await served.expectTyping(200, {}, padded(LIMITS.bodyBytes));
});

test('a compressed body is refused, since it could unpack to any size', async ({ serve }) => {
  const served = await serve({ statelessHttp });
  await served.expectTyping(400, { headers: { 'content-encoding': 'gzip' } }, gzipSync(JSON.stringify(TYPE_X)));
});

test('a path takes only its own methods, so HEAD opens no stream', async ({ serve }) => {
  const served = await serve({ transport: 'sse' });
  expect(await served.send(undefined, { method: 'HEAD' })).toMatchObject({ status: 405, headers: { allow: 'GET' } });
  expect((await served.expectTyping(405)).text).toContain('takes only GET. This server speaks MCP over sse');
  expect((await served.send(undefined, { path: '/SSE' })).status).toBe(404);
  expect((await served.send(undefined, { path: '/%' })).status).toBe(404);
  expect((await served.send(undefined, { path: '/metrics' })).text).toContain('deskwire_sessions 0');
});

test('a broken body is refused without being repeated, and one from a Windows editor is read', async ({ serve }) => {
  const served = await serve({ statelessHttp });
  for (const body of ['', '{"text": hunter2', '"hunter2"', 'null', '['.repeat(50_000) + ']'.repeat(50_000)])
    expect((await served.expectTyping(400, {}, body)).text + served.logged.join()).not.toContain('hunter2');
  const json = JSON.stringify(toolCall('Type', { text: 'é' }));
  for (const body of [
    Buffer.from(`\ufeff${json}`),
    Buffer.from(`\ufeff${json}`, 'utf16le'),
    Buffer.from(json, 'latin1'),
  ])
    await served.send(body);
  expect(served.typed).toBe('ééé');
});

test('one address cannot take every connection, nor keep a silent one', async ({ serve }) => {
  const dial = async (url: string) => {
    const socket = connect({ host: '127.0.0.1', port: Number(new URL(url).port), localAddress: '127.0.0.2' });
    await once(socket, 'connect');
    return socket;
  };
  const served = await serve({ statelessHttp }, { connectionsPerAddress: 1 });
  const held = await dial(served.url);
  await expect(served.send(TYPE_X, from('127.0.0.2'))).rejects.toThrow(/hang up|ECONNRESET|EPIPE/);
  await served.expectTyping(200);
  expect(served.typed).toBe('x');
  held.destroy();
  const impatient = await serve({}, { headersMs: 40 });
  expect(await text(await dial(impatient.url))).toMatch(/^HTTP\/1.1 408/);
});

test('TLS serves the names in its certificate, from files as Windows saves them', async ({ serve, folder }) => {
  const { cert, key } = await selfSigned(['127.0.0.1', 'desk.example.com']);
  const [sslCertfile, sslKeyfile] = [join(folder, 'cert.pem'), join(folder, 'key.pem')];
  writeFileSync(sslCertfile, `\ufeff${cert.replaceAll('\n', '\r\n')}`, 'utf16le');
  writeFileSync(sslKeyfile, `\ufeff${key.replaceAll('\n', ' \r\n  ')}`);
  const served = await serve({ statelessHttp, sslCertfile, sslKeyfile });
  await expect(served.send(TYPE_X)).rejects.toThrow(/self.signed/);
  await expect(fetch(served.url.replace('https', 'http'))).rejects.toThrow('fetch failed');
  await served.expectTyping(403, { ca: cert, servername: 'desk.example.com', headers: { host: 'other.example' } });
  await served.expectTyping(200, { ca: cert, headers: { host: 'desk.example.com' } });
  expect(served.typed).toBe('x');

  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  for (const [content, words] of [
    [privateKey.export({ type: 'pkcs8', format: 'pem' }), 'is not the key of'],
    [
      privateKey.export({ type: 'pkcs8', format: 'pem', cipher: 'aes-128-cbc', passphrase: 'word' }),
      'has a passphrase',
    ],
    [cert, 'holds no TLS key'],
  ] as const) {
    writeFileSync(sslKeyfile, content);
    await expect(serve({ sslCertfile, sslKeyfile })).rejects.toThrow(words);
  }
  await expect(serve({ sslCertfile: join(folder, 'none'), sslKeyfile })).rejects.toThrow('does not exist');
});
