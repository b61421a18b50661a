import { Button, CheckBox, Edit, Group, List, selectedIn, Text } from '@deskwire/testing/memory/controls';
import { describe, expect } from 'vitest';
import { refOf, test } from '../harness.ts';

const clicksOf = (...buttons: Button[]) => buttons.map(({ clicks }) => clicks);

describe('a name', () => {
  test.for(['&Save', 'Save...', 'SAVE:', 'Save(S)', 'Save\tCtrl+S'])(
    'finds %j as "save"',
    async (name, { desktop, run }) => {
      const [other, save] = [new Button('Save as'), new Button(name)];
      desktop.openForm('Orders', [other, save]);
      await run('Act', { target: 'save' });
      expect(clicksOf(other, save)).toEqual([0, 1]);
    },
  );

  test.for(['Delete', 'Delete all recrods'])(
    '%j is too loose to act on, and gets a hint',
    async (target, { desktop, run }) => {
      const button = new Button('Delete all records');
      desktop.openForm('Orders', [button]);
      expect(await run('Act', { target })).toMatch(/^ElementNotFound: .*Button "Delete all records"/s);
      expect(button.events).toEqual([]);
    },
  );

  test('comes from the label before a field that has none', async ({ desktop, run }) => {
    const [city, street] = [new Edit(''), new Edit('')];
    desktop.openForm('Orders', [new Text('City:'), city, new Text('Street:'), street]);
    await run('Act', { target: 'Street', action: 'set_value', value: 'High St' });
    expect([city.text, street.text]).toEqual(['', 'High St']);
  });

  test('beats an automation id, which serves when no name fits', async ({ desktop, run }) => {
    const [byId, byName] = [new Button('Remove', { automationId: 'add' }), new Button('Add', { automationId: 'new' })];
    desktop.openForm('Orders', [byId, byName]);
    await run('Act', { target: 'add' });
    await run('Act', { target: 'new' });
    expect(clicksOf(byId, byName)).toEqual([0, 2]);
  });
});

describe('namesakes', () => {
  test('that nothing tells apart are refused, and the refusal gives a ref for each', async ({ desktop, run }) => {
    const [first, second] = [new Button('Edit'), new Button('Edit')];
    desktop.openForm('Orders', [new Group('Billing', [first]), new Group('Shipping', [second])]);
    const reply = await run('Act', { target: 'Edit' });
    expect(reply).toMatch(/^AmbiguousTarget/);
    expect(clicksOf(first, second)).toEqual([0, 0]);
    await run('Act', { target: refOf(reply, 'Button "Edit"', 1) });
    expect(clicksOf(first, second)).toEqual([0, 1]);
  });

  test('that are disabled or only text give way', async ({ desktop, run }) => {
    const [text, disabled, enabled] = [new Text('Print'), new Button('Print', { enabled: false }), new Button('Print')];
    desktop.openForm('Orders', [text, disabled, enabled]);
    await run('Act', { target: 'Print' });
    expect([text.clicks, enabled.clicks]).toEqual([0, 1]);
  });

  test('are told apart by control_type', async ({ desktop, run }) => {
    const [button, box] = [new Button('Print'), new CheckBox('Print')];
    desktop.openForm('Orders', [button, box]);
    await run('Act', { target: 'Print', control_type: 'CheckBox' });
    expect([button.clicks, box.checked]).toEqual([0, true]);
  });
});

describe('Find', () => {
  test('ranks a whole name, an id, a start, a part and a value in that order', async ({ desktop, run }) => {
    desktop.openForm('Orders', [
      new Edit('Note', { text: 'please save' }),
      new Button('Autosave'),
      new Button('Save as'),
      new Button('Store', { automationId: 'save' }),
      new Button('Sale'),
      new Button('Save'),
    ]);
    const found = [...(await run('Find', { name: 'save' })).matchAll(/(?:Button|Edit) "(.*?)"/g)];
    expect(found.map(([, name]) => name)).toEqual(['Save', 'Store', 'Save as', 'Autosave', 'Note']);
  });

  test('gives what is scrolled away only when asked to', async ({ desktop, run }) => {
    desktop.openForm('Orders', [new List('Towns', ['Ayr', 'Bath', 'Cork'], { rows: 2 })]);
    expect(await run('Find', { name: 'Cork' })).not.toContain('ListItem "Cork"');
    expect(await run('Find', { name: 'Cork', include_offscreen: true })).toContain('ListItem "Cork"');
  });
});

describe('a ref', () => {
  test('is stale once its control is gone, though a look-alike has taken its place', async ({ desktop, run }) => {
    const [old, twin] = [new Button('Pay'), new Button('Pay')];
    const [form] = desktop.openForm('Orders', [old]);
    const target = refOf(await run('Snapshot'), 'Button "Pay"');
    old.remove();
    form.add(twin);
    expect(await run('Act', { target })).toMatch(/^StaleTarget/);
    expect(twin.events).toEqual([]);
  });

  test('is stale once its row shows another item', async ({ desktop, run }) => {
    const list = new List('Towns', ['Ayr', 'Bath', 'Cork']);
    desktop.openForm('Orders', [list]);
    const target = refOf(await run('Snapshot'), 'ListItem "Bath"');
    list.children[0]!.remove();
    expect(await run('Act', { target, action: 'select' })).toMatch(/^StaleTarget/);
    expect(selectedIn(list)).toBeUndefined();
  });

  test.for([
    ['all', 1],
    ['none', 0],
  ] as const)(
    'to a renamed button whose source keeps %s identities gives %i clicks',
    async ([keepsIdentity, clicks], { desktop, run }) => {
      const button = new Button('Start', { source: { keepsIdentity } });
      desktop.openForm('Orders', [button]);
      const target = refOf(await run('Snapshot'), 'Button "Start"');
      button.name = 'Stop';
      await run('Act', { target });
      expect(button.clicks).toBe(clicks);
    },
  );

  test('is stale once its window has closed, though another has the same title', async ({ desktop, run }) => {
    const [old, twin] = [new Button('Pay'), new Button('Pay')];
    const [, window] = desktop.openForm('Orders', [old]);
    const target = refOf(await run('Snapshot'), 'Button "Pay"');
    desktop.close(window);
    desktop.openForm('Orders', [twin]);
    expect(await run('Act', { target })).toContain('StaleTarget');
    expect(clicksOf(old, twin)).toEqual([0, 0]);
  });
});

describe('Snapshot', () => {
  test('with diff gives what came, went and changed, and nothing else', async ({ desktop, run }) => {
    const [total, cancel] = [new Edit('Total', { text: '1' }), new Button('Cancel')];
    const [form] = desktop.openForm('Orders', [total, cancel, new Button('Help')]);
    await run('Snapshot');
    total.setText('250');
    cancel.remove();
    form.add(new Button('Undo'));
    const diff = await run('Snapshot', { diff: true });
    expect(diff).toMatch(/^\+ .*Button "Undo"/m);
    expect(diff).toMatch(/^- .*Button "Cancel"/m);
    expect(diff).toMatch(/^~ .*Edit "Total".*250/m);
    expect(diff).not.toContain('Help');
  });
});
