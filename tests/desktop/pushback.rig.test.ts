import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { agentStatus } from '@deskwire/testing/testbed/agent-status';
import { McpClient } from '@deskwire/testing/testbed/client';
import { type DotNetApp, startDotNetApp } from '@deskwire/testing/testbed/dotnet-app';
import { expect } from 'vitest';
import { test as base, refIn, switchTo } from './harness.ts';

const test = base.extend<{ started: DotNetApp; form: DotNetApp }>({
  started: [
    async ({ testbed }, use) => {
      await using form = await startDotNetApp(testbed, 'pushback', { title: 'Orders' });
      await use(form);
    },
    { scope: 'file' },
  ],
  form: async ({ client, started }, use) => {
    await switchTo(client, started);
    await use(started);
  },
});

const set = (target: string, value: string, more = {}) => ({ target, action: 'set_value', value, ...more });
/** What the app has recorded of a kind, once it has handled all earlier input. */
const recorded = async (app: DotNetApp, type: string) => app.tell('state').then(() => app.events({ type }));

test.for([
  ['Act', { target: 'Save' }],
  ['Act', { target: 'Save', via: 'uia' }],
  ['Shortcut', { shortcut: 'enter' }],
] as const)('a value that is corrected on leaving holds back %s %j once', async ([tool, input], { client, form }) => {
  expect(await client.ok('Act', set('Qty', '50'))).toMatch(/^Verified/);
  expect(await client.refused(tool, input)).toMatch(/^CheckFailed: Edit "Qty" .* as "50" and is now "10"/);
  expect(await recorded(form, 'saved')).toEqual([]);
  await client.ok(tool, input);
  expect(await recorded(form, 'saved')).toMatchObject([{ qty: '10' }]);
});

const steps = (...all: object[]) => ({ steps: all.map((args) => ({ tool: 'Act', args })) });

test.for([
  ['auto', 'Act', { target: 'Save' }],
  ['uia', 'Act', { target: 'Save', via: 'uia' }],
  ['auto', 'Shortcut', { shortcut: 'enter' }],
  ['auto', 'Act', set('City', 'Oslo')],
] as const)(
  'a correction after a managed wait is seen, by %s before %s %j',
  async ([via, tool, args], { client, form }) => {
    const batch = [
      { tool: 'Act', args: set('Batch', 'many', { via }) },
      { tool, args },
    ];
    expect(await client.refused('Batch', { steps: batch })).toMatch(/"many".* "few"/);
    expect(await recorded(form, 'saved')).toEqual([]);
  },
);

test('a button that submits nothing does not end the watch', async ({ client, form }) => {
  const [country, save] = [{ target: 'Country', action: 'select' }, { target: 'Save' }];
  expect(await client.refused('Batch', steps(set('Qty', '6'), { target: 'Lookup' }, save))).toMatch(
    /"6" and is now "1"/,
  );
  await client.ok('Act', { ...country, value: 'Peru' });
  const resetting = steps(set('City', 'Oslo'), { target: 'About' }, { ...country, value: 'Norway' }, save);
  expect(await client.refused('Batch', resetting)).toMatch(/step 4 of 4[^]*"Oslo" and is now ""/);
  expect(await recorded(form, 'saved')).toEqual([]);
});

test("a step for the form's own button does not answer a dialog that has its namesake", async ({ client, form }) => {
  const reply = await client.refused('Batch', steps({ target: 'Help' }, { target: 'No' }));
  expect(reply).toMatch(/^UnexpectedDialog: [^]*Open the/);
  expect([await recorded(form, 'help'), form.events({ type: 'declined' })]).toEqual([[], []]);
  await client.ok('Act', { target: 'No' });
});

test('a value does not run on into the next field', async ({ client, form }) => {
  await client.ok('Act', set('Mail', 'keep@me'));
  expect(await client.ok('Act', set('Zip', '12345678'))).toMatch(/^NOT verified: .* found "1234"/);
  expect(await form.tell('state')).toMatchObject({ mail: 'keep@me' });
});

test('a step is tried again once a handler has answered the dialog that leaving a field brought up', async ({
  client,
  form,
}) => {
  const flow = {
    version: 1,
    window: form.title,
    dialogs: [{ text: 'is odd', answer: 'Yes' }],
    steps: [{ Act: set('Code', 'odd') }, { Act: set('Pin', '77'), accept: 'Code' }],
  };
  mkdirSync(join(client.home, 'flows'), { recursive: true });
  writeFileSync(join(client.home, 'flows', 'odd.yaml'), JSON.stringify(flow));
  await client.ok('Flow', { mode: 'run', name: 'odd' });
  expect(await form.tell('state')).toMatchObject({ code: 'even', pin: '77' });
});

test('MultiEdit says which field was changed when the next was entered', async ({ client, form }) => {
  const tree = await client.ok('Snapshot', { window: form.title });
  const labels = [
    [refIn(tree, '"Qty"'), '50'],
    [refIn(tree, '"City"'), 'Oslo'],
  ];
  expect(await client.ok('MultiEdit', { labels })).toMatch(
    /^NOT verified: 1 of 2 .*\n- NOT verified: .* Expected "50" .* found "10"/,
  );
  await client.ok('Act', { target: 'Save' });
  expect(await recorded(form, 'saved')).toMatchObject([{ qty: '10', city: 'Oslo' }]);
});

test("a change by the client's own step is told, and a form that Save empties is none", async ({ client, form }) => {
  await client.ok('Act', set('City', 'Oslo'));
  const told = /"City" .* was verified as "Oslo" and is now ""/;
  expect(await client.ok('Act', { target: 'Country', action: 'select', value: 'Peru' })).toMatch(told);
  expect(await client.ok('Act', set('Qty', '2'))).not.toMatch(told);
  expect(await client.refused('Act', { target: 'Save' })).toMatch(told);
  const record = (qty: string) => [set('Qty', qty), set('City', 'Lima'), { target: 'Save' }];
  await client.ok('Batch', steps(...record('2'), ...record('3'), { target: 'Save' }));
  expect((await recorded(form, 'saved')).map(({ qty, city }) => [qty, city])).toEqual([
    ['2', 'Lima'],
    ['3', 'Lima'],
    ['1', ''],
  ]);
});

test('a field that will not be left is a refusal, not a click that passed', async ({ client, form }) => {
  await client.ok('Act', set('Mail', 'nobody'));
  expect(await client.refused('Act', { target: 'Save' })).toMatch(
    /^CheckFailed: Edit "Mail" .* would not give up the focus/,
  );
  await client.ok('Act', set('Mail', 'a@b'));
  await client.ok('Act', { target: 'Save' });
  expect(await recorded(form, 'saved')).toMatchObject([{ mail: 'a@b' }]);
});

test.for(['auto', 'uia'])(
  'the rest of a text does not answer the dialog that one key brought up, by %s',
  async (via, { client, form }) => {
    expect(await client.refused('Act', set('Code', 'a!yyyy', { via }))).toMatch(
      /^NotEnabledError: .*Delete all records.* 2 of 6 characters/,
    );
    expect(await form.tell('state')).toMatchObject({ code: 'a' });
    await client.ok('Act', { target: 'No' });
    expect(await recorded(form, 'answer')).toMatchObject([{ answer: 'No' }]);
  },
);

test('text is typed again as keys for a filter that wants those, but never where it was taken as a command', async ({
  client,
  form,
}) => {
  expect(await client.ok('Act', set('Pin', '2580'))).toMatch(/^Verified/);
  expect(await form.tell('state')).toMatchObject({ pin: '2580' });
  for (const code of ['1234', '567890']) expect(await client.ok('Act', set('Scan', code))).toMatch(/^NOT verified/);
  expect((await recorded(form, 'scanned')).map(({ code }) => code)).toEqual(['1234', '5678']);
});

test('a dialog that comes as the focus is moved ends the call, and is quoted', async ({ client, form }) => {
  await client.ok('Act', set('Code', 'odd'));
  const reply = await client.refused('Act', { target: 'Level', action: 'set_range', value: 3 });
  expect(reply).toMatch(/^NotEnabledError: .*That code is odd/);
  await client.ok('Act', { target: 'No' });
  expect(await recorded(form, 'answer')).toMatchObject([{ answer: 'No' }]);
});

test.for(['auto', 'uia'])("a grid's validation stands, by %s", async (via, { client, form }) => {
  const cell = (value: string) => client.ok('Act', set('Count Row 1', value, { via }));
  const count = String(via.length);
  expect(await cell(count)).toMatch(/^Verified/);
  expect(await cell('many')).toMatch(new RegExp(`^NOT verified: .* found "${count}"`));
  expect(await cell('ask')).toMatch(/^NOT verified: [^]*That is no number/);
  expect(await form.tell('state')).toMatchObject({ Bolts: count });
  await client.ok('Act', { target: 'No' });
  expect(await cell('7')).toMatch(/^Verified/);
  expect(await form.tell('state')).toMatchObject({ Bolts: '7' });
  // Each of these has the code of a key that a grid uses itself.
  expect(await client.ok('Act', set('Seen Row 1', `a q.r($${via}!`, { via }))).toMatch(/^Verified/);
});

test.for(['auto', 'uia'])(
  'a row that is corrected as its grid is left holds back Save, by %s',
  async (via, { client, form }) => {
    expect(await client.ok('Act', set('Seen Row 2', '500', { via }))).toMatch(/^Verified/);
    expect(await client.refused('Act', { target: 'Save', via })).toMatch(/"500" and is now "100"/);
    expect(await recorded(form, 'saved')).toEqual([]);
  },
);

test('a cell is read back in its own row when the grid sorts itself', async ({ testbed, client }) => {
  await using form = await startDotNetApp(testbed, 'pushback', { title: 'Sorted' });
  expect(await client.ok('Act', set('Seen Row 1', 'zz', { window: form.title }))).toMatch(/^Verified/);
  expect(await client.ok('Read', { target: 'Stock' })).toMatch(/Nuts[^]*zz\W+Bolts/);
});

test("a recording of a cell, a dialog and a tray icon's menu replays on a fresh start", async ({
  testbed,
  client,
  form,
}) => {
  await client.ok('Act', set('Count Row 2', '42'));
  await client.ok('Act', { target: 'Help' });
  await client.ok('Shortcut', { shortcut: 'alt+n' });
  // Wine's tray names no icons, and the only one is in the corner.
  await client.ok('Click', { loc: [1910, 1070], button: 'right' });
  await client.ok('WaitFor', { condition: 'element_exists', text: 'Pause sync' });
  await client.ok('Act', { target: 'Pause sync' });
  await form.waitFor({ type: 'paused' });
  const saved = await client.ok('Flow', { mode: 'save', name: 'stock' });
  expect(saved).toContain('inside: Nuts');
  expect(saved).toMatch(/name: Pause sync, type: MenuItem, window: menu/);
  await client.ok('App', { mode: 'close', name: 'Orders' });

  await using fresh = await startDotNetApp(testbed, 'pushback', { title: 'Orders', x: 200 });
  await client.ok('Flow', { mode: 'run', name: 'stock' });
  expect(await fresh.tell('state')).toMatchObject({ Nuts: '42', Bolts: '0' });
  expect([fresh.events({ type: 'help' }), fresh.events({ type: 'paused' })]).toMatchObject([[{ answer: 'No' }], [{}]]);

  // Another question under the same title is not answered.
  await client.ok('Act', set('Pin', '0', { window: 'Orders' }));
  const file = join(client.home, 'flows', 'stock.yaml');
  writeFileSync(file, `timeout: 1\n${readFileSync(file, 'utf8')}`);
  expect(await client.refused('Flow', { mode: 'run', name: 'stock' })).toContain('Open the manual?');
  expect(await recorded(fresh, 'help')).toHaveLength(1);
});

test('a long handler holds up neither its own reply nor another client', async ({ testbed, client }) => {
  await using busy = await startDotNetApp(testbed, 'pushback', { title: 'Busy' });
  await using other = await startDotNetApp(testbed, 'winforms', { x: 700 });
  await using second = await McpClient.start(testbed.config);
  const { pid } = (await agentStatus(testbed)).desktop!;
  expect(await client.ok('Act', { target: 'Build', window: 'Busy' })).toContain('The app is still busy');
  await second.ok('Act', { target: 'Greet', window: other.title });
  await other.waitFor({ target: 'button1' });
  // The handler has not ended yet, and no process had to be replaced.
  expect(await client.refused('Act', { target: 'Save', window: 'Busy' })).toMatch(/^AppNotResponding/);
  expect(busy.events({ type: 'building' })).toHaveLength(1);
  expect((await agentStatus(testbed)).desktop).toMatchObject({ pid });
});
