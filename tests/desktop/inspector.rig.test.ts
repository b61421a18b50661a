import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { newKey } from '@deskwire/protocol';
import { decodeText } from '@deskwire/runtime/encoding';
import { SERVER_ENTRY } from '@deskwire/testing/checkout';
import { poll } from '@deskwire/testing/poll';
import { HttpProcess } from '@deskwire/testing/testbed/http-server';
import { expect } from 'vitest';
import { test } from './harness.ts';

const INSPECTOR = createRequire(import.meta.url).resolve('@modelcontextprotocol/inspector-cli/build/cli.js');

async function inspect(args: string[], env: NodeJS.ProcessEnv) {
  // It looks for its own package.json from the working folder.
  const options = { cwd: dirname(INSPECTOR), env: { ...process.env, ...env } };
  return JSON.parse((await promisify(execFile)(process.execPath, [INSPECTOR, '--cli', ...args], options)).stdout);
}

test("MCP Inspector's CLI lists the tools and types into Notepad, over stdio and Streamable HTTP", async ({
  testbed,
  client,
}) => {
  const file = join(testbed.machine.scratch, 'inspected.txt');
  writeFileSync(file, '\ufeff');
  const key = newKey();
  const env = { DESKWIRE_HOME: client.home, DESKWIRE_CONFIG: testbed.config };
  await using server = await HttpProcess.serve([
    '--transport',
    'streamable-http',
    '--auth-key',
    key,
    '--config',
    testbed.config,
  ]);
  await client.ok('App', {
    mode: 'launch_executable',
    executable: 'notepad',
    args: [testbed.machine.windowsPath(file)],
  });
  await poll('Notepad', async () => (await client.ok('App', { mode: 'list' })).includes('inspected.txt'));
  const offered = (await client.mcp.listTools()).tools.map(({ name }) => name);

  for (const [text, target] of [
    ['stdio 测试, ', [process.execPath, SERVER_ENTRY, 'serve']],
    ['HTTP Zoë', [server.url, '--header', `Authorization: Bearer ${key}`]],
  ] as const) {
    const { tools } = await inspect([...target, '--method', 'tools/list'], env);
    expect(tools.map(({ name }: { name: string }) => name)).toEqual(offered);
    const call = ['--method', 'tools/call', '--tool-name', 'Type', '--tool-arg', `text=${text}`, 'window=inspected'];
    expect(await inspect([...target, ...call], env)).toMatchObject({ isError: false });
  }

  await client.ok('Shortcut', { shortcut: 'ctrl+s', window: 'inspected' });
  expect(await poll('Notepad to save', () => decodeText(readFileSync(file)) || undefined)).toBe('stdio 测试, HTTP Zoë');
});
