// The built export, with real agents on in-memory desktops.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { builtInTools as tools } from '@deskwire/mcp-server/automation/catalog';
import type { ConnectOptions } from '@deskwire/mcp-server/automation/client/api';
import { formatAddress } from '@deskwire/protocol';
import { ROOT } from '@deskwire/testing/checkout';
import { deskwire } from '@deskwire/testing/exported';
import { runIn } from '@deskwire/testing/testbed/program';
import { addKey } from '@deskwire/win-agent/service/key-store';
import { afterAll, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { typedIn } from './harness.ts';
import { TwoHosts } from './two-hosts.ts';

const { connect, DeskwireError } = deskwire;
const two = new TwoHosts();
const [onA, onB] = [two.a.desktop.open('Editor'), two.b.desktop.open('Editor')];
const window = 'Editor';

const failure = (code: string, words = '') => ({ code, message: expect.stringContaining(words) });

beforeAll(async () => {
  vi.stubEnv('DESKWIRE_HOME', two.home).stubEnv('DESKWIRE_CONFIG', '');
  await two.start();
});

afterAll(() => two[Symbol.dispose]());

beforeEach(() => {
  onA.received.length = onB.received.length = 0;
});

test('from the usual config it has a method for each tool, runs flows, and throws errors with their code', async () => {
  await using desktop = await connect();
  const methods = Object.keys(desktop).map((name) => name.toLowerCase());
  expect(methods).toEqual(expect.arrayContaining(tools.map(({ name }) => name.toLowerCase())));
  expect(desktop.host).toBe('a');
  await desktop.type({ text: 'here', window });
  await desktop.type({ text: 'there', window, host: 'b' });
  await desktop.batch({ steps: [{ tool: 'Type', args: { text: '!', window } }] });
  const flow =
    'version: 1\nparams:\n  count:\nsteps:\n  - Type: { text: "${count}", window: Editor }\nreturns: typed ${count}\n';
  expect(await desktop.runFlow(two.put('../flow.yaml', flow), { count: 7 })).toMatchObject({ value: 'typed 7' });
  expect([typedIn(onA), typedIn(onB)]).toEqual(['here!7', 'there']);

  const { images } = await desktop.screenshot({ region: [0, 0, 8, 8] });
  expect(images.map(({ bytes }) => Buffer.from(bytes).toString('latin1', 1, 4))).toEqual(['PNG']);

  const error: unknown = await desktop.act({ target: 'Save', window }).catch((error: unknown) => error);
  expect(error).toBeInstanceOf(DeskwireError);
  expect(error).toMatchObject({ ...failure('ElementNotFound'), stack: expect.stringContaining('client.test.ts') });
  await expect(desktop.call('Clik')).rejects.toMatchObject(failure('InvalidArgument', 'Did you mean "Click"?'));
  await expect(desktop.call('Type', { text: () => 1 })).rejects.toMatchObject(failure('InvalidArgument', 'plain data'));
  await expect(desktop.snapshot({ host: 'a,b' })).rejects.toMatchObject(failure('InvalidArgument', 'one host'));
});

test('a signal cancels a call, and close cancels the rest, for a named host whose config excludes a tool', async () => {
  const config = two.put('strict.toml', `${two.config}[tools]\nexclude = ["Shortcut", "SomePluginsTool"]\n`);
  await using desktop = await connect({ config, host: 'b' });
  await expect(desktop.shortcut({ shortcut: 'enter' })).rejects.toMatchObject(failure('PolicyDenied'));
  const stop = new AbortController();
  const code = (call: Promise<unknown>) => call.catch((error: { code: string }) => error.code);
  const [first, second] = [stop.signal, undefined].map((signal) => code(desktop.wait({ duration: 3600 }, { signal })));
  await desktop.type({ text: 'meanwhile', window });
  stop.abort();
  expect(await first).toBe('Cancelled');
  expect(await code(desktop.type({ text: 'no', window }, { signal: stop.signal }))).toBe('Cancelled');
  await desktop.close();
  expect(await second).toBe('Cancelled');
  await expect(desktop.type({ text: 'no', window })).rejects.toMatchObject(failure('Cancelled', 'has been closed'));
  expect(typedIn(onB)).toBe('meanwhile');
});

test('a tag leases a host until the client is disposed of', async () => {
  const address = formatAddress(two.b.address);
  await using other = await connect({ address, key: two.b.key });
  {
    await using leased = await connect({ tag: 'ci' });
    expect(leased.host).toBe('b');
    await leased.type({ text: 'mine', window });
    await expect(other.type({ text: 'no', window })).rejects.toMatchObject(failure('HostBusy'));
  }
  await other.type({ text: ', free', window });
  expect(typedIn(onB)).toBe('mine, free');
});

test.concurrent.for<[string, () => object, string, string]>([
  ['a wrong key', () => ({ address: formatAddress(two.a.address), key: two.b.key }), 'AuthFailed', 'key'],
  ['variables that are not set', () => ({ address: undefined, key: undefined }), 'InvalidArgument', 'go together'],
  ['a misspelt option', () => ({ hots: 'b' }), 'InvalidArgument', 'Did you mean "host"?'],
  ['a missing config', () => ({ config: join(two.home, 'none.toml') }), 'InvalidArgument', 'does not exist'],
])('connect refuses %s', async ([, options, code, words], { expect }) => {
  await expect(connect(options() as ConnectOptions)).rejects.toMatchObject(failure(code, words));
});

test('a script that never closes it ends by itself and prints nothing, even with a key for one tool', async () => {
  const entry = pathToFileURL(join(ROOT, 'apps', 'mcp-server', 'dist', 'index.js')).href;
  const where = { address: formatAddress(two.a.address), key: addKey(two.a.home, 'typist', { tools: ['Type'] }) };
  const script = `import { connect } from '${entry}';
    const desktop = await connect(${JSON.stringify(where)});
    const { signal } = new AbortController();
    await Promise.all(Array.from({ length: 12 }, () => desktop.type({ text: 'x', window: 'Editor' }, { signal })));`;
  const finished = await runIn(two.home, [process.execPath, two.put('script.mjs', script)], {
    DESKWIRE_HOME: two.home,
  });
  expect(finished).toEqual({ status: 0, stdout: '', stderr: '' });
  expect(typedIn(onA)).toBe('x'.repeat(12));
});
