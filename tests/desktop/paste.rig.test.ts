// On the rig only, because these replace whatever is on the clipboard.
import { poll } from '@deskwire/testing/poll';
import { expect } from 'vitest';
import { test } from './harness.ts';
import { nodeScript } from './system/harness.ts';

const [CF_DIB, CF_UNICODETEXT, CF_HDROP] = [8, 13, 15];
const utf16 = (text: string) => Buffer.from(`${text}\0`, 'utf16le').toString('hex');
const ints = (...values: number[]) => Buffer.from(new Int32Array(values).buffer).toString('hex');
const IMAGE = ints(40, 2, 1, (32 << 16) | 1, 0, 8, 0, 0, 0, 0, 0xff0000, 0x00ff00);
const FILES = ints(20, 0, 0, 0, 1) + utf16('C:\\a.txt\0C:\\测试.txt\0');

test('long text is pasted, and the earlier text, image and file list come back', async ({ app, client }) => {
  const earlier = { [CF_UNICODETEXT]: utf16('mine 🧪'), [CF_DIB]: IMAGE, [CF_HDROP]: FILES };
  await app.tell('copy', earlier);
  const text = 'line 测试\n'.repeat(500);
  expect(await client.ok('Type', { text, loc: await app.centre('notes') })).toMatch(/^Verified: pasted/);
  expect((await app.tell('state')).notes).toBe(text.replaceAll('\n', '\r\n'));
  for (const [format, bytes] of Object.entries(earlier))
    expect(await app.tell('clipboard', Number(format))).toBe(bytes);
});

test("a password manager's marker comes back, though it has no data", async ({ testbed, app, client }) => {
  const source = `const call = (name, ...values) =>
  bind('user32', name, 'intptr', ...values.map((value) => (typeof value === 'number' ? 'intptr' : 'str16')))(...values);
const marker = call('RegisterClipboardFormatW', 'ExcludeClipboardContentFromMonitorProcessing') & 0xffff;
const window = call('CreateWindowExW', 0, 'Static', 0, 0, 0, 0, 0, 0, -3, 0, 0, 0);
while (!(call('OpenClipboard', window) & 0xff));
call('EmptyClipboard');
call('SetClipboardData', marker, 0);
call('CloseClipboard');
require('node:fs').writeSync(1, 'marker ' + marker + '.');
bind('user32', 'GetMessageW', 'int', 'void *', 'intptr', 'uint', 'uint')(Buffer.alloc(64), 0, 0x400, 0x400);`;
  const manager = testbed.start(nodeScript(testbed, source));
  using _manager = { [Symbol.dispose]: () => manager.kill() };
  const marker = await poll('the marker', () => /marker (\d+)\./.exec(manager.output())?.[1]);
  expect(await client.ok('Type', { text: 'x', method: 'paste' })).toMatch(/^Verified: pasted/);
  expect(await app.tell('clipboard', CF_UNICODETEXT)).toBeNull();
  expect(await app.tell('clipboard', Number(marker))).toBe(ints(0));
});

test('a slow target still pastes the text, not the earlier content', async ({ app, client }) => {
  await app.tell('copy', { [CF_UNICODETEXT]: utf16('earlier') });
  await app.tell('delayPaste', 1000);
  expect(await client.ok('Type', { text: 'slow', method: 'paste' })).toMatch(/^Verified: pasted/);
  expect((await app.tell('state')).name).toBe('slow');
  expect(await app.tell('clipboard', CF_UNICODETEXT)).toBe(utf16('earlier'));
});

test('a target that pastes after the reply gets the text too', async ({ app, client }) => {
  await app.tell('copy', { [CF_UNICODETEXT]: utf16('earlier') });
  await app.tell('delayPaste', 8000);
  expect(await client.ok('Type', { text: 'late', method: 'paste' })).toMatch(
    /^NOT verified: .*\nThe app has not pasted yet/,
  );
  expect(await poll('the paste', async () => (await app.tell('state')).name || undefined)).toBe('late');
  await poll('the earlier content', async () => (await app.tell('clipboard', CF_UNICODETEXT)) === utf16('earlier'));
});

test('what someone copies during a paste is kept', async ({ app, client }) => {
  await app.tell('copy', { [CF_UNICODETEXT]: utf16('earlier') });
  await app.tell('delayPaste', 1500);
  const reply = client.ok('Type', { text: 'ours', method: 'paste' });
  await app.waitFor({ type: 'key', vk: 0x56 });
  await app.tell('copy', { [CF_UNICODETEXT]: utf16('theirs') });
  expect(await reply).toMatch(/^NOT verified: .*\nSomething else was copied meanwhile/);
  expect(await app.tell('clipboard', CF_UNICODETEXT)).toBe(utf16('theirs'));
});

test('a clipboard that stays busy is an error, and nothing is sent or cleared', async ({ app, client }) => {
  await app.tell('setText', ['name', 'keep']);
  expect(await app.tell('holdClipboard', true)).toBe(true);
  const reply = await client.refused('Type', { text: 'x', method: 'paste', clear: true });
  expect(reply).toMatch(/^ClipboardBusy: node.exe keeps the clipboard open/);
  await app.tell('holdClipboard', false);
  expect((await app.tell('state')).name).toBe('keep');
  expect(app.events({ type: 'key' })).toEqual([]);
  expect(await client.ok('Type', { text: 'x', method: 'paste', clear: true })).toMatch(/^Verified/);
  expect((await app.tell('state')).name).toBe('x');
});
