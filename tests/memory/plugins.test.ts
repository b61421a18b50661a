// Plugins in their real process, with the real tools and agents on in-memory desktops.
import { join } from 'node:path';
import { builtInTools as tools } from '@deskwire/mcp-server/automation/catalog';
import { loadSettings } from '@deskwire/mcp-server/config/settings';
import type { ToolFlags } from '@deskwire/mcp-server/config/tool-choice';
import { Hosts } from '@deskwire/mcp-server/hosts/hosts';
import { loadPlugin, PLUGIN_TIMING } from '@deskwire/mcp-server/automation/plugins/load';
import { Session } from '@deskwire/mcp-server/session/session';
import type { Tool } from '@deskwire/mcp-server/session/tool';
import { Catalog, Toolbox } from '@deskwire/mcp-server/session/toolbox';
import { SetupError } from '@deskwire/runtime/text-file';
import { SILENT } from '@deskwire/testing/memory/agent';
import { addKey } from '@deskwire/win-agent/service/key-store';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { typedIn } from './harness.ts';
import { TwoHosts } from './two-hosts.ts';

const PLUGIN = join(import.meta.dirname, 'desktop-plugin.mjs');
const PATIENT = { timeout: 20_000 };
const two = new TwoHosts();
const [onA, onB] = [two.a.desktop.open('Editor'), two.b.desktop.open('Editor')];
const logged: string[] = [];
let added: Tool[];

beforeAll(async () => {
  [added] = await Promise.all([loadPlugin(PLUGIN, { ...SILENT, error: (line) => logged.push(line) }), two.start()]);
}, 60_000);

afterAll(() => two[Symbol.dispose]());

beforeEach(() => {
  onA.received.length = onB.received.length = 0;
});

function serve(flags: ToolFlags & { config?: string } = {}, more = added) {
  const settings = loadSettings(flags, { DESKWIRE_HOME: two.home });
  const hosts = new Hosts(settings, SILENT);
  onTestFinished(() => hosts.close());
  const catalog = new Catalog(new Toolbox([...tools, ...more], settings.tools));
  const session = new Session('client', hosts, settings, SILENT, catalog);
  const call = (name: string, input = {}, signal = new AbortController().signal) =>
    session.run(name, input, { signal });
  return { call, run: async (...given: Parameters<typeof call>) => (await call(...given)).text };
}

test('steps go to the host of the call, or to one that they name, and are audited there', async () => {
  const { run } = serve();
  expect(await run('Fill', { text: 'one' })).toBe('filled on a');
  expect(await run('Fill', { text: 'two', host: 'b', also: 'a' })).toBe('filled on b');
  expect(await run('Fill', { text: '!', host: 'a,b' })).toMatch(/filled on a[^]*filled on b/);
  expect([typedIn(onA), typedIn(onB)]).toEqual(['oneb!', 'two!']);
  expect(two.audit('b')).toContain('"tool":"Type"');
  expect(await run('Fill', { text: 'x', host: '*' })).toMatch(/^InvalidArgument: .* never goes to \*/);
  expect(await run('Fill', { text: 'x', also: 'c' })).toMatch(/^InvalidArgument: there is no host "c"/);
});

test('steps may use a tool that is not offered, but not one that is excluded or that the policy forbids', async () => {
  expect(await serve({ tools: 'Fill' }).run('Fill', { text: 'yes' })).toBe('filled on a');
  expect(await serve({ excludeTools: 'Type' }).run('Fill', { text: 'no' })).toMatch(
    /^PolicyDenied: Type is switched off/,
  );
  const config = two.put(
    'viewer.toml',
    two.config.replace(two.a.key, addKey(two.a.home, 'viewer', { view_only: true })),
  );
  expect(await serve({ config }).run('Fill', { text: 'no' })).toMatch(/^PolicyDenied: /);
  expect(typedIn(onA)).toBe('yes');
});

test('a Batch checks the arguments without running the tool, and lends it its hold on the desktop', async () => {
  const { run } = serve();
  const batch = (...texts: string[]) =>
    run('Batch', { steps: texts.map((text) => ({ tool: 'Fill', args: { text, also: 'b' } })) });
  expect(await batch('first', 'x'.repeat(21))).toMatch(/^InvalidArgument: step 2: text of Fill .* No step has run/);
  expect(await run('Batch', { steps: [{ tool: 'Exit' }, { tool: 'Fill' }] })).toContain('step 2: Fill needs text');
  expect(typedIn(onA)).toBe('');
  expect(await batch('1', '2')).toMatch(/^Result: 2 steps ran/);
  expect([typedIn(onA), typedIn(onB)]).toEqual(['12', 'aa']);
});

test('a plugin may bring its own zod, and its annotations are cautious unless declared', async () => {
  const named = (name: string) => added.find((tool) => tool.name === name)!;
  expect(named('Own').inputSchema().properties).toMatchObject({
    size: { type: 'integer', description: 'In pixels', default: 3 },
    host: { type: 'string' },
  });
  expect(await serve().run('Own', { size: '12' })).toBe('{"size":12}');
  expect(named('Own').safety).toEqual({ readOnly: false, destructive: true, idempotent: false, openWorld: true });
  expect(named('Picture').safety).toMatchObject({ readOnly: true, destructive: false });
});

test("a reply carries a step's image and effects, and what is thrown becomes a worded error", async () => {
  const { call, run } = serve();
  expect(await call('Picture')).toMatchObject({ isError: false, images: [{ format: 'png' }] });
  two.a.desktop.onSend = () => (onA.title = 'Editor*');
  expect(await run('Fill', { text: 'x' })).toBe('filled on a\nEffects: "Editor" is now titled "Editor*".');
  two.a.desktop.onSend = () => (onA.title = 'Editor**');
  expect(await run('Fill', { text: 'x', also: 'c' })).toMatch(/^InvalidArgument: .*\nEffects: .* "Editor\*\*"\.$/);
  const thieves: (typeof onA)[] = [];
  two.a.desktop.onSend = () => (thieves[0] ??= two.a.desktop.open('Thief'));
  const cut = await run('Fill', { text: 'one\ntwo\nthree' });
  two.a.desktop.onSend = () => undefined;
  for (const thief of thieves) two.a.desktop.close(thief);
  expect([cut.split(':', 1), cut.match(/^Effects: /gm)]).toEqual([['FocusLostError'], ['Effects: ']]);
  expect(await call('Refuse')).toEqual({
    isError: true,
    code: 'NotFound',
    text: 'NotFound: no such order. List them first.',
  });
  expect(await run('Throw')).toMatch(/^InternalError: Throw failed at desktop-plugin\.mjs:\d+: Cannot read prop/);
  expect(await run('Use', { name: 'Refuse' })).toBe('NotFound: no such order. List them first.');
  expect(await run('Use', { name: 'Use' })).toMatch(/^LimitExceeded: runs of steps are nested/);
});

test("a plugin's verdict is a field, which reaches another plugin, a Batch and a call to several hosts", async () => {
  const { call, run } = serve();
  const batch = (args: object) =>
    run('Batch', {
      steps: [
        { tool: 'Say', args },
        { tool: 'Fill', args: { text: 'x' } },
      ],
    });
  expect(await batch({ text: 'NOT verified: only words.' })).toMatch(/^Result: 2 steps ran/);
  expect(await batch({ text: 'it differs.', verdict: 'unverified' })).toMatch(
    /^CheckFailed: step 1 of 2 \(Say\) was NOT verified.*\n1\. NOT verified: it differs\.$/,
  );
  expect(typedIn(onA)).toBe('x');
  expect(await call('Pass', { verdict: 'verified' })).toMatchObject({ text: 'Verified: so.', verdict: 'verified' });
  expect(await call('Pass', { verdict: 'unverified', host: 'a,b' })).toMatchObject({
    text: expect.stringMatching(/^NOT verified: it ran on 2 hosts, .* on 2\.\n.*\n {2}NOT verified: so\.$/),
    verdict: 'unverified',
  });
});

test('cancelling ends the step under way, and no later one runs', async () => {
  const { run } = serve();
  const stop = new AbortController();
  const lingering = run('Linger', {}, stop.signal);
  await expect.poll(() => typedIn(onA), PATIENT).toBe('waiting');
  stop.abort();
  expect(await lingering).toMatch(/^Cancelled: Linger/);
  await expect.poll(() => run('Seen'), PATIENT).toBe('["Cancelled","Cancelled",true]');
  expect(typedIn(onA)).toBe('waiting');
});

test('a call that never ends times out, and a process that exits is started again', async () => {
  const { run } = serve();
  const pid = await run('Pid');
  expect(await run('Hang')).toMatch(/^Timeout: Hang did not end within 0\.05 s/);
  expect(await run('Pid')).toBe(pid);
  expect(await run('Exit')).toMatch(/^InternalError: the plugin .* ended its process \(status 3\)/);
  expect(logged).toEqual([expect.stringContaining('ended its process (status 3)')]);
  expect(await run('Pid')).toMatch(new RegExp(`^(?!${pid}$)\\d+$`));
});

test('a process that is stuck is replaced', async () => {
  const { run } = serve({}, await loadPlugin(PLUGIN, SILENT, { ...PLUGIN_TIMING, stuckMs: 50 }));
  const pid = await run('Pid');
  const stop = new AbortController();
  const spinning = run('Spin', {}, stop.signal);
  await expect.poll(() => typedIn(onA), PATIENT).toBe('x');
  stop.abort();
  expect(await spinning).toMatch(/^Cancelled: Spin/);
  expect(await run('Pid')).toMatch(new RegExp(`^(?!${pid}$)\\d+$`));
});

describe.concurrent('loading', () => {
  const HEAD = "import { defineTool } from 'deskwire';\n";
  const TOOL = "export default defineTool({ name: 'Grüße'.slice(0, 2), description: 'Grüße', run() {} });\n";

  test.for([
    ['a syntax error', `${HEAD}\nconst = 1;\n`, ':3: Unexpected token', 'Correct that line'],
    [
      'a throw',
      `${HEAD}throw new Error('no licence');\n`,
      ':2: importing the plugin threw Error: no licence',
      'Correct',
    ],
    ['a missing package', `${HEAD}import { z } from 'zod';\n`, ":2: 'zod' cannot be found", "Import z from 'deskwire'"],
    [
      'a taken name',
      `${HEAD}${TOOL.replace("'Grüße'.slice(0, 2)", "'click'")}`,
      ':2: "click" is the name of a',
      'Choose',
    ],
  ])('%s is told with the file, the line and the fix', async ([name = '', source = '', place, fix], { expect }) => {
    const file = two.put(`${name}.mjs`, source);
    const error: unknown = await loadPlugin(file, SILENT).catch((error: unknown) => error);
    expect(error).toBeInstanceOf(SetupError);
    expect(String(error)).toContain(`${file}${place}`);
    expect(String(error)).toContain(fix);
  });

  test('a file that is missing, or whose import never ends, is refused', async ({ expect }) => {
    await expect(loadPlugin(join(two.home, 'none.mjs'), SILENT)).rejects.toThrow('none.mjs does not exist');
    const file = two.put('slow.mjs', 'await new Promise(() => {});');
    await expect(loadPlugin(file, SILENT, { ...PLUGIN_TIMING, importMs: 50 })).rejects.toThrow(
      'was not imported within',
    );
  });

  test('a lone file that PowerShell saved as UTF-16 finds deskwire', async ({ expect }) => {
    const file = two.put('wide #1.mjs', Buffer.from(`\ufeff${HEAD}${TOOL}`.replaceAll('\n', '\r\n'), 'utf16le'));
    expect(await loadPlugin(file, SILENT)).toMatchObject([{ name: 'Gr', description: 'Grüße' }]);
  });
});
