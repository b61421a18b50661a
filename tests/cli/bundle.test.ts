import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type BundleFlags, writeBundle } from '@deskwire/mcp-server/cli/bundle/write';
import { downloadNode, readNode } from '@deskwire/mcp-server/cli/node-download/node-release';
import { runServer } from '@deskwire/testing/testbed/command';
import { nodeMirror } from '@deskwire/testing/wsl/node-mirror';
import { unzipSync } from 'fflate';
import { afterAll, expect, test } from 'vitest';

const folder = mkdtempSync(join(tmpdir(), 'deskwire-bundle-'));
afterAll(() => rmSync(folder, { recursive: true }));

const MACHINES = { x64: 0x8664, arm64: 0xaa64, x86: 0x14c };

/** Just the headers of a program. The desktop tests bundle the real Node, which is x64 and new enough. */
function headers(machine: keyof typeof MACHINES, [major, minor, patch] = [22, 22, 2], product = 'Node.js') {
  const start = Buffer.alloc(72);
  start.write('MZ');
  start.writeUInt32LE(64, 0x3c);
  start.writeUInt16LE(MACHINES[machine], 68);
  const numbers = String.fromCharCode(0x04bd, 0xfeef, 0, 1, minor, major, 0, patch);
  return Buffer.concat([start, Buffer.from(`VS_VERSION_INFO\0\0${numbers}ProductName\0${product}\0`, 'utf16le')]);
}

function file(name: string, content: string | Buffer) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

test("an arm64 bundle holds that processor's files alone, and a Sandbox file with its folder escaped", async () => {
  using mirror = await nodeMirror(headers('arm64'), { arch: 'arm64' });
  const out = join(folder, 'out');
  const args = ['bundle', '--arch', 'arm64', '--out', out, '--host-folder', 'D:/R&D Zoë 🌍'];
  const { status, stdout } = await runServer(args, { env: mirror.env });
  expect(status).toBe(0);
  const [archive = ''] = stdout.split('\n');
  const files = unzipSync(readFileSync(archive));
  expect(Object.keys(files).filter((name) => name.endsWith('.node'))).toEqual([
    expect.stringMatching(/sharp-win32-arm64/),
    expect.stringMatching(/koffi-win32-arm64/),
  ]);
  expect(Buffer.from(files['LICENSE-node.txt']!).toString()).toBe("Node's licence");
  expect(Buffer.from(files['install.cmd']!).toString('latin1')).toMatch(/^([ -~]*\r\n)+$/);
  for (const [name, bytes] of Object.entries(files))
    expect(readFileSync(join(out, 'deskwire-sandbox', name)).equals(bytes), name).toBe(true);
  expect(readFileSync(join(out, 'deskwire-sandbox.wsb'), 'utf8')).toContain(
    '<HostFolder>D:\\R&#38;D Zo&#235; &#127757;\\deskwire-sandbox</HostFolder>',
  );
});

test('Node is downloaded once, and again if the copy is damaged', async () => {
  using mirror = await nodeMirror(headers('x64'));
  const options = { home: join(folder, 'home'), env: mirror.env, say: () => undefined };
  for (const _ of [1, 2]) expect(await downloadNode('x64', options)).toMatchObject({ version: '22.22.2', arch: 'x64' });
  expect(mirror.requests).toHaveLength(2);
  const kept = join(options.home, 'downloads', readdirSync(join(options.home, 'downloads'))[0]!);
  writeFileSync(kept, readFileSync(kept).subarray(0, 100));
  await downloadNode('x64', options);
  expect(readNode(kept).version).toBe('22.22.2');
});

test('a download that does not match its digest is not kept', async () => {
  using mirror = await nodeMirror(headers('x64'), { tampered: true });
  const options = { home: join(folder, 'tampered'), env: mirror.env, say: () => undefined };
  await expect(downloadNode('x64', options)).rejects.toThrow('has the SHA-256');
  expect(existsSync(options.home)).toBe(false);
});

test.for<[Partial<BundleFlags>, string]>([
  [{ node: file('old.exe', headers('x64', [20, 18, 3])) }, 'old.exe is version 20.18.3. The agent needs a 64-bit Node'],
  [{ node: file('x86.exe', headers('x86')) }, 'x86.exe is 32-bit'],
  [{ node: file('other.exe', headers('x64', [30, 0, 0], 'Paint')) }, 'other.exe is not Node for Windows'],
  [{ node: file('cut.exe', headers('x64').subarray(0, 112)) }, 'cut.exe is not Node for Windows'],
  [{ node: file('cut.zip', 'PK') }, 'cut.zip is not Node for Windows'],
  [{ node: join(folder, 'absent') }, 'absent cannot be read (ENOENT)'],
  [{ node: folder }, 'is not a file'],
  [{ arch: 'arm64' }, 'is Node for x64, not arm64'],
  [{ hostFolder: 'tools' }, '--host-folder must be a full Windows path'],
  [{ hostFolder: '\\\\wsl.localhost\\Ubuntu\\a' }, '--host-folder must be a full Windows path'],
])('refusal %#: nothing is written', async ([flags, words]) => {
  const out = join(folder, 'refused');
  await expect(writeBundle({ out, node: file('node.exe', headers('x64')), ...flags })).rejects.toThrow(words);
  expect(existsSync(out)).toBe(false);
});

test("a folder of the user's with the Sandbox's name is left alone", async () => {
  mkdirSync(join(folder, 'deskwire-sandbox'));
  file('deskwire-sandbox/thesis.txt', 'mine');
  await expect(writeBundle({ out: folder, node: file('node.exe', headers('x64')) })).rejects.toThrow('Move them');
  expect(readdirSync(join(folder, 'deskwire-sandbox'))).toEqual(['thesis.txt']);
});
