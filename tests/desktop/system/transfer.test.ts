import { createHash, randomBytes } from 'node:crypto';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Caller, Link } from '@deskwire/protocol';
import { FaultProxy } from '@deskwire/testing/fault-proxy';
import { poll } from '@deskwire/testing/poll';
import { McpClient } from '@deskwire/testing/testbed/client';
import { runServer } from '@deskwire/testing/testbed/command';
import { writeConfig } from '@deskwire/testing/testbed/testbed';
import { expect } from 'vitest';
import { test as base, Folder, lock } from './harness.ts';

const BIG = randomBytes(48 * 1024 * 1024 + 17);
const sha256 = (bytes: Buffer) => createHash('sha256').update(bytes).digest('hex');

/** The client's server may use `local`, and reaches the agent through `proxy`. */
const test = base.extend<{ local: Folder; proxy: FaultProxy }>({
  // oxlint-disable-next-line no-empty-pattern -- vitest reads a fixture's needs from this pattern
  local: async ({}, use) => {
    const parent = mkdtempSync(join(realpathSync.native(tmpdir()), 'deskwire-local-'));
    mkdirSync(join(parent, 'allowed'));
    await use(new Folder(join(parent, 'allowed')));
    rmSync(parent, { recursive: true });
  },
  proxy: async ({ testbed }, use) => {
    using proxy = await FaultProxy.to(testbed.address);
    await use(proxy);
  },
  client: async ({ testbed, local, proxy }, use) => {
    const config = writeConfig(local.at('../config.toml'), proxy.address, testbed.key);
    writeFileSync(config, '[transfer]\nfolders = ["allowed"]\n', { flag: 'a' });
    await using client = await McpClient.start(config);
    await use(client);
  },
});

/** Starts a transfer of BIG over an older file, and calls `interrupt` at its first progress. */
function interrupted(
  client: McpClient,
  mode: string,
  [local, folder]: Folder[],
  interrupt: () => void,
  signal?: AbortSignal,
) {
  const [from, to] = mode === 'upload' ? [local!, folder!] : [folder!, local!];
  from.put({ big: BIG });
  to.put({ big: 'old' });
  const request = { mode, local: 'big', remote: folder!.win('big'), overwrite: true };
  const reached: number[] = [];
  const onprogress = ({ progress }: { progress: number }) => {
    if (reached.push(progress) === 1) interrupt();
  };
  return { to, request, reached, reply: client.call('Transfer', request, { onprogress, signal }) };
}

test('a folder goes there and back with its names, times and empty parts, and without links', async ({
  client,
  local,
  folder,
}) => {
  local.put({
    "src/it's $(x) [1] 测试.txt": 'odd',
    'src/sub/empty': '',
    'src/sub/long': 'x'.repeat(1_500_000),
    '../secret': 'no',
  });
  mkdirSync(local.at('src/hollow'));
  utimesSync(local.at('src/sub/long'), 1_600_000_000, 1_600_000_000);
  const sent = local.tree();
  symlinkSync(local.at('..'), local.at('src/out'), 'junction');
  expect(await client.ok('Transfer', { mode: 'upload', local: 'src', remote: `${folder.win()}\\` })).toMatch(
    /^Verified: uploaded 3 files, .*\nLeft out: 1 item/,
  );
  expect(folder.tree()).toEqual(sent);
  rmSync(local.at('src'), { recursive: true });
  await client.ok('Transfer', { mode: 'download', local: 'src', remote: folder.win('src') });
  expect(local.tree()).toEqual(sent);
  expect(statSync(local.at('src/sub/long')).mtimeMs).toBe(1_600_000_000_000);
});

test('replacing needs overwrite, merges folders, and undoes a merge that fails', async ({
  client,
  local,
  folder,
  testbed,
}) => {
  local.put({ 'app/a': 'new a', 'app/z': 'new z' });
  folder.put({ 'app/a': 'old a', 'app/own': 'kept', 'app/z': 'old z' });
  const before = folder.tree();
  const request = { mode: 'upload', local: 'app', remote: folder.win('APP') };
  expect(await client.refused('Transfer', request)).toMatch(/^AlreadyExists/);
  {
    using _held = await lock(testbed, folder.win('app/z'));
    expect(await client.refused('Transfer', { ...request, overwrite: true })).toMatch(/^(AccessDenied|FileError)/);
    expect(folder.tree()).toEqual(before);
  }
  await client.ok('Transfer', { ...request, overwrite: true });
  expect(folder.tree()).toEqual({ 'app/a': 'new a', 'app/own': 'kept', 'app/z': 'new z' });
});

test('an upload outwaits a virus scanner, and is kept when its destination stays in use', async ({
  client,
  local,
  folder,
  testbed,
}) => {
  local.put({ big: BIG.subarray(0, 1_000_000) });
  folder.put({ big: 'old' });
  const request = { mode: 'upload', local: 'big', remote: folder.win('big'), overwrite: true };
  {
    using _editor = await lock(testbed, folder.win('big'));
    expect(await client.refused('Transfer', request)).toMatch(
      /everything arrived, but .*big" is open in another program/,
    );
  }
  const staging = readdirSync(folder.at()).find((name) => name.endsWith('.part'));
  const scanner = await lock(testbed, folder.win(`${staging}/data`), 3);
  // This is longer than any file but a staged one is waited for.
  setTimeout(() => scanner[Symbol.dispose](), 7000);
  expect(await client.ok('Transfer', request)).toMatch(/^Verified.*\nIt resumed after the 976.6 KB/);
  expect(sha256(readFileSync(folder.at('big')))).toBe(sha256(BIG.subarray(0, 1_000_000)));
  expect(readdirSync(folder.at())).toEqual(['big']);
});

test.for(['upload', 'download'])('a dropped link does not end a %s', async (mode, { client, local, folder, proxy }) => {
  const { to, reply, reached } = interrupted(client, mode, [local, folder], () => proxy.cut());
  expect((await reply).text).toContain(`SHA-256 ${sha256(BIG)}`);
  expect(reached[0]).toBeLessThan(BIG.length);
  expect(proxy.attempts).toHaveLength(2);
  expect(sha256(readFileSync(to.at('big')))).toBe(sha256(BIG));
  expect(readdirSync(to.at())).toEqual(['big']);
});

test.for(['upload', 'download'])(
  'a %s whose server died leaves the old file, and resumes',
  async (mode, { client, local, folder }) => {
    const { to, reply, request } = interrupted(client, mode, [local, folder], () =>
      process.kill(client.pid, 'SIGKILL'),
    );
    await expect(reply).rejects.toThrow(/closed/);
    expect(readFileSync(to.at('big'), 'utf8')).toBe('old');
    await using again = await McpClient.start(local.at('../config.toml'));
    expect(await again.ok('Transfer', request)).toMatch(/^Verified.*\nIt resumed after the/);
    expect(sha256(readFileSync(to.at('big')))).toBe(sha256(BIG));
    expect(readdirSync(to.at())).toEqual(['big']);
  },
);

test.for(['upload', 'download'])(
  'a cancelled %s leaves the old file and nothing else',
  async (mode, { client, local, folder }) => {
    const stop = new AbortController();
    const { to, reply } = interrupted(client, mode, [local, folder], () => stop.abort(), stop.signal);
    await expect(reply).rejects.toThrow(/abort/i);
    await poll('the staging folder to go', () => readdirSync(to.at()).length === 1);
    expect(to.tree()).toEqual({ big: 'old' });
  },
);

test('a pause ends an upload, and leaves the old file', async ({ client, local, folder, proxy, testbed }) => {
  const link = new Link({ address: testbed.address, key: testbed.key, software: 'test' });
  const person = new Caller(link, 'person');
  const { to, reply, reached } = interrupted(client, 'upload', [local, folder], () => proxy.stall('toAgent'));
  await poll('the upload to begin', () => reached.length > 0);
  await person.call('control.pause', {}, { timeoutMs: 20_000 });
  proxy.resume('toAgent');
  const { text } = await reply;
  await person.call('control.resume', {}, { timeoutMs: 20_000 });
  await link.close();
  expect(text).toMatch(/^HostPaused: /);
  expect(to.tree()).toEqual({ big: 'old' });
});

test("paths outside the allowed folders, and the agent's keys, are out of reach", async ({
  client,
  local,
  folder,
  testbed,
}) => {
  local.put({ '../outside/secret': 'secret' });
  folder.put({ file: 'x' });
  symlinkSync(local.at('../outside'), local.at('link'), 'junction');
  for (const path of ['../outside/secret', 'link/secret', local.at('../outside/secret'), '../config.toml'])
    for (const mode of ['upload', 'download'])
      expect(
        await client.refused('Transfer', { mode, local: path, remote: folder.win('file'), overwrite: true }),
      ).toMatch(/^PolicyDenied/);
  const remote = testbed.machine.windowsPath(join(testbed.home, 'agent-keys.toml'));
  expect(await client.refused('Transfer', { mode: 'download', local: 'keys', remote })).toContain(
    "Deskwire's own config and keys",
  );
  expect(folder.tree()).toEqual({ file: 'x' });
  expect(readFileSync(local.at('../outside/secret'), 'utf8')).toBe('secret');
});

test('deskwire push and pull', async ({ local, folder, testbed }) => {
  local.put({ 'build.zip': 'one' });
  const run = (...args: string[]) => runServer([...args, '--config', testbed.config]);
  expect(await run('push', local.at('build.zip'), folder.win())).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^Verified/),
  });
  expect(folder.tree()).toEqual({ 'build.zip': 'one' });
  folder.put({ 'build.zip': 'two' });
  expect(await run('pull', folder.win('build.zip'), local.at())).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('--overwrite'),
  });
  expect((await run('pull', folder.win('build.zip'), local.at(), '--overwrite')).status).toBe(0);
  expect(local.tree()).toEqual({ 'build.zip': 'two' });
  expect((await run('push', testbed.config, folder.win())).stdout).toMatch(/^PolicyDenied/);
});
