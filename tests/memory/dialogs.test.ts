import type { MemoryDesktop, MemoryWindow } from '@deskwire/testing/memory/desktop';
import { describe, expect } from 'vitest';
import { test, typedIn } from './harness.ts';

const QUESTION = { text: 'Delete all records?', buttons: ['Yes', 'No'] };
const REFUSED = /UnexpectedDialog: dialog "Confirm" .* saying "Delete all records\?"/;
const steps = (...pairs: [string, object][]) => ({ steps: pairs.map(([tool, args]) => ({ tool, args })) });

function ask(desktop: MemoryDesktop, form: MemoryWindow, details: Partial<MemoryWindow> = {}) {
  form.enabled = false;
  return desktop.open('Confirm', { kind: 'dialog', owner: form.handle, pid: form.pid, content: QUESTION, ...details });
}

/** Gives a form that asks its question after the next input, and that question once it is there. */
function asking(desktop: MemoryDesktop, details?: Partial<MemoryWindow>) {
  const form = desktop.open('Records');
  let dialog: MemoryWindow | undefined;
  desktop.onSend = () => {
    if (form.received.length > 0) dialog ??= ask(desktop, form, details);
  };
  return () => dialog!;
}

const INPUT = [
  ['Shortcut', { shortcut: 'enter' }],
  ['Type', { text: 'y' }],
  ['Type', { text: '', press_enter: true }],
  ['Click', { loc: [200, 200] }],
  ['Move', { from_loc: [200, 200], loc: [210, 210], drag: true }],
  ['App', { mode: 'close' }],
] as [string, object][];

describe('a single call', () => {
  test.for(INPUT)(
    '%s %j is refused once for a dialog that came after the last reply',
    async ([tool, args], { desktop, run }) => {
      const form = desktop.open('Records');
      await run('Shortcut', { shortcut: 'f5' });
      const dialog = ask(desktop, form);
      expect(await run(tool, { ...args })).toMatch(REFUSED);
      expect([dialog.received, desktop.stack.includes(dialog)]).toEqual([[], true]);
      expect(await run(tool, { ...args })).toMatch(/^(Result|Verified)/);
    },
  );

  test('knows a dialog from the effects of the call before', async ({ desktop, run }) => {
    const dialog = asking(desktop);
    expect(await run('Shortcut', { shortcut: 'f5' })).toContain('Delete all records?');
    await run('Type', { text: 'n' });
    expect(typedIn(dialog())).toBe('n');
  });

  test('does not know a dialog that only another client was told of', async ({ host, desktop, run }) => {
    const dialog = ask(desktop, desktop.open('Records'));
    await host.client()('Screenshot');
    expect(await run('Type', { text: 'y' })).toMatch(REFUSED);
    expect(dialog.received).toEqual([]);
  });

  test('takes a modal window with no owner for a dialog', async ({ desktop, run }) => {
    const form = desktop.open('Records');
    await run('Shortcut', { shortcut: 'f5' });
    const modal = ask(desktop, form, { kind: 'app', owner: 0 });
    expect(await run('Shortcut', { shortcut: 'enter' })).toMatch(/^UnexpectedDialog: "Confirm"/);
    expect(modal.received).toEqual([]);
  });

  test('stops a text at the key that brought up a dialog, and quotes that', async ({ desktop, run }) => {
    const dialog = asking(desktop);
    const reply = await run('Type', { text: 'xy\n' });
    expect(reply).toMatch(/^NotEnabledError: .*Delete all records.* 1 of 3 characters had been sent/);
    expect(dialog().received).toEqual([]);
  });
});

describe('a Batch', () => {
  test.for(INPUT)('stops at %s %j for a dialog that no step has named', async (step, { desktop, run }) => {
    const dialog = asking(desktop);
    expect(await run('Batch', steps(['Shortcut', { shortcut: 'f5' }], ['Snapshot', {}], step))).toMatch(REFUSED);
    expect([dialog().received, desktop.stack.includes(dialog())]).toEqual([[], true]);
  });

  test('does not know a dialog from a reply before it, or as whatever is in front', async ({ desktop, run }) => {
    const dialog = asking(desktop);
    await run('Shortcut', { shortcut: 'f5' });
    for (const window of [undefined, 'active'])
      expect(await run('Batch', steps(['Shortcut', { shortcut: 'enter', window }]))).toMatch(REFUSED);
    expect(dialog().received).toEqual([]);
  });

  test.for([
    ['WaitFor', { condition: 'active_window', window_name: 'Confirm' }],
    ['App', { mode: 'switch', name: 'Confirm' }],
    ['Shortcut', { shortcut: 'right', window: 'Confirm' }],
  ] as [string, object][])('answers one that %s %j has named', async (step, { desktop, run }) => {
    const dialog = asking(desktop);
    await run('Batch', steps(['Shortcut', { shortcut: 'f5' }], step, ['Type', { text: 'n' }]));
    expect(typedIn(dialog())).toBe('n');
  });

  test('types into the text field of a dialog, and presses the one Enter that follows', async ({ desktop, run }) => {
    const dialog = asking(desktop, { focus: 'Edit' });
    const enter: [string, object] = ['Shortcut', { shortcut: 'enter' }];
    const reply = await run(
      'Batch',
      steps(['Shortcut', { shortcut: 'ctrl+s' }], ['Type', { text: 'a.txt' }], enter, enter),
    );
    expect(reply).toMatch(/^UnexpectedDialog: step 4 of 4/);
    expect(typedIn(dialog())).toBe('a.txt');
    expect(dialog().received.filter((event) => event.kind === 'key' && event.down)).toHaveLength(1);
  });
});
