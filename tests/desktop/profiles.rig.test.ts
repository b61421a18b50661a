import { join } from 'node:path';
import { runServer } from '@deskwire/testing/testbed/command';
import { buttonGrid, ProviderApp } from '@deskwire/testing/testbed/provider-app';
import { expect } from 'vitest';
import { desktopTest } from './harness.ts';

const test = desktopTest({ uia: 'stand-in' });

test('a draft chooses twins by their place, reads a named label, and says what it left out', async ({ testbed }) => {
  await using app = await ProviderApp.start(
    testbed,
    [
      { type: 'Button', name: '删除', id: 'first', rect: [0, 100, 80, 24] },
      { type: 'Button', name: '删除', id: 'second', rect: [0, 130, 80, 24] },
      { type: 'Text', name: '42 euros', automationId: 'total', rect: [0, 160, 80, 24] },
      ...buttonGrid(44),
    ],
    { size: [640, 300] },
  );
  const file = join(testbed.machine.scratch, 'twins.yaml');
  const deskwire = (...args: string[]) => runServer([...args, '--config', testbed.config]);
  expect(await deskwire('profile', 'init', '--window', app.title, '--out', file)).toMatchObject({
    stdout: expect.stringContaining(': ClickButton, ClickButton_2, GetTotal, ClickK0,'),
    stderr: 'Left out: the last 2 controls, since a draft takes 45.\n',
  });
  const calls = ['ClickButton_2', 'GetTotal'].map((tool) => deskwire('call', tool, '--profile', file));
  expect(await Promise.all(calls)).toMatchObject([{ status: 0 }, { stdout: expect.stringMatching(/^42 euros$/m) }]);
  await expect.poll(() => app.actions()).toEqual(['invoke second via input']);
});
