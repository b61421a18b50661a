import { MemoryDesktop } from '@deskwire/testing/memory/desktop';
import { Action } from '@deskwire/win-agent/desktop/action';
import { desktopState } from '@deskwire/win-agent/desktop/effects/desktop-state';
import { firstWindow } from '@deskwire/win-agent/desktop/launch/first-window';
import { expect, test } from 'vitest';

test("an older process is not the program's child because its parent once had the program's id", async () => {
  const [program, explorer] = [40, 8];
  const desktop = new MemoryDesktop();
  const processes = new Map([[explorer, program]]);
  const before = { ...desktopState(desktop), processes };
  desktop.processParents = () => new Map([...processes, [program, process.pid]]);
  desktop.open('Downloads', { pid: explorer });
  desktop.clock.after(500, () => desktop.open('Report', { pid: program }));
  const options = { clientState: { view: [] }, signal: new AbortController().signal, timeoutMs: 9000, note: () => 0 };
  const running = { pid: program, exitCode: () => undefined, [Symbol.dispose]: () => undefined };
  const launch = { program: 'C:\\editor.exe', running, before, waitMs: 2000 };
  expect(await firstWindow(new Action(desktop, desktop.clock, options), launch)).toMatchObject({ title: 'Report' });
});
