import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import {
  addKey,
  changePolicy,
  freeKeyName,
  keyFileIn,
  policyInForce,
  readKeys,
  removeKey,
} from '../src/service/key-store.ts';
import { plainHome } from '../src/service/installation.ts';
import { changesFrom } from '../src/cli/keys.ts';

const folder = mkdtempSync(join(tmpdir(), 'deskwire-keys-'));
afterAll(() => rmSync(folder, { recursive: true }));

test('a key is added beside the others, in a file that Notepad has saved too', () => {
  const home = plainHome(join(folder, 'new'));
  const file = keyFileIn(home);
  const first = addKey(home, 'laptop');
  writeFileSync(file, `\ufeff# mine\r\n${readFileSync(file, 'utf8').replaceAll('\n', '\r\n')}`, 'utf16le');
  const second = addKey(home, 'ci');
  expect(readKeys(home)).toEqual([
    { name: 'laptop', key: first },
    { name: 'ci', key: second },
  ]);
  expect(readFileSync(file, 'utf8')).toContain('# mine');
  expect(statSync(file).mode & 0o777).toBe(process.platform === 'win32' ? 0o666 : 0o600);
});

test('a taken or odd name, or a broken file, changes nothing', () => {
  const home = plainHome(folder);
  const file = keyFileIn(home);
  addKey(home, 'laptop');
  const before = readFileSync(file, 'utf8');
  expect(() => addKey(home, 'laptop')).toThrow('already has a key');
  expect(() => addKey(home, 'a]\nb')).toThrow('cannot name a key');
  writeFileSync(file, `${before}oops`);
  expect(() => addKey(home, 'ci')).toThrow(/agent-keys.toml, line 5/);
  expect(readFileSync(file, 'utf8')).toBe(`${before}oops`);
});

test('a revoked key goes alone, and a paired machine gets a name that is free', () => {
  const home = plainHome(join(folder, 'several'));
  addKey(home, 'Zo-s-laptop');
  const key = addKey(home, 'ci');
  expect(["Zoë's laptop", '测试', 'x'.repeat(99)].map((name) => freeKeyName(home, name))).toEqual([
    'Zo-s-laptop-2',
    'client',
    'x'.repeat(56),
  ]);
  expect(() => removeKey(home, 'cj')).toThrow('There is no key "cj". Did you mean "ci"?');
  removeKey(home, 'Zo-s-laptop');
  expect(readKeys(home)).toEqual([{ name: 'ci', key }]);
});

test('each flag replaces its own limit, and leaves the others and the comments', () => {
  const home = plainHome(join(folder, 'limits'));
  const folders = ['C:\\My work', '~\\Documents', '%TEMP%\\%USERNAME%', '\\\\nas\\builds', '/mnt/d/x'];
  addKey(home, 'ci', changesFrom({ viewOnly: true, folder: folders }));
  writeFileSync(keyFileIn(home), `# mine\n${readFileSync(keyFileIn(home), 'utf8')}`);
  expect(
    changePolicy(home, 'ci', changesFrom({ tools: ['click', 'Click', 'FIND'], hide: ['C:\\Apps\\KeePass.exe'] })),
  ).toEqual({
    tools: ['Click', 'Find'],
    folders,
    hidden_programs: ['KeePass.exe'],
  });
  expect(changePolicy(home, 'ci', changesFrom({ allTools: true, hideNothing: true }))).toEqual({ folders });
  changePolicy(home, 'local', changesFrom({ viewOnly: true }));
  expect(changePolicy(home, 'ci', changesFrom({ allFolders: true }))).toEqual({});
  expect(policyInForce(home, '(local)')).toEqual({ view_only: true });
  expect(changePolicy(home, 'local', changesFrom({ allTools: true }))).toEqual({});
  expect(readFileSync(keyFileIn(home), 'utf8')).toContain('# mine');
  expect(() => changePolicy(home, 'cj', {})).toThrow('Did you mean "ci"?');
  expect(() => addKey(home, 'local')).toThrow('servers on this machine');
});

test('a limit that would not do what it says is an error, as a flag and in the file', () => {
  expect(() => changesFrom({ tools: ['Screenshoot'] })).toThrow(
    'unknown tool "Screenshoot". Did you mean "Screenshot"?',
  );
  for (const path of ['Work', '', 'C:Work', '\\Work', 'C:\\Work\\*', 'C:\\Work"', '\\\\nas'])
    expect(() => changesFrom({ folder: [path] }), path).toThrow('is not the full path of a folder');
  for (const name of ['', 'Kee*']) expect(() => changesFrom({ hide: [name] })).toThrow('cannot name a program');
  const home = plainHome(join(folder, 'misspelt'));
  addKey(home, 'ci');
  const sound = readFileSync(keyFileIn(home), 'utf8');
  for (const [line, words] of [
    ['tools = ["Clik"]', 'keys.ci.tools.0: unknown tool "Clik". Did you mean "Click"?'],
    ['tools = "Click"', 'keys.ci.tools: it must be a list'],
    ['view-only = true', 'Did you mean "view_only"?'],
    [`tools = [${'"Click",'.repeat(201)}]`, 'at most 200 entries'],
  ]) {
    writeFileSync(keyFileIn(home), `${sound}${line}\n`);
    expect(() => readKeys(home)).toThrow(words);
  }
});
