import {
  chmodSync,
  existsSync,
  linkSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { readJson, setJson } from '@deskwire/mcp-server/cli/setup/json-edit';
import type { ClientName } from '@deskwire/mcp-server/cli/setup/clients';
import type { SystemInfo } from '@deskwire/mcp-server/cli/setup/system-info';
import { type SetupFlags, setup } from '@deskwire/mcp-server/cli/setup/setup';
import { readTomlFile } from '@deskwire/runtime/toml-file';
import { runServer } from '@deskwire/testing/testbed/command';
import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { beforeEach, describe, expect, test } from 'vitest';
import { z } from 'zod';
import { SMALL_HEAP } from '@deskwire/runtime/environment';

const [NODE, ENTRY] = ['/opt/node js/node', '/opt/Zoë "测试" 🧪/$&/main.js'];
const ARGS = [...SMALL_HEAP, ENTRY, 'serve', '--transport', 'stdio'];
const STORE = 'AppData/Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude/claude_desktop_config.json';
const ORDINARY = 'AppData/Roaming/Claude/claude_desktop_config.json';
const posix = process.platform !== 'win32';

let home: string;
beforeEach(() => {
  home = realpathSync(mkdtempSync(join(tmpdir(), 'deskwire-setup-')));
  return () => rmSync(home, { recursive: true });
});

function run(client: ClientName, flags: SetupFlags = {}, place: Partial<SystemInfo> = {}) {
  return setup(client, flags, {
    platform: 'linux',
    env: {},
    home,
    user: () => 'zoe',
    interop: () => 'on',
    node: NODE,
    entry: ENTRY,
    ...place,
  });
}

function put(name: string, content: string | Buffer, mode?: number) {
  const file = join(home, name);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content, { mode });
  return file;
}

const text = (name: string) => readFileSync(join(home, name), 'utf8');
const toml = (name: string) => readTomlFile(join(home, name), z.unknown());
const files = () =>
  readdirSync(home, { recursive: true, encoding: 'utf8' })
    .filter((name) => statSync(join(home, name)).isFile())
    .map((name) => name.replaceAll('\\', '/'))
    .toSorted();

const plain = { mcpServers: { deskwire: { command: NODE, args: ARGS } } };
const typed = { deskwire: { type: 'stdio', command: NODE, args: ARGS } };
const SHAPES = {
  'claude-code': { mcpServers: typed },
  'claude-desktop': plain,
  codex: { mcp_servers: plain.mcpServers },
  cursor: { mcpServers: typed },
  gemini: plain,
  qwen: plain,
  vscode: { servers: typed },
};

test.for<[ClientName, NodeJS.Platform, string, string]>([
  ['claude-code', 'linux', '', '.claude.json'],
  ['claude-code', 'linux', 'CLAUDE_CONFIG_DIR', 'moved/.claude.json'],
  ['claude-desktop', 'linux', '', '.config/Claude/claude_desktop_config.json'],
  ['claude-desktop', 'darwin', '', 'Library/Application Support/Claude/claude_desktop_config.json'],
  ['claude-desktop', 'win32', 'APPDATA', 'moved/Claude/claude_desktop_config.json'],
  ['codex', 'linux', '', '.codex/config.toml'],
  ['codex', 'win32', 'CODEX_HOME', 'moved/config.toml'],
  ['cursor', 'darwin', '', '.cursor/mcp.json'],
  ['gemini', 'linux', '', '.gemini/settings.json'],
  ['gemini', 'linux', 'GEMINI_CLI_HOME', 'moved/.gemini/settings.json'],
  ['qwen', 'linux', '', '.qwen/settings.json'],
  ['qwen', 'linux', 'QWEN_HOME', 'moved/settings.json'],
  ['vscode', 'linux', 'XDG_CONFIG_HOME', 'moved/Code/User/mcp.json'],
  ['vscode', 'win32', '', 'AppData/Roaming/Code/User/mcp.json'],
  ['vscode', 'darwin', 'VSCODE_PORTABLE', 'moved/user-data/User/mcp.json'],
])('%s on %s, with "%s" set, gets %s, once', ([client, platform, variable, name]) => {
  const place = { platform, env: { [variable]: join(home, 'moved') } };
  const printed = run(client, { print: true }, place);
  expect(printed.notes[0]).toContain(join(home, name));
  expect(readdirSync(home)).toEqual([]);
  run(client, {}, place);
  expect(client === 'codex' ? toml(name) : JSON.parse(text(name))).toEqual(SHAPES[client]);
  expect(run(client, {}, place).output).toContain('Nothing was changed');
  expect([files(), text(name)]).toEqual([[name], printed.output]);
});

test.for([
  [[], [STORE]],
  [[ORDINARY], [ORDINARY]],
  [[STORE], [STORE]],
  [
    [STORE, ORDINARY],
    [STORE, ORDINARY],
  ],
])('the Store build of Claude Desktop, with %j, has %j edited', ([existing, edited]) => {
  mkdirSync(join(home, STORE.split('/LocalCache')[0]!), { recursive: true });
  for (const name of existing!) put(name, '{}');
  run('claude-desktop', {}, { platform: 'win32' });
  expect(files().filter((name) => text(name).includes('deskwire'))).toEqual(edited);
});

describe('the rest of the file', () => {
  const BEFORE = `// Café\n{\n\t"servers": {\n\t\t"a": {"command":"x",  "args":[]} // about a\n\t\t/* , */\n\t},\n\t"inputs": [],\n}`;
  const AFTER = `// Café\n{\n\t"servers": {\n\t\t"a": {"command":"x",  "args":[]}, // about a\n\t\t/* , */
\t\t"deskwire": {\n\t\t\t"type": "stdio",\n\t\t\t"command": "node",\n\t\t\t"args": [\n${SMALL_HEAP.map((flag) => `\t\t\t\t"${flag}",\n`).join('')}\t\t\t\t"main.js",\n\t\t\t\t"serve",
\t\t\t\t"--transport",\n\t\t\t\t"stdio"\n\t\t\t]\n\t\t}\n\t},\n\t"inputs": [],\n}`;
  const TOML = '# Café\nmodel = "o3" # mine\n\n[mcp_servers.a]\ncommand = "x"\n';
  const SECTION = `\n[mcp_servers.deskwire]\ncommand = "node"\nargs = ["${SMALL_HEAP.join('", "')}", "main.js", "serve", "--transport", "stdio"]\n`;
  const crlf = (content: string) => content.replaceAll('\n', '\r\n');

  test.for<[string, (content: string) => Buffer]>([
    ['UTF-8', (content) => Buffer.from(content)],
    ['a BOM and CRLF', (content) => Buffer.from(`\ufeff${crlf(content)}`)],
    ['mixed line ends', (content) => Buffer.from(crlf(content).replace(/("inputs".*|mine)\r/, '$1'))],
    ['UTF-16', (content) => Buffer.from(`\ufeff${crlf(content)}`, 'utf16le')],
    ['big-endian UTF-16', (content) => Buffer.from(`\ufeff${content}`, 'utf16le').swap16()],
    ['a legacy code page', (content) => Buffer.from(content, 'latin1')],
  ])('stays byte for byte in %s', ([, saved]) => {
    for (const [client, before, after] of [
      ['vscode', BEFORE, AFTER],
      ['codex', TOML, TOML + SECTION],
    ] as const) {
      const file = put(client, saved(before));
      run(client, { file }, { node: 'node', entry: 'main.js' });
      expect(readFileSync(file).toString('latin1')).toBe(saved(after).toString('latin1'));
      expect(readFileSync(`${file}.before-deskwire`)).toEqual(saved(before));
    }
  });

  test('in a legacy code page takes a path in any script', () => {
    run('codex', { file: put('a.toml', Buffer.from(TOML, 'latin1')) });
    expect(toml('a.toml')).toMatchObject(SHAPES.codex);
    const { notes } = run('gemini', { file: put('a.json', Buffer.from('{"a":"é"}', 'latin1')) });
    expect(JSON.parse(text('a.json'))).toMatchObject(plain);
    expect(notes.join()).toContain('save it as UTF-8');
  });

  test('means the same after any edit, however it is laid out', () => {
    const gap = fc.constantFrom('', ' ', '\n', ' // , } "\n', '/* , */', '\n\t');
    const tokens = (value: unknown) => JSON.stringify(value).match(/"(\\.|[^"\\])*"|[^\s"{}[\],:]+|./g)!;
    const others = fc.dictionary(fc.constantFrom('a', 'b', '//', 'mcp'), fc.jsonValue({ maxDepth: 2 }));
    const property = fc.property(others, fc.option(others), fc.infiniteStream(gap), (top, servers, gaps) => {
      const laidOut = tokens({ ...top, servers }).map((token) => token + gaps.next().value);
      const edited = setJson(laidOut.join(''), ['servers', 'deskwire'], { args: ARGS });
      const expected = { ...top, servers: { ...servers, deskwire: { args: ARGS } } };
      expect(JSON.stringify(readJson('file', edited))).toBe(JSON.stringify(expected));
      expect(edited.split(/\/\/ , |\/\* , /).length).toBe(laidOut.join('').split(/\/\/ , |\/\* , /).length);
    });
    fc.assert(property, { seed: 5, numRuns: 200 });
  });

  test.runIf(posix)('keeps its mode and its links, and the backup is private', () => {
    const real = put('dotfiles/claude.json', '{}');
    chmodSync(real, 0o666);
    symlinkSync(real, join(home, '.claude.json'));
    run('claude-code');
    expect(lstatSync(join(home, '.claude.json')).isSymbolicLink()).toBe(true);
    expect([statSync(real).mode & 0o777, statSync(join(home, '.claude.json.before-deskwire')).mode & 0o777]).toEqual([
      0o666, 0o600,
    ]);
    linkSync(put('one', '{}'), join(home, 'two'));
    symlinkSync(join(home, 'later'), join(home, 'dangling'));
    for (const name of ['one', 'dangling']) run('gemini', { file: join(home, name) });
    expect([text('two'), text('later')].map((content) => JSON.parse(content))).toEqual([plain, plain]);
  });
});

test("an existing entry keeps the user's keys and flags, and each earlier file is kept", () => {
  const args = ['old.js', 'serve', '--transport=sse', '--config', 'old.toml', '--exclude-tools', 'PowerShell'];
  const first = JSON.stringify({ mcpServers: { deskwire: { command: 'old', args, env: { A: '1' }, trust: true } } });
  const file = put('a.json', first);
  run('gemini', { file });
  const second = text('a.json');
  expect(JSON.parse(second).mcpServers.deskwire.args).toEqual([...ARGS, ...args.slice(3)]);
  const config = put('hosts.toml', '');
  expect(run('gemini', { file, config }).output).toContain('Updated deskwire');
  expect(JSON.parse(text('a.json')).mcpServers.deskwire).toEqual({
    command: NODE,
    args: [...ARGS, '--config', config, '--exclude-tools', 'PowerShell'],
    env: { A: '1' },
    trust: true,
  });
  expect([text('a.json.before-deskwire'), text('a.json.before-deskwire-2')]).toEqual([first, second]);
  expect(() => run('gemini', { file, config: join(home, 'none.toml') })).toThrow('none.toml does not exist');
});

test('an HTTP entry becomes one for stdio', () => {
  put('.claude.json', '{"mcpServers":{"deskwire":{"type":"http","url":"http://x","headers":{"A":"b"}}}}');
  expect(run('claude-code').notes.join()).toContain('has no url or headers');
  expect(JSON.parse(text('.claude.json'))).toEqual(SHAPES['claude-code']);
  put('.codex/config.toml', '[mcp_servers.deskwire]\nurl = "http://x"\n\n[mcp_servers.deskwire.env]\nA = "1"\n');
  run('codex');
  expect(toml('.codex/config.toml')).toEqual({
    mcp_servers: { deskwire: { command: NODE, args: ARGS, env: { A: '1' } } },
  });
});

test.for<[ClientName, string, RegExp]>([
  ['cursor', '{\n"a": "s3cret"\n"b": 1}', /line 3: comma expected/],
  ['cursor', '{\n"s3cret": "C:\\Users\\x"}', /line 2: .*Double each backslash/],
  ['cursor', '{"mcpServers": ["s3cret"]}', /mcpServers must hold names/],
  ['cursor', '[]', /the file must hold names/],
  ['cursor', '['.repeat(100_000), /line 1: it nests deeper than 200/],
  ['codex', 'a = 1\nb = s3cret\n', /line 2/],
  ['codex', '[[mcp_servers]]\n', /mcp_servers must hold names/],
])('file %# that cannot be used is left untouched', ([client, content, message]) => {
  const attempt = () => run(client, { file: put('broken', content) });
  expect(attempt).toThrow(message);
  expect(attempt).not.toThrow('s3cret');
  expect([files(), text('broken')]).toEqual([['broken'], content]);
});

test('a huge file is refused', () => {
  truncateSync(put('.claude.json', ''), 65 * 1024 * 1024);
  expect(() => run('claude-code')).toThrow('limit of 64 MiB');
});

test('Windows-MCP, a temporary folder and comments that the client refuses are each mentioned', () => {
  put('.claude.json', '{"mcpServers": {"desk": {"command": "uvx", "args": ["windows-mcp"]}}} // mine');
  expect(run('claude-code', {}, { entry: '/home/a/.npm/_npx/1f/node_modules/deskwire/main.js' }).notes).toEqual([
    expect.stringMatching(/"desk" .* is Windows-MCP/),
    expect.stringContaining('has comments'),
    expect.stringContaining('temporary folder of npx'),
  ]);
  expect(run('gemini').notes).toEqual([]);
});

describe.runIf(posix)('in WSL, with stand-ins for cmd.exe and wslpath', () => {
  const PROFILE = 'c/Users/Zoë 测试';
  function wsl(interop = true) {
    const profile = 'C:\\Users\\Zoë 测试';
    const variables = `APPDATA=${profile}\\AppData\\Roaming\r\nSystemRoot=D:\\WIN\r\nUSERPROFILE=${profile}\r\n`;
    put('variables', Buffer.from(variables, 'utf16le'));
    const cmd = `#!/bin/sh\n[ "$*" = "/d /u /c set" ] && cat "$ROOT/variables"`;
    if (interop) put('c/Windows/System32/cmd.exe', cmd, 0o755);
    const toLinux = `printf '%s\\n' "$ROOT/c\${2#C:}" | tr '\\\\' /`;
    const toWindows = `case "$2" in "$ROOT"/c/*) echo C:;; *) echo //wsl.localhost;; esac`;
    put('bin/wslpath', `#!/bin/sh\nif [ "$1" = -u ]; then ${toLinux}; else ${toWindows}; fi`, 0o755);
    mkdirSync(join(home, PROFILE), { recursive: true });
    return { env: { WSL_DISTRO_NAME: 'Ubuntu-24.04', ROOT: home, PATH: `${home}/bin:/usr/bin:/bin` } };
  }

  test('a Windows app is pointed at the server through wsl.exe', () => {
    put(`${PROFILE}/${STORE}`, '{}');
    const place = wsl();
    run('claude-desktop', {}, place);
    expect(JSON.parse(text(`${PROFILE}/${STORE}`)).mcpServers.deskwire).toEqual({
      command: 'D:\\WIN\\System32\\wsl.exe',
      args: ['--distribution', 'Ubuntu-24.04', '--user', 'zoe', '--exec', NODE, ...ARGS],
    });
    expect(run('claude-desktop', {}, place).output).toContain('Nothing was changed');
    expect(run('vscode', { print: true, file: join(home, PROFILE, 'new/mcp.json') }, place).output).toContain(
      'wsl.exe',
    );
    expect(run('vscode', { print: true, file: join(home, 'mcp.json') }, place).output).not.toContain('wsl.exe');
  });

  test('a terminal client stays on the Linux side, and a Windows app needs interop', () => {
    const place = wsl(false);
    run('codex', {}, place);
    expect(toml('.codex/config.toml')).toEqual({
      mcp_servers: { deskwire: { command: NODE, args: ARGS, env_vars: ['WSL_DISTRO_NAME', 'WSL_INTEROP'] } },
    });
    expect(() => run('cursor', {}, place)).toThrow('[interop]');
    expect(() => run('cursor', {}, { ...wsl(), interop: () => 'off' })).toThrow('[interop]');
  });
});

test('the command writes an entry that starts a server from any folder', async () => {
  const env = { CLAUDE_CONFIG_DIR: home };
  const config = put('hosts.toml', '[server]\ntransport = "sse"\n[tools]\nexclude = ["Registry"]\n');
  expect(await runServer(['setup', 'claude-code', '--config', config], { env })).toMatchObject({ status: 0 });
  const { command, args } = JSON.parse(text('.claude.json')).mcpServers.deskwire;
  const input = '{"jsonrpc":"2.0","id":1,"method":"tools/list"}\n';
  const { stdout } = spawnSync(command, args, { input, cwd: home, env: { DESKWIRE_HOME: home }, encoding: 'utf8' });
  expect(stdout).toContain('"name":"Screenshot"');
  expect(stdout).not.toContain('"name":"Registry"');
  expect(existsSync(join(home, '.claude.json.before-deskwire'))).toBe(false);
});
