import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { SERVER_ENTRY } from '@deskwire/testing/checkout';
import { McpClient } from '@deskwire/testing/testbed/client';
import { afterAll, expect, test } from 'vitest';

const prose = (topic: string) => `<p>${`This sentence is about ${topic}, and it goes on for a while. `.repeat(8)}</p>`;
const article = (body: string) =>
  `<!doctype html><html><head><title>Café guide</title><script>steal()</script></head><body><nav><a href="/">Home menu</a></nav><article>${body}</article></body></html>`;

const PAGES: Record<string, [type: string, body: string | Buffer]> = {
  '/guide': [
    'text/html; charset=utf-8',
    article(`${prose('coffee')}<h2>Beans</h2><p>See <a href="/roast">roasting</a> 测试 👩\u200d🔬.</p>${prose('tea')}`),
  ],
  '/long': [
    'text/html',
    article(`${Array.from({ length: 200 }, (_, index) => prose(`filler ${index}`)).join('')}${prose('narwhals')}`),
  ],
  '/legacy': ['text/html', Buffer.from('<meta charset="iso-8859-1"><title>Old</title><p>Caf\xe9 \x80 5</p>', 'latin1')],
  '/header': ['text/plain; charset=shift_jis', Buffer.from('93fa967b', 'hex')],
  '/marked': ['text/plain; charset=iso-8859-1', Buffer.from('\ufeff日本', 'utf16le')],
  '/undeclared': ['text/plain', Buffer.from('Caf\xe9 \x80', 'latin1')],
  '/data': ['application/json', '{"a": "<b>"}'],
  '/app': ['text/html', '<html><body><div id="root"></div></body></html>'],
};

const site = createServer((request, response) => {
  const [type, body] = PAGES[request.url ?? '']!;
  response.writeHead(200, { 'content-type': type }).end(body);
}).listen(0, '127.0.0.1');
await once(site, 'listening');
afterAll(() => void site.close());

function start(prepare?: Parameters<typeof McpClient.connect>[2]) {
  const preload = new URL('only-test-site.mjs', import.meta.url).href;
  const env = { SITE_PORT: String((site.address() as AddressInfo).port) };
  return McpClient.connect(['--import', preload, SERVER_ENTRY, 'serve'], env, prepare);
}

test('a page comes as Markdown, in the encoding that it declares, with no host needed', async () => {
  await using client = await start();
  const scrape = (path: string) => client.ok('Scrape', { url: `http://site.test${path}` });
  const guide = await scrape('/guide');
  expect(guide).toMatch(/^The content of "Café guide" at "http:\/\/site.test\/guide":\n/);
  expect(guide).toContain('## Beans\n\nSee [roasting](http://site.test/roast) 测试 👩\u200d🔬.');
  expect(guide).not.toMatch(/steal|Home menu/);
  expect(await scrape('/legacy')).toMatch(/\nCafé € 5$/);
  for (const path of ['/header', '/marked']) expect(await scrape(path)).toMatch(/\n日本$/);
  expect(await scrape('/undeclared')).toMatch(/\nCafé €$/);
  expect(await scrape('/data')).toMatch(/\n{"a": "<b>"}$/);
  expect(await scrape('/app')).toContain('has no text');
});

test('a long page is cut, and a query picks the part to keep', async () => {
  await using client = await start();
  const url = 'http://site.test/long';
  const [opening, picked] = await Promise.all([
    client.ok('Scrape', { url }),
    client.ok('Scrape', { url, query: 'about narwhals' }),
  ]);
  expect(opening).not.toContain('narwhals');
  expect(opening).toMatch(/\[About \d+ characters of the page were left out\. Pass query/);
  expect(picked).toContain('about narwhals');
  expect(Math.max(opening.length, picked.length)).toBeLessThan(20_000);
});

test('a client that offers sampling summarises, unless it is told not to or declines', async () => {
  const asked: string[] = [];
  await using client = await start((mcp) => {
    mcp.registerCapabilities({ sampling: {} });
    mcp.setRequestHandler('sampling/createMessage', ({ params }) => {
      if (asked.push(JSON.stringify(params.messages)) > 1) throw new Error('The user declined.');
      return { role: 'assistant', model: 'test', content: { type: 'text', text: 'Roast them.' } };
    });
  });
  const url = 'http://site.test/guide';
  expect(await client.ok('Scrape', { url, query: 'beans?' })).toMatch(/^A summary of .*\nRoast them\.$/);
  expect(await client.ok('Scrape', { url, use_sampling: false })).toContain('## Beans');
  expect(asked).toEqual([expect.stringMatching(/Question: beans\?.*## Beans/)]);
  expect(await client.ok('Scrape', { url })).toContain('## Beans');
  expect(asked).toHaveLength(2);
});
