import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import type { HttpFlags } from '@deskwire/mcp-server/config/http-settings';
import { LIMITS } from '@deskwire/mcp-server/serve/http/limits';
import { poll } from '@deskwire/testing/poll';
import { McpClient } from '@deskwire/testing/testbed/client';
import { httpClient } from '@deskwire/testing/testbed/http-server';
import { describe, expect } from 'vitest';
import { typedIn } from '../harness.ts';
import { INITIALIZE, KEY, type Served, test, toolCall } from './harness.ts';

const MODES: [string, HttpFlags][] = [
  ['with sessions', {}],
  ['stateless', { statelessHttp: true }],
  ['SSE', { transport: 'sse' }],
];
const LONG_WAIT = toolCall('Wait', { duration: 600 });
const cancelled = (served: Served) =>
  poll('the wait to end', () => served.logged.some((line) => line.includes('"Wait" failed with Cancelled')));

describe.concurrent.for(MODES)('%s', ([, flags]) => {
  test('a call reports progress, and can be cancelled', async ({ serve, expect }) => {
    const served = await serve(flags);
    await using client = await httpClient(served.url, KEY);
    const cancel = new AbortController();
    const call = client.call('Wait', { duration: 600 }, { signal: cancel.signal, onprogress: () => cancel.abort() });
    await expect(call).rejects.toThrow(/abort/i);
    await cancelled(served);
    expect(await client.ok('Wait', { duration: 0 })).toBe('Result: waited 0 s.');
  });

  test('a call ends when its client goes away', async ({ serve, expect }) => {
    const served = await serve(flags);
    await using client = await httpClient(served.url, KEY);
    const call = client.call('Wait', { duration: 600 }, { onprogress: () => void client.mcp.close() });
    await expect(call).rejects.toThrow(/closed/i);
    await cancelled(served);
  });

  test("Transfer has no local folders until they are configured, whatever the client's roots", async ({
    serve,
    folder,
    expect,
  }) => {
    const local = join(folder, 'app.zip');
    writeFileSync(local, '');
    const offering = new McpClient();
    offering.mcp.registerCapabilities({ roots: {} });
    offering.mcp.setRequestHandler('roots/list', () => ({ roots: [{ uri: pathToFileURL(folder).href }] }));
    await using client = await httpClient((await serve(flags)).url, KEY, offering);
    for (const path of [local, 'package.json'])
      expect(await client.refused('Transfer', { mode: 'upload', local: path, remote: 'x' })).toMatch(
        /^PolicyDenied: .*There is none: ask the user to add one to transfer.folders/,
      );
    await using allowed = await httpClient((await serve(flags, {}, { transferFolders: [folder] })).url, KEY);
    // It gets as far as this host, which has no files.
    expect(await allowed.refused('Transfer', { mode: 'upload', local, remote: 'x' })).toMatch(/^Unsupported/);
  });
});

test.for(MODES)('%s: the working window and refs belong to the client', async ([mode, flags], { serve, desktop }) => {
  const served = await serve(flags);
  const editor = desktop.open('Editor');
  await using first = await httpClient(served.url, KEY);
  await using second = await httpClient(served.url, KEY);
  const ref = /#\d+/.exec(await first.ok('Snapshot', { window: 'Editor' }))![0];
  await first.ok('App', { mode: 'switch', name: 'Editor' });
  const terminal = desktop.open('Terminal');
  await second.ok('Type', { text: '2' });
  await first.ok('Type', { text: '1' });
  const shared = mode === 'stateless';
  expect([typedIn(editor), typedIn(terminal)]).toEqual(shared ? ['21', ''] : ['1', '2']);
  const knows = async (client: McpClient) => !(await client.call('Act', { target: ref })).text.includes('is not a ref');
  expect([await knows(first), await knows(second)]).toEqual([true, shared]);
});

test('a request needs a live session, and an ended one leaves nothing on the link', async ({ serve }) => {
  const served = await serve();
  expect((await served.expectTyping(400)).text).toContain('--stateless-http');
  await served.expectTyping(404, { headers: { 'mcp-session-id': 'made-up' } });
  const session = await served.session();
  await served.expectTyping(200, session);
  const { link } = served.hosts.choose(undefined);
  const listeners = link.listenerCount('effects');
  const waiting = await served.open(LONG_WAIT, session);
  expect((await served.send(undefined, { method: 'DELETE', ...session })).status).toBe(200);
  expect(await text(waiting)).toContain('The session ended during the call');
  await cancelled(served);
  expect(link.listenerCount('effects')).toBe(listeners - 1);
  await served.expectTyping(404, session);
});

test("a cancelled call's stream ends with no answer, and another session cannot cancel it", async ({ serve }) => {
  const served = await serve();
  const [own, other] = [await served.session(), await served.session()];
  const waiting = await served.open(LONG_WAIT, own);
  const cancel = { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: LONG_WAIT.id } };
  await served.send(cancel, other);
  await served.expectTyping(200, other);
  expect(served.logged.join()).not.toContain('Cancelled');
  await served.send(cancel, own);
  expect(await text(waiting)).not.toContain('data:');
  await cancelled(served);
});

test('an idle session expires, but not one that is listening', async ({ serve }) => {
  const served = await serve();
  const [idle, listening] = [await served.session(), await served.session()];
  const stream = await served.open(undefined, listening);
  served.time += LIMITS.sessionIdleMs + 1;
  await served.expectTyping(404, idle);
  await served.expectTyping(200, listening);
  expect(stream.statusCode).toBe(200);
});

test('at the limit the longest idle session gives way, and a busy one never', async ({ serve }) => {
  const served = await serve({}, { sessions: 2 });
  const [older, newer] = [await served.session(), await served.session()];
  served.time += 1;
  await served.expectTyping(200, older);
  const third = await served.session();
  await served.expectTyping(404, newer);
  await Promise.all([older, third].map((session) => served.open(undefined, session)));
  expect((await served.send(INITIALIZE)).status).toBe(503);
  await served.expectTyping(200, older);
});

test('SSE streams are bounded, and one that closes makes room', async ({ serve }) => {
  const served = await serve({ transport: 'sse' }, { sessions: 1 });
  const stream = await served.open(undefined);
  const path = /data: (\S+)/.exec(String(await once(stream, 'data')))![1];
  expect((await served.send(undefined)).status).toBe(503);
  stream.destroy();
  await expect.poll(async () => (await served.open(undefined)).statusCode).toBe(200);
  await served.expectTyping(404, { path });
});

test("one client's calls are bounded", async ({ serve }) => {
  const served = await serve({ statelessHttp: true });
  const batch = Array.from({ length: 64 }, (_, id) => toolCall('Wait', { duration: 600 }, id));
  for (let round = 0; round < 4; round += 1) await served.open(batch);
  expect((await served.send(toolCall('Type', { text: 'x' }))).text).toContain('LimitExceeded: 256 calls');
  expect(served.typed).toBe('');
});
