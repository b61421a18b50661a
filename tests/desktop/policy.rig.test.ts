import { appendFileSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Caller, Link, newKey } from '@deskwire/protocol';
import { Fault, isMethod, type MethodName, methods, type Params, type RegistryKey } from '@deskwire/protocol/model';
import { parseCode } from '@deskwire/protocol/link/pairing-code';
import { packManifest } from '@deskwire/protocol/transfer/manifest';
import { decodePicture } from '@deskwire/testing/pictures';
import { poll } from '@deskwire/testing/poll';
import { ClassicApp } from '@deskwire/testing/testbed/classic-app';
import { McpClient } from '@deskwire/testing/testbed/client';
import { type Testbed, writeConfig } from '@deskwire/testing/testbed/testbed';
import { expect, onTestFinished } from 'vitest';
import { Folder, nodeScript, test as base } from './system/harness.ts';

const test = base.extend<{ fixture: ClassicApp }>({
  fixture: [
    async ({ testbed }, use) => {
      await using app = await ClassicApp.start(testbed);
      await use(app);
    },
    { scope: 'file' },
  ],
});

const keyFile = ({ home }: Testbed) => join(home, 'agent-keys.toml');

function addKey(testbed: Testbed, name: string) {
  const key = newKey();
  appendFileSync(keyFile(testbed), `\n[keys.${name}]\nkey = "${key}"\n`);
  return key;
}

function editKeys(testbed: Testbed, from: string, to: string) {
  writeFileSync(keyFile(testbed), readFileSync(keyFile(testbed), 'utf8').replace(from, to));
}

/** A client that speaks the link itself. */
function direct({ address }: Testbed, key: string) {
  const link = new Link({ address, key, software: 'test' });
  onTestFinished(() => link.close());
  const caller = new Caller(link, 'direct');
  const call = <M extends MethodName>(method: M, params: Params<M>) =>
    caller.call(method, params, { timeoutMs: 60_000, tool: 'Screenshot' });
  const outcome = <M extends MethodName>(method: M, params: Params<M>) =>
    call(method, params).then(
      () => 'ok',
      (error: unknown) => Fault.from(error).reason,
    );
  return { call, outcome };
}

const ONE_FILE = await packManifest([{ name: '', size: 0 }]);
const PAGE = { recursive: true, hidden: true, offset: 1, limit: 1000 };

/** How every file method ends on a path, with `other` as the far end of those that have two. */
async function everyUse({ outcome }: ReturnType<typeof direct>, path: string, other: string) {
  const both = [
    { path, destination: `${other}.new`, overwrite: true },
    { path: other, destination: path, overwrite: true },
  ];
  const outcomes = await Promise.all([
    outcome('file.read', { path, offset: 1 }),
    outcome('file.info', { path }),
    outcome('file.list', { path, ...PAGE }),
    outcome('file.write', { path, content: 'changed', append: false }),
    outcome('file.delete', { path, recursive: true }),
    ...both.flatMap((params) => [outcome('file.copy', params), outcome('file.move', params)]),
    outcome('transfer.offer', { id: 'out', path }),
    outcome('transfer.begin', { id: 'in', path, name: 'x', manifest: ONE_FILE, overwrite: true }),
  ]);
  return [...new Set(outcomes)].join(' ');
}

test('a view-only key that speaks the link directly changes nothing', async ({ testbed, fixture, folder }) => {
  const { output } = await testbed.runAgent(['keys', 'add', 'viewer', '--view-only']);
  const viewer = direct(testbed, /key = "(\w+)"/.exec(output)?.[1] ?? '');
  const owner = direct(testbed, testbed.key);
  const key: RegistryKey = { hive: 'HKCU', parts: ['Software', 'Deskwire policy test'] };
  const value = { key, name: 'n', type: 3 };
  await Promise.all([
    owner.call('registry.set', { ...value, data: Buffer.from('before') }),
    owner.call('clipboard.set', { text: 'before' }),
  ]);
  folder.put({ file: 'before' });
  const [x, y] = await fixture.centre('name');
  const before = await fixture.tell('state');
  const { cursor, windows } = await viewer.call('screen.capture', { scale: 0.1, annotate: false });
  fixture.forget();

  const [at, window, path, id] = [{ x, y }, fixture.title, folder.win('file'), 'transfer'];
  const moved = { path, destination: folder.win('new'), overwrite: true };
  const changes: { [M in MethodName]?: Params<M> } = {
    'ui.act': { window, exclude: [], target: { name: 'Name' }, action: 'set_value', value: 'x', via: 'uia', waitMs: 0 },
    'ui.selectMany': { places: [at], ctrl: true },
    'ui.editMany': { fields: [{ at, text: 'x' }] },
    'app.launch': { name: 'notepad' },
    'app.start': { executable: 'notepad', args: [] },
    'window.arrange': { window, action: 'close' },
    'pointer.click': { at, button: 'left', clicks: 1 },
    'pointer.move': { to: at, drag: false },
    'pointer.scroll': { at, direction: 'down', notches: 1 },
    'keys.type': { text: 'x', at, clear: false, caret: 'idle', enter: false, method: 'keys' },
    'keys.press': { chords: [['enter']], repeat: 1, window },
    'shell.run': { command: `Remove-Item '${path}'`, timeoutMs: 30_000 },
    'file.write': { path, content: 'x', append: true },
    'file.copy': moved,
    'file.move': moved,
    'file.delete': { path, recursive: false },
    'registry.set': { ...value, data: Buffer.from('after') },
    'registry.delete': { key },
    'process.kill': { pid: fixture.pid, force: true },
    'clipboard.set': { text: 'after' },
    'notification.show': { title: 'x', message: 'x' },
    'transfer.begin': { id, path, name: 'file', manifest: ONE_FILE, overwrite: true },
    'transfer.write': { id, offset: 0, data: Buffer.alloc(0) },
    'transfer.commit': { id, sha256: '' },
    'lease.acquire': { seconds: 60 },
    'lease.release': {},
    'control.pause': {},
    'control.resume': {},
  };
  const reads: typeof changes = {
    'file.read': { path, offset: 1 },
    'transfer.offer': { id, path },
    'registry.get': { key, name: 'n' },
    'clipboard.get': {},
  };
  const all = Object.keys(methods).filter(isMethod);
  expect(all.filter((method) => methods[method].mutating && !(method in changes))).toEqual(['pairing.redeem']);
  expect(await viewer.outcome('pairing.redeem', { client: 'x' })).toBe('unknownMethod');
  for (const method of all) {
    const params = changes[method] ?? reads[method];
    if (params) expect(await viewer.outcome(method, params), method).toBe('viewOnly');
  }

  expect(await fixture.tell('state')).toEqual(before);
  expect(fixture.events().filter(({ type }) => type !== 'done')).toEqual([]);
  expect(folder.tree()).toEqual({ file: 'before' });
  expect(Buffer.from((await owner.call('registry.get', value)).value.data).toString()).toBe('before');
  expect(await owner.call('clipboard.get', {})).toMatchObject({ text: 'before' });
  expect(await viewer.call('screen.capture', { scale: 0.1, annotate: false })).toMatchObject({ cursor, windows });
  const { lease, paused, viewOnly } = await viewer.call('host.status', {});
  expect([lease, paused, viewOnly]).toEqual([undefined, undefined, true]);

  // An edit by hand reaches the link that is open.
  editKeys(testbed, 'view_only = true', 'tools = ["Click"]');
  await poll('the edit', async () => (await viewer.outcome('displays.list', {})) === 'toolDenied');
  await viewer.call('pointer.click', { at, button: 'left', clicks: 1 });
  expect(fixture.buttons()[0]).toBe(`left down ${x},${y} on name`);
});

test("file tools keep to a key's folders, however a path is spelled", async ({ testbed, folder }) => {
  folder.put({ 'work/in': 'in', 'work-other/secret': 'secret', 'more/link/planted': '', 'local/up': 'up' });
  symlinkSync(folder.at('work-other'), folder.at('work/link'));
  const tree = folder.tree();
  const limits = ['--tools', 'FileSystem,Transfer', '--folder', folder.win('WORK'), '--folder', folder.win('more')];
  const { output } = await testbed.runAgent(['pair', '--host', '127.0.0.1', ...limits]);
  expect(output).toContain('gives a key with limits (tools: FileSystem, Transfer; folders: ');
  const code = parseCode(/hosts add \S+ (\S+)/.exec(output)?.[1] ?? '');
  if (typeof code === 'string') throw new Error(output);
  const { key } = await direct(testbed, code.secret).call('pairing.redeem', { client: 'builds' });
  const builds = direct(testbed, key);
  const outside = folder.win('work-other/secret');
  for (const path of [
    outside,
    folder.win(),
    folder.win('work-other/absent'),
    folder.win('work/link/secret'),
    `${folder.win('work')}\\..\\work-other\\secret`,
    `\\\\?\\${outside}`,
    outside.replace('C:', '%SystemDrive%'),
    '~\\new',
    'relative',
  ])
    expect(await everyUse(builds, path, folder.win('work/in')), path).toBe('outsideFolders');
  expect(await everyUse(builds, `${folder.win('work')}:stream`, folder.win('work/in'))).toBe('badName');
  const { entries } = await builds.call('file.list', { path: folder.win('work'), ...PAGE });
  expect(entries.map(({ name }) => name)).toEqual(['in', 'link']);
  const manifest = await packManifest([{ name: '' }, { name: 'link' }, { name: 'link/planted', size: 0 }]);
  const upload = { id: 'in', path: folder.win('work'), name: 'x', manifest, overwrite: true };
  expect(await builds.outcome('transfer.begin', upload)).toBe('outsideFolders');
  const merge = { path: folder.win('more'), destination: folder.win('work'), overwrite: true };
  expect(await builds.outcome('file.copy', merge)).toBe('outsideFolders');
  expect(folder.tree()).toEqual(tree);

  const config = writeConfig(folder.at('config.toml'), testbed.address, key);
  writeFileSync(config, '[transfer]\nfolders = ["local"]\n', { flag: 'a' });
  editKeys(testbed, '"FileSystem", ', '');
  await using client = await McpClient.start(config);
  await client.ok('Transfer', { mode: 'upload', local: 'up', remote: `\\\\?\\${folder.win('Work/new/up')}` });
  await client.ok('Transfer', { mode: 'download', local: 'down', remote: folder.win('work') });
  expect(folder.tree('local')).toEqual({ 'local/up': 'up', 'local/down/in': 'in', 'local/down/new/up': 'up' });
  expect(await client.refused('Transfer', { mode: 'download', local: 'x', remote: outside })).toMatch(
    /^PolicyDenied: .*secret" is outside the folders .* Use a path in .*WORK"/,
  );
});

test("no file tool reaches the agent's own files, whatever the key", async ({ testbed, folder }) => {
  const { machine, home } = testbed;
  const owner = direct(testbed, testbed.key);
  const [own, above] = [machine.windowsPath(home), machine.windowsPath(machine.scratch)];
  const keys = readFileSync(keyFile(testbed), 'utf8');
  folder.put({ file: 'x' });
  symlinkSync(home, folder.at('link'));
  // Wine looks for a share in this folder, so \\rig\share leads back to the disk as \\localhost\c$ does.
  const shares = join(machine.scratch, '../../../dosdevices/unc/rig');
  mkdirSync(shares, { recursive: true });
  symlinkSync(machine.scratch, join(shares, 'share'));
  const shorten = `const out = Buffer.alloc(1024);
const length = bind('kernel32', 'GetShortPathNameW', 'uint', 'str16', 'void *', 'uint')(args[0], out, 512);
console.log(out.toString('utf16le', 0, 2 * length));`;
  const short = (await testbed.run(nodeScript(testbed, shorten, own))).output.trim();
  expect(short).toMatch(/~[^\\]*$/);
  for (const path of [
    own,
    `${own.toUpperCase()}.\\agent-keys.toml`,
    `${own}\\logs\\absent`,
    `${short}\\agent-keys.toml`,
    folder.win('link/agent-keys.toml'),
    '\\\\rig\\share\\agent-home\\agent-keys.toml',
    '%DESKWIRE_HOME%\\logs',
    '~\\.deskwire\\config.toml',
  ])
    expect(await everyUse(owner, path, folder.win('file')), path).toBe('agentFiles');

  const elsewhere = { destination: 'C:\\elsewhere', overwrite: true };
  for (const path of [above, '\\\\rig\\share\\']) {
    expect(await owner.outcome('file.copy', { path, ...elsewhere })).toBe('agentFiles');
    const found = await owner.call('file.list', { path, pattern: '*.toml', ...PAGE });
    expect(found.entries.map(({ name }) => name)).toContain('config.toml');
    expect(found.entries.filter(({ name }) => name.startsWith('agent-home'))).toEqual([]);
  }
  expect(await owner.outcome('file.move', { path: above, ...elsewhere })).toBe('agentFiles');
  expect(await owner.outcome('file.delete', { path: above, recursive: true })).toBe('agentFiles');
  const outside = new Folder(join(machine.scratch, '../outside'), (path) => machine.windowsPath(path));
  outside.put({
    'long/agent-home/agent-keys.toml': 'mine',
    [`short/${short.split('\\').at(-1)}/new`]: 'mine',
    'fine/beside': 'x',
  });
  for (const name of ['long', 'short'])
    for (const method of ['file.copy', 'file.move'] as const)
      expect(await owner.outcome(method, { path: outside.win(name), destination: above, overwrite: true })).toBe(
        'agentFiles',
      );
  const manifest = await packManifest([{ name: '' }, { name: 'agent-home' }, { name: 'agent-home/new', size: 0 }]);
  expect(await owner.outcome('transfer.begin', { id: 'in', path: above, name: 'x', manifest, overwrite: true })).toBe(
    'agentFiles',
  );
  await owner.call('file.copy', { path: outside.win('fine'), destination: above, overwrite: true });
  expect(readFileSync(join(machine.scratch, 'beside'), 'utf8')).toBe('x');
  expect(readFileSync(keyFile(testbed), 'utf8')).toBe(keys);
});

test('a hidden program is refused and blanked, and what lies over it is not', async ({ testbed, fixture, folder }) => {
  const owner = direct(testbed, testbed.key);
  folder.put({ 'diary.txt': 'Dear diary' });
  await owner.call('app.start', { executable: 'notepad', args: [folder.win('diary.txt')] });
  await poll('Notepad', async () => (await owner.call('windows.list', { window: 'diary.txt' })).windows[0]);
  const { rect } = await fixture.tell('state');
  const canvas = await fixture.tell('rect', 'canvas');
  const position = { x: canvas.left, y: canvas.top };
  const size = { width: rect.right - canvas.left + 400, height: 400 };
  await owner.call('window.arrange', { window: 'diary.txt', action: 'resize', position, size });
  await owner.call('window.arrange', { window: fixture.title, action: 'switch' });
  const loc = [rect.right + 200, canvas.top + 200] as const;

  await using client = await McpClient.start(
    writeConfig(folder.at('config.toml'), testbed.address, addKey(testbed, 'guest')),
  );
  const colours = async () => {
    const reply = await client.call('Screenshot', { region: [canvas.left, canvas.top, loc[0] + 50, loc[1] + 50] });
    const picture = await decodePicture(reply);
    return [picture.colourAt(10, 10), picture.colourAt(loc[0] - canvas.left, loc[1] - canvas.top)];
  };
  expect(await colours()).toEqual(['red', 'white']);
  const { output } = await testbed.runAgent(['keys', 'set', 'guest', '--hide', 'Notepad']);
  expect(output).toContain('hidden: Notepad. That applies to its links from now on.');
  expect(await colours()).toEqual(['red', 'other']);

  for (const [tool, input] of [
    ['Click', { loc }],
    ['Type', { text: 'x', window: 'notepad' }],
    ['Read', { window: 'notepad' }],
    ['Screenshot', { window: 'notepad' }],
    ['App', { mode: 'close', name: 'notepad' }],
    ['App', { name: 'notepad' }],
    ['Process', { mode: 'kill', name: 'notepad', force: true }],
  ] as const)
    expect(await client.refused(tool, input), tool).toMatch(/^PolicyDenied: the windows of "notepad.exe" are hidden/i);
  const listed = await client.ok('App', { mode: 'list' });
  expect(listed.match(/"\(hidden by policy\)" \(notepad.exe/g)).toHaveLength(1);
  expect(listed + (await client.ok('Find', { window: '*', control_type: 'Edit' }))).not.toMatch(/diary/i);
  const snapshot = await client.ok('Snapshot');
  expect(snapshot).toContain('Taskbar');
  expect(snapshot).not.toMatch(/diary/i);
  const page = await owner.call('ui.read', { window: 'diary.txt', exclude: [], dom: false, offset: 0, limit: 10 });
  expect(page.rows).toEqual([['Dear diary']]);

  // Its menu is a window of its own, which reaches beyond it.
  await owner.call('pointer.click', { at: { x: loc[0] + 150, y: loc[1] + 100 }, button: 'right', clicks: 1 });
  const { rect: menu } = await poll('the menu', async () =>
    (await owner.call('windows.list', {})).windows.find(({ kind }) => kind === 'menu'),
  );
  const region = [menu.left, menu.top, menu.right, menu.bottom];
  expect(await client.ok('Screenshot', { region })).toContain('The frame is blank');
  expect(await owner.call('screen.capture', { region: menu, scale: 1, annotate: false })).toMatchObject({
    blank: false,
  });
});
