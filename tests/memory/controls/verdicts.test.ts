import {
  Button,
  CheckBox,
  ComboBox,
  Edit,
  type EditOptions,
  Group,
  RadioButton,
  selectedIn,
  Text,
} from '@deskwire/testing/memory/controls';
import type { MemoryDesktop } from '@deskwire/testing/memory/desktop';
import { describe, expect } from 'vitest';
import { refOf, test, typedIn } from '../harness.ts';

const set = (value: string, more = {}) => ({ target: 'Amount', action: 'set_value', value, ...more });
const digitsOnly = (character: string) => /\d/.test(character);
const clamp = (edit: Edit) => edit.setText(String(Math.min(100, Number(edit.text))));

/** `saved` is what the amount was at each press of Save. */
function order(desktop: MemoryDesktop, options?: EditOptions) {
  const saved: string[] = [];
  const [amount, note] = [new Edit('Amount', options), new Edit('Note')];
  const save = new Button('Save', { onClick: () => saved.push(amount.text) });
  const [form, window] = desktop.openForm('Orders', [amount, note, save]);
  form.defaultButton = save;
  return { amount, note, saved, window };
}

describe.for(['auto', 'uia'])('a text, with via=%s,', (via) => {
  test('is Verified when the field holds it, and is typed once', async ({ desktop, run }) => {
    const { amount } = order(desktop, { text: 'old' });
    expect(await run('Act', set('42', { via }))).toMatch(/^Verified/);
    expect([amount.text, amount.typed]).toEqual(['42', '42']);
  });

  test('is added at the end by type, and taken away by an empty value', async ({ desktop, run }) => {
    const { amount } = order(desktop, { text: '12' });
    amount.select('start');
    expect(await run('Act', set('3', { action: 'type', via }))).toMatch(/^Verified/);
    expect(amount.text).toBe('123');
    expect(await run('Act', set('', { via }))).toMatch(/^Verified/);
    expect(amount.text).toBe('');
  });

  test('is Verified, and quoted as shown, when the program only formats it', async ({ desktop, run }) => {
    const onChange = (edit: Edit) => edit.setText(edit.text.replace(/^(\d{3})(\d)/, '$1-$2'));
    const { amount } = order(desktop, { onChange });
    expect(await run('Act', set('5551234', { via }))).toMatch(/^Verified.*555-1234/);
    expect([amount.text, amount.typed]).toEqual(['555-1234', '5551234']);
  });

  test.for([
    ['a key filter', { accepts: digitsOnly }, '12a4', '124'],
    ['a length limit', { maxLength: 3 }, '12345', '123'],
    [
      'a mask that moves the point',
      { onChange: (edit) => edit.setText(edit.text.replace(/^(\d\d)(\d\d)$/, '$1.$2')) },
      '1250',
      '12.50',
    ],
  ] as [string, EditOptions, string, string][])(
    'is NOT verified after %s and one more try',
    async ([, options, value, held], { desktop, run }) => {
      const { amount } = order(desktop, options);
      expect(await run('Act', set(value, { via }))).toMatch(new RegExp(`^NOT verified.*"${value}".*"${held}"`));
      expect([amount.text, amount.typed]).toEqual([held, value + value]);
    },
  );

  test('is typed again when the program has dropped a key', async ({ desktop, run }) => {
    let keys = 0;
    const { amount } = order(desktop, { accepts: () => ++keys !== 2 });
    expect(await run('Act', set('abc', { via }))).toMatch(/^Verified/);
    expect([amount.text, amount.typed]).toEqual(['abc', 'abcabc']);
  });

  test('is not typed again when the program has taken it as a command', async ({ desktop, run }) => {
    const scanned: string[] = [];
    const onChange = (edit: Edit) => {
      if (edit.text.length < 4) return;
      scanned.push(edit.text);
      edit.setText('');
    };
    order(desktop, { onChange });
    expect(await run('Act', set('4711', { via }))).toMatch(/^NOT verified/);
    expect(scanned).toEqual(['4711']);
  });

  test('is neither verified nor quoted in a password field', async ({ desktop, run }) => {
    const { amount } = order(desktop, { password: true });
    const reply = await run('Act', set('hunter2', { via }));
    expect(reply).toMatch(/^Result/);
    expect(reply + (await run('Snapshot'))).not.toContain('hunter2');
    expect(amount.text).toBe('hunter2');
  });

  test('is refused for a read-only field', async ({ desktop, run }) => {
    const { amount } = order(desktop, { readOnly: true });
    expect(await run('Act', set('1', { via }))).toMatch(/^NotEnabledError/);
    expect(amount.typed).toBe('');
  });

  test('stops at the key that brings up a dialog', async ({ desktop, run }) => {
    const onChange = () => desktop.openModal(window, 'Limit', [new Text('Over the limit.'), new Button('Yes')]);
    const { amount, window } = order(desktop, { onChange });
    expect(await run('Act', set('9y', { via }))).toMatch(/^NotEnabledError: .*Over the limit/);
    expect([amount.typed, typedIn(desktop.stack[0]!)]).toEqual(['9', '']);
  });
});

test('a text that only the Value pattern has written is not Verified', async ({ desktop, run }) => {
  const { amount } = order(desktop, { valuePattern: true, accepts: digitsOnly });
  expect(await run('Act', set('abc', { via: 'uia' }))).toMatch(/^Result/);
  expect([amount.text, amount.typed]).toEqual(['abc', '']);
});

test('Enter is pressed after a text that arrived, and withheld after one that did not', async ({ desktop, run }) => {
  const { saved } = order(desktop, { maxLength: 3 });
  await run('Act', { target: 'Amount', action: 'focus' });
  expect(await run('Type', { text: '1234', clear: true, press_enter: true })).toMatch(/^NOT verified/);
  expect(await run('Type', { text: '987', clear: true, press_enter: true })).toMatch(/^Verified/);
  expect(saved).toEqual(['987']);
});

test('a Tab in a text goes on into the next field, and nothing is claimed of either', async ({ desktop, run }) => {
  const { amount, note } = order(desktop);
  await run('Act', { target: 'Amount', action: 'focus' });
  expect(await run('Type', { text: '5\trush' })).toMatch(/^Result/);
  expect([amount.committed, note.text]).toEqual(['5', 'rush']);
});

describe('a value that changes after it was verified', () => {
  test('on leaving holds back the click on Save, once', async ({ desktop, run }) => {
    const { saved } = order(desktop, { onLeave: clamp });
    expect(await run('Act', set('250'))).toMatch(/^Verified/);
    expect(await run('Act', { target: 'Save' })).toMatch(/^CheckFailed: .*"250".*"100"/);
    expect(saved).toEqual([]);
    await run('Act', { target: 'Save' });
    expect(saved).toEqual(['100']);
  });

  test.for([
    ['Act', { target: 'Save' }],
    ['Act', { target: 'Save', via: 'uia' }],
    ['Shortcut', { shortcut: 'enter' }],
  ] as const)('between two calls holds back %s %j, once', async ([tool, args], { desktop, run }) => {
    const { amount, saved } = order(desktop, { text: '1' });
    await run('Act', set('250'));
    amount.setText('1');
    expect(await run(tool, args)).toMatch(/^CheckFailed/);
    expect(saved).toEqual([]);
    await run(tool, args);
    expect(saved).toEqual(['1']);
  });

  test('only in its format holds back nothing', async ({ desktop, run }) => {
    const { saved } = order(desktop, { onLeave: (edit) => edit.setText(Number(edit.text).toFixed(2)) });
    await run('Act', set('250'));
    await run('Act', { target: 'Save' });
    expect(saved).toEqual(['250.00']);
  });

  test('within the wait that the caller gave is NOT verified', async ({ desktop, run }) => {
    const { amount } = order(desktop, { onChange: (edit) => desktop.clock.after(1500, () => edit.setText('1')) });
    expect(await run('Act', set('7', { wait: 2 }))).toMatch(/^NOT verified.*"7".*"1"/);
    expect([amount.text, amount.typed]).toEqual(['1', '7']);
  });

  test('when MultiEdit goes on to the next field is NOT verified', async ({ desktop, run }) => {
    const { amount, note } = order(desktop, { onLeave: clamp });
    const tree = await run('Snapshot');
    const labels = [
      [refOf(tree, 'Edit "Amount"'), '250'],
      [refOf(tree, 'Edit "Note"'), 'rush'],
    ];
    expect(await run('MultiEdit', { labels })).toMatch(/^NOT verified.*"250".*"100"/s);
    expect([amount.committed, note.text]).toEqual(['100', 'rush']);
  });

  test('in a combo box holds back Save', async ({ desktop, run }) => {
    const [size, save] = [new ComboBox('Size', ['Small', 'Large']), new Button('Save')];
    desktop.openForm('Orders', [size, save]);
    await run('Act', { target: 'Size', action: 'select', value: 'Large' });
    size.choose('Small');
    expect(await run('Act', { target: 'Save' })).toMatch(/^CheckFailed: .*"Large".*"Small"/);
    expect(save.clicks).toBe(0);
  });
});

test('a field that refuses to be left holds back Save', async ({ desktop, run }) => {
  const { amount, saved } = order(desktop, { onLeave: () => false });
  await run('Act', set('250'));
  expect(await run('Act', { target: 'Save' })).toMatch(/^CheckFailed: .*"Amount"/);
  expect([saved, amount.committed]).toEqual([[], undefined]);
});

describe('a state', () => {
  test('that already holds is Verified with no click', async ({ desktop, run }) => {
    const box = new CheckBox('Gift');
    desktop.openForm('Orders', [box]);
    for (const _ of [1, 2])
      expect(await run('Act', { target: 'Gift', action: 'toggle', value: 'on' })).toMatch(/^Verified/);
    expect([box.checked, box.clicks]).toEqual([true, 1]);
  });

  test.for([0, 1000])(
    'that the program takes back after %i ms is NOT verified, and not clicked again',
    async (ms, { desktop, run }) => {
      const box: CheckBox = new CheckBox('Gift', {
        onClick: () => desktop.clock.after(ms, () => (box.checked = false)),
      });
      desktop.openForm('Orders', [box]);
      expect(await run('Act', { target: 'Gift', action: 'toggle', value: 'on', wait: 2 })).toMatch(/^NOT verified/);
      expect([box.checked, box.events]).toEqual([false, ['focus', 'click']]);
    },
  );

  test('that the client itself replaces holds back nothing', async ({ desktop, run }) => {
    const [post, save] = [new Group('Post', [new RadioButton('Air'), new RadioButton('Sea')]), new Button('Save')];
    desktop.openForm('Orders', [post, save]);
    for (const target of ['Air', 'Sea']) expect(await run('Act', { target, action: 'select' })).toMatch(/^Verified/);
    await run('Act', { target: 'Save' });
    expect([selectedIn(post), save.clicks]).toEqual(['Sea', 1]);
  });

  test('that is not on offer lists the options, and opens nothing', async ({ desktop, run }) => {
    const size = new ComboBox('Size', ['Small', 'Large']);
    desktop.openForm('Orders', [size]);
    expect(await run('Act', { target: 'Size', action: 'select', value: 'Huge' })).toMatch(
      /^ElementNotFound.*Small.*Large/s,
    );
    expect(size.events).toEqual([]);
  });
});

test.for([
  ['Shortcut', { shortcut: 'enter' }],
  ['Type', { text: 'more\nlines' }],
] as const)(
  'Enter by %s in a box of several lines may submit, so a change holds it back',
  async ([tool, input], { desktop, run }) => {
    const [amount, note] = [new Edit('Amount'), new Edit('Note', { multiline: true })];
    desktop.openForm('Orders', [amount, note]);
    await run('Act', set('42'));
    await run('Act', set('one', { target: 'Note' }));
    amount.setText('7');
    expect(await run(tool, input)).toMatch(/^CheckFailed: .*"42" and is now "7"/);
    expect(note.text).not.toContain('\n');
  },
);

test('a control is Verified as gone from a window that can all be read', async ({ desktop, run }) => {
  const busy = new Text('Please wait');
  desktop.openForm('Orders', [busy, new Button('Save')]);
  desktop.clock.after(500, () => busy.remove());
  expect(await run('WaitFor', { condition: 'element_gone', text: 'Please wait', window_name: 'Orders' })).toMatch(
    /^Verified: .* after 0.5 s/,
  );
});

test('a change is caught in a combo box that has only its label for a name', async ({ desktop, run }) => {
  const [size, save] = [new ComboBox('', ['Small', 'Large']), new Button('Save')];
  desktop.openForm('Orders', [new Text('Size'), size, save]);
  expect(await run('Act', { target: 'Size', action: 'select', value: 'Large' })).toMatch(/^Verified/);
  size.choose('Small');
  expect(await run('Act', { target: 'Save' })).toMatch(/^CheckFailed: .*"Large" and is now "Small"/);
  expect(save.clicks).toBe(0);
});
