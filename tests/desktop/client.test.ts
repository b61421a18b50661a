import { join } from 'node:path';
import { formatAddress } from '@deskwire/protocol';
import { deskwire } from '@deskwire/testing/exported';
import { ClassicApp } from '@deskwire/testing/testbed/classic-app';
import { expect, vi } from 'vitest';
import { test } from './harness.ts';

test('the exported client fills in a form, and cannot pass on NOT verified', async ({ testbed }) => {
  vi.stubEnv('DESKWIRE_HOME', join(testbed.machine.scratch, 'client-home'));
  await using app = await ClassicApp.start(testbed);
  await using desktop = await deskwire.connect({ address: formatAddress(testbed.address), key: testbed.key });
  await desktop.app({ mode: 'switch', name: app.title });
  const window = app.title;
  const name = (value: string) => ({ window, target: 'Name', action: 'set_value', value }) as const;

  await desktop.act(name('Zoë "Z" 测试'));
  await desktop.act({ window, target: 'I agree', action: 'toggle', value: 'on' });
  await desktop.act({ window, target: 'Submit' });
  expect(await app.tell('state')).toMatchObject({ name: 'Zoë "Z" 测试', agree: true });
  expect(app.events({ type: 'notify', target: 'submit', code: 0 })).toHaveLength(1);
  expect(await desktop.read({ window, target: 'Name' })).toMatchObject({ value: 'Zoë "Z" 测试', unverified: false });
  expect(await desktop.powerShell({ command: 'exit 3' })).toMatchObject({ status: 3 });
  // A single call goes on after an error, as a step of a Batch does not.
  const command = 'no-such-command; 6 * 7';
  expect(await desktop.powerShell({ command })).toMatchObject({ value: '42', status: 0 });
  await expect(desktop.batch({ steps: [{ tool: 'PowerShell', args: { command } }] })).rejects.toMatchObject({
    code: 'CheckFailed',
  });

  await app.tell('limitLength', 3);
  await expect(desktop.act(name('too long'))).rejects.toMatchObject({
    code: 'CheckFailed',
    message: expect.stringMatching(/^NOT verified.*found "too"/),
  });
  expect(await desktop.act(name('also long'), { allowUnverified: true })).toMatchObject({ unverified: true });
  expect(await app.tell('state')).toMatchObject({ name: 'als' });
});
