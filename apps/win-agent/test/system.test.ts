import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Fault } from '@deskwire/protocol/model';
import { kindOf } from '@deskwire/protocol/transfer/disk';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { resolvePath } from '../src/system/files/paths.ts';
import { readText } from '../src/system/files/read.ts';
import { removeTree } from '../src/system/files/operations.ts';
import { wildcard } from '../src/system/files/wildcards.ts';
import { writeText } from '../src/system/files/write.ts';
import { currentEnvironment, findPowerShell } from '../src/system/shell/environment.ts';
import { Output } from '../src/system/shell/output.ts';
import { protectionOf } from '../src/system/processes.ts';

const folder = mkdtempSync(join(tmpdir(), 'deskwire-system-'));
afterAll(() => rmSync(folder, { recursive: true }));
const places = { desktop: () => 'C:\\Users\\me\\Desktop', variable: () => undefined };

function read(content: string | Buffer, offset = 1, limit?: number) {
  const path = join(folder, 'text');
  writeFileSync(path, content);
  return readText({ path, offset, limit }, { ansi: 1251, oem: 866 }, new AbortController().signal);
}

test('any page of any text is those lines, whatever ends them', async () => {
  const lines = fc.array(fc.string({ unit: fc.constantFrom('a', ' ', 'é', '测', '🧪'), minLength: 1 }), {
    minLength: 1,
  });
  const small = fc.integer({ min: 1, max: 8 });
  const property = fc.asyncProperty(
    lines,
    fc.constantFrom('\n', '\r\n', '\r'),
    small,
    small,
    async (all, end, offset, limit) => {
      expect((await read(all.join(end), offset, limit)).lines).toEqual(all.slice(offset - 1, offset - 1 + limit));
    },
  );
  await fc.assert(property, { seed: 4, numRuns: 100 });
});

test('a line end or a character that straddles two reads stays one', async () => {
  const filler = 'a'.repeat(256 * 1024 - 1);
  expect(await read(`${filler}\r\nb`, 2)).toMatchObject({ lines: ['b'], totalLines: 2 });
  expect(await read(`${filler.slice(1)}\n测`, 2)).toMatchObject({ lines: ['测'], encoding: 'utf-8' });
});

test('a stray NUL makes text neither binary nor UTF-16', async () => {
  expect(await read('the writer\0crashed here\n')).toMatchObject({
    lines: ['the writer\0crashed here'],
    encoding: 'utf-8',
  });
});

test("legacy text is read in the host's own code page, and said to be a guess", async () => {
  expect(await read(Buffer.from('cff0e8e2e5f2', 'hex'))).toMatchObject({ lines: ['Привет'], guessed: true });
});

test.for(['\\\\.\\PhysicalDrive0', '\\\\host\\pipe\\x', 'C:\\a\\...', 'C:\\a\\ \\b', '  ', 'a\0b', 'con'])(
  'the path %j is refused',
  (path) => {
    expect(() => resolvePath(path, places)).toThrow('badName');
  },
);

test('a drive alone is its root, and a share stays a share', () => {
  expect(['c:', '//nas/share/a. ', '\\\\?\\UNC\\nas\\share\\a'].map((path) => resolvePath(path, places))).toEqual([
    'C:\\',
    '\\\\nas\\share\\a',
    '\\\\nas\\share\\a',
  ]);
});

test('deleting a folder removes a link in it, and not what that leads to', async () => {
  const [target, doomed] = [join(folder, 'target'), join(folder, 'doomed')];
  for (const path of [join(target, 'keep'), doomed]) mkdirSync(path, { recursive: true });
  symlinkSync(target, join(doomed, 'link'), 'junction');
  const entriesIn = (path: string) =>
    readdirSync(path, { withFileTypes: true }).map((entry) => ({ name: entry.name, kind: kindOf(entry) }));
  await removeTree(entriesIn, doomed, 'folder');
  expect([existsSync(doomed), readdirSync(target)]).toEqual([false, ['keep']]);
});

test('a pattern with many stars is answered', () => {
  expect(wildcard(`${'*a'.repeat(100)}b`, true).test('a'.repeat(250))).toBe(false);
  expect(wildcard('*.*', false).test('Makefile')).toBe(true);
});

test('output keeps whole characters at both sides of a cut', () => {
  for (const lead of ['', 'a', 'ab']) {
    const output = new Output('cp437');
    output.add(Buffer.from(lead + '测'.repeat(50_000) + lead));
    const { head, tail } = output.printed();
    expect(head + tail).toMatch(new RegExp(`^${lead}测+${lead}$`));
  }
});

test("Windows PowerShell's padding takes no room in the output", () => {
  const output = new Output('cp437', true);
  output.add(Buffer.from(`${`a${' '.repeat(300)}b`.padEnd(4095)}\r\nc  \r\n`.repeat(50)));
  expect(output.printed()).toEqual({ head: `a${' '.repeat(300)}b\nc  \n`.repeat(50), omitted: 0, tail: '' });
});

test('PowerShell 7 is preferred, and Windows PowerShell is found without a PATH', () => {
  const variables = currentEnvironment(['SystemRoot=D:\\Win', 'ProgramFiles=D:\\Apps'], {
    DESKWIRE_AUTH_KEY: 'secret',
  });
  expect(findPowerShell(variables, { kindOf: () => 'file' })).toBe('D:\\Apps\\PowerShell\\7\\pwsh.exe');
  expect(findPowerShell(variables, { kindOf: (path) => (path.endsWith('pwsh.exe') ? undefined : 'file') })).toBe(
    'D:\\Win\\System32\\WindowsPowerShell\\v1.0\\powershell.exe',
  );
  expect(variables.has('DESKWIRE_AUTH_KEY')).toBe(false);
});

test("a local server and its ancestors are protected, but not a process that has an old parent's id", () => {
  const family = [
    [1, 0, 9, 'stranger.exe'],
    [2, 1, 1, 'client.exe'],
    [3, 2, 2, 'node.exe'],
    [4, 0, 3, 'terminal.exe'],
    [5, 4, 4, 'node.exe'],
    [6, 5, 5, 'node.exe'],
    [7, 6, 6, 'launched.exe'],
    [8, 0, 0, 'LSASS.EXE'],
  ] as const;
  const rows = family.map(([pid, parent, started, name]) => ({ pid, parent, started, name, cpuMs: 0, memory: 0 }));
  expect(rows.map((row) => protectionOf(rows, row, { agent: 5, servers: [3], wsl: false }))).toEqual([
    undefined,
    'server',
    'server',
    'agent',
    'agent',
    'agent',
    undefined,
    'critical',
  ]);
});

test.for([
  ['waits for a virus scanner to let go', 'fileBusy', 'new'],
  ['does not try again what is denied', 'fileDenied', 'old'],
] as const)('replacing a file %s', async ([, reason, left]) => {
  const path = join(mkdtempSync(join(folder, 'write-')), 'a.txt');
  writeFileSync(path, 'old');
  let refusals = 2;
  const replaceFile = (target: string, replacement: string) => {
    if (refusals-- > 0) throw new Fault(reason, { path });
    renameSync(replacement, target);
  };
  const parts = { pages: { ansi: 1252, oem: 437 }, replaceFile };
  const outcome = await writeText({ path, content: 'new', append: false }, parts, new AbortController().signal).then(
    () => 'written',
    (error: Fault) => error.reason,
  );
  expect([outcome, readFileSync(path, 'utf8')]).toEqual([left === 'new' ? 'written' : reason, left]);
  expect(readdirSync(join(path, '..'))).toEqual(['a.txt']);
});
