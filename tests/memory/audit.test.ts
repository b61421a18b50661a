import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type AuditFlags, auditTable, fetchAudit } from '@deskwire/mcp-server/cli/audit';
import { parseSince } from '@deskwire/mcp-server/cli/commands/audit';
import { Caller, Link, type Params } from '@deskwire/protocol';
import type { Chord } from '@deskwire/protocol/model';
import type { MemoryHost } from '@deskwire/testing/memory/host';
import { expect, onTestFinished } from 'vitest';
import { test } from './harness.ts';
import { auditTarget } from '@deskwire/win-agent/guards/audit/audit';
import { METHODS } from '@deskwire/win-agent/methods/index';
import type { ServedMethod } from '@deskwire/win-agent/methods/method';

const SOON = { timeoutMs: 20_000 };
const SECRET = 'hunter2';

const logFile = ({ agent }: MemoryHost, name = 'audit.jsonl') => join(agent.home.folder, 'logs', name);

function connect({ agent }: MemoryHost) {
  const link = new Link({ address: agent.address, key: agent.key, software: 'test' });
  onTestFinished(() => link.close());
  return new Caller(link, SECRET);
}

async function entries(host: MemoryHost, flags: AuditFlags = {}) {
  const fetched = await fetchAudit(connect(host), flags);
  return fetched.entries.map(({ entry }) => entry).filter(({ method }) => method !== 'audit.read');
}

const targetOf = <M extends ServedMethod>(method: M, params: Params<M>) =>
  auditTarget<M>({ traits: METHODS[method], params });

test('calls, refusals and pauses are logged, and a change before it starts', async ({ host, desktop, run }) => {
  desktop.open(`*${SECRET} - Editor`, { process: 'editor.exe' });
  let whileTyping = '';
  desktop.onSend = () => (whileTyping = readFileSync(logFile(host), 'utf8'));
  await run('Type', { text: SECRET, window: SECRET });
  await host.agent.stopSwitch.pause('hotkey');
  await run('Click', { loc: [200, 200] });
  expect(JSON.parse(whileTyping)).toMatchObject({ method: 'keys.type', outcome: 'started' });
  const common = { version: 1, key: 'test', client: expect.any(String), ms: expect.any(Number) };
  expect(await entries(host)).toMatchObject([
    { ...common, tool: 'Type', method: 'keys.type', target: 'in editor.exe', outcome: 'ok' },
    { who: '(hotkey)', method: 'control.pause', outcome: 'ok' },
    { ...common, tool: 'Click', target: 'left (200,200)', outcome: 'HostPaused', reason: 'paused' },
  ]);
  await entries(host);
  expect(readFileSync(logFile(host), 'utf8')).not.toContain(SECRET);
});

test('a look does not overtake the change that was sent before it', async ({ host, desktop }) => {
  const window = desktop.open('Before');
  desktop.onSend = () => (window.title = 'After');
  const caller = connect(host);
  const [, { nodes }] = await Promise.all([
    caller.call('keys.press', { chords: [['enter']], repeat: 1 }, SOON),
    caller.call('ui.snapshot', { exclude: [], budget: 10, words: false, dom: false }, SOON),
  ]);
  expect(nodes[0]?.name).toBe('After');
});

test('a command line given as a program is cut to its first word', () => {
  expect(targetOf('app.start', { executable: `db.exe -p ${SECRET}`, args: [] })).toBe('db.exe');
});

test('values, scripts and arguments are no part of a target', () => {
  const act = { exclude: [], action: 'set_value' as const, via: 'auto' as const, waitMs: 0 };
  const key = { hive: 'HKCU' as const, parts: ['App'] };
  expect([
    targetOf('ui.act', { ...act, target: { name: 'Password' }, value: SECRET }),
    targetOf('ui.editMany', { fields: [{ at: { x: 1, y: 1 }, text: SECRET }] }),
    targetOf('shell.run', { command: SECRET, timeoutMs: 1 }),
    targetOf('clipboard.set', { text: SECRET }),
    targetOf('file.write', { path: 'a.txt', content: SECRET, append: false }),
    targetOf('registry.set', { key, name: 'Token', type: 1, data: Buffer.from(SECRET) }),
    targetOf('app.start', { executable: 'db.exe', args: [SECRET] }),
    targetOf('app.launch', { name: `db -p ${SECRET}` }),
    targetOf('app.launch', { name: `https://me:${SECRET}@localhost/` }),
  ]).toEqual([
    'set_value Password',
    '1 fields',
    undefined,
    undefined,
    'a.txt',
    'HKCU\\App Token',
    'db.exe',
    'db',
    'https:',
  ]);
});

test.for<[Chord[], string]>([
  [[['ctrl', 's'], ['alt', 'f'], ['enter']], 'ctrl+s alt+f enter'],
  [[['h'], ['enter']], 'text keys'],
  [[['shift', 'h']], 'text keys'],
  [[['ctrl', 'alt', 'q']], 'text keys'],
  [[['ralt', 'q']], 'text keys'],
  [[['alt', 'numpad6', 'numpad5']], 'text keys'],
])('the shortcut %j is logged as %j', ([chords, target]) => {
  expect(targetOf('keys.press', { chords, repeat: 1 })).toBe(target);
});

test('polls and renewals do not flood it, even when they fail', async ({ host }) => {
  const caller = connect(host);
  const { lease } = await caller.call('lease.acquire', { seconds: 60 }, SOON);
  for (let turn = 0; turn < 5; turn += 1) {
    await caller.call('host.status', {}, SOON);
    await caller.call('lease.renew', { lease }, SOON);
    await caller.call('lease.renew', { lease: 'lost' }, SOON).catch(() => undefined);
  }
  const logged = (await entries(host)).map(({ method, outcome }) => `${method} ${outcome}`);
  expect(logged).toEqual(['lease.acquire ok', 'lease.renew HostBusy']);
});

test("a client's strings are bounded, and forge neither a line nor an escape", async ({ host }) => {
  const caller = Object.assign(connect(host), { who: 'a\n{"version":1}\u001b[2J\u009b\u202e\u2028' });
  await caller.call('app.start', { executable: 'x'.repeat(30_000), args: [] }, SOON).catch(() => undefined);
  const [entry, ...others] = await entries(host);
  expect(others).toEqual([]);
  expect(entry).toMatchObject({
    who: 'a\ufffd{"version":1}\ufffd[2J\ufffd\ufffd\ufffd',
    target: `${'x'.repeat(600)}…`,
  });
  // The command does not rely on the agent for that.
  expect(auditTable([{ ...entry!, who: caller.who }]).join('')).not.toMatch(/[\p{Cc}\u202e\u2028]/u);
});

test('it is read across pages and rotated files, past a torn line', async ({ host }) => {
  const line = (id: number, outcome = 'ok') =>
    JSON.stringify({ version: 1, time: new Date(id * 1000), id: `${id}`, key: `k${id % 2}`, method: 'm', outcome });
  const calls = (from: number) =>
    Array.from({ length: 300 }, (_, index) => [line(from + index, 'started'), line(from + index)]).flat();
  mkdirSync(logFile(host, ''), { recursive: true });
  writeFileSync(logFile(host, 'audit1.jsonl'), `\ufeff${calls(0).join('\r\n')}\r\n`);
  writeFileSync(logFile(host), [...calls(300), line(600, 'started'), line(601).slice(0, 30)].join('\n'));
  const ids = async (flags: AuditFlags) => (await entries(host, flags)).map(({ id }) => Number(id));

  const all = await fetchAudit(connect(host), { since: 0 });
  expect(all.entries.map(({ entry }) => Number(entry.id))).toEqual(Array.from({ length: 601 }, (_, id) => id));
  expect(all.damaged).toBe(1);
  expect(auditTable(all.entries.map(({ entry }) => entry)).at(-1)).toContain('unfinished');
  expect(await ids({ last: 3, key: 'k1' })).toEqual([595, 597, 599]);
  expect(await ids({ since: 598_000 })).toEqual([598, 599, 600]);
  await host.agent.stopSwitch.pause('command');
  expect((await entries(host)).at(-1)).toMatchObject({ method: 'control.pause' });
});

test('--since takes an age or a time, and nothing ambiguous', () => {
  expect(parseSince('2h', 10_000_000)).toBe(2_800_000);
  expect(parseSince('2026-03-01 14:30')).toBe(new Date(2026, 2, 1, 14, 30).getTime());
  expect(parseSince('2026-03-01T14:30:00.000Z')).toBe(Date.UTC(2026, 2, 1, 14, 30));
  for (const text of ['01/02/2026', '2026-02-30', '5', '']) expect(() => parseSince(text)).toThrow(/Give an age/);
});
