import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { Caller, Link, parseAddress } from '@deskwire/protocol';
import { decodeText } from '@deskwire/runtime/encoding';
import { SERVER_ENTRY } from '@deskwire/testing/checkout';
import { poll } from '@deskwire/testing/poll';
import { RigDesktop } from '@deskwire/testing/rig/desktop';
import { AgentCommands } from '@deskwire/testing/testbed/agent-commands';
import { runServer } from '@deskwire/testing/testbed/command';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { SMALL_HEAP } from '@deskwire/runtime/environment';

// The tests follow one machine from install to uninstall, so their order matters.
let desktop: RigDesktop;
let agent: AgentCommands;
let config: string;

beforeAll(async () => {
  desktop = await RigDesktop.up();
  agent = await AgentCommands.on(desktop);
  config = join(desktop.scratch, 'config.toml');
});
afterAll(() => desktop.close());

const local = (windowsPath: string) => join(desktop.driveC, ...windowsPath.split('\\').slice(1));
const addHost = (name: string, code: string) => runServer(['hosts', 'add', name, code, '--config', config]);

/** Wine's Task Scheduler keeps a task's settings, but not its principal, triggers or action. */
function registered() {
  const folder = join(desktop.driveC, 'windows', 'system32', 'tasks');
  return (existsSync(folder) ? readdirSync(folder) : []).map((name) => ({
    name,
    xml: decodeText(readFileSync(join(folder, name))),
  }));
}

/** What Task Scheduler was given. */
function definition(folder: string) {
  return decodeText(readFileSync(join(folder, `${registered()[0]!.name}.xml`)));
}

function action(folder: string) {
  const xml = definition(folder);
  const text = (tag: string) => new RegExp(`<${tag}>(.*)</${tag}>`).exec(xml)![1]!.replaceAll('&#38;', '&');
  return [
    text('Command'),
    ...text('Arguments')
      .match(/"[^"]*"|\S+/g)!
      .map((word) => word.replaceAll('"', '')),
  ];
}

async function succeed(...args: string[]) {
  const { status, stdout, stderr } = await agent.run(...args);
  expect({ status, stderr }).toMatchObject({ status: 0 });
  return stdout;
}

const pair = async (...flags: string[]) => (await succeed('pair', ...flags)).trim().split(' ').at(-1)!;

function dialPaired() {
  const [, address, key] = /address = "(.*)"\nkey = "(.*)"/.exec(readFileSync(config, 'utf8'))!;
  return new Link({ address: parseAddress(address!)!, key: key!, software: 'test' });
}

const INSTALLED = 'C:\\users\\user\\AppData\\Local\\Deskwire\\installed';

test('install registers a task that runs a copy of its own, and starts the agent with no port', async () => {
  const unzipped = join(desktop.agentDist, '..', 'unzipped');
  cpSync(desktop.agentDist, unzipped, { recursive: true });
  expect(await agent.runWindows(agent.windowsCommand(['install'], unzipped))).toMatchObject({ status: 0, stderr: '' });
  rmSync(unzipped, { recursive: true });

  const [task, ...others] = registered();
  expect(others).toEqual([]);
  const sid = /^Deskwire agent (S-1-5-21[-\d]+)$/.exec(task!.name)![1];
  for (const setting of [
    'ExecutionTimeLimit>PT0S',
    'Priority>4',
    'DisallowStartIfOnBatteries>false',
    'StopIfGoingOnBatteries>false',
  ])
    expect(task!.xml).toContain(`<${setting}<`);
  expect(definition(local(INSTALLED))).toContain(`<UserId>${sid}</UserId>`);
  const [conhost, headless, node, main, ...rest] = action(local(INSTALLED));
  expect([conhost!.toLowerCase(), headless]).toEqual(['c:\\windows\\system32\\conhost.exe', '--headless']);
  expect([node, main].map((path) => path!.startsWith(INSTALLED) && existsSync(local(path!)))).toEqual([true, true]);
  expect(rest).toEqual(['run', '--home', desktop.windowsPath(agent.home)]);
  expect(await succeed('status')).toMatch(
    /^Agent: +running.*\nDesktop: +usable\nLogon task: "Deskwire agent S-.*\nListening: +off/,
  );
});

test('a code pairs once, and a used, an expired and a mistyped one each say so', async () => {
  const brief = await pair('--host', '127.0.0.1', '--port', '0', '--expires', '1s');
  const briefEnds = Date.now() + 1000;
  const code = await pair();
  expect(await addHost('vm', code.replace(/.{40}/g, '$&\r\n '))).toMatchObject({ status: 0, stderr: '' });
  expect((await runServer(['call', '--config', config, 'DisplayInventory'])).stdout).toContain('1920');
  const saved = readFileSync(config, 'utf8');
  await poll('the brief code to expire', () => Date.now() > briefEnds);
  const failures = await Promise.all([code, brief, code.slice(0, -1)].map((other) => addHost('other', other)));
  expect(failures).toMatchObject(
    ['has been used already', 'has expired', 'is mistyped'].map((words) => ({
      status: 2,
      stderr: expect.stringContaining(words),
    })),
  );
  expect(readFileSync(config, 'utf8')).toBe(saved);
});

test("listening survives a restart by the task's command, and revoking drops a live link", async () => {
  expect(await succeed('stop')).toMatch(/^Stopped the agent/);
  const [, , node, ...args] = action(local(INSTALLED));
  const log = join(desktop.scratch, 'task.log');
  desktop.start([node!, ...args], log);
  await poll(
    () => readFileSync(log, 'utf8'),
    () => readFileSync(log, 'utf8').includes('Listening on 127.0.0.1'),
  );
  const link = dialPaired();
  const { bytes } = await new Caller(link, '').call(
    'screen.capture',
    { scale: 0.1, annotate: false },
    { timeoutMs: 20_000 },
  );
  expect(bytes.length).toBeGreaterThan(100);
  const [, name] = /^(\S+) +\(connected\)\n$/.exec(await succeed('keys', 'list'))!;
  const dropped = once(link, 'down');
  expect(await succeed('keys', 'revoke', name!)).toContain('Its links are closed');
  await dropped;
  await expect(link.connect()).rejects.toMatchObject({ reason: 'wrongKey' });
});

test('--elevated moves the program and the keys under Program Files, and uninstall removes the task', async () => {
  await succeed('install', '--elevated');
  const [task, ...others] = registered();
  expect(others).toEqual([]);
  const root = `C:\\Program Files\\Deskwire\\${task!.name.split(' ').at(-1)}`;
  expect(definition(local(root))).toContain('<RunLevel>HighestAvailable<');
  const script = action(local(root)).at(-1)!;
  expect(script.startsWith(`${root}\\program\\`)).toBe(true);
  expect(readFileSync(local(script), 'utf8')).toContain('set NODE_OPTIONS=\r\n');
  expect(readFileSync(local(`${root}\\data\\local.key`), 'utf8')).not.toBe(
    readFileSync(join(agent.home, 'local.key'), 'utf8'),
  );
  expect(existsSync(local(`${INSTALLED}\\program`))).toBe(false);
  await expect(dialPaired().connect()).rejects.toMatchObject({ reason: 'refused' });
  // As the task would each minute. It finds the agent there, though NODE_OPTIONS names a file that does not exist.
  const again = await agent.runWindows(action(local(root)).slice(2), { NODE_OPTIONS: '--require C:\\planted.js' });
  expect(again).toMatchObject({ status: 0, stderr: expect.stringContaining('already running') });

  expect(await succeed('uninstall')).toMatch(/^Removed the logon task .*\nStopped the agent/);
  expect(registered()).toEqual([]);
  expect(readdirSync(local(root))).toEqual(['data']);
  expect(await agent.run('status')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/not running\nLogon task: none/),
  });
});

test('deskwire install registers a task whose command serves HTTP, and uninstall removes it', async () => {
  const dist = join(desktop.agentDist, '..', 'server');
  cpSync(dirname(SERVER_ENTRY), dist, { recursive: true });
  const deskwire = (...args: string[]) => agent.runWindows(agent.windowsCommand(args, dist));
  const free = createServer().listen(0, '127.0.0.1');
  await once(free, 'listening');
  const port = String((free.address() as AddressInfo).port);
  free.close();

  expect(await deskwire('install', '--host', '0.0.0.0')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('"deskwire auth" first'),
  });
  expect(registered()).toEqual([]);
  const flags = ['--transport', 'sse', '--host', '127.0.0.1', '--port', port];
  const { stdout } = await deskwire('install', ...flags);
  expect(stdout).toContain(`serves http://127.0.0.1:${port}/sse`);
  expect(registered()).toMatchObject([{ name: expect.stringMatching(/^Deskwire server S-1-5-21/) }]);
  const [, , node, ...args] = action(agent.home);
  expect(args).toEqual([
    ...SMALL_HEAP,
    expect.stringMatching(/main\.js$/),
    'serve',
    ...flags,
    '--config',
    desktop.windowsPath(join(agent.home, 'config.toml')),
    '--exit-with-parent',
  ]);
  const log = join(desktop.scratch, 'server.log');
  desktop.start([node!, ...args], log);
  expect((await deskwire('install')).stderr).toContain('Add --force');
  await poll(
    () => readFileSync(log, 'utf8'),
    () => readFileSync(log, 'utf8').includes(`serving MCP on http://127.0.0.1:${port}/sse`),
  );
  const { headers } = JSON.parse(stdout.slice(stdout.indexOf('\n{'))).mcpServers.deskwire;
  const metrics = `http://127.0.0.1:${port}/metrics`;
  expect([(await fetch(metrics)).status, (await fetch(metrics, { headers })).status]).toEqual([401, 200]);
  // This server is not one that Task Scheduler started.
  expect((await deskwire('uninstall')).stdout).toMatch(
    /^Removed the logon task .*\nA server still answers on 127.0.0.1/,
  );
  expect(registered()).toEqual([]);
});
