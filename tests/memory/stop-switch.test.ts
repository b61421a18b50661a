import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Caller, Link } from '@deskwire/protocol';
import { chooseHotkeys, presses } from '@deskwire/win-agent/guards/stop-switch/hotkeys';
import { describe, expect, onTestFinished } from 'vitest';
import { test, typedIn } from './harness.ts';

const SOON = { timeoutMs: 20_000 };

test('a pause stops the running call and the queued one, and leaves looking alone', async ({ host, desktop, run }) => {
  const editor = desktop.open('Editor');
  const { stopSwitch } = host.agent;
  await run('DisplayInventory');
  desktop.onSend = () => void stopSwitch.pause('hotkey');
  const [typing, queued] = await Promise.all([
    run('Type', { text: 'x'.repeat(100) }),
    run('Click', { loc: [200, 200] }),
  ]);
  expect(typing).toMatch(/^HostPaused: .*with the hotkey.* was stopped.* 1 of 100 characters had been sent/);
  expect(queued).toMatch(/^HostPaused: .*nothing was done/);
  expect(await run('Shortcut', { shortcut: 'ctrl+s' })).toMatch(/^HostPaused: .*No tool can resume/);
  expect(await run('Screenshot')).toContain('Editor');
  expect(desktop.sent).toHaveLength(1);

  desktop.onSend = () => undefined;
  await stopSwitch.resume('link');
  await run('Type', { text: 'y' });
  expect(typedIn(editor)).toBe('xy');
});

test.for(['hotkey', 'command'] as const)(
  "a %s that may be a client's doing does not resume",
  async (how, { host, desktop, run }) => {
    const { stopSwitch } = host.agent;
    desktop.open('Terminal');
    await run('Type', { text: 'deskwire-agent resume', press_enter: true });
    await stopSwitch.pause('hotkey');
    await expect(stopSwitch.resume(how)).rejects.toMatchObject({ reason: 'stillStopping' });
    await desktop.clock.sleep(10_000);
    await expect(stopSwitch.resume(how, 10_000)).rejects.toMatchObject({ reason: 'stillStopping' });
    expect(stopSwitch.paused).toBeDefined();
    await stopSwitch.resume(how);
    expect(stopSwitch.paused).toBeUndefined();
  },
);

test('a pause over the link says who, and outlasts the agent until it is resumed', async ({ host: { agent } }) => {
  async function afterRestart() {
    agent.stop();
    await agent.start();
    const link = new Link({ address: agent.address, key: agent.key, software: 'test' });
    onTestFinished(() => link.close());
    return Object.assign(new Caller(link, 'wall'), { who: 'Ada' });
  }
  await (await afterRestart()).call('control.pause', {}, SOON);
  const wall = await afterRestart();
  expect((await wall.call('host.status', {}, SOON)).paused).toMatchObject({ how: 'link', by: 'Ada (key test)' });
  await wall.call('control.resume', {}, SOON);
  expect((await (await afterRestart()).call('host.status', {}, SOON)).paused).toBeUndefined();

  // As a full disk leaves it.
  writeFileSync(join(agent.home.folder, 'paused.json'), '');
  expect((await (await afterRestart()).call('host.status', {}, SOON)).paused).toBeDefined();
});

describe('the hotkey', () => {
  test('fires whatever else is held, except as AltGr', () => {
    const { pause } = chooseHotkeys({ pause: 'Control + Q' });
    expect(pause.name).toBe('Ctrl+Q');
    expect(presses(['rctrl', 'shift', 'win', 'q'], pause)).toBe(true);
    expect(presses(['ctrl', 'alt', 'q'], pause)).toBe(false);
    expect(presses(['shift', 'q'], pause)).toBe(false);
    expect(chooseHotkeys({ pause: 'pause' }).pause.modifiers).toHaveLength(16);
  });

  test.for([
    ['ctrl+alt+p', /AltGr/],
    ['shift+p', /needs ctrl, alt or win/],
    ['ctrl+f12', /debuggers/],
    ['ctrl+break', /as another/],
    ['ctrl+alt', /one key/],
    ['ctrl+a+b', /one key/],
    ['', /one key/],
    ['win+enter', /different keys/],
  ] as const)('%j gives way to the default, with the reason', ([text, why]) => {
    expect(chooseHotkeys({ pause: text })).toMatchObject({
      pause: { name: 'Ctrl+Alt+Shift+Backspace' },
      problems: [expect.stringMatching(why)],
    });
  });
});
