import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { httpSettings } from '@deskwire/mcp-server/config/http-settings';
import { startHttp } from '@deskwire/mcp-server/serve/http/server';
import { SILENT } from '@deskwire/testing/memory/agent';
import { poll } from '@deskwire/testing/poll';
import { httpClient } from '@deskwire/testing/testbed/http-server';
import { expect, onTestFinished } from 'vitest';
import { section } from '../fleet/harness.ts';
import { INITIALIZE, toolCall } from '../http/harness.ts';
import { profile, type Shelf, test, typing } from './harness.ts';

test('a broken edit keeps the last good version and says why, once, until it is mended', async ({ rack, shelf }) => {
  const box = await rack.box();
  rack.write(section('a', box));
  const { run, names, catalog } = await shelf.serve(profile(typing('One', '1')), { builtinTools: false });
  const file = shelf.write(profile(typing('One', '!'), 'Two: { description: x, steps: [Typo] }'));
  await poll('the refusal', () => catalog.problem);
  expect(shelf.warnings).toEqual([
    expect.stringMatching(/last good version stays in use.*app.yaml:5: there is no tool "Typo"/),
  ]);
  expect(await run('One')).toMatch(/last edit is not in use: ".*app.yaml:5: there is no tool/);
  expect(await run('One')).not.toContain('edit');
  rmSync(file);
  await poll('the loss', () => catalog.problem?.includes('does not exist'));
  expect(names()).toEqual(['One']);
  shelf.write(profile(typing('One', '2'), typing('Two', '3')));
  await once(catalog, 'change');
  expect(names()).toEqual(['One', 'Two']);
  expect((await run('One')) + (await run('Two'))).not.toContain('edit');
  expect(box.typed).toBe('1123');
});

test('a broken profile holds back no other, and a tool can move between two', async ({ shelf }) => {
  const second = (...tools: string[]) => shelf.write(profile(...tools), 'second.yaml');
  const { names, catalog } = await shelf.serve(profile(typing('A', 'a')), {
    profile: [second(typing('B', 'b'))],
    builtinTools: false,
  });
  shelf.write(profile(typing('B', 'b')));
  await poll('the clash', () => catalog.problem?.includes('the name B is taken'));
  second(typing('B', 'b'), typing('C', 'c'));
  await once(catalog, 'change');
  expect(names()).toEqual(['A', 'B', 'C']);
  second(typing('A', 'a'));
  await once(catalog, 'change');
  expect([names(), catalog.problem]).toEqual([['B', 'A'], undefined]);
});

test('a call under way finishes on its own version', async ({ rack, shelf }) => {
  const box = await rack.box();
  rack.write(section('a', box));
  const slow =
    'Slow: { description: x, steps: [Type: { text: a }, { App: { mode: list }, expect: Go, timeout: 50 }, Last] }';
  const { run, catalog } = await shelf.serve(profile(slow, typing('Last', 'old')));
  const call = run('Slow');
  await poll('the first step', () => box.typed === 'a');
  shelf.write(profile(typing('Last', 'new')));
  await once(catalog, 'change');
  box.desktop.open('Go');
  box.desktop.toFront(box.window);
  expect(await call).toMatch(/Slow passed/);
  await run('Last');
  expect(box.typed).toBe('aoldnew');
  expect(await run('Slow')).toMatch(/there is no tool "Slow"/);
});

async function overHttp(shelf: Shelf, flags: Parameters<typeof httpSettings>[0]) {
  const { settings, hosts, newSession, catalog } = await shelf.serve(profile(typing('One', '1')), {
    builtinTools: false,
  });
  const server = await startHttp(
    httpSettings({ host: '127.0.0.1', port: 0, ...flags }, {}, settings),
    hosts,
    newSession,
    SILENT,
  );
  onTestFinished(() => server.close());
  const edit = () => {
    shelf.write(profile(typing('One', '1'), typing('Two', '2')));
    return once(catalog, 'change');
  };
  return { url: server.url, edit, catalog };
}

test.for(['streamable-http', 'sse'] as const)('over %s every client hears of an edit', async (transport, { shelf }) => {
  const { url, edit, catalog } = await overHttp(shelf, { transport });
  await using first = await httpClient(url);
  await using second = await httpClient(url);
  const heard = new Set();
  for (const { mcp } of [first, second]) {
    expect(mcp.getServerCapabilities()?.tools).toEqual({ listChanged: true });
    mcp.setNotificationHandler('notifications/tools/list_changed', () => void heard.add(mcp));
    await mcp.ping();
  }
  await edit();
  // A client opens its stream in its own time, and one that had not yet is told with its next call.
  await Promise.all([first.call('One'), second.call('One')]);
  await poll('both to hear', () => heard.size === 2);
  expect((await first.mcp.listTools()).tools.map(({ name }) => name)).toEqual(['One', 'Two']);
  expect(catalog.listenerCount('change')).toBe(2);
});

test('a session hears on its newest stream, or else with its next call, and stops listening when it ends', async ({
  shelf,
}) => {
  const { url, edit, catalog } = await overHttp(shelf, { transport: 'streamable-http' });
  const headers: Record<string, string> = {
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
  };
  const post = (body: object) => fetch(url, { method: 'POST', headers, body: JSON.stringify(body) });
  headers['mcp-session-id'] = (await post(INITIALIZE)).headers.get('mcp-session-id')!;
  await edit();
  expect(await (await post(toolCall('One', {}))).text()).toContain('list_changed');
  expect(await (await post(toolCall('One', {}, 2))).text()).not.toContain('list_changed');
  const [older, newer] = [await fetch(url, { headers }), await fetch(url, { headers })];
  shelf.write(profile(typing('Three', '3')));
  await once(catalog, 'change');
  await fetch(url, { method: 'DELETE', headers });
  expect(await older.text()).not.toContain('list_changed');
  expect(await newer.text()).toContain('list_changed');
  expect(catalog.listenerCount('change')).toBe(0);
});

test('a stateless server promises no word of an edit, and serves it', async ({ shelf }) => {
  const { url, edit } = await overHttp(shelf, { transport: 'streamable-http', statelessHttp: true });
  await using client = await httpClient(url);
  expect(client.mcp.getServerCapabilities()?.tools).toEqual({});
  await edit();
  expect((await client.mcp.listTools()).tools).toHaveLength(2);
});
