// The network here is injected: names resolve from a table, and every connection goes to this file's own server.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, connect, type Server } from 'node:net';
import { createServer as createTlsServer } from 'node:tls';
import { gzipSync } from 'node:zlib';
import { afterAll, expect, test } from 'vitest';
import type { Network } from '../src/tools/web/addresses.ts';
import { fetchPage, WEB_LIMITS } from '../src/tools/web/fetch-page.ts';

const PUBLIC = '93.184.215.14';
const NAMES: Record<string, string[]> = {
  'site.test': [PUBLIC],
  'intranet.test': ['10.1.2.3'],
  'mixed.test': [PUBLIC, '127.0.0.1'],
  'mapped.test': ['::ffff:169.254.169.254'],
};

const site = createServer((request, response) => {
  const { pathname, searchParams } = new URL(request.url ?? '', 'http://site.test');
  if (pathname === '/to') response.writeHead(302, { location: searchParams.get('url') ?? '/to' }).end();
  else if (pathname === '/bomb')
    response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(Buffer.alloc(50_000_000, 'a')));
  else if (pathname === '/stall') response.write('a');
  else if (pathname === '/zip') response.writeHead(200, { 'content-type': 'application/zip' }).end('PK');
  else response.writeHead(pathname === '/' ? 200 : 404).end(`hello ${request.headers.host}`);
}).listen(0, '127.0.0.1');
await once(site, 'listening');
afterAll(() => site.close().closeAllConnections());

function visit(
  url: string,
  { timeoutMs = 20_000, server = site as Server, resolve = (name: string) => NAMES[name] ?? [] } = {},
) {
  const connected: string[] = [];
  const network: Network = {
    resolve: async (name) => resolve(name),
    connect(address, port) {
      connected.push(`${address}:${port}`);
      return connect((server.address() as AddressInfo).port, '127.0.0.1');
    },
  };
  return { connected, page: fetchPage(url, network, new AbortController().signal, timeoutMs) };
}

// biome-ignore format: compact
const PRIVATE = [
  '127.0.0.1', '127.1', '2130706433', '0x7f000001', '0177.0.0.1', '0x7f.1', '127.0.0.1.', '%31%32%37.0.0.1', '①②⑦.0.0.1', '0',
  '10.0.0.1', '172.16.0.1', '192.168.1.1', '169.254.169.254', '100.64.0.1', '198.18.0.1', '224.0.0.1', '255.255.255.255',
  '168.63.129.16', '[::1]', '[::]', '[0:0:0:0:0:0:0:1]', '[::ffff:127.0.0.1]', '[::ffff:a00:1]', '[::127.0.0.1]', '[fe80::1]',
  '[fd00::1]', '[fec0::1]', '[64:ff9b::a9fe:a9fe]', '[2002:7f00:1::]', '[2001::1]', '[ff02::1]',
  'localhost', 'LOCALHOST.', 'app.localhost', 'intranet.test', 'mixed.test', 'mapped.test',
];

test.for(PRIVATE)('%s is refused before a connection, directly and after a redirect', async (host) => {
  const url = `http://${host}:8080/`;
  const direct = visit(url);
  await expect(direct.page).rejects.toMatchObject({ code: 'PolicyDenied' });
  expect(direct.connected).toEqual([]);
  const redirected = visit(
    `http://site.test/to?url=${encodeURIComponent(encodeURI(url).replace(/%5B/g, '[').replace(/%5D/g, ']').replace(/%25/g, '%'))}`,
  );
  await expect(redirected.page).rejects.toMatchObject({ code: 'PolicyDenied' });
  expect(redirected.connected).toEqual([`${PUBLIC}:80`]);
});

test.for(['file:///etc/passwd', 'ftp://site.test/', 'data:text/html,x', 'http://me:hunter2@site.test/'])(
  '%s is refused',
  async (url) => {
    for (const spelled of [url, `http://site.test/to?url=${encodeURIComponent(url)}`])
      await expect(visit(spelled).page).rejects.toMatchObject({
        code: 'PolicyDenied',
        message: expect.not.stringContaining('hunter2'),
      });
  },
);

test('the address that was checked is the one connected to, whatever the name says later', async () => {
  const answers = [[PUBLIC], ['127.0.0.1']];
  const { page, connected } = visit('http://rebind.test:8080/', { resolve: () => answers.shift()! });
  expect((await page).bytes.toString()).toBe('hello rebind.test:8080');
  expect(connected).toEqual([`${PUBLIC}:8080`]);
});

test.for(['[2606:4700::1111]', '[64:ff9b::5db8:d70e]', PUBLIC])('the public address %s is followed', async (host) => {
  const { url } = await visit(`http://site.test/to?url=${encodeURIComponent(`http://${host}/`)}`).page;
  expect(url).toBe(`http://${host}/`);
});

test('https speaks TLS for the name, to the checked address', async () => {
  const names: string[] = [];
  const server = createTlsServer({ SNICallback: (name, done) => done(new Error(String(names.push(name)))) }).listen(
    0,
    '127.0.0.1',
  );
  await once(server, 'listening');
  const { page, connected } = visit('site.test/page', { server });
  await expect(page).rejects.toMatchObject({ code: 'FetchFailed' });
  server.close();
  expect({ names, connected }).toEqual({ names: ['site.test'], connected: [`${PUBLIC}:443`] });
});

test('size, time and redirects are limited, and failures are named', async () => {
  const { bytes, cut } = await visit('http://site.test/bomb').page;
  expect([bytes.length, cut]).toEqual([WEB_LIMITS.bytes, true]);
  await expect(visit('http://site.test/stall', { timeoutMs: 200 }).page).rejects.toMatchObject({ code: 'Timeout' });
  await expect(visit('http://site.test/to').page).rejects.toThrow('redirects more than 5 times');
  await expect(visit('http://site.test/none').page).rejects.toThrow('HTTP 404');
  await expect(visit('http://site.test/zip').page).rejects.toThrow('"application/zip", not a page');
  await expect(visit('http://nowhere.test/').page).rejects.toThrow('was not found');
  await expect(visit('http://').page).rejects.toThrow('not a web address');
});
