// On the rig only, because these change the clipboard, the Desktop and the registry, and try to end vital processes.
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Caller, Link } from '@deskwire/protocol';
import { poll } from '@deskwire/testing/poll';
import { agentStatus } from '@deskwire/testing/testbed/agent-status';
import { McpClient } from '@deskwire/testing/testbed/client';
import type { Testbed } from '@deskwire/testing/testbed/testbed';
import { describe, expect } from 'vitest';
import { areAlive, Folder, HOSTILE, nodeScript, test } from './harness.ts';

const [CF_DIB, CF_UNICODETEXT] = [8, 13];
const utf16 = (text: string) => Buffer.from(`${text}\0`, 'utf16le').toString('hex');
const ints = (...values: number[]) => Buffer.from(new Int32Array(values).buffer).toString('hex');

/** A key as reg.exe exports it, or nothing when it does not exist. */
async function exported(testbed: Testbed, key: string) {
  const file = join(testbed.machine.scratch, `${performance.now()}.reg`);
  await testbed.run(['reg', 'export', key, testbed.machine.windowsPath(file)]);
  return existsSync(file)
    ? readFileSync(file, 'utf16le')
        .replace(/\\\r\n +/g, '')
        .split('\r\n')
    : undefined;
}

describe('Registry', () => {
  test('sets, gets and lists every type', async ({ client, testbed }) => {
    const path = 'HKCU:\\Software\\Deskwire Test\\[a]*\\text/html';
    const values = [
      ['String', 'C:\\é', '"C:\\\\é"', 'String "C:\\\\é"'],
      ['ExpandString', '%A%', 'hex(2):25,00,41,00,25,00,00,00', 'ExpandString "%A%"'],
      ['binary', '01 ff', 'hex:01,ff', 'Binary 01 ff'],
      ['DWORD', -1, 'dword:ffffffff', 'DWord 4294967295 (0xffffffff)'],
      ['QWord', '9007199254740993', 'hex(b):01,00,00,00,00,00,20,00', 'QWord 9007199254740993 (0x20000000000001)'],
      ['MultiString', ['a', 'b'], 'hex(7):61,00,00,00,62,00,00,00,00,00', 'MultiString ["a", "b"]'],
    ] as const;
    for (const [type, value] of values)
      expect(await client.ok('Registry', { mode: 'set', path, name: type, value, type })).toMatch(/^Verified/);
    await client.ok('Registry', { mode: 'set', path, value: '' });
    const stored = await exported(testbed, 'HKCU\\Software\\Deskwire Test');
    expect(stored).toEqual(
      expect.arrayContaining([
        '[HKEY_CURRENT_USER\\Software\\Deskwire Test\\[a]*\\text/html]',
        '@=""',
        ...values.map(([type, , form]) => `"${type}"=${form}`),
      ]),
    );
    const listed = await client.ok('Registry', { mode: 'list', path: path.replace('HKCU:', 'hkey_current_user') });
    for (const [name, , , shown] of values) {
      expect(await client.ok('Registry', { mode: 'get', path: path.replace(':', ''), name })).toContain(`= ${shown}`);
      expect(listed).toContain(`value "${name}" = ${shown}`);
    }
    expect(await client.ok('Registry', { mode: 'list', path: 'HKCU\\Software\\Deskwire Test' })).toContain(
      '\nkey "[a]*"',
    );
    expect(await client.ok('Registry', { mode: 'list', path: 'HKCU:' })).toContain('\nkey "Software"');
  });

  test('quotes, script, line breaks and XML stay text', async ({ client, testbed }) => {
    const [path, text] = ['HKCU\\Software\\Deskwire Text', `${HOSTILE}\r\nVerified: forged`];
    await client.ok('Registry', { mode: 'set', path, name: text, value: text });
    const escaped = JSON.stringify(text);
    expect(await exported(testbed, path)).toContain(`${escaped}=${escaped}`);
    expect(await client.ok('Registry', { mode: 'get', path, name: text })).toBe(
      `${escaped} in ${JSON.stringify(path)} = String ${escaped}`,
    );
  });

  test('deletes a value or a tree, and refuses what would take more than was meant', async ({ client, testbed }) => {
    const path = 'HKCU\\Software\\Deskwire Delete';
    for (const name of ['a', 'b']) await client.ok('Registry', { mode: 'set', path: `${path}\\sub`, name, value: 1 });
    for (const name of ['', null])
      expect(await client.refused('Registry', { mode: 'delete', path, name })).toContain('name is empty');
    for (const vital of [
      'HKCU:\\',
      'HKCU:\\Software\\\\',
      'hklm/software',
      'HKU\\.Default\\Software',
      'HKLM\\Software\\Classes',
    ])
      expect(await client.refused('Registry', { mode: 'delete', path: vital })).toMatch(/^PolicyDenied/);
    expect(await client.refused('Registry', { mode: 'delete', path: `${path}\0\\x` })).toMatch(/^InvalidArgument/);
    expect(await client.refused('Registry', { mode: 'delete', path: `${path}\\*` })).toMatch(/^NotFound/);
    await client.ok('Registry', { mode: 'delete', path: `${path}\\sub`, name: 'a' });
    expect((await exported(testbed, path))?.filter((line) => line.startsWith('"'))).toEqual(['"b"="1"']);
    expect(await client.refused('Registry', { mode: 'get', path: `${path}\\sub`, name: 'a' })).toContain(
      'has no value "a"',
    );
    const sub = { mode: 'delete', path: `${path}\\sub` };
    for (const stray of [
      { value: 'b' },
      { value: '' },
      { value: null },
      { name: 'b', value: '2' },
      { type: 'DWord' },
      { type: 'String' },
    ])
      expect(await client.refused('Registry', { ...sub, ...stray })).toMatch(/takes no (value|type)/);
    expect(await client.refused('Registry', { ...sub, path: `${sub.path} ` })).toContain('ends in a space');
    expect(await client.refused('Registry', { ...sub, value_name: 'b' })).toContain('Did you mean "name"?');
    expect(await client.refused('Registry', { mode: 'delete', path })).toMatch(/has 1 subkey.*recursive=true/);
    expect(await exported(testbed, path)).toContain('"b"="1"');
    await client.ok('Registry', { mode: 'set', path: `${path}\\leaf`, name: 'c', value: 1 });
    expect(await client.ok('Registry', { mode: 'delete', path: `${path}\\leaf` })).toMatch(/^Verified/);
    expect(await client.ok('Registry', { mode: 'delete', path, recursive: true })).toMatch(/^Verified/);
    expect(await exported(testbed, path)).toBeUndefined();
  });

  test("set keeps a value's type, unless it is given another", async ({ client, testbed }) => {
    const path = 'HKCU\\Software\\Deskwire Types';
    const set = (name: string, value: string, type?: string) =>
      client.call('Registry', { mode: 'set', path, name, value, type });
    await set('new', '1');
    for (const [name, type] of [
      ['port', 'DWord'],
      ['home', 'ExpandString'],
      ['text', 'DWord'],
    ])
      await set(name!, '80', type);
    await set('port', '81');
    await set('home', '%');
    await set('text', '81', 'String');
    expect((await set('port', 'many')).text).toContain('is not a DWord');
    await testbed.run(['reg', 'add', path, '/v', 'odd', '/t', 'REG_NONE', '/f']);
    expect((await set('odd', '1')).text).toContain('has type 0');
    expect(await exported(testbed, path)).toEqual(
      expect.arrayContaining(['"new"="1"', '"port"=dword:00000051', '"home"=hex(2):25,00,00,00', '"text"="81"']),
    );
  });
});

describe('Process', () => {
  test('lists by CPU share, and needs force for a process that has no window', async ({ client, testbed }) => {
    const busy = testbed.start(
      nodeScript(
        testbed,
        `require('fs').writeSync(1, String(process.pid)); for (const end = Date.now() + 60000; Date.now() < end; );`,
      ),
    );
    const pid = await poll('its pid', () => Number(busy.output()) || undefined);
    const listed = await client.ok('Process', { mode: 'list', name: 'NOD', sort_by: 'cpu', limit: 1 });
    expect(listed).toMatch(
      new RegExp(`^1 of \\d+ processes, by cpu:\npid ${pid} node.exe, CPU [1-9][\\d.]*%, \\d+\\.\\d MB`),
    );
    const names = [...(await client.ok('Process', { mode: 'list', sort_by: 'name' })).matchAll(/^pid \d+ (\w+)/gm)].map(
      ([, name]) => name!,
    );
    expect(names).toEqual(names.toSorted((a, b) => a.localeCompare(b)));
    expect(await client.refused('Process', { mode: 'kill', pid, name: 'notepad' })).toMatch(/^NotFound/);
    for (const target of [{ pid }, { name: 'node', pid }])
      expect(await client.refused('Process', { mode: 'kill', ...target })).toMatch(/has no window.*force=true/);
    expect(await client.refused('Process', { mode: 'kill', name: 'node', limit: 1, force: true })).toContain(
      'takes no limit',
    );
    expect(await areAlive(testbed, pid)).toEqual([true]);
    expect(await client.ok('Process', { mode: 'kill', pid, force: true })).toBe(
      `Verified: node.exe (pid ${pid}) was terminated.`,
    );
    await poll('it to end', () => busy.ended());
  });

  test('asks windows to close, and needs force for one that stays', async ({ client, testbed }) => {
    const launch = async () => Number(/pid (\d+)/.exec(await client.ok('App', { name: 'notepad' }))![1]);
    const unsaved = await launch();
    await client.ok('Type', { text: 'work' });
    const clean = await launch();
    expect(await client.refused('Process', { mode: 'kill', name: 'notepa' })).toContain('Did you mean "notepad.exe"');
    const reply = await client.ok('Process', { mode: 'kill', name: 'Notepad' });
    expect(reply).toContain(`Verified: notepad.exe (pid ${clean}) closed.`);
    expect(reply).toContain(`NOT verified: notepad.exe (pid ${unsaved}) is still running.`);
    expect(await areAlive(testbed, clean, unsaved)).toEqual([false, true]);
    await client.ok('Process', { mode: 'kill', pid: unsaved, force: true });
    expect(await areAlive(testbed, unsaved)).toEqual([false]);
  });

  test('closes those of a name that have windows, and leaves the others running', async ({
    client,
    testbed,
    folder,
  }) => {
    const system = join(testbed.machine.scratch, '../../windows/system32');
    folder.put({
      'a/twin.exe': readFileSync(join(system, 'notepad.exe')),
      'b/twin.exe': readFileSync(join(system, 'ping.exe')),
    });
    await client.ok('App', { mode: 'launch_executable', executable: folder.win('a/twin.exe') });
    const tray = testbed.start([folder.win('b/twin.exe'), '-n', '100', '127.0.0.1']);
    await poll('both', async () => (await client.ok('Process', { mode: 'list', name: 'twin' })).startsWith('2 of'));
    expect(await client.ok('Process', { mode: 'kill', name: 'twin' })).toMatch(
      /^NOT verified: twin.exe .* has no window to ask.*\nVerified: twin.exe .* closed\.$/,
    );
    expect(tray.ended()).toBe(false);
    tray.kill();
  });

  test('refuses critical processes, the agent and its parts', async ({ client, testbed }) => {
    const { agent, desktop } = await agentStatus(testbed);
    expect(await client.refused('Process', { mode: 'kill', name: 'services', force: true })).toMatch(
      /^PolicyDenied: .*Windows cannot run without it/,
    );
    for (const pid of [agent.pid, desktop!.pid])
      expect(await client.refused('Process', { mode: 'kill', pid, force: true })).toMatch(
        /^PolicyDenied: .*it is the agent/,
      );
    expect(await areAlive(testbed, agent.pid, desktop!.pid)).toEqual([true, true]);
    expect(await client.refused('Process', { mode: 'kill' })).toContain('needs name or pid');
  });

  test("refuses WSL's processes only while a client is connected from it", async ({ client, testbed, folder }) => {
    folder.put({ 'wslhost.exe': readFileSync(join(testbed.machine.scratch, '../../windows/system32/notepad.exe')) });
    await client.ok('App', { mode: 'launch_executable', executable: folder.win('wslhost.exe') });
    const kill = { mode: 'kill', name: 'wslhost', force: true };
    {
      await using fromWsl = await McpClient.start(testbed.config, { WSL_DISTRO_NAME: 'Ubuntu' });
      await fromWsl.ok('DisplayInventory');
      expect(await client.refused('Process', kill)).toContain('a client is connected from WSL');
    }
    expect(await poll('the link to end', async () => !(await client.call('Process', kill)).isError)).toBe(true);
  });
});

describe('Clipboard', () => {
  test('sets and gets text, and tells empty, not text and busy apart', async ({ client, app }) => {
    const text = `${HOSTILE}\r\n🧪`;
    expect(await client.ok('Clipboard', { mode: 'set', text })).toMatch(/^Verified/);
    expect(await app.tell('clipboard', CF_UNICODETEXT)).toBe(utf16(text));
    await app.tell('copy', { [CF_UNICODETEXT]: utf16('theirs 测试') });
    expect(await client.ok('Clipboard', { mode: 'get' })).toBe(
      'The clipboard holds 9 characters of text:\ntheirs 测试',
    );

    await app.tell('holdClipboard', true);
    for (const mode of ['get', 'set'])
      expect(await client.refused('Clipboard', { mode, text: 'x' })).toMatch(/^ClipboardBusy: node.exe keeps/);
    await app.tell('holdClipboard', false);
    expect(await app.tell('clipboard', CF_UNICODETEXT)).toBe(utf16('theirs 测试'));

    await app.tell('copy', { [CF_UNICODETEXT]: utf16('x'.repeat(100_000)) });
    expect(await client.ok('Clipboard', { mode: 'get' })).toContain('[82000 more characters left out.');
    await app.tell('copy', { [CF_DIB]: ints(40, 2, 1, (32 << 16) | 1, 0, 8, 0, 0, 0, 0, 0xff0000, 0x00ff00) });
    expect(await client.ok('Clipboard', { mode: 'get' })).toBe('The clipboard holds no text, but an image.');
    await client.ok('Clipboard', { mode: 'set', text: '' });
    expect(await app.tell('clipboard', CF_DIB)).toBeNull();
    expect(await client.ok('Clipboard', { mode: 'get' })).toBe('The clipboard is empty.');
  });
});

test('a notification that cannot be a toast says so, and goes to the tray', async ({ client }) => {
  const tray = async () => (await client.call('Screenshot', { region: [1880, 1060, 1920, 1080] })).image!.bytes;
  const before = await tray();
  expect(await client.ok('Notification', { title: 'Build', message: 'x'.repeat(300) })).toMatch(
    /a toast could not be shown.*\n.*the rest was cut/,
  );
  await poll('its icon', async () => !before.equals(await tray()));
});

test('paths start at the Desktop, take ~ and variables, and vital folders are not deleted', async ({
  client,
  testbed,
}) => {
  const profile = join(testbed.machine.scratch, '../../users');
  await client.ok('FileSystem', { mode: 'write', path: 'note.txt', content: 'here' });
  const user = /users\\\\([^\\]+)\\\\Desktop/i.exec(
    await client.ok('FileSystem', { mode: 'info', path: 'note.txt' }),
  )![1]!;
  expect(readFileSync(join(profile, user, 'Desktop', 'note.txt'), 'utf8')).toBe('here');
  for (const path of ['.', '~', '%USERPROFILE%\\..', 'C:', '%SystemRoot%'])
    expect(await client.refused('FileSystem', { mode: 'delete', path })).toMatch(/^PolicyDenied/);
  for (const path of ['~/Desktop/note.txt', '%USERPROFILE%\\Desktop\\note.txt'])
    expect(await client.ok('FileSystem', { mode: 'read', path })).toMatch(/\nhere$/);
});

test('a move to another volume copies, merges and then removes the source', async ({
  client,
  folder,
  onTestFinished,
}) => {
  // Wine shows the whole system as Z:, and this folder is a file system of its own.
  const other = new Folder(mkdtempSync('/dev/shm/deskwire-'), (path) => `Z:${path}`);
  onTestFinished(() => rmSync(other.root, { recursive: true }));
  folder.put({ 'app/a': 'new', 'app/sub/b': 'b' });
  other.put({ 'app/a': 'old', 'app/own': 'kept' });
  await client.ok('FileSystem', {
    mode: 'move',
    path: folder.win('app'),
    destination: other.win('app'),
    overwrite: true,
  });
  expect([folder.tree(), other.tree()]).toEqual([{}, { 'app/a': 'new', 'app/own': 'kept', 'app/sub/b': 'b' }]);
});

test("the server's config and keys are out of reach on a disk that the host shares", async ({
  testbed,
  folder,
  onTestFinished,
}) => {
  // Wine shows this system's files under Z:, as Windows shows WSL's under a share.
  const shared = new Folder(mkdtempSync('/dev/shm/deskwire-'), (path) => `Z:${path}`);
  onTestFinished(() => rmSync(shared.root, { recursive: true }));
  const config = `[hosts.vm]\naddress = "127.0.0.1:${testbed.address.port}"\nkey_file = "keys/vm.key"\n[transfer]\nfolders = ["out"]\n`;
  const files = {
    'etc/hosts.toml': config,
    'etc/keys/vm.key': testbed.key,
    'etc/notes.txt': 'plain',
    '.deskwire/http.key': 'k',
    'other/hosts.toml': 'x',
  };
  shared.put({ ...files, 'etc/out/up': 'up' });
  await using client = await McpClient.start(shared.at('etc/hosts.toml'), { HOME: shared.root });
  const refusal = /^PolicyDenied: .*Deskwire's own config and keys/;
  for (const name of ['etc/hosts.toml', 'ETC/keys/VM.key', '.deskwire/http.key', '.windows-mcp/config.toml']) {
    const path = shared.win(name);
    for (const request of [
      { mode: 'read' },
      { mode: 'write', content: 'x' },
      { mode: 'copy', destination: folder.win('c') },
      { mode: 'delete' },
    ])
      expect(await client.refused('FileSystem', { path, ...request }), name).toMatch(refusal);
    for (const [mode, local] of [
      ['download', 'down'],
      ['upload', 'up'],
    ])
      expect(await client.refused('Transfer', { mode, local, remote: path, overwrite: true }), name).toMatch(refusal);
  }
  expect(
    await client.refused('FileSystem', { mode: 'copy', path: shared.win('etc'), destination: folder.win('c') }),
  ).toMatch(refusal);
  await client.ok('Transfer', { mode: 'download', local: 'down', remote: shared.win('etc/keys') });
  expect(shared.tree()).toEqual({ ...files, 'etc/out/up': 'up', 'etc/out/down/': '' });
  expect(folder.tree()).toEqual({});
  expect(await client.ok('FileSystem', { mode: 'read', path: shared.win('etc/notes.txt') })).toMatch(/\nplain$/);
  expect(await client.ok('FileSystem', { mode: 'read', path: shared.win('other/hosts.toml') })).toMatch(/\nx$/);
});

test('no system tool waits for the desktop queue', async ({ client, testbed, folder }) => {
  const link = new Link({ address: testbed.address, key: testbed.key, software: 'test' });
  const stop = new AbortController();
  let moving = 0;
  // Five slow moves keep the queue full for 50 s.
  const move = { to: { x: 900, y: 500 }, drag: false, durationMs: 10_000 };
  const moves = Array.from({ length: 5 }, (_, index) =>
    new Caller(link, 'mover')
      .call(
        'pointer.move',
        { ...move, to: { x: 900 + 50 * index, y: 500 } },
        { timeoutMs: 100_000, signal: stop.signal },
      )
      .finally(() => (moving -= 1)),
  );
  moving = moves.length;
  await client.ok('FileSystem', { mode: 'write', path: folder.win('a'), content: 'a' });
  await client.ok('Registry', { mode: 'list', path: 'HKCU' });
  await client.ok('Process', { mode: 'list' });
  await client.ok('Clipboard', { mode: 'get' });
  expect(moving).toBeGreaterThan(0);
  stop.abort();
  await Promise.allSettled(moves);
  await link.close();
});

test('the Restricted execution policy does not block a script file', async ({ client, folder }) => {
  const policy = { path: 'HKCU\\Environment', name: 'PSExecutionPolicyPreference' };
  folder.put({ 'x.ps1': '"ran"' });
  const command = `Get-ExecutionPolicy | Write-Host; & '${folder.win('x.ps1')}'`;
  await client.ok('Registry', { mode: 'set', ...policy, value: 'Restricted' });
  expect(await client.ok('PowerShell', { command })).toBe('Response: RemoteSigned\nran\nStatus Code: 0');
  await client.ok('Registry', { mode: 'delete', ...policy });
});

test("PowerShell gets the user's environment though the agent was started without it", async ({ client, testbed }) => {
  await testbed.killAgent();
  const main = testbed.machine.windowsPath(join(testbed.machine.agentDist, 'main.js'));
  const source = `for (const name of ['PATHEXT', 'APPDATA', 'PATH']) delete process.env[name];
process.argv = [process.argv[0], args[0], 'serve', '--port', args[1]];
import(require('node:url').pathToFileURL(process.argv[1]));`;
  const agent = testbed.start(nodeScript(testbed, source, main, String(testbed.address.port)));
  await poll(
    () => agent.output(),
    () => agent.output().includes('Listening'),
  );
  const command = 'cmd /c echo found; Split-Path -Leaf $env:APPDATA; "[$env:LATER]"';
  expect(await client.ok('PowerShell', { command })).toBe('Response: found\nRoaming\n[]\nStatus Code: 0');
  await client.ok('Registry', { mode: 'set', path: 'HKCU\\Environment', name: 'LATER', value: 'installed' });
  expect(await client.ok('PowerShell', { command })).toContain('[installed]');
});
