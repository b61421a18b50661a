import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterAll, expect, test } from 'vitest';
import { download } from '../src/cli/node-download/download.ts';

const digest = createHash('sha256').update('genuine').digest('hex');
const FILES: Record<string, string | Buffer> = {
  '/plain.txt': `${digest}  win-x64/node.exe\n${digest}  tampered.zip\n${digest}  absent.zip\n${digest}  huge.zip\n`,
  '/utf16.txt': Buffer.from(`\ufeff${digest.toUpperCase()} *shell.zip\r\n`, 'utf16le'),
  '/win-x64/node.exe': 'genuine',
  '/shell.zip': 'genuine',
  '/tampered.zip': 'altered',
};

const server = createServer(({ url = '' }, response) => {
  if (url === '/huge.zip') response.writeHead(200, { 'content-length': 2 ** 40 }).write('x');
  else response.writeHead(url in FILES ? 200 : 404).end(FILES[url]);
}).listen(0, '127.0.0.1');
await once(server, 'listening');
const base = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
afterAll(() => server.close().closeAllConnections());

test.for([
  ['win-x64/node.exe', 'plain.txt'],
  ['shell.zip', 'utf16.txt'],
] as const)('%s is given when it matches its digest', async ([file, checksums]) => {
  expect(String(await download({ base, file, checksums }, 'do without'))).toBe('genuine');
});

test.for([
  ['tampered.zip', /has the SHA-256 .* It was not kept/],
  ['shell.zip', /does not list shell.zip/],
  ['absent.zip', /absent.zip could not be downloaded \(Error: HTTP 404\). Check the network, or do without/],
  ['huge.zip', /it is over 256 MiB/],
] as const)('%s is not', async ([file, words]) => {
  await expect(download({ base, file, checksums: 'plain.txt' }, 'do without')).rejects.toThrow(words);
});
