import { mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { openLog } from '@deskwire/runtime/log';
import { poll } from '@deskwire/testing/poll';
import { SmallDisk } from '@deskwire/testing/small-disk';
import { runServer } from '@deskwire/testing/testbed/command';
import { writeConfig } from '@deskwire/testing/testbed/testbed';
import { copyFault } from '@deskwire/win-agent/system/files/operations';
import { describe, expect, onTestFinished, vi } from 'vitest';
import { test, typedIn } from './harness.ts';

describe.runIf(process.platform === 'linux')('on a real tmpfs', () => {
  test('a full disk under the audit log refuses changes until there is room', async ({ host, desktop, run }) => {
    using disk = await SmallDisk.mount();
    const { agent } = host;
    const editor = desktop.open('Editor');
    rmSync(join(agent.home.folder, 'logs'), { recursive: true, force: true });
    for (const name of ['logs', 'server']) mkdirSync(join(disk.folder, name));
    symlinkSync(join(disk.folder, 'logs'), join(agent.home.folder, 'logs'));
    disk.fill();
    expect(await run('Type', { text: 'no' })).toMatch(
      /^PolicyDenied: .*audit.jsonl.*the disk is full.*nothing was done/,
    );

    const config = writeConfig(join(agent.home.folder, 'server.toml'), agent.address, agent.key);
    const env = { DESKWIRE_HOME: join(disk.folder, 'server') };
    expect(await runServer(['call', 'DisplayInventory', '--config', config], { env })).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/server.log cannot be written \(the disk is full/),
    });

    symlinkSync(join(disk.folder, 'paused.json'), join(agent.home.folder, 'paused.json'));
    await agent.stopSwitch.pause('hotkey');
    agent.stop();
    const audited = () => readFileSync(join(disk.folder, 'logs', 'audit.jsonl'), 'utf8');
    expect((await agent.start()).stopSwitch.paused).toBeDefined();
    await agent.stopSwitch.resume('link');
    expect(await run('Type', { text: 'no' })).toMatch(/^PolicyDenied: /);

    disk.makeRoom();
    await run('Type', { text: 'yes' });
    expect(typedIn(editor)).toBe('yes');
    await poll('the gap to be logged', () => /"audit.gap","target":"lines lost: \d/.test(audited()));
  });

  test('a copy names a destination that is full, and a source that is missing', async () => {
    using disk = await SmallDisk.mount();
    const [staged, destination, missing] = ['staged', 'to', 'missing'].map((name) => join(disk.folder, name));
    const failure = (source: string) =>
      copyFile(source, staged!).catch((error) => copyFault(error, staged!, destination!));
    expect(await failure(process.execPath)).toMatchObject({ reason: 'diskFull', facts: { path: destination } });
    expect(await failure(missing!)).toMatchObject({ reason: 'fileMissing', facts: { path: missing } });
  });

  test('a log says once that its disk is full, and goes on when there is room', async () => {
    using disk = await SmallDisk.mount();
    const stderr = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
    onTestFinished(() => stderr.mockRestore());
    const file = join(disk.folder, 'agent.log');
    const log = openLog({ file, debug: false, quiet: true });
    const complaints = () => stderr.mock.calls.filter(([text]) => String(text).includes('the disk is full'));
    log.info('before');
    await expect.poll(() => readFileSync(file, 'utf8'), { timeout: 20_000 }).toContain('before');
    disk.fill();
    for (let line = 0; line < 3; line += 1) log.info('x'.repeat(70_000));
    await poll('the complaint', () => complaints().length > 0);
    disk.makeRoom();
    log.info('after');
    await poll('the recovery', () => /can be written again/.test(readFileSync(file, 'utf8')));
    await poll('a whole line', () => /^\S+ info after$/m.test(readFileSync(file, 'utf8')));
    expect(complaints()).toHaveLength(1);
  });
});
