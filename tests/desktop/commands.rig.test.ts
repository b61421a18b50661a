import { execFile } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ROOT } from '@deskwire/testing/checkout';
import { poll } from '@deskwire/testing/poll';
import { runServer } from '@deskwire/testing/testbed/command';
import { expect, onTestFinished, test } from 'vitest';

const rig = (...args: string[]) => promisify(execFile)('npm', ['run', '-s', 'rig', '--', ...args], { cwd: ROOT });

async function up() {
  const desktop = JSON.parse((await rig('up')).stdout.trim().split('\n').at(-1)!);
  onTestFinished(async () => {
    if (existsSync(desktop.driveC)) await rig('down', desktop.id);
  });
  return { ...desktop, call: (...args: string[]) => runServer(['call', '--config', desktop.config, ...args]) };
}

test('rig up gives separate desktops that deskwire call drives, and rig down ends one alone', async () => {
  const [first, second] = await Promise.all([up(), up()]);
  expect(Object.keys(first)).toEqual(['id', 'config', 'display', 'driveC', 'call']);
  expect(first.display).not.toBe(second.display);

  const note = join(first.driveC, 'note.txt');
  writeFileSync(note, '');
  expect(await first.call('App', 'mode=launch_executable', 'executable=notepad', 'args=C:\\note.txt')).toMatchObject({
    status: 0,
  });
  await poll('Notepad', async () => (await first.call('App', 'mode=list')).stdout.includes('note.txt'));
  expect((await first.call('type', 'text=a=b [1, 2]')).stdout).toMatch(/^Verified: typed "a=b \[1, 2\]"/m);
  await first.call('Shortcut', 'shortcut=ctrl+s');
  expect(await poll('the save', () => readFileSync(note, 'utf8') || undefined)).toBe('a=b [1, 2]');
  expect((await second.call('App', 'mode=list')).stdout).not.toContain('Notepad');

  const picture = join(first.driveC, 'picture.png');
  expect((await first.call('Screenshot', '--out', picture)).stdout).toContain(`saved to ${picture}`);
  expect(readFileSync(picture).subarray(1, 4).toString()).toBe('PNG');
  expect(await first.call('Click', 'loc=-5,-5')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^InvalidArgument/),
  });

  expect(await first.call('PowerShell', 'command=exit 3')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('Status Code: 3'),
  });

  await rig('down', first.id);
  expect(await first.call('Wait', 'duration=0')).toMatchObject({ status: 2 });
  expect(existsSync(`/tmp/.X11-unix/X${first.display.slice(1)}`)).toBe(false);
  const script = '"$($PSVersionTable.PSVersion.Major)" | Set-Content C:\\version.txt';
  await second.call(
    'App',
    'mode=launch_executable',
    'executable=pwsh',
    `args=${JSON.stringify(['-NoProfile', '-Command', script])}`,
  );
  const version = join(second.driveC, 'version.txt');
  expect(
    await poll('PowerShell', () => (existsSync(version) && readFileSync(version, 'utf8').trim()) || undefined, 60_000),
  ).toBe('7');
  await expect(rig('down', first.id)).rejects.toThrow(`There is no desktop "${first.id}"`);
});
