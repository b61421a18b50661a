import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Caller, Fault, WATCH_LIMITS, type WatchEntry } from '@deskwire/protocol';
import { MemoryAgent } from '@deskwire/testing/memory/agent';
import { BLANKED_GREY } from '@deskwire/win-agent/model/frame';
import { addKey } from '@deskwire/win-agent/service/key-store';
import sharp from 'sharp';
import { expect, vi } from 'vitest';
import { test } from '../harness.ts';
import { CALL, callerOf, paintable } from './harness.ts';

const frame = (caller: Caller, seen?: string, waitMs = 20_000) =>
  caller.call('watch.frame', { size: 'full', seen, waitMs }, CALL);

/** Starts watching, and gives a way to read all that has come since. */
async function stream(caller: Caller) {
  let { cursor } = await caller.call('watch.entries', { waitMs: 0 }, CALL);
  const all = new Map<string, WatchEntry>();
  return async () => {
    for (;;) {
      const next = await caller.call('watch.entries', { cursor, waitMs: 0 }, CALL);
      for (const entry of next.entries) all.set(entry.id, entry);
      if (next.cursor === cursor) return [...all.values()];
      cursor = next.cursor;
    }
  };
}

async function shadeAt(bytes: Uint8Array | undefined, left: number, top: number) {
  return (await sharp(bytes).extract({ left, top, width: 1, height: 1 }).raw().toBuffer())[0];
}

test('an agent that nobody watches captures nothing, and a watcher who comes later sees what was done', async ({
  host,
  desktop,
  run,
}) => {
  const screen = paintable(host.agent);
  desktop.open('Editor');
  await run('Click', { loc: [200, 200] });
  desktop.clock.time += 600_000;
  await using watcher = callerOf(host.agent);
  expect((await watcher.call('watch.entries', { waitMs: 0 }, CALL)).entries).toMatchObject([{ tool: 'Click' }]);
  expect(screen.captures).toBe(0);
});

test('a picture is sent only when the screen changed, and watchers share it', async ({ host }) => {
  const screen = paintable(host.agent);
  await using watcher = callerOf(host.agent);
  // However long the three take to arrive, they come at one moment.
  const frozen = vi.spyOn(performance, 'now').mockReturnValue(performance.now());
  const first = await Promise.all([1, 2, 3].map(() => frame(watcher))).finally(() => frozen.mockRestore());
  const { picture } = first[0]!;
  expect(screen.captures).toBe(1);
  expect(first.map(({ bytes }) => bytes)).toEqual([1, 2, 3].map(() => first[0]!.bytes));
  expect(await frame(watcher, picture, 0)).toEqual({ picture });

  const next = frame(watcher, picture);
  await expect.poll(() => screen.captures, { timeout: 20_000 }).toBeGreaterThan(1);
  screen.shade = 0;
  expect(await shadeAt((await next).bytes, 0, 0)).toBe(0);
  const tile = await watcher.call('watch.frame', { size: 'tile', waitMs: 0 }, CALL);
  expect(await sharp(tile.bytes).metadata()).toMatchObject({ format: 'jpeg', width: 560, height: 420 });
});

test('the stream has actions, refusals and late effects, but nothing that was typed', async ({
  host,
  desktop,
  run,
}) => {
  const editor = desktop.open('Editor');
  await using watcher = callerOf(host.agent);
  const read = await stream(watcher);
  const other = host.client();
  await other('Click', { loc: [300, 300] });
  await run('Type', { text: 'hunter2' });
  await run('Shortcut', { shortcut: 'ctrl+numpad7' });
  await run('Shortcut', { shortcut: 'ctrl+s' });
  await run('Shortcut', { shortcut: 'shift+q' });
  editor.title = 'Saved';
  expect(await run('App', { mode: 'list' })).toContain('"Editor" is now titled "Saved"');
  expect(await other('App', { mode: 'list' })).toContain('"Editor" is now titled "Saved"');
  await watcher.call('control.pause', {}, CALL);
  await run('Click', { loc: [200, 200] });

  const entries = await read();
  expect(
    entries.filter(({ method }) => method !== 'windows.list').filter(({ outcome }) => outcome !== 'late'),
  ).toMatchObject([
    { tool: 'Click', outcome: 'done', key: 'test' },
    { tool: 'Type', outcome: 'done', window: { title: 'Editor' } },
    { action: 'ctrl+•' },
    { action: 'ctrl+s' },
    { action: 'shift+•' },
    { method: 'control.pause' },
    { tool: 'Click', outcome: 'failed', code: 'HostPaused' },
  ]);
  expect(entries.filter(({ outcome }) => outcome === 'late')).toMatchObject([
    { effects: [{ kind: 'retitled', from: 'Editor', window: { title: 'Saved' } }] },
  ]);
  expect(JSON.stringify(entries)).not.toContain('hunter2');
});

test('what did not work is not shown as done, and a step that waits is one entry', async ({ host, desktop, run }) => {
  desktop.open('Editor');
  const other = desktop.open('Other');
  await using watcher = callerOf(host.agent);
  const read = await stream(watcher);
  const shown = async () =>
    (await read())
      .filter(({ outcome }) => outcome !== 'late')
      .map(({ tool, outcome, detail, code }) => [tool, outcome, detail, code].filter(Boolean).join(' '));
  mkdirSync(join(host.settings.home, 'flows'));
  const flow = (...steps: string[]) => {
    writeFileSync(join(host.settings.home, 'flows', 'job.yaml'), `version: 1\nsteps: [${steps.join()}]`);
    return run('Flow', { mode: 'run', name: 'job' });
  };

  const waiting = flow('{ check: { target: { window: Later } }, timeout: 50 }');
  await expect.poll(shown).toEqual(['Find running waiting']);
  desktop.open('Later');
  await waiting;
  await flow('{ check: { target: { window: Editor }, enabled: false }, timeout: 0.2 }');
  await flow('{ App: { mode: list }, expect: Absent, timeout: 0 }');
  await flow('check: { target: { window: Absent }, exists: false }');
  await run('WaitFor', { condition: 'window_gone', window_name: 'Editor', timeout: 0 });
  desktop.allowedWays = [];
  expect(await run('App', { mode: 'switch', name: 'Editor' })).toMatch(/^NOT verified/m);
  desktop.toFront(other);
  desktop.onSend = () => desktop.close(other);
  await run('Type', { text: 'one\ntwo\nthree', window: 'Other' });
  await expect
    .poll(shown)
    .toEqual([
      'Find done',
      'Find failed CheckFailed',
      'App failed CheckFailed',
      'Find done',
      'WaitFor failed Timeout',
      'App failed unverified',
      expect.stringMatching(/^Type failed partway \w+$/),
    ]);
});

test('a client can mark only its own calls, and every key may', async ({ host }) => {
  await using owner = callerOf(host.agent);
  await using viewer = callerOf(host.agent, addKey(host.agent.home, 'viewer', { tools: ['DisplayInventory'] }));
  const read = await stream(owner);
  for (const caller of [owner, viewer]) await caller.call('displays.list', {}, { ...CALL, step: 'one' });
  await viewer.call('watch.mark', { outcome: 'unverified' }, { ...CALL, step: 'one' });
  expect((await read()).map(({ key, outcome }) => `${key} ${outcome}`)).toEqual(['test done', 'viewer failed']);
});

test('an effect is shown once and when it happens, under the name of the client that acted last', async ({
  host,
  desktop,
}) => {
  const editor = desktop.open('Editor');
  await using ann = Object.assign(callerOf(host.agent, undefined, 'ann'), { who: 'Ann' });
  await using bob = Object.assign(callerOf(host.agent, undefined, 'bob'), { who: 'Bob' });
  const read = await stream(ann);
  const press = (caller: Caller) => caller.call('keys.press', { chords: [['end']], repeat: 1, window: 'Editor' }, CALL);
  const look = () => Promise.all([ann, bob].map((caller) => caller.call('windows.list', {}, CALL)));
  await press(ann);
  desktop.onSend = () => (editor.title = 'Editor 1');
  await press(bob);
  await look();
  editor.title = 'Editor 2';
  await look();
  desktop.clock.time += 300_000;
  editor.title = 'Editor 3';
  await look();
  expect(ann.takeEffects()).toHaveLength(3);
  const effects = (await read()).flatMap(({ who, effects }) => effects.map(({ window }) => `${who}: ${window.title}`));
  expect(effects).toEqual(['Bob: Editor 1', 'Bob: Editor 2']);
});

test('a host is in use during a call or a Batch, and free soon after', async ({ host, desktop, run }) => {
  desktop.open('Editor');
  await using watcher = callerOf(host.agent);
  const working = async (laterMs: number) => {
    desktop.clock.time += laterMs;
    return (await watcher.call('host.status', {}, CALL)).working;
  };
  await run('App', { mode: 'list' });
  expect([await working(0), await working(2000)]).toEqual([{ key: 'test' }, undefined]);
  const batch = run('Batch', {
    steps: [
      { tool: 'Type', args: { text: 'x', window: 'Editor' } },
      { tool: 'Wait', args: { duration: 1 } },
    ],
  });
  await expect.poll(() => desktop.sent.length).toBeGreaterThan(0);
  expect(await working(2000)).toEqual({ key: 'test' });
  await batch;
  await expect.poll(() => working(200), { interval: 5 }).toBeUndefined();
});

test('the stream keeps only the latest entries, each of bounded size', async ({ host, desktop, run }) => {
  desktop.open('x'.repeat(10_000));
  await using watcher = callerOf(host.agent);
  const read = await stream(watcher);
  for (let calls = 0; calls < WATCH_LIMITS.entries; calls += 50)
    await Promise.all(Array.from({ length: 50 }, () => watcher.call('displays.list', {}, CALL)));
  await run('Click', { loc: [200, 200] });
  const entries = await read();
  expect(entries).toHaveLength(WATCH_LIMITS.entries);
  expect(entries.at(-1)?.window?.title).toBe(`${'x'.repeat(WATCH_LIMITS.characters)}…`);
});

test("a key's hidden programs are blanked in its pictures and left out of its stream", async ({
  host,
  desktop,
  run,
}) => {
  paintable(host.agent);
  const vault = desktop.open('Bank passwords', { process: 'vault.exe' });
  await using guest = callerOf(host.agent, addKey(host.agent.home, 'guest', { hidden_programs: ['vault'] }));
  await using owner = callerOf(host.agent);
  const [guests, owners] = [await stream(guest), await stream(owner)];
  expect(await shadeAt((await frame(owner)).bytes, 200, 200)).toBe(255);
  const { bytes } = await frame(guest);
  expect([await shadeAt(bytes, 200, 200), await shadeAt(bytes, 8, 8)]).toEqual([BLANKED_GREY, 255]);

  desktop.onSend = () => {
    desktop.onSend = () => undefined;
    desktop.open('Bank export', { process: 'picker.exe', owner: vault.handle });
  };
  await run('Shortcut', { shortcut: 'ctrl+e' });
  desktop.stack = [];
  expect(JSON.stringify(await owners())).toMatch(/Bank passwords.*Bank export/);
  expect(await guests()).toContainEqual(expect.objectContaining({ tool: 'Shortcut', hidden: true, effects: [] }));
  expect(JSON.stringify(await guests())).not.toMatch(/Bank|vault/);
});

test('no key is sent contents, values or scripts, and a limited one no paths either', async () => {
  using agent = new MemoryAgent();
  const refuse = () => Promise.reject(new Fault('internal', { detail: 'SECRET' }));
  const printed = { head: 'SECRET', omitted: 0, tail: '' };
  const script = () => ({ exitCode: 3, stdout: printed, stderr: printed });
  const inner = { 'file.write': refuse, 'registry.set': refuse, 'shell.run': script, 'app.start': refuse };
  const { home } = agent;
  const keys = [{}, { view_only: true }, { folders: ['C:\\Work'] }].map((limits, at) => addKey(home, `k${at}`, limits));
  await agent.start(inner);
  await using owner = callerOf(agent, keys[0]);
  await using viewer = callerOf(agent, keys[1]);
  await using confined = callerOf(agent, keys[2]);
  const reads = await Promise.all([owner, viewer, confined].map(stream));
  const value = { name: 'n', type: 1, data: Buffer.from('SECRET') };
  await Promise.allSettled([
    owner.call('file.write', { path: 'C:\\plans.txt', content: 'SECRET', append: false }, CALL),
    owner.call('registry.set', { key: { hive: 'HKCU', parts: ['Acme'] }, ...value }, CALL),
    owner.call('shell.run', { command: 'SECRET', timeoutMs: 1000 }, CALL),
    owner.call('app.start', { executable: 'C:\\a.exe', args: ['SECRET'] }, CALL),
  ]);
  const streams = await Promise.all(reads.map((read) => read()));
  expect(
    streams.map((entries) =>
      entries
        .map(({ path }) => path ?? '-')
        .toSorted()
        .join(' '),
    ),
  ).toEqual(['- C:\\a.exe C:\\plans.txt HKCU\\Acme', '- - - -', '- - - -']);
  expect(streams[0]).toContainEqual(expect.objectContaining({ method: 'shell.run', outcome: 'failed', status: 3 }));
  expect(JSON.stringify(streams)).not.toContain('SECRET');
});
