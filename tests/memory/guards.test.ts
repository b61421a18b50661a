import { describe, expect } from 'vitest';
import { test, typedIn } from './harness.ts';

const loc = [200, 200];
const INPUT = [
  ['Click', { loc }],
  ['Type', { text: 'x' }],
  ['Type', { text: 'x', loc }],
  ['Shortcut', { shortcut: 'ctrl+s' }],
  ['Shortcut', { shortcut: 'win+d' }],
  ['Scroll', { loc }],
  ['Move', { from_loc: loc, loc: [300, 300], drag: true }],
  ['App', { mode: 'close' }],
  ['App', { mode: 'maximize' }],
] as const;

describe('an elevated window', () => {
  test.for(INPUT)('refuses %s %j, naming the process', async ([tool, input], { desktop, run }) => {
    desktop.open('Registry Editor', { process: 'regedit.exe', elevated: true });
    expect(await run(tool, input)).toMatch(/^InputBlockedError: "Registry Editor" \(regedit.exe, .* as administrator/);
    expect(desktop.sent).toEqual([]);
    expect(desktop.stack[0]?.state).toBe('normal');
  });

  test('refuses a drop on it before the button goes down', async ({ desktop, run }) => {
    desktop.open('Admin', { elevated: true, rect: { left: 600, top: 0, right: 800, bottom: 200 } });
    desktop.open('Files');
    expect(await run('Move', { from_loc: loc, loc: [700, 100], drag: true })).toMatch(/^InputBlockedError: "Admin"/);
    expect(desktop.sent).toEqual([]);
  });
});

test.for([
  [{ locked: true }, /screen is locked.* unlock/],
  [{ onInputDesktop: false }, /UAC prompt.* answer/],
  [{ disconnected: true, onInputDesktop: false, remote: true }, /session is disconnected.* "tscon"/],
  [{ remote: true, cursorReadable: false }, /Remote Desktop window is minimised.* restore/],
  [{ interactive: false, onInputDesktop: false }, /as a service or over SSH.* signed-in desktop/],
] as const)('a session with %j is named with its remedy, until it clears', async ([facts, words], { desktop, run }) => {
  const window = desktop.open('Editor');
  const usable = desktop.session;
  desktop.session = { ...usable, ...facts };
  for (const [tool, input] of [...INPUT, ['Screenshot', {}] as const]) {
    const reply = await run(tool, input);
    expect(reply).toMatch(/^DesktopUnavailable: /);
    expect(reply).toMatch(words);
  }
  expect(desktop.sent).toEqual([]);
  desktop.session = usable;
  await run('Type', { text: 'back' });
  expect(typedIn(window)).toBe('back');
});

test('a screen that locks mid-text stops it, and says how much was sent', async ({ desktop, run }) => {
  desktop.open('Editor');
  desktop.onSend = () =>
    desktop.sent.length > 1 && Object.assign(desktop, { foreground: 0, session: { ...desktop.session, locked: true } });
  expect(await run('Type', { text: 'x'.repeat(100) })).toMatch(
    /^DesktopUnavailable: .*locked.* 33 of 100 characters had been sent/,
  );
  // The first character goes alone, and the rest in batches.
  expect(desktop.sent).toHaveLength(2);
});

test('a hung app costs under 3 s of waiting', async ({ desktop, run }) => {
  desktop.open('Frozen', { hung: true });
  expect(await run('Click', { loc })).toMatch(/^AppNotResponding: "Frozen"/);
  expect(desktop.clock.time).toBeLessThan(3000);
  expect(desktop.sent).toEqual([]);
});

describe('the foreground', () => {
  test('is asked for plainly first, then through the fallbacks, with no key pressed for it', async ({
    desktop,
    run,
  }) => {
    const editor = desktop.open('Editor');
    const terminal = desktop.open('Terminal');
    desktop.allowedWays = ['attached'];
    await run('Type', { text: 'hi', window: 'Editor' });
    expect(desktop.triedWays).toEqual(['plain', 'afterInput', 'attached']);
    expect(typedIn(editor)).toBe('hi');
    expect(terminal.received).toEqual([]);
  });

  test('when refused, means that no key is sent', async ({ desktop, run }) => {
    desktop.open('Editor');
    desktop.open('Terminal');
    desktop.allowedWays = [];
    expect(await run('Type', { text: 'hi', window: 'Editor' })).toMatch(
      /^FocusLostError: "Editor" is not in front: "Terminal"/,
    );
    expect(await run('App', { mode: 'switch', name: 'Editor' })).toMatch(
      /^NOT verified: expected "Editor" .* found "Terminal"/,
    );
    expect(desktop.sent).toEqual([]);
  });

  test("may be nobody's for a moment", async ({ desktop, run }) => {
    const editor = desktop.open('Editor');
    desktop.onSend = () => {
      desktop.foreground = 0;
      desktop.clock.after(60, () => desktop.toFront(editor));
    };
    await run('Type', { text: 'x'.repeat(100) });
    expect(typedIn(editor)).toBe('x'.repeat(100));
  });

  test('is checked before each chord, so a repeated alt+f4 closes one window', async ({ desktop, run }) => {
    const terminal = desktop.open('Terminal');
    const editor = desktop.open('Editor');
    desktop.onSend = () => desktop.close(editor);
    expect(await run('Shortcut', { shortcut: 'alt+f4', repeat: 3 })).toMatch(
      /^FocusLostError: .* 1 of 3 chords had been sent.\nEffects: closed "Editor"/,
    );
    expect(terminal.received).toEqual([]);
  });
});

test('a click waits out the double-click time only after one on the same spot', async ({ desktop, run }) => {
  desktop.open('Canvas');
  for (const input of [{ loc }, { loc: [300, 200] }, { loc: [302, 201] }, { loc: [302, 201], button: 'right' }])
    await run('Click', input);
  const times = desktop.sent.filter(({ events }) => events[0]?.kind === 'button').map(({ time }) => time);
  expect(times.slice(1).map((time, index) => time - times[index]! > 500)).toEqual([false, true, false]);
});

test('a window that slips in between the hit test and the click is not clicked', async ({ desktop, run }) => {
  desktop.open('Editor');
  desktop.onSend = () => desktop.open('Pop-up');
  expect(await run('Click', { loc })).toMatch(/^OccludedError: "Editor" is covered at \(200,200\) by "Pop-up"/);
  expect(desktop.stack.flatMap(({ received }) => received)).toEqual([]);
});
