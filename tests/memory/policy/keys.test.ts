import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { builtInTools as tools } from '@deskwire/mcp-server/automation/catalog';
import { Caller, type Handlers, Link, Listener } from '@deskwire/protocol';
import { Fault, isMethod, methods, TOOL_NAMES, type ToolName, VIEW_TOOLS } from '@deskwire/protocol/model';
import type { MemoryHost } from '@deskwire/testing/memory/host';
import { addKey, changePolicy, keyFileIn, policyInForce, readKeys } from '@deskwire/win-agent/service/key-store';
import { PairingCodes } from '@deskwire/win-agent/service/pairing-codes';
import type { Policy } from '@deskwire/win-agent/model/call';
import { expect, onTestFinished } from 'vitest';
import { test } from '../harness.ts';
import type { Right } from '@deskwire/win-agent/guards/guard';
import { refusal } from '@deskwire/win-agent/guards/policy-guard';
import { isServed, METHODS } from '@deskwire/win-agent/methods/index';

const loc = [200, 200];
const SOON = { timeoutMs: 20_000 };

type Uses = Partial<Record<ToolName, Record<string, unknown>[]>>;

/** One use for each method that a tool calls. */
const DESKTOP_USES: Uses = {
  Screenshot: [{ region: [0, 0, 8, 8] }],
  Snapshot: [{ use_vision: true }, { use_ui_tree: false }],
  Find: [{ name: 'Editor' }],
  Read: [{ window: 'Editor' }],
  Wait: [{ duration: 0 }],
  WaitFor: [{ condition: 'host_ready' }, { condition: 'active_window', window_name: 'Editor' }],
  DisplayInventory: [{}],
  Scrape: [{ url: 'https://example.com', use_dom: true }],
  App: [
    { mode: 'list' },
    { mode: 'switch', name: 'Editor' },
    { name: 'x' },
    { mode: 'launch_executable', executable: 'x' },
  ],
  Act: [{ target: 'Save' }],
  Click: [{ loc }, { loc, clicks: 0 }],
  Type: [{ text: 'x' }, { text: 'x', label: 1, clear: true, method: 'value' }],
  Shortcut: [{ shortcut: 'enter' }],
  Scroll: [{ loc }],
  Move: [{ loc }, { from_loc: loc, loc: [300, 300], drag: true }],
  MultiSelect: [{ locs: [loc] }],
  MultiEdit: [{ locs: [[...loc, 'x']] }],
};
const key = 'HKCU\\Software\\Deskwire';
const SYSTEM_USES: Uses = {
  PowerShell: [{ command: '1' }],
  FileSystem: [
    ...['read', 'delete', 'list', 'info'].map((mode) => ({ mode, path: 'a' })),
    ...['copy', 'move'].map((mode) => ({ mode, path: 'a', destination: 'b' })),
    { mode: 'write', path: 'a', content: '' },
    { mode: 'search', path: 'a', pattern: '*' },
  ],
  Registry: [
    { mode: 'list', path: key },
    ...['get', 'delete'].map((mode) => ({ mode, path: key, name: 'n' })),
    { mode: 'set', path: key, name: 'n', value: 'v' },
  ],
  Process: [{ mode: 'list' }, { mode: 'kill', pid: 4 }],
  Clipboard: [{ mode: 'get' }, { mode: 'set', text: 'x' }],
  Notification: [{ title: 't', message: 'm' }],
};
/** These take several calls in a row, and have tests of their own: here, and on the rig. */
const OTHER_TOOLS = ['Hosts', 'Transfer', 'Batch', 'Flow'];

const limit = (host: MemoryHost, policy: Policy) => changePolicy(host.agent.home, 'test', policy);
const allBut = (...names: string[]) => TOOL_NAMES.filter((name) => !names.includes(name));

function direct({ agent }: MemoryHost, secret = agent.key) {
  const link = new Link({ address: agent.address, key: secret, software: 'test' });
  onTestFinished(() => link.close());
  return new Caller(link, 'direct');
}

test('a policy can name every tool, and view-only is the tools that say they only read', () => {
  const names = tools.map(({ name }) => name);
  expect(TOOL_NAMES).toEqual(expect.arrayContaining(names));
  expect(
    Object.keys({ ...DESKTOP_USES, ...SYSTEM_USES })
      .concat(OTHER_TOOLS)
      .toSorted(),
  ).toEqual(TOOL_NAMES.toSorted());
  const reading = tools.filter(({ safety }) => safety.readOnly).map(({ name }) => name);
  expect(reading.toSorted()).toEqual(VIEW_TOOLS.toSorted());
});

test('each desktop tool ends alone as it does with no limits, and view-only allows only looking', async ({
  host,
  desktop,
  run,
}) => {
  desktop.open('Editor');
  await run('Snapshot');
  const verdict = async (tool: string, input: Record<string, unknown>) => /^\w*/.exec(await run(tool, input))?.[0];
  for (const tool of TOOL_NAMES) {
    for (const input of DESKTOP_USES[tool] ?? []) {
      limit(host, { view_only: undefined, tools: undefined });
      const free = await verdict(tool, input);
      expect(free, tool).not.toMatch(/InvalidArgument|PolicyDenied/);
      limit(host, { tools: [tool] });
      expect(await verdict(tool, input), tool).toBe(free);
      limit(host, { view_only: true, tools: undefined });
      const looks = VIEW_TOOLS.some((name) => name === tool) || input.mode === 'list';
      expect(await verdict(tool, input), tool).toBe(looks ? free : 'PolicyDenied');
    }
  }
});

test('each system tool gets through alone, and with no other tool', async ({ host, run }) => {
  const stubs: Handlers = {};
  for (const method of Object.keys(methods).filter(isMethod))
    stubs[method] = () => Promise.reject(new Fault('internal', { detail: 'reached its handler' }));
  host.agent.stop();
  await host.agent.start(stubs);
  for (const tool of TOOL_NAMES.filter((name) => name in SYSTEM_USES)) {
    for (const [allowed, reply] of [
      [[tool], /reached its handler/],
      [allBut(tool), /^PolicyDenied: key "test" may use only /],
    ] as const) {
      limit(host, { tools: [...allowed] });
      for (const input of SYSTEM_USES[tool] ?? []) expect(await run(tool, input)).toMatch(reply);
    }
  }
});

test('the method and its parameters decide, whatever tool the server names', async ({ host, desktop }) => {
  const window = desktop.open('Editor');
  const caller = direct(host);
  limit(host, { tools: ['Click', 'Type'] });
  const as = (tool: string) => ({ ...SOON, tool });
  const at = { x: 200, y: 200 };
  const denied = { reason: 'toolDenied' };
  await expect(caller.call('pointer.move', { to: at, drag: true }, as('Click'))).rejects.toMatchObject(denied);
  await expect(caller.call('keys.press', { chords: [['enter']], repeat: 1 }, as('Type'))).rejects.toMatchObject(denied);
  const press = { target: { name: 'Save' }, exclude: [], action: 'invoke' as const, via: 'uia' as const, waitMs: 0 };
  await expect(caller.call('ui.act', press, as('Type'))).rejects.toMatchObject(denied);
  expect(desktop.sent).toEqual([]);
  await caller.call('pointer.click', { at, button: 'left', clicks: 1 }, as('PowerShell'));
  expect(window.received).toHaveLength(2);
});

test('leasing needs Hosts, pausing more than view-only, and resuming every tool', async ({ host }) => {
  const caller = direct(host);
  const outcomes = async (policy: Policy) => {
    limit(host, { view_only: undefined, tools: undefined, ...policy });
    const seen: string[] = [];
    for (const call of [
      () => caller.call('lease.acquire', { seconds: 60 }, SOON),
      () => caller.call('lease.release', {}, SOON),
      () => caller.call('control.pause', {}, SOON),
      () => caller.call('control.resume', {}, SOON),
    ])
      seen.push(
        await call().then(
          () => 'ok',
          (error: unknown) => Fault.from(error).reason,
        ),
      );
    const { viewOnly, paused } = await caller.call('host.status', {}, SOON);
    return [seen.join(' '), viewOnly, paused !== undefined];
  };
  expect(await outcomes({ view_only: true })).toEqual(['viewOnly viewOnly viewOnly viewOnly', true, false]);
  expect(await outcomes({ tools: ['Hosts'] })).toEqual(['ok ok ok keyLimited', undefined, true]);
  expect(await outcomes({ tools: [] })).toEqual(['toolDenied toolDenied ok keyLimited', undefined, true]);
  expect(await outcomes({ folders: [], hidden_programs: ['a.exe'] })).toEqual(['ok ok ok ok', undefined, false]);
});

test('watching needs a tool that takes pictures', async ({ host }) => {
  const watch = () => direct(host).call('watch.entries', { waitMs: 0 }, SOON);
  limit(host, { view_only: true });
  expect(await watch()).toMatchObject({ entries: [] });
  limit(host, { view_only: undefined, tools: ['Click', 'Find'] });
  await expect(watch()).rejects.toMatchObject({ reason: 'toolDenied' });
});

test('the audit log is closed to a limited key, and a method with no record to every key', async ({ host }) => {
  const policies: Policy[] = [
    {},
    { view_only: true },
    { tools: [...TOOL_NAMES] },
    { hidden_programs: ['a'] },
    { folders: [] },
  ];
  const allowed = policies.map((policy) => !refusal('key', policy, METHODS['audit.read'].needs as Right));
  expect(allowed).toEqual([true, false, false, false, true]);
  // A method cannot lack a rule, since one with no record is not served at all.
  expect(Object.keys(methods).filter((name) => !isServed(name))).toEqual(['pairing.redeem']);
  await expect(direct(host).call('pairing.redeem', { client: 'me' }, SOON)).rejects.toMatchObject({
    code: 'Unsupported',
  });
});

test('a file that breaks, empties or goes never widens a live link', async ({ host, desktop, run }) => {
  const { home } = host.agent;
  const file = keyFileIn(home);
  desktop.open('Editor');
  limit(host, { view_only: true });
  changePolicy(home, 'local', { tools: ['Find'] });
  expect(await run('Click', { loc })).toMatch(/^PolicyDenied: key "test" is view-only on host "memory"/);
  const sound = readFileSync(file, 'utf8');
  for (const broken of [sound.replace('view_only', 'viewonly'), sound.replace('true', '"no"'), `${sound}[`]) {
    writeFileSync(file, broken);
    expect(() => readKeys(home)).toThrow('agent-keys.toml');
    expect(await run('Click', { loc })).toContain('is view-only');
    expect(await run('DisplayInventory')).toContain('MEMORY');
    // An agent that starts now has nothing to go by.
    expect(policyInForce({ ...home }, '(local)')).toBeUndefined();
  }
  for (const lose of [() => writeFileSync(file, ''), () => rmSync(file)]) {
    lose();
    readKeys(home);
    expect(await run('Click', { loc })).toMatch(/^PolicyDenied: .* cannot tell what key "test" may do/);
    expect(policyInForce(home, '(local)')).toEqual({ tools: ['Find'] });
  }
  expect(desktop.sent).toEqual([]);
  writeFileSync(file, sound.replace('true', 'false'));
  readKeys(home);
  expect(await run('Click', { loc })).toMatch(/^Result: clicked/);
});

test("a pairing code's limits pass to its key, and to no other code's", async ({ host }) => {
  const { home } = host.agent;
  const codes = new PairingCodes(home);
  const policy = { view_only: true, folders: ["C:\\Zoë's files"], hidden_programs: ['KeePass.exe'] };
  const limited = codes.issue(60);
  new PairingCodes({ ...home }).limit(limited, policy);
  const plain = codes.issue(60);
  const listener = new Listener({ software: 'test', credentials: () => codes.credentials(), handlers: {} });
  const address = await listener.listen({ host: '127.0.0.1', port: 0 });
  onTestFinished(() => listener.close());
  for (const [secret, expected] of [
    [plain, {}],
    [limited, policy],
  ] as const) {
    const link = new Link({ address, key: secret, software: 'test' });
    const { name } = await new Caller(link, '').call('pairing.redeem', { client: 'local' }, SOON);
    await link.close();
    expect(policyInForce(home, name)).toEqual(expected);
  }
  const viewer = direct(host, addKey(home, 'wall', { view_only: true }));
  expect(await viewer.call('host.status', {}, SOON)).toMatchObject({ viewOnly: true });
});
