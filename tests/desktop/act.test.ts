import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ClassicApp } from '@deskwire/testing/testbed/classic-app';
import type { McpClient } from '@deskwire/testing/testbed/client';
import { describe, expect } from 'vitest';
import { refIn, switchTo, test } from './harness.ts';

const notices = (app: ClassicApp, target: string) => app.events({ type: 'notify', target }).map(({ code }) => code);
const cursor = async (client: McpClient) =>
  /Cursor Position: .*/.exec(await client.ok('Screenshot', { region: [0, 0, 9, 9] }))?.[0];

describe.for(['input', 'uia'])('classic controls by %s', (via) => {
  const acting = (client: McpClient) => (target: string, action: string, value?: unknown) =>
    client.ok('Act', { target, action, value, via });

  test('buttons, check boxes and radio buttons', async ({ app, client }) => {
    const act = acting(client);
    await app.tell('addGallery', 5);
    const before = await cursor(client);
    expect(await act('submit', 'click')).toMatch(/^Result: clicked Button "Submit"/m);
    await act('Submit', 'invoke');
    await act('保存', 'click');
    await act('Print', 'click');
    expect(['submit', 'save', 'discard', 'Print'].map((target) => notices(app, target).length)).toEqual([2, 1, 0, 1]);

    expect(await act('I agree', 'toggle', 'yes')).toMatch(/^Verified: .* is now checked/);
    expect(await act('I agree', 'toggle', true)).toMatch(/^Verified: .* already checked; nothing was sent/);
    expect([(await app.tell('state')).agree, notices(app, 'agree')]).toEqual([true, [0]]);
    expect(await act('I agree', 'toggle')).toMatch(/is now unchecked/);
    await act('Tri-state', 'toggle', 'on');
    expect(await act('Tri-state', 'toggle', 'off')).toMatch(/^Verified: .* is now unchecked/);
    expect(notices(app, 'bold')).toHaveLength(3);
    expect(await act('Bold', 'toggle', 'on')).toMatch(/^Verified/);
    expect(await act('Large', 'select')).toMatch(/^Verified: .* is now selected/);
    expect([(await app.tell('gallery')).large, notices(app, 'Bold').length]).toEqual([true, 1]);
    expect((await cursor(client)) === before).toBe(via === 'uia');
  });

  test('text, focus and ranges', async ({ app, client }) => {
    const act = acting(client);
    await app.tell('setText', ['name', 'old']);
    expect(await act('Name', 'set_value', 'Zoë 🧪')).toMatch(/^Verified/);
    expect(await act('Name', 'type', 12)).toMatch(/^Verified/);
    expect(await act('Notes', 'set_value', 'one\ntwo')).toMatch(/^Verified/);
    expect(await act('Volume', 'set_range', 37)).toMatch(/^Verified: .* is now 37/);
    expect(await act('Password', 'focus')).toMatch(/^Verified: .* is now focused/);
    expect(await app.tell('state')).toMatchObject({
      name: 'Zoë 🧪12',
      notes: 'one\r\ntwo',
      volume: 37,
      focus: 'password',
    });
    const EN_CHANGE = 0x300;
    expect(notices(app, 'notes')).toContain(EN_CHANGE);
    expect(notices(app, 'volume')).not.toEqual([]);
    expect(app.events({ type: 'key', vk: 13 })).toEqual([]);
    expect(await client.refused('Act', { target: 'Volume', action: 'set_range', value: 101, via })).toMatch(
      /^InvalidArgument: .* from 0 to 100/,
    );
    expect(await act('Name', 'set_value', '')).toMatch(/^Verified: cleared/);
    expect((await app.tell('state')).name).toBe('');
  });

  test('a combo box, whose handler then enables Apply', async ({ app, client }) => {
    const act = acting(client);
    expect(await client.refused('Act', { target: 'Colour', action: 'select', value: 'Pink', via })).toContain(
      'Choose from: "Red", "Green", "Blue"',
    );
    expect(await act('Colour', 'select', 'blue')).toMatch(/^Verified: .* is now on "Blue"/);
    expect((await app.tell('state')).colour).toBe('Blue');
    await act('Apply', 'click');
    expect(notices(app, 'apply')).toEqual([0]);
    expect(await act('Colour', 'expand')).toMatch(/^Verified: .* expanded/);
    expect(await client.ok('Snapshot', { window: app.title })).toMatch(
      /ComboBox "Colour:" = "Blue" expanded.*\n +#\d+ ListItem "Red"/,
    );
    expect(await act('Colour', 'collapse')).toMatch(/^Verified: .* collapsed/m);
    const CBN_CLOSEUP = 8;
    expect(notices(app, 'colour')).toContain(CBN_CLOSEUP);
  });

  test('lists, trees and tabs, with what is scrolled away', async ({ app, client }) => {
    const act = acting(client);
    await app.tell('addGallery', 800);
    expect(await act('Item 60', 'scroll_into_view')).toMatch(/^Verified: .* on screen/m);
    expect((await app.tell('state')).topItem).toBeGreaterThan(45);
    expect(await act('Items', 'select', 'Item 3')).toMatch(/^Verified/);
    expect(notices(app, 'items')).toContain(1);
    expect(await act('Orders', 'select', 'Order 777')).toMatch(/^Verified/);
    expect(await act('Order 775', 'toggle', 'on')).toMatch(/^Verified/);
    expect(await act('Advanced', 'select')).toMatch(/^Verified/);
    expect(await act('Europe', 'expand')).toMatch(/^Verified: .* is now expanded/);
    expect(await act('Europe', 'expand')).toContain('nothing was sent');
    await act('France', 'expand');
    await act('Paris', 'click');
    expect(await app.tell('gallery')).toMatchObject({ checkedRows: [775], tab: 1, treeItem: 'Paris' });
    expect(await act('Europe', 'collapse')).toMatch(/^Verified/);
    expect(notices(app, 'tree expansion')).toHaveLength(3);
    await act('Island 40', 'select');
    expect((await app.tell('gallery')).treeItem).toBe('Island 40');
    expect(notices(app, 'tab changed')).toHaveLength(1);
  });
});

test('double_click, right_click and hover use the pointer, and refuse via=uia', async ({ app, client }) => {
  const canvas = refIn(await client.ok('Snapshot', { window: app.title }), 'Pane');
  for (const action of ['double_click', 'right_click', 'hover']) {
    expect(await client.refused('Act', { target: canvas, action, via: 'uia' })).toMatch(/^Unsupported: /);
    await client.ok('Act', { target: canvas, action });
  }
  expect(app.buttons().map((press) => press.replace(/ \d.* on/, ''))).toEqual(
    ['left down', 'left up', 'left double', 'left up', 'right down', 'right up'].map((press) => `${press} canvas`),
  );
});

test('controls in their less usual styles are read and operated', async ({ app, client }) => {
  await app.tell('addOddities');
  const tree = await client.ok('Snapshot', { window: app.title });
  for (const line of [
    'HeaderItem "Size"',
    'ListItem "File 1" = "1 KB" unchecked',
    'ListItem "File 2" = "2 KB" checked',
    'ListItem "Member 30"',
    'TabItem "Expert"',
    'Button "R&D"',
    'ListItem "Cell 7"',
  ])
    expect.soft(tree).toContain(line);
  expect.soft(tree).not.toMatch(/"Member 1"|"Cell 40"/);

  const act = async (target: string, action: string, value?: string, via = 'uia') =>
    (await client.call('Act', { target, action, value, via })).text;
  expect.soft(await act('File 650', 'select')).toMatch(/^Verified/m);
  expect.soft(await act('Expert', 'select')).toMatch(/^Verified/m);
  expect.soft(await act('Font', 'select', 'Sans', 'input')).toMatch(/^Verified/m);
  expect.soft(await act('Font', 'select', 'Mono')).toMatch(/^Verified/m);
  expect.soft(await act('Drive', 'select', 'Backup')).toMatch(/^Verified/m);
  expect.soft(await act('Left', 'select', undefined, 'input')).toMatch(/^Verified/m);
  await act('Views', 'invoke');
  expect(await app.tell('oddities')).toEqual({ file: 650, mode: 1, side: 1, font: 'Mono', drive: 1 });
  const CBN_SELCHANGE = 1;
  expect(['mode', 'views', 'Tools'].map((target) => notices(app, target).length)).toEqual([1, 1, 0]);
  for (const combo of ['Font', 'Drive']) expect(notices(app, combo)).toContain(CBN_SELCHANGE);
});

test('a spinner is set through its range', async ({ app, client }) => {
  await app.tell('addGallery', 1);
  expect(
    await client.ok('Act', { target: 'Copies', control_type: 'spinner', action: 'set_range', value: '7' }),
  ).toMatch(/^Verified/m);
  expect((await app.tell('gallery')).count).toBe('7');
});

test('set_value types a text that lost characters once more, and never writes it past the program', async ({
  app,
  client,
}) => {
  await app.tell('dropEvery', 10);
  const input = { target: 'Name', action: 'set_value', value: 'abcdefghijklmnopqrstuvwxy' };
  for (const via of ['auto', 'uia']) {
    app.forget();
    const reply = await client.ok('Act', { ...input, via });
    const { name } = await app.tell('state');
    expect(name.length).toBeLessThan(input.value.length);
    expect(reply).toMatch(new RegExp(`^NOT verified: .* found "${name}" .* typed again more slowly`));
    // Of the two attempts, the app records all but every tenth character.
    expect(app.typed('name').replaceAll('\b', '').length).toBeOneOf([44, 45, 46]);
  }
  await app.tell('dropOnly', 2);
  expect(await client.ok('Act', input)).toMatch(/^Verified: [^(]*$/);
  expect((await app.tell('state')).name).toBe(input.value);
});

test('text that cannot be read is never called empty or absent', async ({ app, client }) => {
  const canvas = refIn(await client.ok('Snapshot', { window: app.title }), 'Pane');
  expect(await client.refused('Read', { target: canvas })).toMatch(/^Unsupported: the text of Pane cannot be read/);
  expect(await client.ok('Read', { target: 'Name' })).toContain('it has 0 lines');
  expect(await client.ok('Read', { window: app.title })).toContain('The text of Pane cannot be read');
  const waited = await client.refused('WaitFor', { condition: 'text_exists', text: 'Painted', timeout: 0 });
  expect(waited).toContain('The text of Pane cannot be read');
  expect(waited).not.toContain('nothing like it');
  mkdirSync(join(client.home, 'flows'), { recursive: true });
  const steps = [{ Read: { window: app.title }, expect: { lacks: 'Painted' } }];
  writeFileSync(join(client.home, 'flows', 'lacks.yaml'), JSON.stringify({ version: 1, timeout: 0, steps }));
  expect(await client.refused('Flow', { mode: 'run', name: 'lacks' })).toContain('a part of it cannot be read');
});

describe('reach', () => {
  test('a covered or minimised control is brought out and clicked', async ({ testbed, app, client }) => {
    await using other = await ClassicApp.start(testbed);
    await client.ok('Act', { target: 'Submit', window: app.title });
    await client.ok('App', { mode: 'minimize', name: app.title });
    await client.ok('Act', { target: 'Submit' });
    expect(notices(app, 'submit')).toEqual([0, 0]);
    await client.ok('App', { mode: 'minimize', name: app.title });
    await client.ok('Act', { target: 'Item 2', via: 'input' });
    expect(notices(app, 'items')).toContain(1);
    expect(other.buttons()).toEqual([]);
  });

  test('a disabled or permanently covered one is refused, by any channel but uia for a cover', async ({
    app,
    client,
  }) => {
    await app.tell('addButtons', 3);
    await app.tell('overlayButton');
    for (const via of ['auto', 'input', 'uia'])
      expect(await client.refused('Act', { target: 'Apply', via })).toMatch(/^NotEnabledError/);
    expect(await client.refused('Act', { target: 'Key 1' })).toMatch(
      /^OccludedError: .* covered by #\d+ Button "Overlay"/,
    );
    await app.tell('cover');
    expect(await client.refused('Act', { target: 'Submit', window: app.title })).toMatch(
      /^OccludedError: .* by "Cover of/,
    );
    await app.tell('state');
    expect([...app.buttons(), ...app.events({ type: 'notify', code: 0 })]).toEqual([]);
    await client.ok('Act', { target: 'Submit', window: app.title, via: 'uia' });
    await app.waitFor({ type: 'notify', target: 'submit' });
  });

  test('equal and partial matches are never chosen, and come with refs', async ({ app, client }) => {
    await app.tell('addGallery', 1);
    expect(await client.refused('Act', { target: 'Save' })).toMatch(/^ElementNotFound: [^]*\ne\d+ Button "Don't save"/);
    const ambiguous = await client.refused('Act', { target: 'Delete' });
    expect(ambiguous).toMatch(/^AmbiguousTarget: .*\ne\d+ Button "Delete".*\ne\d+ Button "Delete"/);
    expect(app.events({ type: 'notify', code: 0 })).toEqual([]);
    await client.ok('Act', { target: ambiguous.match(/^e\d+/gm)![1] });
    expect(app.events({ type: 'notify', code: 0 }).map(({ target }) => target)).toEqual(['second delete']);
  });

  test('a target that is both a ref and a name is ambiguous until forced', async ({ app, client }) => {
    const number = refIn(await client.ok('Find', { name: 'I agree' }), 'CheckBox').slice(1);
    await app.tell('setText', ['submit', number]);
    expect(await client.refused('Act', { target: Number(number) })).toMatch(
      /^AmbiguousTarget: .* both a ref and a control's name/,
    );
    await client.ok('Act', { target: `name:${number}` });
    await client.ok('Act', { target: `#${number}` });
    expect([notices(app, 'submit'), notices(app, 'agree')]).toEqual([[0], [0]]);
  });

  test('a dialog that a pattern opens is an effect, and is answered by name', async ({ app, client }) => {
    const submit = refIn(await client.ok('Find', { name: 'Submit' }), 'Button');
    expect(await client.ok('Act', { target: 'Ask', via: 'uia', wait: 5 })).toContain('opened dialog "Confirm"');
    expect(await client.refused('Act', { target: submit, via: 'uia' })).toMatch(
      /^NotEnabledError: .* waiting for dialog/,
    );
    await client.ok('Act', { target: 'No' });
    expect(await app.waitFor({ type: 'answer' })).toMatchObject({ yes: false });
  });
});

describe('a ref is StaleTarget', () => {
  test('for a destroyed control and a recycled row', async ({ app, client }) => {
    await app.tell('addGallery', 5);
    await app.tell('addButtons', 3);
    const tree = await client.ok('Snapshot', { window: app.title });
    await app.tell('recreateButtons', false);
    await app.tell('renameRows', 'Invoice');
    app.forget();
    for (const words of ['"Key 2"', '"Order 2"'])
      expect(await client.refused('Act', { target: refIn(tree, words) })).toMatch(/^StaleTarget/);
    expect(await client.refused('Click', { label: refIn(tree, '"Key 1"') })).toMatch(/^StaleTarget/);
    expect([...app.buttons(), ...app.events({ type: 'notify', code: 0 })]).toEqual([]);
  });

  test('into a restarted app', async ({ testbed, client }) => {
    const first = await ClassicApp.start(testbed, { title: 'Deskwire restarted' });
    const submit = refIn(await client.ok('Find', { name: 'Submit', window: first.title }), 'Button');
    await first[Symbol.asyncDispose]();
    await using second = await ClassicApp.start(testbed, { title: first.title });
    expect(await client.refused('Act', { target: submit })).toMatch(/^StaleTarget/);
    expect(second.buttons()).toEqual([]);
  });
});

describe('labels', () => {
  test('aim Click, Type, Scroll and Move', async ({ app, client }) => {
    const tree = await client.ok('Snapshot', { window: app.title });
    await client.ok('Click', { label: refIn(tree, 'I agree') });
    await client.ok('Type', { label: refIn(tree, 'Edit "Notes:"').slice(1), text: 'typed' });
    expect(
      await client.ok('Type', { label: refIn(tree, 'Edit "Name:"'), text: 'set', clear: true, method: 'value' }),
    ).toMatch(/^Verified/);
    expect(await client.ok('Scroll', { label: Number(refIn(tree, 'List "Items:"').slice(1)) })).toMatch(
      /^Verified: .* from 0 to [1-9]/,
    );
    await client.ok('Move', { label: refIn(tree, '"Submit"') });
    expect(await app.tell('state')).toMatchObject({ agree: true, notes: 'typed', name: 'set' });
    expect([app.typed('name'), app.events({ type: 'mouse', target: 'name', action: 'left down' })]).toEqual([
      'set',
      [],
    ]);
    expect(app.lastMove()?.target).toBe('submit');
  });

  test('MultiSelect adds to the selection and leaves Ctrl up, even when it fails', async ({ app, client }) => {
    await app.tell('addGallery', 8);
    await switchTo(client, app);
    const tree = await client.ok('Snapshot', { window: app.title });
    const labels = [2, 4, 2, 5].map((row) => refIn(tree, `"Order ${row}"`));
    expect(await client.ok('MultiSelect', { labels: JSON.stringify(labels) })).toMatch(/^Verified/);
    expect((await app.tell('gallery')).selectedRows).toEqual([2, 4, 5]);
    const locs = [await app.centre('canvas'), await app.centre('apply')];
    expect(await client.refused('MultiSelect', { locs })).toMatch(/^NotEnabledError: .* 1 of 2 clicks had been sent/);
    expect(app.events({ target: 'canvas', action: 'left down' })).toMatchObject([{ control: true }]);
    expect(await app.tell('held')).toEqual([]);
  });

  test('MultiEdit fills and checks each field, and says how far it got', async ({ app, client }) => {
    const tree = await client.ok('Snapshot', { window: app.title });
    const [name, notes, serial, password] = ['Name', 'Notes', 'Serial', 'Password'].map((label) =>
      refIn(tree, `Edit "${label}:"`),
    );
    expect(
      await client.ok('MultiEdit', { locs: [[...(await app.centre('name')), 42]], labels: [[notes, 'a\nb']] }),
    ).toMatch(/^Verified: 2 of 2/);
    expect(await app.tell('state')).toMatchObject({ name: '42', notes: 'a\r\nb' });
    const reply = await client.refused('MultiEdit', {
      labels: [
        [password, 'hunter2'],
        [serial, 'x'],
        [name, 'never'],
      ],
    });
    expect(reply).toMatch(/^NotEnabledError: .* 1 of 3 fields had been filled/);
    expect(reply).not.toContain('hunter2');
    expect(await app.tell('state')).toMatchObject({ name: '42', password: 'hunter2' });
  });
});
