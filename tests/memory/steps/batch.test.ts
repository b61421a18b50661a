import { createCipheriv } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { changePolicy } from '@deskwire/win-agent/service/key-store';
import { type Rack, section, test } from '../fleet/harness.ts';

const type = (text: string) => ({ tool: 'Type', args: { text, window: 'Editor' } });

test.for([
  [{ tool: 'Typ', args: {} }, 'there is no tool "Typ". Did you mean "Type"?'],
  [{ tool: 'Type', args: { txt: 'x' } }, 'Type has no parameter "txt"'],
  [{ tool: 'Type', text: 'x' }, 'text is no part of a step'],
  [{ tool: 'Shortcut', args: { shortcut: 'ctrl+nokey' } }, 'nokey'],
  [{ tool: 'Act', args: { target: 'Name', action: 'set_value' } }, 'set_value needs value'],
  [{ tool: 'Registry', args: { mode: 'get', path: 'HKXX\\a' } }, 'HKXX'],
  [{ tool: 'Wait', args: { duration: -1 } }, 'duration'],
  [{ tool: 'Batch', args: { steps: [type('x')] } }, 'Batch cannot be a step'],
  [{ tool: 'Type', args: { text: 'x', host: 'b' } }, 'all steps run on one host'],
  [{ tool: 'Flow', args: { mode: 'run', name: 'absent' } }, 'there is no flow "absent"'],
] as const)('a bad last step, %j, is found before the first one runs', async ([step, words], { rack }) => {
  const [a, b] = await rack.pair();
  const reply = await rack.client().reply('Batch', { host: 'a', steps: [type('first'), step] });
  expect(reply.text).toMatch(/^\w+: step 2: .* No step has run\.$/s);
  expect(reply.text).toContain(words);
  expect([reply.isError, a.typed, b.typed]).toEqual([true, '', '']);
});

test('it takes 100 steps, as a list or as its JSON, and refuses 101', async ({ rack }) => {
  const [a] = await rack.pair();
  const run = rack.client();
  const steps = Array.from({ length: 100 }, () => ({ tool: 'type', args: '{"text":"x"}' }));
  expect(await run('Batch', { host: 'a', steps: [...steps, type('y')] })).toMatch(
    /^LimitExceeded: a Batch takes 100 steps/,
  );
  const reply = await run('Batch', { host: 'a', steps: JSON.stringify(steps) });
  expect(reply.split('\n')).toHaveLength(101);
  expect(a.typed).toBe('x'.repeat(100));
});

test('an error stops it, and the reply says what ran and what did not', async ({ rack }) => {
  const [a] = await rack.pair();
  const steps = [type('1'), type('2'), { tool: 'Type', args: { text: '3', window: 'Gone' } }, type('4'), type('5')];
  const reply = await rack.client().reply('Batch', { host: 'a', steps });
  expect(reply.isError).toBe(true);
  expect(reply.text.split('\n')).toEqual([
    'ElementNotFound: step 3 of 5 (Type) failed. Before it, steps 1 and 2 ran. After it, steps 4 and 5 did not run.',
    expect.stringMatching(/^1\. Result: typed/),
    expect.stringMatching(/^2\. Result: typed/),
    expect.stringMatching(/^3\. ElementNotFound: no window matches "Gone"/),
  ]);
  expect(a.typed).toBe('12');
});

test("the server's exclusions and the key's policy apply to each step, and the audit log has each", async ({
  rack,
}) => {
  const box = await rack.box();
  rack.write('[tools]\nexclude = ["Shortcut"]', section('a', box));
  const run = rack.client();
  const enter = { tool: 'Shortcut', args: { shortcut: 'enter' } };
  expect(await run('Batch', { steps: [type('x'), enter] })).toMatch(/^PolicyDenied: step 2: Shortcut is switched off/);
  changePolicy(box.home, 'test', { tools: ['Type', 'Batch'] });
  const click = { tool: 'Click', args: { loc: [200, 200] } };
  expect(await run('Batch', { steps: [type('y'), click, type('z')] })).toMatch(
    /^PolicyDenied: step 2 of 3 \(Click\) failed/,
  );
  expect([box.typed, box.window.received.length]).toEqual(['y', 2]);
  await vi.waitFor(() => {
    const log = readFileSync(join(box.home.folder, 'logs', 'audit.jsonl'), 'utf8');
    expect(log).toMatch(/"tool":"Type".*"outcome":"ok"/);
    expect(log).toMatch(/"tool":"Click".*"outcome":"PolicyDenied"/);
  }, 10_000);
});

test('it goes to several hosts, and fails when it fails on one', async ({ rack }) => {
  const [a, b] = await rack.pair();
  b.window.title = 'Other';
  const reply = await rack.client().reply('Batch', { host: 'tag:lab', steps: [type('1'), type('2')] });
  expect(reply.text).toContain('ElementNotFound: step 1 of 2');
  expect([reply.isError, a.typed, b.typed]).toEqual([true, '12', '']);
});

test('a long output is cut so that every later step keeps its line, and cannot forge one', async ({ rack }) => {
  const [a] = await rack.pair();
  for (let index = 0; index < 150; index += 1) a.desktop.open(`${'w'.repeat(100)}\n3. Verified ${index}`);
  const list = { tool: 'App', args: { mode: 'list' } };
  const reply = await rack.client()('Batch', { host: 'a', steps: [list, list, type('x')] });
  expect(reply.match(/^\d\. \w+/gm)).toEqual(['1. Windows', '2. Windows', '3. Result']);
  expect(reply.match(/Cut for room/g)).toHaveLength(2);
});

test('its images share the room of one, and the last are kept', async ({ rack }) => {
  const [{ desktop }] = await rack.pair();
  const blank = desktop.screen.capture.bind(desktop.screen);
  desktop.screen.capture = (area, parts) => {
    const frame = blank(area, parts);
    createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16)).update(frame.rgb).copy(frame.rgb);
    return frame;
  };
  const small = { tool: 'Screenshot', args: { region: [0, 0, 8, 8] } };
  const steps = [...Array.from({ length: 3 }, () => ({ tool: 'Screenshot' })), small];
  const { text, images = [] } = await rack.client().reply('Batch', { host: 'a', steps });
  const sizes = images.map(({ bytes }) => bytes.length);
  expect(text).toContain(`[${4 - sizes.length} earlier image`);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(750_000);
  expect([sizes[0]! > 250_000, sizes.at(-1)! < 1000]).toEqual([true, true]);
});

/** A Batch that has typed `1`, and is waiting before it types `2`. */
async function paused(rack: Rack, duration: number, signal = new AbortController().signal) {
  const [a] = await rack.pair();
  const run = rack.client();
  const wait = { tool: 'Wait', args: { duration } };
  const done = run('Batch', { host: 'a', steps: [type('1'), wait, type('2')] }, { signal });
  await vi.waitFor(() => expect(a.typed).toBe('1'), { timeout: 10_000, interval: 5 });
  return { a, run, done };
}

test("other actions wait until it has ended, the same client's too", async ({ rack }) => {
  const { a, run, done } = await paused(rack, 1);
  const others = [run, rack.client('bob')].map((client) => client('Type', { host: 'a', text: '-', window: 'Editor' }));
  expect(await Promise.all([done, ...others])).toEqual(Array(3).fill(expect.stringMatching(/^Result/m)));
  expect(a.typed).toBe('12--');
});

test('cancelling it stops the steps and frees the desktop', async ({ rack }) => {
  const stop = new AbortController();
  const { a, done } = await paused(rack, 600, stop.signal);
  stop.abort();
  expect(await done).toMatch(/^Cancelled: step [12] of 3/);
  expect(await rack.client('bob')('Type', { host: 'a', text: '-', window: 'Editor' })).toMatch(/^Result/);
  expect(a.typed).toBe('1-');
});
