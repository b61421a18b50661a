import { Caller, HOLD_MS, Link } from '@deskwire/protocol';
import type { MemoryHost } from '@deskwire/testing/memory/host';
import { addKey, changePolicy } from '@deskwire/win-agent/service/key-store';
import type { Policy } from '@deskwire/win-agent/model/call';
import { expect, onTestFinished, vi } from 'vitest';
import { test, typedIn } from '../harness.ts';

function typist({ agent }: MemoryHost, client: string, key = agent.key, address = agent.address) {
  const link = new Link({ address, key, software: 'test' });
  onTestFinished(() => link.close());
  const caller = new Caller(link, client);
  const keys = { window: 'Editor', clear: false, caret: 'idle', enter: false, method: 'keys' } as const;
  const type = (text: string, hold?: string, timeoutMs = 20_000) =>
    caller.call('keys.type', { ...keys, text }, { timeoutMs, hold });
  return { caller, type };
}

test('an action that has waited too long for a hold is refused, and names the holder, while looks go through', async ({
  host,
  desktop,
}) => {
  const window = desktop.open('Editor');
  const [ann, bob] = [typist(host, 'ann'), typist(host, 'bob')];
  ann.caller.who = 'Ann';
  await ann.type('1', 'h');
  expect((await bob.caller.call('windows.list', {}, { timeoutMs: 20_000 })).windows).toHaveLength(1);
  await bob.caller.call('hold.release', { hold: 'h' }, { timeoutMs: 20_000 });
  await expect(bob.type('-', undefined, 4000)).rejects.toMatchObject({ reason: 'inUse', facts: { who: 'Ann' } });
  expect(typedIn(window)).toBe('1');
});

test('a hold whose server fell silent goes on if nobody came, and is lost if somebody did', async ({
  host,
  desktop,
}) => {
  const window = desktop.open('Editor');
  const [ann, bob] = [typist(host, 'ann'), typist(host, 'bob')];
  await ann.type('1', 'h');
  desktop.clock.time += HOLD_MS;
  await ann.type('2', 'h');
  desktop.clock.time += HOLD_MS;
  await bob.type('-');
  await expect(ann.type('3', 'h')).rejects.toMatchObject({ reason: 'holdLost' });
  expect(typedIn(window)).toBe('12-');
});

test.for<Policy>([{ view_only: true }, { tools: ['Screenshot', 'Batch'] }])(
  'a key with %j cannot hold the desktop',
  async (policy, { host, desktop }) => {
    const window = desktop.open('Editor');
    const viewer = typist(host, 'eve', addKey(host.agent.home, 'viewer'));
    changePolicy(host.agent.home, 'viewer', policy);
    await viewer.caller.call('windows.list', {}, { timeoutMs: 20_000, hold: 'h' });
    await typist(host, 'bob').type('-');
    expect(typedIn(window)).toBe('-');
  },
);

test('a key with no tool for the desktop cannot hold it by a change of another kind', async ({ host, desktop }) => {
  desktop.open('Editor');
  const { home } = host.agent;
  const key = addKey(home, 'scripts');
  changePolicy(home, 'scripts', { tools: ['PowerShell', 'Batch'] });
  const nothing = { head: '', omitted: 0, tail: '' };
  const inner = {
    'shell.run': () => ({ exitCode: 0, stdout: nothing, stderr: nothing }),
    'clipboard.set': () => ({ matches: true }),
  };
  host.agent.stop();
  const { address } = await host.agent.start(inner);
  const script = { command: '1', timeoutMs: 1000 };
  await typist(host, 'eve', key, address).caller.call('shell.run', script, { timeoutMs: 20_000, hold: 'h' });
  const { caller } = typist(host, 'bob', host.agent.key, address);
  expect(await caller.call('clipboard.set', { text: 'x' }, { timeoutMs: 4000 })).toEqual({ matches: true });
});

test('the indicator takes no notice of calls that wait for a hold', async ({ host, desktop }) => {
  desktop.open('Editor');
  const told: unknown[] = [];
  const withIndicatorHidden = <T>(capture: () => Promise<T>) => (told.push('hidden'), capture());
  host.agent.stopSwitch.attach({ pauseHotkey: undefined, update: (call) => told.push(call?.who), withIndicatorHidden });
  const [ann, bob] = [typist(host, 'ann'), typist(host, 'bob')];
  [ann.caller.who, bob.caller.who] = ['Ann', 'Bob'];
  await ann.type('1', 'h');
  const picture = { scale: 0.1, annotate: false };
  const waiting = [bob.type('-'), bob.caller.call('screen.capture', picture, { timeoutMs: 20_000, hold: 'b' })];
  await bob.caller.call('windows.list', {}, { timeoutMs: 20_000 });
  await ann.type('2', 'h');
  expect(told.filter(Boolean)).toEqual(['Ann', 'Ann']);
  await ann.caller.call('hold.release', { hold: 'h' }, { timeoutMs: 20_000 });
  await Promise.all([
    ...waiting,
    waiting[1]!.then(() => bob.caller.call('hold.release', { hold: 'b' }, { timeoutMs: 20_000 })),
  ]);
  await vi.waitFor(() => expect(told).toEqual(expect.arrayContaining(['Bob', 'hidden'])));
});
