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
  const steps = [...record('2'), ...record('3'), { target: 'Save' }].map((args) => ({ tool: 'Act', args }));
  await client.ok('Batch', { steps });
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
