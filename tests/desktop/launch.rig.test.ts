import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readTextFile } from '@deskwire/runtime/text-file';
import { poll } from '@deskwire/testing/poll';
import type { Testbed } from '@deskwire/testing/testbed/testbed';
import fc from 'fast-check';
import { expect } from 'vitest';
import { test } from './harness.ts';
import { nodeScript } from './system/harness.ts';

let reports = 0;

/** The command of a program that writes down how it was started. */
function reporter(testbed: Testbed, ...args: string[]) {
  const file = join(testbed.machine.scratch, `report-${reports++}.json`);
  const [executable, ...rest] = testbed.program('report-start', testbed.machine.windowsPath(file), ...args);
  const report = () => poll('the report', () => existsSync(file) && JSON.parse(readFileSync(file, 'utf8')));
  return { input: { mode: 'launch_executable', executable, args: rest }, report };
}

async function shortcutTo(testbed: Testbed, target: string) {
  const [script, link] = ['shortcut.vbs', 'made.lnk'].map((name) => join(testbed.machine.scratch, name));
  const create = `CreateObject("WScript.Shell").CreateShortcut("${testbed.machine.windowsPath(link!)}")`;
  writeFileSync(script!, `Set link = ${create}\nlink.TargetPath = "${target}"\nlink.Save\n`);
  await testbed.run(['cscript', testbed.machine.windowsPath(script!)]);
  return readFileSync(link!);
}

test('a program on the PATH is launched, and keys then go to its window', async ({ client }) => {
  expect(await client.ok('App', { name: 'Notepad' })).toMatch(
    /^Verified: started .* Its window is "Untitled - Notepad" \(notepad.exe, handle 0x/,
  );
  expect(await client.ok('Type', { text: 'x' })).toContain('in "Untitled - Notepad"');
  await client.ok('Shortcut', { shortcut: 'backspace' });
  expect(await client.ok('App', { mode: 'close', name: 'notepad.exe' })).toMatch(/^Verified: closed/);
});

test('a Start-menu entry is launched by name, one installed a moment ago too', async ({ testbed, client }) => {
  expect(await client.refused('App', { name: '登记 Editor' })).toMatch(/^NotFound: no Start-menu entry/);
  const folder = join(testbed.machine.scratch, '../../ProgramData/Microsoft/Windows/Start Menu/Programs/Tools');
  mkdirSync(folder);
  const shortcut = await shortcutTo(testbed, 'C:\\windows\\regedit.exe');
  for (const name of ['登记 Editor', 'Other Editor']) writeFileSync(join(folder, `${name}.lnk`), shortcut);
  expect(await client.refused('App', { name: 'editor' })).toMatch(/^AmbiguousTarget: .*"Other Editor"/);
  expect(await client.refused('App', { name: 'Other Editr' })).toContain('Did you mean "Other Editor"');
  expect(await client.ok('App', { name: '登记 editor' })).toMatch(
    /^Verified: started "登记 Editor".* Its window is "Registry Editor"/,
  );
  expect(await client.ok('App', { mode: 'close' })).toMatch(/^Verified: closed "Registry Editor"/);
});

test('the window is found when a launcher hands off and exits', async ({ testbed, client }) => {
  const launcher = join(testbed.machine.scratch, 'Start here.cmd');
  writeFileSync(launcher, '@start winecfg\r\n');
  const reply = await client.ok('App', { name: testbed.machine.windowsPath(launcher) });
  expect(reply).toMatch(/^Verified: .* Its window is dialog "Wine configuration"/);
  expect(await client.ok('App', { mode: 'close' })).toMatch(/^Verified: closed/m);
});

test('arguments reach the program as they are, in its own console and the given folder', async ({
  testbed,
  client,
}) => {
  const args = [
    'a b',
    '',
    'say "hi"',
    'C:\\dir\\',
    'C:\\My Files\\',
    'end\\\\"',
    '%PATH% & calc | ^x',
    '测试 🧪',
    '$(x)\n`y`',
  ];
  const { input, report } = reporter(testbed, 'exit=0', ...args);
  const reply = await client.ok('App', {
    ...input,
    executable: '/mnt/c/Program Files/nodejs/node.exe',
    cwd: '/mnt/c/windows',
  });
  const started = await report();
  expect(started).toMatchObject({ args, cwd: 'C:\\windows', console: true });
  expect(reply).toContain(`(pid ${started.pid})`);
});

test('CommandLineToArgvW and the C runtime give any arguments back as they were', async ({ testbed, client }) => {
  const unit = fc.constantFrom('\\', '\\', '"', ' ', '\t', '\n', 'a', '%', '测', '🧪');
  const source = `const count = Buffer.alloc(4);
const line = bind('kernel32', 'GetCommandLineW', 'void *')();
const list = bind('shell32', 'CommandLineToArgvW', 'void *', 'void *', 'void *')(line, count);
const split = koffi().decode(list, 'str16', count.readInt32LE());
require('node:fs').writeFileSync(args[0], JSON.stringify([split.slice(3), args.slice(1)]));`;
  for (const seed of [1, 2, 3]) {
    const given = fc.sample(fc.string({ unit, maxLength: 8 }), { seed, numRuns: 990 });
    const file = join(testbed.machine.scratch, `arguments-${seed}.json`);
    const [executable, ...args] = nodeScript(testbed, source, testbed.machine.windowsPath(file), ...given);
    await client.ok('App', { mode: 'launch_executable', executable, args });
    expect(JSON.parse(await poll('the arguments', () => readTextFile(file) || undefined))).toEqual([given, given]);
  }
});

test('a launch says when the focused field already holds text', async ({ testbed, client }) => {
  const file = join(testbed.machine.scratch, 'note.txt');
  const launch = { mode: 'launch_executable', executable: 'notepad', args: [testbed.machine.windowsPath(file)] };
  const replies = [];
  for (const text of ['', 'my own note']) {
    writeFileSync(file, text);
    replies.push(await client.ok('App', launch));
    await client.ok('App', { mode: 'close', name: 'note.txt' });
  }
  expect(replies[0]).not.toContain('already holds');
  expect(replies[1]).toContain('\nIts focused field already holds 11 characters');
});

test('Ctrl+C reaches a console program that was launched', async ({ testbed, client }) => {
  const file = join(testbed.machine.scratch, 'interrupted.txt');
  const source = `process.on('SIGINT', () => process.exit(require('node:fs').writeFileSync(args[0], '')));
bind('kernel32', 'GenerateConsoleCtrlEvent', 'int', 'uint', 'uint')(0, 0);
setTimeout(() => {}, 30000);`;
  const [executable, ...args] = nodeScript(testbed, source, testbed.machine.windowsPath(file));
  await client.ok('App', { mode: 'launch_executable', executable, args });
  await expect.poll(() => existsSync(file)).toBe(true);
});

test.for([
  [3, 'exited at once with code 3'],
  [0xc0000005 | 0, 'crashed at once with code 0xC0000005'],
] as const)('a program that ends with %i is said to have', async ([code, words], { client }) => {
  const reply = await client.ok('App', { mode: 'launch_executable', executable: 'cmd', args: ['/c', 'exit', code] });
  expect(reply).toMatch(/^NOT verified: started/);
  expect(reply).toContain(words);
});

test('what cannot be started says why, and a batch file gets no argument that it would run', async ({
  testbed,
  client,
}) => {
  const { scratch } = testbed.machine;
  const start = (executable: string, more = {}) =>
    client.refused('App', { mode: 'launch_executable', executable, ...more });
  expect(await start('C:\\nowhere\\x.exe')).toMatch(/^NotFound: the program "C:\\\\nowhere\\\\x.exe" does not exist/);
  expect(await start('notepad', { cwd: 'C:\\nowhere' })).toMatch(/^NotFound: the folder/);
  writeFileSync(join(scratch, 'job.bat'), '@echo %1\r\n');
  const proof = join(scratch, 'injected.txt');
  const args = [`x" & echo ran > ${testbed.machine.windowsPath(proof)}`];
  expect(await start(testbed.machine.windowsPath(join(scratch, 'job.bat')), { args })).toMatch(
    /^InvalidArgument: .* cmd.exe/,
  );
  expect(existsSync(proof)).toBe(false);
});

test('a launched program outlives the agent, and its client still has it after a restart', async ({
  testbed,
  app,
  client,
}) => {
  await client.ok('App', { name: 'notepad.exe' });
  await testbed.killAgent();
  await app.tell('activate');
  expect(await client.refused('Screenshot')).toMatch(/^HostUnreachable: /);
  await testbed.startAgent();
  expect(await client.ok('Type', { text: 'still here' })).toMatch(/^Verified: .* in "Untitled - Notepad"/);
  expect(app.events({ type: 'char' })).toEqual([]);
});
