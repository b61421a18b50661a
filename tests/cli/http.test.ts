import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { get } from 'node:https';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadSettings } from '@deskwire/mcp-server/config/settings';
import { newKey } from '@deskwire/protocol';
import { SERVER_ENTRY } from '@deskwire/testing/checkout';
import { McpClient } from '@deskwire/testing/testbed/client';
import { runServer } from '@deskwire/testing/testbed/command';
import { HttpProcess, httpClient } from '@deskwire/testing/testbed/http-server';
import { afterAll, expect, test } from 'vitest';

const folder = mkdtempSync(join(realpathSync.native(tmpdir()), 'deskwire-http-'));
afterAll(() => rmSync(folder, { recursive: true }));

function newUser() {
  const home = mkdtempSync(join(folder, 'Zoë B '));
  return { HOME: home, USERPROFILE: home, DESKWIRE_HOME: join(home, '.deskwire') };
}

async function auth(env: NodeJS.ProcessEnv, ...args: string[]) {
  const { status, stdout, stderr } = await runServer(['auth', ...args], { env });
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout).mcpServers.deskwire;
}

test('after auth, a plain serve takes the printed key over TLS, which only --force replaces', async () => {
  const user = newUser();
  const [config, cert, key] = ['toml', 'cert.pem', 'key.pem'].map((end) => join(user.DESKWIRE_HOME, `config.${end}`));
  const entry = await auth(user, '--with-tls', '--transport', 'sse', '--port', '8443');
  expect(entry).toEqual({
    type: 'sse',
    url: 'https://localhost:8443/sse',
    headers: { Authorization: expect.stringMatching(/^Bearer [\w-]{43}$/) },
  });
  const readableByOthers = [config!, key!].filter(
    (file) => process.platform !== 'win32' && statSync(file).mode & 0o077,
  );
  expect(readableByOthers).toEqual([]);
  const ca = readFileSync(cert!, 'utf8');
  expect(await auth(user, '--with-tls')).toEqual(entry);

  await using server = await HttpProcess.serve([], user);
  const status = async (headers: Record<string, string>) => {
    const [response] = await once(get(server.url, { ca, headers }), 'response');
    response.destroy();
    return response.statusCode;
  };
  expect([await status(entry.headers), await status({})]).toEqual([200, 401]);
  expect(server.stderr).toContain('must pass --transport stdio');

  expect((await auth(user, '--force', '--with-tls')).headers).not.toEqual(entry.headers);
  expect(readFileSync(cert!, 'utf8')).not.toBe(ca);
});

test('a server on loopback makes a key, prints its entry once, and keeps it', async () => {
  const user = newUser();
  const status = async (url: string, headers = {}) => (await fetch(new URL('/metrics', url), { headers })).status;
  await using first = await HttpProcess.serve(['--transport', 'streamable-http'], user);
  const { url, headers } = await first.entry();
  expect(url).toBe(first.url);
  expect([await status(url), await status(url, headers)]).toEqual([401, 200]);
  await expect(httpClient(url)).rejects.toThrow(/Authorization: Bearer/);
  await first.stop('SIGKILL');
  const key = headers.Authorization.replace('Bearer ', '');
  expect(first.stderr).not.toContain(key);
  expect(process.platform === 'win32' ? 0 : statSync(join(user.DESKWIRE_HOME, 'http.key')).mode & 0o077).toBe(0);

  await using second = await HttpProcess.serve(['--transport', 'sse'], user);
  expect([await status(second.url), await status(second.url, headers)]).toEqual([401, 200]);
  expect(second.stdout).toBe('');
  await using open = await HttpProcess.serve(['--transport', 'sse', '--allow-unauthenticated'], user);
  expect(await status(open.url)).toBe(200);
  expect((await auth(user)).headers).toEqual(headers);
});

test("the first write imports Windows-MCP's config, and its paths still mean the same files", async () => {
  const user = newUser();
  const old = join(user.HOME, '.windows-mcp');
  const text = `# Mine\r
[server]\r
ssl_certfile = "cert.pem" # renewed in May\r
ssl_keyfile = 'tls/key.pem'\r
[security]\r
cors_origins = ["https://app.example"]\r
[transfer]\r
folders = ["../out", "~/in"]\r
[hosts."lab.1"]\r
address = "127.0.0.1:1"\r
key_file = "lab.key"\r
[hosts.far]\r
command = ["./reach", "far"]\r
`;
  mkdirSync(old);
  writeFileSync(join(old, 'config.toml'), `\ufeff${text}`, 'utf16le');
  writeFileSync(join(old, 'lab.key'), newKey());
  const before = loadSettings({ config: join(old, 'config.toml') }, user);
  const entry = await auth(user, '--transport', 'stdio');
  const config = join(user.DESKWIRE_HOME, 'config.toml');
  expect(loadSettings({ config }, user)).toMatchObject({
    hosts: new Map([...before.hosts, ['far', { command: [join(old, 'reach'), 'far'], cwd: user.DESKWIRE_HOME }]]),
    transferFolders: before.transferFolders,
    savedHttp: { ssl_certfile: join(old, 'cert.pem'), ssl_keyfile: join(old, 'tls', 'key.pem') },
  });
  expect(readFileSync(config, 'utf8')).toMatch(/^# Mine\n[^]*# renewed in May/);
  expect(readFileSync(join(old, 'config.toml'), 'utf16le')).toBe(`\ufeff${text}`);

  // The printed stdio entry outlasts a saved HTTP transport, even one whose files are missing.
  expect(await auth(user, '--transport', 'streamable-http')).toHaveProperty('url', 'https://localhost:8000/mcp');
  await using client = await McpClient.connect(entry.args, user);
  expect(await client.ok('Wait', { duration: 0 })).toBe('Result: waited 0 s.');
});

// Windows has no way to send another process a signal that it can handle.
test.runIf(process.platform !== 'win32').for(['SIGINT', 'SIGTERM'] as const)(
  '%s answers the calls under way, and exits with 0',
  async (signal) => {
    const key = newKey();
    await using server = await HttpProcess.serve(['--transport', 'streamable-http', '--debug'], {
      WINDOWS_MCP_AUTH_KEY: key,
    });
    await using client = await httpClient(server.url, key);
    let stopped: Promise<number | null> | undefined;
    const call = client.call('Wait', { duration: 600 }, { onprogress: () => void (stopped ??= server.stop(signal)) });
    await expect(call).rejects.toThrow('The session ended during the call');
    expect(await stopped).toBe(0);
    expect(server.stderr).toContain('"Wait" failed with Cancelled');
    expect(server.stderr).not.toContain(key);
  },
);

test('what stops it from starting is named, with status 2', async () => {
  await using first = await HttpProcess.serve(['--transport', 'streamable-http']);
  const { port } = new URL(first.url);
  for (const [args, words] of [
    [['--port', port], `Cannot listen on 127.0.0.1:${port}: the port is in use`],
    [['--port', '70000'], 'from 0 to 65535'],
    [['--port', '0', '--host', '0.0.0.0'], 'Refusing to listen on 0.0.0.0 without authentication'],
    [['--port', '0', '--host', '0.0.0.0', '--allow-unauthenticated'], 'Refusing to listen on 0.0.0.0'],
    [['--port', '0', '--tools', 'Clik'], 'Did you mean "Click"?'],
  ] as const) {
    const finished = await runServer(['serve', '--transport', 'sse', ...args], { env: newUser() });
    expect(finished).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(words) });
  }
});

test("Scrape asks an HTTP client's model for a summary", async ({ onTestFinished }) => {
  const site = createServer((_, response) => response.setHeader('content-type', 'text/plain').end('All about beans.'));
  await once(site.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void site.close());
  await using server = await HttpProcess.serve(['--transport', 'streamable-http', '--allow-unauthenticated'], {
    NODE_OPTIONS: `--import ${new URL('only-test-site.mjs', import.meta.url).href}`,
    SITE_PORT: String((site.address() as AddressInfo).port),
  });
  const offering = new McpClient();
  offering.mcp.registerCapabilities({ sampling: {} });
  offering.mcp.setRequestHandler('sampling/createMessage', ({ params }) => {
    const text = `Seen: ${JSON.stringify(params.messages).includes('All about beans.')}`;
    return { role: 'assistant', model: 'test', content: { type: 'text', text } };
  });
  await using client = await httpClient(server.url, undefined, offering);
  expect(await client.ok('Scrape', { url: 'http://site.test/' })).toMatch(/^A summary of .*\nSeen: true$/);
});

test('with --exit-with-parent it stops when what started it is killed, as a logon task is', async () => {
  const parent =
    "require('child_process').spawn(process.execPath, process.argv.slice(1), { stdio: 'inherit', detached: true })";
  const serve = ['serve', '--transport', 'sse', '--port', '0', '--exit-with-parent'];
  await using server = await HttpProcess.start(['-e', parent, SERVER_ENTRY, ...serve]);
  await server.stop('SIGKILL');
  expect(server.stderr).toContain('Stopping on the end of its parent');
});
