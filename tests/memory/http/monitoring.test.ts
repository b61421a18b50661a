import { userInfo } from 'node:os';
import { poll } from '@deskwire/testing/poll';
import { expect } from 'vitest';
import { KEY, test, toolCall } from './harness.ts';

const anonymous = { authorization: undefined };

test('/healthz needs no key and takes any Host, but keeps to the allowed addresses', async ({ serve }) => {
  const served = await serve();
  const probe = { path: '/healthz', headers: { ...anonymous, host: 'balancer.internal' } };
  expect(await served.send(undefined, probe)).toMatchObject({ status: 200, text: '{"status":"ok"}' });
  expect((await served.send(undefined, { ...probe, method: 'HEAD' })).status).toBe(200);
  expect((await served.send(undefined, { path: '/metrics', headers: { host: 'balancer.internal' } })).status).toBe(403);
  expect((await (await serve({ ipAllowlist: '10.0.0.0/8' })).send(undefined, probe)).status).toBe(403);
});

test('/metrics needs the key, and has no label that a caller chose', async ({ serve }) => {
  const served = await serve();
  const session = await served.session();
  for (const call of [
    toolCall('Hosts', { mode: 'acquire' }),
    toolCall('Type', { text: 'x', host: 'made-up' }),
    toolCall('made-up', {}),
  ])
    await served.send(call, session);
  expect((await served.send(undefined, { path: '/metrics', headers: anonymous })).status).toBe(401);
  const { text, headers } = await served.send(undefined, { path: '/metrics' });
  expect(headers['content-type']).toMatch(/^text\/plain.*version=0.0.4/);
  expect(text.split('\n')).toEqual(
    expect.arrayContaining([
      'deskwire_tool_calls_total{tool="Hosts",outcome="ok"} 1',
      'deskwire_tool_calls_total{tool="Type",outcome="InvalidArgument"} 1',
      'deskwire_tool_call_duration_seconds_count{tool="unknown"} 1',
      'deskwire_hosts{state="connected"} 1',
      'deskwire_leases 1',
      'deskwire_sessions 1',
      'deskwire_config_ok 1',
      expect.stringMatching(/^process_resident_memory_bytes \d+/),
    ]),
  );
  expect(text).not.toMatch(new RegExp(`made-up|${KEY}`));
});

test("a lease is in the client's name, and ends with its session", async ({ serve, run }) => {
  const served = await serve();
  const session = await served.session();
  await served.send(toolCall('Hosts', { mode: 'acquire' }), session);
  const list = await run('Hosts');
  expect(list).toContain('held by "127.0.0.1 over HTTP, raw"');
  expect(list).not.toContain(`${userInfo().username}@`);
  await served.send(undefined, { ...session, method: 'DELETE' });
  await poll('the release', async () => (await run('Hosts')).includes('1 free'));
});
