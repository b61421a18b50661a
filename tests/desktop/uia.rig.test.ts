// The unmodified agent against the UI Automation stand-in, which has the bulk cache and the patterns that Wine lacks.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Caller, Link } from '@deskwire/protocol';
import type { RigDesktop } from '@deskwire/testing/rig/desktop';
import { uiaCounters } from '@deskwire/testing/rig/stand-in';
import { agentStatus } from '@deskwire/testing/testbed/agent-status';
import { McpClient } from '@deskwire/testing/testbed/client';
import { buttonGrid, ProviderApp, type ProviderNode } from '@deskwire/testing/testbed/provider-app';
import type { Testbed } from '@deskwire/testing/testbed/testbed';
import { describe, expect } from 'vitest';
import { desktopTest, refIn, switchTo } from './harness.ts';

const test = desktopTest({ uia: 'stand-in' });
const counters = (testbed: Testbed) => uiaCounters(testbed.machine as RigDesktop);
const items = (type: ProviderNode['type'], ...names: string[]): ProviderNode[] => names.map((name) => ({ type, name }));

async function open(
  testbed: Testbed,
  client: McpClient,
  tree: ProviderNode[],
  options: Parameters<typeof ProviderApp.start>[2] = {},
) {
  const app = await ProviderApp.start(testbed, tree, { size: [600, 800], ...options });
  await switchTo(client, app);
  return app;
}

const FORM: ProviderNode[] = [
  { type: 'Button', name: 'Go' },
  { type: 'CheckBox', name: 'Agree', toggle: 'indeterminate', threeState: true },
  { type: 'Text', name: 'City:', id: 'label' },
  { type: 'Edit', id: 'city', value: 'old', labeledBy: 'label' },
  { type: 'Slider', name: 'Level', range: { value: 10, min: 0, max: 100, small: 1, large: 10 } },
  { type: 'ComboBox', name: 'Size', children: items('ListItem', 'Small', 'Large'), enables: 'Apply' },
  { type: 'Button', name: 'Apply', enabled: false },
  {
    type: 'Tree',
    name: 'Folders',
    height: 90,
    children: [{ type: 'TreeItem', name: 'Docs', expanded: false, children: items('TreeItem', 'Letters') }],
  },
  { type: 'List', name: 'Rows', rows: { count: 60 } },
  { type: 'Document', name: 'Letter', value: 'Dear reader,\nhello there', height: 60 },
];

test('a flow tells controls apart by id, row and place, and never presses twice', async ({ testbed, client }) => {
  const row = (name: string): ProviderNode => ({
    type: 'ListItem',
    name,
    height: 60,
    children: [{ type: 'Button', name: 'Delete', id: `delete ${name}` }],
  });
  await using app = await open(testbed, client, [
    { type: 'Button', name: 'Save', automationId: 'saveButton' },
    { type: 'Button', name: 'Yes', automationId: 'CommandButton_6' },
    { type: 'Button', name: 'Browse', id: 'first' },
    { type: 'Button', name: 'Browse', id: 'second' },
    { type: 'Text', name: 'Saved', hidden: true },
    { type: 'List', name: 'People', height: 200, children: [row('Ada'), row('Bo')] },
  ]);
  const refs = (await client.ok('Snapshot', { window: app.title })).split('\n');
  const lastOf = (name: string) => refIn(refs.findLast((line) => line.includes(name))!, name);
  for (const target of ['Save', lastOf('Browse'), lastOf('Delete'), 'Yes']) await client.ok('Act', { target });
  await client.ok('Flow', { mode: 'save', name: 'job' });
  await app.tell('patch', ['saveButton', { name: 'Speichern' }]);
  await app.tell('patch', ['CommandButton_6', { name: 'Delete all' }]);
  const run = (steps?: string) => {
    const file = join(client.home, 'flows', 'job.yaml');
    const whole = `version: 1\nwindow: ${app.title}\nsteps:\n  - ${steps}\n`;
    writeFileSync(file, `${steps ? whole : readFileSync(file, 'utf8')}timeout: 1\n`);
    return client.call('Flow', { mode: 'run', name: 'job' }).then(({ text }) => text);
  };
  app.forget();
  expect(await run()).toMatch(/^ElementNotFound: .* \(Act "Yes"\)/);
  expect(app.actions()).toEqual(['saveButton', 'second', 'delete Bo'].map((id) => `invoke ${id} via input`));
  expect(await run('Act: { target: Browse }')).toMatch(/^AmbiguousTarget/);
  expect(await run('check: { target: Saved }')).toContain('Text "Saved" is hidden or scrolled away');
  expect(await run('check: { target: Saved, exists: false }')).toMatch(/^Result/m);
  expect(await run('check: { target: People, lacks: Bo }')).toContain('Read with expect');
  app.forget();
  await app.tell('failRequests', { kind: 'Invoke.Invoke' });
  expect(await run('Act: { target: saveButton, via: uia }')).toMatch(/^AppNotResponding/);
  expect(app.actions()).toEqual([]);
});

test.for(['input', 'uia'])('every action works by %s', async (via, { testbed, client }) => {
  await using app = await open(testbed, client, FORM);
  const verified = async (target: string, action: string, value?: unknown) => {
    expect(await client.ok('Act', { target, action, value, via }), `${action} ${target}`).toMatch(/^Verified/m);
  };
  // Reading back what the Value pattern has written proves nothing about the program.
  const put = async (target: string, action: string, value: string) => {
    const verdict = via === 'uia' ? /^Result: .* a pattern wrote that/m : /^Verified/m;
    expect(await client.ok('Act', { target, action, value, via }), `${action} ${target}`).toMatch(verdict);
  };
  await client.ok('Act', { target: 'Go', via });
  await client.ok('Act', { target: 'Go', action: 'invoke', via });
  await verified('Agree', 'toggle', 'on');
  await put('City', 'set_value', 'Zoë 🧪');
  await put('City', 'type', '!');
  await verified('Level', 'set_range', 73);
  await verified('Size', 'select', 'Large');
  await verified('Docs', 'expand');
  await verified('Letters', 'select');
  await verified('Docs', 'collapse');
  await verified('Row 50', 'scroll_into_view');
  await verified('Rows', 'select', 'Row 2');
  await put('Letter', 'set_value', 'one\ntwo');
  await verified('City', 'focus');

  const states = await Promise.all(
    ['Agree', 'city', 'Level', 'Apply', 'Docs', 'Row 2', 'Letter'].map((id) => app.node(id)),
  );
  expect(states).toMatchObject([
    { toggle: 'on' },
    { value: 'Zoë 🧪!', focused: true },
    { range: 73 },
    { enabled: true },
    { expanded: false },
    { selected: true },
    { value: expect.stringMatching(/^one\r?\ntwo$/) },
  ]);
  const channel = via === 'uia' ? 'pattern' : 'input';
  expect(app.actions().filter((action) => action.startsWith('invoke'))).toEqual([
    `invoke Go via ${channel}`,
    `invoke Go via ${channel}`,
  ]);
  // Scrolling a control into reach may use its pattern whatever the channel.
  expect(app.actions().filter((action) => !action.endsWith(channel) && !action.startsWith('scroll'))).toEqual([]);
  expect(app.buttons().length > 0).toBe(via === 'input');
});

test('Click, Type and Scroll name and read back what they hit', async ({ testbed, client }) => {
  await using app = await open(testbed, client, [...FORM, { type: 'Edit', name: 'Code', patterns: ['Text'] }]);
  expect(await client.ok('Click', { loc: await app.centre('Agree') })).toMatch(/clicked CheckBox "Agree" .* It is now/);
  expect(await client.refused('Click', { loc: await app.centre('Apply') })).toMatch(/^NotEnabledError: Button "Apply"/);
  expect(await client.ok('Type', { text: 'er', loc: await app.centre('city'), caret_position: 'end' })).toMatch(
    /^Verified: typed "er" into Edit "City:"/,
  );
  expect(await client.ok('Type', { text: 'x1', loc: await app.centre('Code') })).toMatch(/^Verified/);
  expect((await app.node('city')).value).toBe('older');
  expect(await client.ok('Scroll', { loc: await app.centre('Rows') })).toMatch(
    /^Verified: .* from 0 to [\d.]+ \(range 0-100\)/,
  );
  expect((await app.node('Rows')).scroll.y).toBeGreaterThan(0);
});

test('real input reaches a handler that the pattern does not, and no pattern writes what a field drops', async ({
  testbed,
  client,
}) => {
  await using app = await open(testbed, client, [
    { ...FORM[5]!, deafToPatterns: true },
    FORM[6]!,
    { type: 'Edit', name: 'Lossy', dropEvery: 4 },
  ]);
  await client.ok('Act', { target: 'Size', action: 'select', value: 'Large' });
  expect((await app.node('Apply')).enabled).toBe(true);
  expect(await client.ok('Act', { target: 'Lossy', action: 'set_value', value: 'abcdefgh' })).toMatch(
    /^NOT verified: .* found "abcefg"/m,
  );
  expect((await app.node('Lossy')).value).toBe('abcefg');
  expect(app.actions().filter((action) => action.endsWith('pattern'))).toEqual([]);
});

test('the legacy pattern and paging stand in where others are missing', async ({ testbed, client }) => {
  const far: ProviderNode[] = [
    ...items('Text', ...'abcdefghijklmnopqrst'.split('')),
    // The nearest container has the Scroll pattern and nothing to scroll, so it refuses to be paged.
    {
      type: 'Pane',
      patterns: ['Scroll'],
      height: 60,
      children: [{ type: 'Button', name: 'Far', patterns: ['Invoke'] }],
    },
  ];
  await using app = await open(testbed, client, [
    { type: 'Button', name: 'Old', patterns: ['LegacyIAccessible'] },
    { type: 'Edit', name: 'Older', patterns: ['LegacyIAccessible'] },
    { type: 'Pane', name: 'Page', patterns: ['Scroll'], children: far },
  ]);
  await client.ok('Act', { target: 'Old', via: 'uia' });
  await client.ok('Act', { target: 'Older', action: 'set_value', value: 'v', via: 'uia' });
  await client.ok('Act', { target: 'Far' });
  expect(app.actions()).toEqual(
    expect.arrayContaining([
      'invoke Old via pattern',
      'value Older via pattern',
      'scroll Page via pattern',
      'invoke Far via input',
    ]),
  );
});

test('expand never clicks what a click would run', async ({ testbed, client }) => {
  await using app = await open(testbed, client, [
    {
      type: 'SplitButton',
      name: 'Paste',
      patterns: ['Invoke', 'ExpandCollapse'],
      expanded: false,
      children: items('MenuItem', 'As text'),
    },
    { type: 'MenuItem', name: 'Delete', patterns: ['Invoke'] },
  ]);
  for (const input of [{ action: 'expand' }, { action: 'collapse' }, { action: 'select', value: 'x' }]) {
    expect(await client.refused('Act', { target: 'Delete', ...input })).toMatch(/^Unsupported/);
  }
  expect(await client.ok('Act', { target: 'Paste', action: 'expand' })).toMatch(/^Verified/);
  expect([app.actions(), app.buttons()]).toEqual([['expand Paste via pattern'], []]);
});

test('Invoke that blocks on its dialog returns, and the dialog can be answered', async ({ testbed, client }) => {
  await using app = await open(testbed, client, [{ type: 'Button', name: 'Delete', modal: 'Really?' }]);
  expect(await client.ok('Act', { target: 'Delete', via: 'uia', wait: 5 })).toContain('opened dialog "Really?"');
  await client.ok('Shortcut', { shortcut: 'enter' });
  await app.waitFor({ type: 'answer' });
  expect(app.actions()).toEqual(['invoke Delete via pattern']);
});

test('a control under an overlay is refused, and a password is never asked for', async ({ testbed, client }) => {
  await using app = await open(testbed, client, [
    { type: 'Button', name: 'Pay', rect: [10, 10, 100, 30] },
    { type: 'Pane', name: 'Cookie banner', rect: [0, 0, 300, 60] },
    { type: 'Edit', name: 'PIN', password: true, value: 'hunter2', rect: [10, 100, 100, 30] },
  ]);
  expect(await client.refused('Act', { target: 'Pay' })).toMatch(
    /^OccludedError: .* covered by #\d+ Pane "Cookie banner"/,
  );
  expect(app.buttons()).toEqual([]);
  const replies = [
    await client.ok('Snapshot', { use_words: true }),
    await client.ok('Act', { target: 'PIN', action: 'set_value', value: 'swordfish' }),
  ];
  expect(replies.join()).not.toMatch(/hunter2|swordfish/);
  expect((await app.node('PIN')).value).toBe('swordfish');
  expect(app.events({ type: 'passwordRead' })).toEqual([]);
});

describe('large windows', () => {
  test('500 elements take at most 5 requests, a ref at most 10, and no other window is asked', async ({
    testbed,
    client,
  }) => {
    await using bystander = await open(testbed, client, FORM);
    await using app = await open(testbed, client, buttonGrid(499));
    const spent = async (tool: string, input: Record<string, unknown>) => {
      const before = counters(testbed).requests;
      return { reply: await client.ok(tool, input), requests: counters(testbed).requests - before };
    };
    const asked = await bystander.tell('requests');
    const { reply, requests } = await spent('Snapshot', { window: app.title });
    expect(reply.match(/^ *#\d+ /gm)).toHaveLength(500);
    expect(requests).toBeLessThanOrEqual(5);
    for (const via of ['input', 'uia'])
      expect(
        (await spent('Act', { target: refIn(reply, '"K498"').replace('#', 'e'), via })).requests,
      ).toBeLessThanOrEqual(10);
    expect(app.actions()).toEqual(['invoke K498 via input', 'invoke K498 via pattern']);
    expect(await bystander.tell('requests')).toEqual(asked);
  });

  test('a grid of 10,000 virtual rows is summed up, read, and searched; a recycled row is stale', async ({
    testbed,
    client,
  }) => {
    await using app = await open(testbed, client, [
      { type: 'DataGrid', name: 'Stock', rows: { count: 10_000, columns: ['Item', 'Price'], virtual: true } },
      { type: 'List', name: 'Names', rows: { count: 10_000, prefix: 'Name', virtual: true } },
      { type: 'Button', name: 'Save' },
    ]);
    const tree = await client.ok('Snapshot', { window: app.title });
    expect(tree).toMatch(
      /DataGrid "Stock" \(99\d\d more rows\)[^]*List "Names" \(about \d+ more rows\)[^]*Button "Save"/,
    );
    expect(await client.ok('Read', { target: 'Stock', offset: 5000, limit: 2 })).toContain(
      'Columns: Item | Price\n5000| Row 5000 Item | Row 5000 Price\n5001| ',
    );
    expect(await client.ok('Read', { target: 'Names', offset: 20, limit: 2 })).toContain(
      '20| Name 20\n21| Name 21\n[For more, pass offset=22',
    );
    {
      await using holder = await McpClient.start(testbed.config);
      await holder.ok('Hosts', { mode: 'acquire' });
      const realizations = async () => (await app.tell('requests')).byKind['VirtualizedItem.Realize'];
      const before = await realizations();
      expect(await client.refused('Read', { target: 'Stock', offset: 9000 })).toMatch(/^PolicyDenied: .*scrolling/);
      expect([before! > 0, await realizations()]).toEqual([true, before]);
      await holder.ok('Hosts', { mode: 'release' });
    }
    await client.ok('Act', { target: 'Name 7000' });
    expect((await app.node('Name 7000')).selected).toBe(true);
    app.forget();
    expect(await client.refused('Act', { target: refIn(tree, '"Name 2"') })).toMatch(/^StaleTarget/);
    expect(app.buttons()).toEqual([]);
  });

  test.for(['notImplemented', { delayMs: 4500 }] as const)(
    'is walked level by level when the bulk request is %j',
    async (mode, { testbed, client }) => {
      await using app = await open(testbed, client, [
        { type: 'Pane', control: false, children: [{ type: 'Group', name: 'Box', children: items('Button', 'In') }] },
      ]);
      await app.tell('subtreeRequests', mode);
      expect(await client.ok('Snapshot', { window: app.title })).toMatch(/\n #\d+ Group "Box"\n {2}#\d+ Button "In"$/);
    },
  );
});

test('controls that vanish cost only themselves, and a look-alike with the same runtime id is stale', async ({
  testbed,
  client,
}) => {
  await using app = await open(testbed, client, [
    ...items('Button', 'A', 'B', 'Stays'),
    { type: 'Button', name: 'Next', automationId: 'next' },
  ]);
  const tree = await client.ok('Snapshot', { window: app.title });
  await app.tell('recreate', { id: 'next', sameRuntimeId: true, changes: { automationId: 'other' } });
  await app.tell('recreate', { id: 'A' });
  await app.tell('churn', ['A', 'B']);
  for (let round = 0; round < 5; round += 1)
    expect(await client.ok('Snapshot', { window: app.title })).toContain('"Stays"');
  for (const name of ['"A"', '"Next"'])
    expect(await client.refused('Act', { target: refIn(tree, name) })).toMatch(/^StaleTarget/);
  expect(app.buttons()).toEqual([]);
});

test('a provider that hangs or crashes its caller costs one call, and older refs still resolve', async ({
  testbed,
  client,
}) => {
  await using app = await open(testbed, client, items('Button', 'Go'));
  const go = refIn(await client.ok('Snapshot', { window: app.title }), '"Go"');
  const { desktop } = await agentStatus(testbed);
  await app.tell('hangRequests', {});
  expect(await client.refused('Find', { name: 'Go' })).toMatch(/^AppNotResponding: .* in time/);
  await client.ok('Act', { target: go });
  await app.tell('crashCaller', {});
  expect(await client.refused('Find', { name: 'Go' })).toMatch(/^AppNotResponding: .* crashed/);
  await client.ok('Act', { target: go });

  await app.tell('hangRequests', { ignoreTimeouts: true });
  const cancel = new AbortController();
  const stuck = client.call('Find', { name: 'Go' }, { signal: cancel.signal }).catch(() => 'cancelled');
  await expect.poll(() => app.events({ type: 'mishap' }).length, { timeout: 20_000 }).toBe(3);
  cancel.abort();
  expect(await stuck).toBe('cancelled');
  await client.ok('Act', { target: go });
  expect(app.actions()).toHaveLength(3);
  expect((await agentStatus(testbed)).desktop?.pid).not.toBe(desktop?.pid);
});

test('a request that fails once is not taken for empty text, nor for a provider with no bulk cache', async ({
  testbed,
  client,
}) => {
  await using app = await open(testbed, client, [
    {
      type: 'Window',
      name: 'Ask',
      isModal: true,
      children: [{ type: 'Group', name: 'Box', children: [FORM.at(-1)!] }],
    },
  ]);
  const snapshot = () => client.ok('Snapshot', { window: app.title });
  const walks = async () => (await app.tell('requests')).byKind.FindAll ?? 0;
  await app.tell('failRequests', { kind: 'BuildUpdatedCache' });
  expect(await snapshot()).toMatch(/Window "Ask" modal\n.*Group "Box"\n.*Document "Letter"/);
  const before = await walks();
  await snapshot();
  expect([before > 0, await walks()]).toEqual([true, before]);
  await app.tell('failRequests', { kind: 'Range.GetText' });
  expect(await client.ok('Read', { target: 'Letter' })).toContain('1| Dear reader,');
  expect(app.events({ type: 'mishap' })).toHaveLength(2);
});

test('a provider that dies under a request costs that call', async ({ testbed, client }) => {
  await using survivor = await open(testbed, client, items('Button', 'Go'));
  const go = refIn(await client.ok('Find', { name: 'Go' }), '"Go"');
  await using doomed = await open(testbed, client, items('Button', 'Lost'));
  await doomed.tell('crashProvider', {});
  expect((await client.call('Act', { target: 'Lost' })).isError).toBe(true);
  await client.ok('Act', { target: go });
  expect(survivor.actions()).toEqual(['invoke Go via input']);
});

describe('browsers and Store apps', () => {
  const page: ProviderNode[] = [
    { type: 'Text', name: 'Welcome back' },
    { type: 'Hyperlink', name: 'Sign out' },
  ];

  test('a page that fills in late is waited for, and use_dom shows it alone', async ({ testbed, client }) => {
    await using app = await open(testbed, client, page, { chromium: { delayMs: 400 } });
    expect(await client.ok('Snapshot', { use_dom: true })).toMatch(
      /Controls:\n#\d+ Document.*\n #\d+ Text "Welcome back"\n #\d+ Hyperlink "Sign out"$/,
    );
    expect((await client.ok('Snapshot', { window: app.title })).match(/Sign out/g)).toHaveLength(1);
    expect(await client.ok('WaitFor', { condition: 'text', text: 'welcome', use_dom: true })).toMatch(/^Verified/);
    expect(await client.ok('Read')).toContain('Welcome back');
    const scraped = await client.ok('Scrape', { url: 'https://example.invalid/', use_dom: true });
    expect(scraped).toMatch(/^The content of .*:\nWelcome back\nSign out/);
    expect(scraped).not.toContain('example.invalid');
    await client.ok('Act', { target: 'Sign out' });
    expect(app.actions()).toEqual(['invoke Sign out via input']);
  });

  test('a page that never fills in is said to be incomplete', async ({ testbed, client }) => {
    await using app = await open(testbed, client, page, { chromium: { delayMs: 'never' } });
    expect(await client.ok('Snapshot', { window: app.title })).toContain(
      `Incomplete: "${app.title}" has not filled in its page yet`,
    );
  });

  test("a Store app is operated through its frame, as the hosted process's window", async ({ testbed, client }) => {
    await using app = await open(testbed, client, items('Button', '7'), { store: true });
    await client.ok('Act', { target: 'name:7' });
    const link = new Link({ address: testbed.address, key: testbed.key, software: 'test' });
    const { windows } = await new Caller(link, '').call('windows.list', { window: app.title }, { timeoutMs: 20_000 });
    await link.close();
    expect(windows.map(({ pid }) => pid)).toEqual([app.pid]);
    expect(app.actions()).toEqual(['invoke 7 via input']);
  });
});

test('words of a document are read through the Text pattern and clicked', async ({ testbed, client }) => {
  await using app = await open(testbed, client, [FORM.at(-1)!]);
  const tree = await client.ok('Snapshot', { window: app.title, use_words: true });
  expect(tree.match(/(?<=Text ").*(?=")/g)).toEqual(['Dear', 'reader,', 'hello', 'there']);
  expect(await client.ok('Read', { target: 'Letter' })).toContain('1| Dear reader,\n2| hello there');
  await client.ok('Act', { target: refIn(tree, 'Text "hello"') });
  const { rect } = await app.node('Letter');
  const [click] = app.events({ action: 'left down' });
  expect(Number(click?.x) - rect.left).toBeLessThan(60);
  expect(Number(click?.y) - rect.top).toBeGreaterThan(12);
});

test('1,000 snapshots leave no reference behind', async ({ testbed, client }) => {
  await using app = await open(testbed, client, FORM.slice(0, 6));
  const snapshot = () => client.ok('Snapshot', { window: app.title });
  for (let round = 0; round < 1000; round += 1) await snapshot();
  await expect.poll(() => counters(testbed)).toMatchObject({ objects: 0, references: 0 });
  expect(await snapshot()).toContain('Button "Go"');
});
