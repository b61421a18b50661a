import { readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Caller, Link } from '@deskwire/protocol';
import { McpClient } from '@deskwire/testing/testbed/client';
import { type Testbed, writeConfig } from '@deskwire/testing/testbed/testbed';
import { expect } from 'vitest';
import { test } from './harness.ts';

/** Takes a native module's binary away, as antivirus software does. */
function quarantine({ machine }: Testbed, name: RegExp) {
  const modules = join(machine.agentDist, '..', 'node_modules');
  const file = join(
    modules,
    readdirSync(modules, { recursive: true, encoding: 'utf8' }).find((path) => name.test(path))!,
  );
  renameSync(file, `${file}.quarantined`);
  return { [Symbol.dispose]: () => renameSync(`${file}.quarantined`, file) };
}

test('a missing image module fails screenshots by name, and nothing else', async ({ testbed, app, client }) => {
  using _gone = quarantine(testbed, /sharp-win32.*\.node$/);
  expect(await client.refused('Screenshot')).toMatch(/^NativeModuleMissing: ".*sharp-win32-x64.*\.node" .* Antivirus/);
  await client.ok('Type', { text: 'fine' });
  expect(app.typed('name')).toBe('fine');
  await testbed.killAgent();
  await testbed.startAgent();
});

test('pictures are made in a process that starts on first use, and is replaced if it dies', async ({
  testbed,
  client,
}) => {
  const link = new Link({ address: testbed.address, key: testbed.key, software: 'test' });
  await using _link = { [Symbol.asyncDispose]: () => link.close() };
  const nodes = async () => {
    const request = { name: 'node', sort: 'name', limit: 100 } as const;
    const { processes } = await new Caller(link, 'test').call('process.list', request, { timeoutMs: 30_000 });
    return processes.map(({ pid }) => pid);
  };
  const before = await nodes();
  await client.ok('Screenshot');
  const started = (await nodes()).filter((pid) => !before.includes(pid));
  expect(started).toHaveLength(1);
  expect((await testbed.run(['taskkill', '/f', '/pid', String(started[0])])).status).toBe(0);
  expect((await client.call('Screenshot')).image?.mimeType).toBe('image/png');
});

test('without koffi.node the agent names the file and the likely cause', async ({ testbed }) => {
  using _gone = quarantine(testbed, /koffi\.node$/);
  const { status, output } = await testbed.runAgent(['serve', '--port', '0']);
  expect(status).toBe(2);
  expect(output).toContain(
    'C:\\deskwire\\node_modules\\@koromix\\koffi-win32-x64\\win32_x64\\koffi.node could not be loaded',
  );
  expect(output).toContain('Antivirus');
});

test('it never listens without a key, nor twice in one session', async ({ testbed }) => {
  const keyless = await testbed.runAgent(['serve', '--port', '0'], { DESKWIRE_HOME: 'C:\\nobody' });
  expect(keyless).toMatchObject({ status: 2, output: expect.stringContaining('Run "deskwire-agent keys add NAME"') });
  const second = await testbed.runAgent(['serve', '--port', '0']);
  expect(second).toMatchObject({ status: 2, output: expect.stringContaining('already running in this logon session') });
});

test('a key works from when it is added until it is deleted, and a wrong one types nothing', async ({
  testbed,
  app,
}) => {
  const keyFile = join(testbed.home, 'agent-keys.toml');
  const before = readFileSync(keyFile);
  const key = /key = "(\w+)"/.exec((await testbed.runAgent(['keys', 'add', 'guest'])).output)![1]!;
  const config = writeConfig(join(testbed.machine.scratch, 'guest.toml'), testbed.address, key);
  await using guest = await McpClient.start(config);
  await guest.ok('Type', { text: 'a' });
  writeFileSync(keyFile, before);
  await using revoked = await McpClient.start(config);
  expect(await revoked.refused('Type', { text: 'b' })).toMatch(/^AuthFailed: .* does not accept this key/);
  expect((await app.tell('state')).name).toBe('a');
});

test('a secure desktop is named with its remedy, and work resumes when it clears', async ({ app, client }) => {
  const loc = await app.centre('submit');
  expect(await app.tell('secureDesktop', true)).toBe(true);
  const replies = [
    await client.refused('Click', { loc }),
    await client.refused('Type', { text: 'x' }),
    await client.refused('Screenshot'),
  ];
  await app.tell('secureDesktop', false);
  for (const reply of replies) expect(reply).toMatch(/^DesktopUnavailable: .* a UAC prompt.* Ask the user/);
  expect([...app.buttons(), ...app.events({ type: 'char' })]).toEqual([]);
  await client.ok('Type', { text: 'back' });
  expect(app.typed('name')).toBe('back');
});
