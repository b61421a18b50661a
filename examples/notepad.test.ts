// npx vitest run notepad.test.ts
import { connect } from 'deskwire';
import { afterAll, expect, test } from 'vitest';

const desktop = await connect();
afterAll(() => desktop.close());

test('Notepad saves what is typed', { timeout: 90_000 }, async () => {
  const window = 'deskwire-example';
  const path = `C:\\Users\\Public\\${window}.txt`;
  await desktop.fileSystem({ mode: 'write', path, content: '' });
  await desktop.app({ mode: 'launch_executable', executable: 'notepad', args: [path] });
  await desktop.waitFor({ condition: 'active_window', window_name: window, timeout: 30 });

  await desktop.type({ window, text: 'Hello from vitest' });
  expect((await desktop.read({ window })).value).toBe('Hello from vitest');

  await desktop.shortcut({ window, shortcut: 'ctrl+s' });
  const saved = async () => (await desktop.fileSystem({ mode: 'read', path })).value;
  await expect.poll(saved, { timeout: 10_000 }).toBe('Hello from vitest');
  await desktop.app({ mode: 'close', name: window });
});
