import { expect } from 'vitest';
import { test, typedIn } from './harness.ts';

test('each client has its own', async ({ host, desktop, run }) => {
  const [first, second] = [desktop.open('First'), desktop.open('Second')];
  const other = host.client();
  await run('App', { mode: 'switch', name: 'First' });
  await other('App', { mode: 'switch', name: 'Second' });
  await Promise.all([run('Type', { text: 'a'.repeat(100) }), other('Type', { text: 'b'.repeat(100) })]);
  expect([typedIn(first), typedIn(second)]).toEqual(['a'.repeat(100), 'b'.repeat(100)]);
});

test('naming a window for a screenshot chooses it', async ({ desktop, run }) => {
  const editor = desktop.open('Editor');
  desktop.open('Terminal');
  await run('Screenshot', { window: 'Editor' });
  await run('Type', { text: 'x' });
  expect(typedIn(editor)).toBe('x');
});

test('it follows a Win-key chord into what comes up, and on into what that starts', async ({ desktop, run }) => {
  const terminal = desktop.open('Terminal');
  await run('Shortcut', { shortcut: 'win+r' });
  const box = desktop.open('Run', { kind: 'dialog', focus: 'Edit' });
  expect(await run('Type', { text: 'calc', press_enter: true })).toMatch(/^Since the last call: opened dialog "Run"/);
  desktop.close(box);
  const calculator = desktop.open('Calculator');
  await run('DisplayInventory');
  desktop.clock.time += 10_000;
  desktop.toFront(terminal);
  await run('Type', { text: '7' });
  expect([typedIn(box), typedIn(calculator), typedIn(terminal)]).toEqual(['calc', '7', '']);
});

test('it follows alt+tab', async ({ desktop, run }) => {
  const browser = desktop.open('Browser');
  desktop.open('Editor');
  await run('App', { mode: 'switch', name: 'Editor' });
  desktop.onSend = () => desktop.toFront(browser);
  await run('Shortcut', { shortcut: 'alt+tab' });
  expect(await run('Type', { text: 'x' })).toContain('into "Browser"');
});

test('it does not follow an unrelated window that opens later', async ({ desktop, run }) => {
  const editor = desktop.open('Editor');
  await run('Click', { loc: [200, 200] });
  const chat = desktop.open('Chat');
  expect(await run('Type', { text: 'x' })).toMatch(
    /^Since the last call: opened "Chat".*\nResult: typed 1 character into "Editor"/,
  );
  expect([typedIn(editor), typedIn(chat)]).toEqual(['x', '']);
});

test('a dialog that comes unbidden much later is named, not typed into', async ({ desktop, run }) => {
  const editor = desktop.open('Editor');
  await run('Type', { text: 'x' });
  desktop.clock.time += 600_000;
  editor.enabled = false;
  const dialog = desktop.open('Delete everything?', { kind: 'dialog', owner: editor.handle, pid: editor.pid });
  expect(await run('Type', { text: 'y' })).toMatch(
    /^NotEnabledError: "Editor" is waiting for dialog "Delete everything\?"/,
  );
  expect(dialog.received).toEqual([]);
});

test('a reused handle is another window', async ({ desktop, run }) => {
  const editor = desktop.open('Editor');
  await run('Type', { text: 'x' });
  desktop.close(editor);
  const impostor = desktop.open('Editor', { handle: editor.handle, pid: 999 });
  expect(await run('Type', { text: 'y' })).toMatch(/^StaleTarget: /);
  expect(impostor.received).toEqual([]);
});

test("a late effect is told once, and another program's changing title not at all", async ({ desktop, run }) => {
  const terminal = desktop.open('Terminal');
  const editor = desktop.open('Editor');
  await run('Type', { text: 'x' });
  editor.title = '*Editor';
  terminal.title = 'Terminal (busy)';
  expect(await run('DisplayInventory')).toMatch(/^Since the last call: "Editor" is now titled "\*Editor"\.\nDisplay 0/);
  expect(await run('DisplayInventory')).toMatch(/^Display 0/);
});

test('hundreds of long titles give a reply within the cap that says what was left out', async ({ desktop, run }) => {
  for (let index = 0; index < 400; index += 1) desktop.open(`${index} ${'\u0001'.repeat(1000)}`);
  for (const reply of [await run('App', { mode: 'list' }), await run('Screenshot')]) {
    expect(reply.length).toBeLessThanOrEqual(20_000);
    expect(reply).toMatch(/\[Cut at 20000 characters: \d+ more lines left out\. Ask for less/);
  }
});

test('once it has closed, keys go nowhere until a call names a window', async ({ host, desktop, run }) => {
  const terminal = desktop.open('Terminal');
  desktop.open('Editor');
  await run('App', { mode: 'close', name: 'Editor' });
  const keys = [
    ['Type', { text: 'rm -rf' }],
    ['Shortcut', { shortcut: 'win+down' }],
    ['App', { mode: 'close' }],
  ] as const;
  for (const look of ['Screenshot', 'Snapshot', 'Read']) {
    await run(look);
    for (const [tool, input] of keys) expect(await run(tool, input)).toMatch(/^StaleTarget: "Editor"/);
  }
  host.agent.stop();
  await host.agent.start();
  await run('WaitFor', { condition: 'host_ready' });
  expect(await run('Type', { text: 'x' })).toMatch(/^StaleTarget: "Editor"/);
  expect([desktop.sent, desktop.stack]).toEqual([[], [terminal]]);
  await run('Type', { text: 'a', window: 'Terminal' });
  await run('Type', { text: 'b' });
  expect(typedIn(terminal)).toBe('ab');
});

test.for([
  { name: 'Notepda' },
  { mode: 'launch_executable', executable: 'C:\\none.exe' },
  { mode: 'switch', name: 'Notepda' },
])('after App %j has failed, the keys that were meant for that go nowhere', async (input, { desktop, run }) => {
  desktop.open('Terminal');
  await run('App', input);
  desktop.open('Chat');
  for (let again = 0; again < 2; again += 1)
    expect(await run('Type', { text: 'rm -rf\n' })).toMatch(/^StaleTarget: .* has brought up no window/);
  expect(desktop.sent).toEqual([]);
});
