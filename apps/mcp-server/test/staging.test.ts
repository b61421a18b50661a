import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { agentFiles } from '../src/hosts/local/agent-files.ts';
import { interopState } from '../src/hosts/wsl/interop.ts';
import { stage } from '../src/hosts/local/staging.ts';

let root = '';
let staged = '';

function put(name: string, content: string | Buffer) {
  mkdirSync(dirname(join(root, name)), { recursive: true });
  writeFileSync(join(root, name), content);
}

function build(code = 'first', arch: 'x64' | 'arm64' = 'x64') {
  put('apps/win-agent/dist/main.js', code);
  return agentFiles(arch, root);
}

beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), 'deskwire-staging-'));
  staged = join(root, 'Zoë 测试', 'staged');
  put('LICENSE', 'MIT');
  put('apps/node_modules/digest.txt', 'modules');
  for (const arch of ['x64', 'arm64']) put(`apps/node_modules/@koromix/koffi-win32-${arch}/koffi.node`, arch);
});
afterEach(() => rmSync(root, { recursive: true }));

test.for(['x64', 'arm64'] as const)(
  'servers that start together leave one folder, with the %s modules alone',
  async (arch) => {
    const agent = build('first', arch);
    await Promise.all([1, 2, 3].map(() => stage(staged, agent)));
    expect(readdirSync(staged)).toEqual([agent.name]);
    expect(readdirSync(join(staged, agent.name, 'node_modules/@koromix'))).toEqual([`koffi-win32-${arch}`]);
    expect(readFileSync(join(staged, agent.name, 'agent/main.js'), 'utf8')).toBe('first');
  },
);

test('a staged agent is not copied again, but a binary that was taken is put back', async () => {
  const agent = build();
  await stage(staged, agent);
  const main = join(staged, agent.name, 'agent/main.js');
  const binary = join(staged, agent.name, 'node_modules/@koromix/koffi-win32-x64/koffi.node');
  utimesSync(main, 1, 1);
  await stage(staged, agent);
  rmSync(binary);
  await stage(staged, agent);
  expect(readFileSync(binary, 'utf8')).toBe('x64');
  expect(statSync(main).mtimeMs).toBe(1000);
});

test('a copy that fails leaves nothing', async () => {
  const agent = build();
  rmSync(join(root, 'LICENSE'));
  await expect(stage(staged, agent)).rejects.toThrow(/cannot be copied to .* \(ENOENT\)/);
  expect(readdirSync(staged)).toEqual([]);
});

test('changed code or modules get a new folder, and only ours that went unused for a week are removed', async () => {
  const [old, recent] = [build('old'), build('recent')];
  put('apps/node_modules/digest.txt', 'other modules');
  const current = build('recent');
  for (const agent of [old, recent]) await stage(staged, agent);
  for (const name of ['0123456789ab.tmp', 'ba9876543210.tmp', 'notes']) mkdirSync(join(staged, name));
  const age = (name: string, days: number) => utimesSync(join(staged, name), 0, Date.now() / 1000 - days * 86_400);
  for (const name of [`${old.name}/last-used`, recent.name, '0123456789ab.tmp', 'notes']) age(name, 8);
  age(`${recent.name}/last-used`, 6);
  await stage(staged, current);
  expect(readdirSync(staged).toSorted()).toEqual([recent.name, current.name, 'ba9876543210.tmp', 'notes'].toSorted());
  expect(existsSync(join(staged, old.name))).toBe(false);
});

test('an old folder stays for as long as a program runs from it', async () => {
  const [old, current] = [build('old'), build('current')];
  await stage(staged, old);
  utimesSync(join(staged, old.name, 'last-used'), 0, 0);
  // Linux too lets nobody write to a program that is running.
  const program = join(staged, old.name, 'node_modules', 'running.exe');
  copyFileSync(process.platform === 'win32' ? process.execPath : '/bin/sh', program);
  chmodSync(program, 0o755);
  const child = spawn(program, { argv0: 'sh', stdio: ['pipe', 'ignore', 'ignore'] });
  const ended = once(child, 'exit');
  await once(child, 'spawn');
  await stage(staged, current).finally(() => child.stdin.end());
  expect(readFileSync(join(staged, old.name, 'agent/main.js'), 'utf8')).toBe('old');
  await ended;
  await stage(staged, current);
  expect(readdirSync(staged)).toEqual([current.name]);
});

const OFF = '# Zoë\r\n[boot]\r\nsystemd=true\r\n[Interop]\r\nenabled = "False" # for now\r\n';

test.for<[Record<string, string>, string | Buffer, string]>([
  [{ status: 'enabled', WSLInterop: 'enabled' }, '[interop]\n#enabled=false\n[automount]\nenabled=false', 'on'],
  [{ status: 'enabled', 'WSLInterop-late': 'enabled' }, '', 'on'],
  [{ status: 'enabled', WSLInterop: 'disabled' }, '', 'off'],
  [{ status: 'disabled', WSLInterop: 'enabled' }, '', 'off'],
  [{ status: 'enabled' }, '', 'off'],
  [{}, '', 'doubtful'],
  [{ status: 'enabled', WSLInterop: 'enabled' }, OFF, 'doubtful'],
  [{ status: 'enabled', WSLInterop: 'enabled' }, Buffer.from(`\ufeff${OFF}`, 'utf16le'), 'doubtful'],
])('interop with the entries %j, case %#', ([entries, conf, state]) => {
  for (const [name, text] of Object.entries(entries)) put(`proc/sys/fs/binfmt_misc/${name}`, `${text}\n`);
  put('etc/wsl.conf', conf);
  expect(interopState(root)).toBe(state);
});
