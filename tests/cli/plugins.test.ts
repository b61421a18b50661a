import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, SERVER_ENTRY } from '@deskwire/testing/checkout';
import { McpClient } from '@deskwire/testing/testbed/client';
import { afterAll, beforeAll, expect, test } from 'vitest';

const PLUGINS = [join(ROOT, 'examples', 'time-plugin.mjs'), join(import.meta.dirname, 'noisy-plugin.mjs')];
const PATIENT = { timeout: 20_000 };
const garbled: Error[] = [];
let client: McpClient;

beforeAll(async () => {
  const args = [SERVER_ENTRY, 'serve', ...PLUGINS.flatMap((file) => ['--plugin', file])];
  // oxlint-disable-next-line unicorn/prefer-add-event-listener -- the SDK has only this property
  client = await McpClient.connect(args, {}, (mcp) => (mcp.onerror = (error) => garbled.push(error)));
}, 60_000);

afterAll(() => client[Symbol.asyncDispose]());

test('the example is listed with its schema, and tells the time with no host', async () => {
  const { tools } = await client.mcp.listTools();
  expect(tools.find(({ name }) => name === 'GetTime')).toMatchObject({
    inputSchema: { properties: { zone: { type: 'string' } }, required: ['zone'] },
    annotations: { readOnlyHint: true, destructiveHint: false, openWorldHint: false },
  });
  for (const [zone, offset] of Object.entries({ 'Asia/Kolkata': '+05:30', UTC: '+00:00', 'America/Lima': '-05:00' })) {
    const before = Date.now();
    const [, day, time, shown = '+00:00'] =
      /^(\S+) (\S+) GMT(\S+)? in /.exec(await client.ok('GetTime', { zone })) ?? [];
    expect(shown).toBe(offset);
    expect(Date.parse(`${day}T${time}${shown}`)).toBeGreaterThan(before - 1000);
    expect(Date.parse(`${day}T${time}${shown}`)).toBeLessThanOrEqual(Date.now());
  }
});

test.for([
  ['Berlin', 'Did you mean Europe/Berlin?'],
  ['kolkata', 'Did you mean Asia/Kolkata?'],
  ['São Paulo', 'Did you mean America/Sao_Paulo?'],
  ['America/New York', 'Did you mean America/New_York?'],
  ['Atlantis', 'Pass one like Europe/Berlin.'],
])('the example answers %s with advice', async ([zone, advice]) => {
  expect(await client.refused('GetTime', { zone })).toBe(`InvalidArgument: "${zone}" is not a time zone. ${advice}`);
});

test('what a plugin prints goes to stderr, its stray errors are logged, and it ends with the server', async () => {
  const pid = await client.ok('Noisy');
  for (const printed of ['at import', 'by console.log', 'by the descriptor', process.version, 'a stray exception'])
    await expect.poll(() => client.stderr, PATIENT).toContain(printed);
  for (const logged of [/error .*noisy-plugin\.mjs:14: nothing caught .*RangeError/, /error .*\.mjs:16: .*TypeError/])
    await expect.poll(() => client.stderr, PATIENT).toMatch(logged);
  expect(await client.ok('Noisy')).toBe(pid);
  expect(garbled).toEqual([]);

  await client.mcp.close();
  await expect.poll(() => hasEnded(Number(pid)), PATIENT).toBe(true);
});

/** A process whose parent has gone stays a zombie until it is reaped, which nothing does in some containers. */
function hasEnded(pid: number) {
  try {
    process.kill(pid, 0);
    return process.platform === 'linux' && /\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return true;
  }
}
