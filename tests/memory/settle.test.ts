import { MemoryDesktop } from '@deskwire/testing/memory/desktop';
import { Action } from '@deskwire/win-agent/desktop/action';
import { awaitInputProcessed, settle, settleFocus } from '@deskwire/win-agent/desktop/effects/settle';
import { movePointer } from '@deskwire/win-agent/desktop/input/hit-target';
import { expect, test } from 'vitest';

function setUp() {
  const desktop = new MemoryDesktop();
  const window = desktop.open('Editor');
  const options = { clientState: { view: [] }, signal: new AbortController().signal, timeoutMs: 20_000, note() {} };
  return { desktop, window, clock: desktop.clock, action: new Action(desktop, desktop.clock, options) };
}

test('the quiet after an action lasts 30 ms from the latest change', async () => {
  const { window, clock, action } = setUp();
  await settle(action, window);
  expect(clock.time).toBe(30);
  clock.after(30, () => (window.title = 'Saved'));
  await settle(action, window);
  expect(clock.time).toBe(90);
});

test('a field that shows it has taken a click is not waited for, and any other is', async () => {
  const { window, clock, action } = setUp();
  const field = action.ui.root(window);
  await settleFocus(action, window, { ...field, tookClick: () => clock.time >= 3 });
  expect(clock.time).toBe(3);
  await settleFocus(action, window, field);
  expect(clock.time).toBe(33);
  await settleFocus(action, window, { ...field, tookClick: () => false });
  expect(clock.time).toBe(93);
});

test('a field that is taking in text is asked less often than it grows, and its end is not missed', async () => {
  const { window, clock, action } = setUp();
  let asked = 0;
  const measure = () => ((asked += 1), Math.min(32, Math.floor(clock.time)));
  await awaitInputProcessed(action, window, { measure, goal: 32, quietMs: 30 });
  expect(Math.floor(clock.time)).toBe(32);
  expect(asked).toBeLessThan(12);
});

test('a program that hangs while it takes in text is reported', async () => {
  const { window, clock, action } = setUp();
  clock.after(5, () => (window.hung = true));
  const waiting = awaitInputProcessed(action, window, {
    measure: () => Math.min(5, clock.time),
    goal: 32,
    quietMs: 30,
  });
  await expect(waiting).rejects.toMatchObject({ reason: 'notResponding' });
});

test('a pointer that a busy machine moves late has arrived', async () => {
  const { desktop, clock, action } = setUp();
  desktop.input.cursor = () => (clock.time < 200 ? { x: 1, y: 1 } : { x: 150, y: 150 });
  await movePointer(action, { x: 150, y: 150 });
  expect(clock.time).toBe(200);
});
