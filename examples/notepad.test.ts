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

  // Windows 11 opens the file as a tab beside yours, and Ctrl+W closes only that tab. An older Notepad has no Ctrl+W.
  await desktop.shortcut({ window, shortcut: 'ctrl+w' });
  await desktop
    .waitFor({ condition: 'window_gone', window_name: window, timeout: 2 })
    .catch(() => desktop.app({ mode: 'close', name: window }));
});
