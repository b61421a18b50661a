import { Button, ComboBox, Edit, Group, List, ScrollPane, selectedIn, Text } from '@deskwire/testing/memory/controls';
import { describe, expect } from 'vitest';
import { refOf, test } from '../harness.ts';

const numbered = (count: number) => Array.from({ length: count }, (_, index) => `Row ${index}`);

describe('a control that is scrolled away', () => {
  test.for([
    ['by its pattern', {}, false],
    ['by the wheel, where it has no pattern', { scrollPattern: false }, true],
    ['though its source calls it visible', { source: { ignoresClipping: true } }, false],
  ] as const)(
    'is brought into view %s, and nothing else is clicked',
    async ([, options, wheeled], { desktop, run }) => {
      const buttons = numbered(12).map((name) => new Button(name));
      const pane = new ScrollPane('Settings', buttons, options);
      const below = numbered(10).map((name) => new Button(`Other ${name}`));
      desktop.openForm('Orders', [pane, ...below]);
      await run('Act', { target: 'Row 9' });
      expect([...buttons, ...below].filter(({ clicks }) => clicks > 0).map(({ name }) => name)).toEqual(['Row 9']);
      expect(pane.events.includes('wheel')).toBe(wheeled);
    },
  );

  test('is selected in a list, downwards and then upwards', async ({ desktop, run }) => {
    const list = new List('Rows', numbered(40));
    desktop.openForm('Orders', [list]);
    for (const value of ['Row 33', 'Row 2']) {
      expect(await run('Act', { target: 'Rows', action: 'select', value })).toMatch(/^Verified/);
      expect(selectedIn(list)).toBe(value);
    }
    expect(list.children.filter(({ clicks }) => clicks === 1)).toHaveLength(2);
  });

  test('is pressed by its pattern when it has no place on a display, unless real input is demanded', async ({
    desktop,
    run,
  }) => {
    const button = new Button('Pay');
    desktop.openForm('Orders', [button], { rect: { left: 900, top: 0, right: 1200, bottom: 200 } });
    expect(await run('Act', { target: 'Pay', via: 'input' })).toMatch(/^OccludedError/);
    expect(button.events).toEqual([]);
    await run('Act', { target: 'Pay' });
    expect(button.events).toEqual(['invoke']);
  });
});

describe('a covered control', () => {
  test('is refused when another control lies over it', async ({ desktop, run }) => {
    const pay = new Button('Pay');
    const banner = new Button('Subscribe', { covers: pay });
    desktop.openForm('Orders', [pay, banner]);
    expect(await run('Act', { target: 'Pay' })).toMatch(/^OccludedError: .*"Subscribe"/);
    expect([pay.events, banner.events]).toEqual([[], []]);
  });

  test('is uncovered when another window lies over it', async ({ desktop, run }) => {
    const pay = new Button('Pay');
    desktop.openForm('Orders', [pay]);
    const cover = desktop.open('Chat');
    await run('Act', { target: 'Pay', window: 'Orders' });
    expect([pay.clicks, cover.received]).toEqual([1, []]);
  });

  test('is refused when that window stays on top, and via=uia still reaches it', async ({ desktop, run }) => {
    const pay = new Button('Pay');
    desktop.openForm('Orders', [pay]);
    const cover = desktop.open('Chat');
    desktop.allowedWays = [];
    expect(await run('Act', { target: 'Pay', window: 'Orders' })).toMatch(/^OccludedError: .*"Chat"/);
    await run('Act', { target: 'Pay', window: 'Orders', via: 'uia' });
    expect([pay.events, cover.received]).toEqual([['invoke'], []]);
  });

  test('gets no click when a window comes over it as the pointer arrives', async ({ desktop, run }) => {
    const pay = new Button('Pay');
    desktop.openForm('Orders', [pay]);
    desktop.onSend = () => {
      if (desktop.stack.length === 1) desktop.open('Reminder');
    };
    expect(await run('Act', { target: 'Pay' })).toMatch(/^OccludedError: .*"Reminder"/);
    expect(desktop.stack.flatMap(({ received }) => received)).toEqual([]);
  });
});

describe('a disabled control', () => {
  test.for(['auto', 'uia'])(
    'is refused with via=%s, also when its group is what is disabled',
    async (via, { desktop, run }) => {
      const [pay, note] = [new Button('Pay', { enabled: false }), new Edit('Note')];
      const [, window] = desktop.openForm('Orders', [pay, new Group('Extras', [note], { enabled: false })]);
      expect(await run('Act', { target: 'Pay', via })).toMatch(/^NotEnabledError/);
      expect(await run('Act', { target: 'Note', action: 'set_value', value: 'x', via })).toMatch(/^NotEnabledError/);
      expect([pay.events, note.typed, window.received]).toEqual([[], '', []]);
    },
  );

  test('is refused behind a modal dialog, which is quoted, and works again after it', async ({ desktop, run }) => {
    const pay = new Button('Pay');
    const [, window] = desktop.openForm('Orders', [pay]);
    const target = refOf(await run('Snapshot'), 'Button "Pay"');
    const close = desktop.openModal(window, 'Card', [new Text('The card has expired.'), new Button('Close')]);
    expect(await run('Act', { target, via: 'uia' })).toMatch(/NotEnabledError: .*The card has expired/);
    close();
    await run('Act', { target });
    expect(pay.events).toEqual(['focus', 'click']);
  });
});

describe('a ref is followed', () => {
  test('into a window that has been minimised', async ({ desktop, run }) => {
    const pay = new Button('Pay');
    const [, window] = desktop.openForm('Orders', [pay]);
    const target = refOf(await run('Snapshot'), 'Button "Pay"');
    window.state = 'minimized';
    await run('Act', { target });
    expect([window.state, pay.clicks]).toEqual(['normal', 1]);
  });

  test('when its window and its row have both moved', async ({ desktop, run }) => {
    const [notice, pay, cancel] = [new Text('Offline'), new Button('Pay'), new Button('Cancel')];
    const [, window] = desktop.openForm('Orders', [notice, pay, cancel]);
    const target = refOf(await run('Snapshot'), 'Button "Pay"');
    notice.remove();
    window.rect = { left: 300, top: 250, right: 700, bottom: 550 };
    await run('Act', { target });
    expect([pay.clicks, cancel.clicks]).toEqual([1, 0]);
  });
});

test('an option is clicked in the drop-down, and not the control that lies under it', async ({ desktop, run }) => {
  const [size, under] = [new ComboBox('Size', ['Small', 'Large']), new Button('Pay')];
  desktop.openForm('Orders', [size, under]);
  expect(await run('Act', { target: 'Size', action: 'select', value: 'small' })).toMatch(/^Verified/);
  expect([selectedIn(size), size.children[0]!.clicks, size.expanded, under.events]).toEqual(['Small', 1, false, []]);
});
