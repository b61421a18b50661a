import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { loadSettings } from '@deskwire/mcp-server/config/settings';
import { SERVER_ENTRY } from '@deskwire/testing/checkout';
import { McpClient } from '@deskwire/testing/testbed/client';
import { runServer } from '@deskwire/testing/testbed/command';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';

const OLD_CONFIG = `[server]
transport = "streamable-http"
host = "0.0.0.0"
port = 8000
auth_key = "secret"
ssl_certfile = "cert.pem"
ssl_keyfile = "key.pem"
stateless_http = true
allow_insecure_remote = false

[security]
ip_allowlist = ["10.0.0.0/8"]
cors_origins = ["https://app.example"]
oauth_client_id = "id"
oauth_client_secret = "secret"

[tools]
exclude = ["PowerShell", "Registry"]
`;

const folder = mkdtempSync(join(realpathSync.native(tmpdir()), 'deskwire-settings-'));
afterAll(() => rmSync(folder, { recursive: true }));

/** The variables of a user whose home folder holds these files. */
function userWith(files: Record<string, string>) {
  const home = mkdtempSync(join(folder, 'home-'));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), text);
  }
  return { HOME: home, USERPROFILE: home, DESKWIRE_HOME: join(home, '.deskwire') };
}

async function offered(args: string[], env: Record<string, string> = {}) {
  await using client = await McpClient.connect([SERVER_ENTRY, 'serve', '--transport', 'stdio', ...args], env);
  return (await client.mcp.listTools()).tools.map(({ name }) => name);
}

test('--tools offers only those, and the others are refused', async () => {
  await using client = await McpClient.connect([SERVER_ENTRY, 'serve', '--tools', 'wait, Screenshot']);
  expect((await client.mcp.listTools()).tools.map(({ name }) => name).toSorted()).toEqual(['Screenshot', 'Wait']);
  expect(await client.refused('PowerShell', { command: '1' })).toMatch(/^PolicyDenied: PowerShell is switched off/);
});

test('exclusions add up, and a list of tools overrules only those that are no stronger', async () => {
  const user = userWith({ '.windows-mcp/config.toml': OLD_CONFIG });
  const all = await offered([], userWith({}));
  const missing = async (args: string[], env = {}) => {
    const names = await offered(args, { ...user, ...env });
    return all.filter((name) => !names.includes(name)).toSorted();
  };
  expect(await missing([])).toEqual(['PowerShell', 'Registry']);
  expect(await missing([], { WINDOWS_MCP_EXCLUDE_TOOLS: 'Scrape' })).toEqual(['PowerShell', 'Registry', 'Scrape']);
  expect(await missing(['--exclude-tools', 'Wait'], { DESKWIRE_EXCLUDE_TOOLS: 'Scrape' })).toEqual([
    'PowerShell',
    'Registry',
    'Scrape',
    'Wait',
  ]);
  const twice = ['--exclude-tools', 'Wait', '--exclude-tools', 'Move'];
  expect(await missing(twice, { DESKWIRE_EXCLUDE_TOOLS: 'Scrape', WINDOWS_MCP_EXCLUDE_TOOLS: 'Act' })).toEqual(
    'Act Move PowerShell Registry Scrape Wait'.split(' '),
  );
  expect(await offered([], { ...user, WINDOWS_MCP_TOOLS: 'Registry' })).toEqual(['Registry']);
  expect(await offered(['--exclude-tools', 'Wait'], { DESKWIRE_TOOLS: 'Wait,Scrape' })).toEqual(['Scrape']);
});

test('a ~ means the home folder in every path of the config, and in the paths that lead to it', () => {
  const key = 'ab'.repeat(32);
  const config =
    '[hosts.vm]\naddress = "127.0.0.1:1"\nkey_file = "~/vm.key"\n[hosts.far]\ncommand = ["~/bin/reach", "~/agent"]\n';
  const { HOME } = userWith({ 'vm.key': key, 'etc/hosts.toml': config });
  for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, HOME);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(loadSettings({}, { DESKWIRE_CONFIG: '~/etc/hosts.toml', DESKWIRE_HOME: '~/state' })).toMatchObject({
    home: join(HOME, 'state'),
    hostFiles: [join(HOME, 'etc', 'hosts.toml'), join(HOME, 'vm.key')],
    hosts: new Map<string, unknown>([
      ['vm', { addresses: [{ host: '127.0.0.1', port: 1 }], key }],
      ['far', { command: [join(HOME, 'bin', 'reach'), '~/agent'], cwd: join(HOME, 'etc') }],
    ]),
  });
});

test('our own config file is used instead of the old one, and idle variables do no harm', async () => {
  const user = userWith({ '.windows-mcp/config.toml': OLD_CONFIG, '.deskwire/config.toml': '' });
  const idle = {
    WINDOWS_MCP_SCREENSHOT_BACKEND: 'dxcam',
    WINDOWS_MCP_WATCHDOG: 'off',
    WINDOWS_MCP_DISABLE_FLASH: '1',
    ANONYMIZED_TELEMETRY: 'false',
  };
  expect(await offered([], { ...user, ...idle })).toContain('PowerShell');
});

test.for([
  [['--tools', 'Screenshto'], '', '--tools: there is no tool "Screenshto". Did you mean "Screenshot"?'],
  [['--tools', ','], '', '--tools names no tool'],
  [[], '[tools]\nexclude = ["Powershel"]', 'tools.exclude: there is no tool "Powershel". Did you mean "PowerShell"?'],
  [[], '[security]\nip_alowlist = []', 'Did you mean "ip_allowlist"?'],
] as const)('%j with %j is an error that says what to write', async ([args, config, words]) => {
  const { status, stderr } = await runServer(['serve', ...args], {
    env: userWith({ '.windows-mcp/config.toml': config }),
  });
  expect(stderr).toContain(words);
  expect(status).toBe(2);
});

test("Transfer may use the client's roots, but not a home folder or a file system's root among them", async () => {
  const user = userWith({ 'project/app.zip': '', 'private.txt': '' });
  await using client = await McpClient.connect([SERVER_ENTRY, 'serve'], user, (mcp) => {
    mcp.registerCapabilities({ roots: {} });
    const roots = [join(user.HOME, 'project'), user.HOME, '/'].map((path) => ({ uri: pathToFileURL(path).href }));
    mcp.setRequestHandler('roots/list', () => ({ roots }));
  });
  const upload = (name: string) =>
    client.refused('Transfer', { mode: 'upload', local: join(user.HOME, name), remote: 'x' });
  // It gets as far as needing a host.
  expect(await upload('project/app.zip')).toMatch(/^HostUnreachable/);
  expect(await upload('private.txt')).toMatch(/^PolicyDenied: .*is outside the folders/);
});
