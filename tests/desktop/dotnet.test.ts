import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, SERVER_ENTRY } from '@deskwire/testing/checkout';
import { McpClient } from '@deskwire/testing/testbed/client';
import { runServer } from '@deskwire/testing/testbed/command';
import { type DotNetApp, startDotNetApp } from '@deskwire/testing/testbed/dotnet-app';
import { HttpProcess, httpClient } from '@deskwire/testing/testbed/http-server';
import type { Testbed } from '@deskwire/testing/testbed/testbed';
import { expect } from 'vitest';
import { test as base, refIn, switchTo } from './harness.ts';

const test = base.extend<{ form: DotNetApp }>({
  form: [
    async ({ testbed }, use) => {
      await using form = await startDotNetApp(testbed, 'winforms', { title: 'Form1' });
      await use(form);
    },
    { scope: 'file' },
  ],
});

/** Drafts a profile from a window, and gives its text and a client of a server that offers it. */
async function drafted({ config, machine }: Testbed, window: string, env?: Record<string, string>) {
  const file = join(machine.scratch, `${window}.yaml`);
  const { status, stderr } = await runServer([
    'profile',
    'init',
    '--window',
    window,
    '--out',
    file,
    '--config',
    config,
  ]);
  expect([status, stderr]).toEqual([0, '']);
  const client = await McpClient.connect(
    [SERVER_ENTRY, 'serve', '--config', config, '--profile', file, '--no-builtin-tools'],
    env,
  );
  return Object.assign(client, { text: readFileSync(file, 'utf8') });
}

test('WinForms is operated with no change to the app', async ({ client, form: app }) => {
  await switchTo(client, app);
  const act = (target: string, action = 'click', more = {}) => client.ok('Act', { target, action, ...more });

  const box = refIn(await client.ok('Find', { automation_id: 'textBox1' }), 'Edit');
  expect(await act(box, 'set_value', { value: 'Zoë 测试' })).toMatch(/^Verified/);
  expect(await client.ok('Read', { target: 'textBox1' })).toContain('1| Zoë 测试');
  await act('Greet');
  expect(await app.waitFor({ target: 'button1' })).toMatchObject({ text: 'Zoë 测试' });

  expect(await act('Loud', 'toggle', { value: 'on' })).toMatch(/^Verified/m);
  expect(await act('Amount', 'set_range', { value: 12 })).toMatch(/^Verified/m);
  expect(await act('comboBox1', 'select', { value: 'Coffee', via: 'uia' })).toMatch(/^Verified/m);
  expect(await app.waitFor({ target: 'comboBox1' })).toMatchObject({ text: 'Coffee' });
  expect(await app.tell('state')).toMatchObject({ loud: true, amount: 12 });
  expect(await act('Loud', 'toggle', { via: 'uia' })).toMatch(/^Verified: .* unchecked/m);

  expect(await client.ok('Read', { target: 'dataGridView1' })).toMatch(
    /Columns: City \| People\n1\| Oslo \| 700\n2\| Lima \| 9000\n3\| Pune \| 3100$/,
  );
  const tree = await client.ok('Snapshot', { window: app.title });
  await act('City');
  expect(await client.ok('Read', { target: 'dataGridView1' })).toContain('1| Lima');
  expect(await client.refused('Act', { target: refIn(tree, '"700"') })).toMatch(/^StaleTarget/);

  await act('File');
  expect(await client.ok('Snapshot', { window: app.title })).toMatch(/Menu.*\n +#\d+ MenuItem "Export\.\.\."/);
  await act('Export');
  await app.waitFor({ target: 'export' });

  await act('Ask', 'invoke', { via: 'uia' });
  await client.ok('WaitFor', { condition: 'active_window', text: 'Confirm' });
  await act('Yes');
  expect(await app.waitFor({ type: 'answer' })).toMatchObject({ yes: true });
  expect(await app.tell('state')).toMatchObject({ loud: false });
});

test('the example profile gives the form three tools, over Streamable HTTP', async ({ testbed, form }) => {
  const profile = join(ROOT, 'examples', 'winforms.profile.yaml');
  const flags = ['--profile', profile, '--no-builtin-tools', '--transport', 'streamable-http'];
  await using server = await HttpProcess.serve([...flags, '--config', testbed.config]);
  await using client = await httpClient(
    server.url,
    (await server.entry()).headers.Authorization.replace('Bearer ', ''),
  );
  expect(new URL(server.url).pathname).toBe('/mcp');
  expect((await client.mcp.listTools()).tools).toMatchObject([
    { name: 'GetTextBoxContent', annotations: { readOnlyHint: true } },
    { name: 'SetTextBoxContent', inputSchema: { properties: { newText: { type: 'string' } }, required: ['newText'] } },
    { name: 'ClickButton' },
  ]);
  form.forget();
  const newText = `007 "Zoë" {ENTER} $(whoami) \${newText} #12`;
  expect(await client.ok('SetTextBoxContent', { newText })).toMatch(/^1\. Verified/m);
  await client.ok('ClickButton');
  expect(await form.waitFor({ target: 'button1' })).toMatchObject({ text: newText });
  expect(await client.ok('GetTextBoxContent')).toBe(newText);
  await client.ok('SetTextBoxContent', { newText: '' });
  expect(await form.tell('state')).toMatchObject({ text: '' });
  expect(await client.ok('GetTextBoxContent')).toBe('(empty)');
  expect(form.events({ target: 'button1' })).toHaveLength(1);
});

test('a profile that is drafted from the form works as it is', async ({ testbed, form }) => {
  await using client = await drafted(testbed, form.title);
  form.forget();
  await client.ok('SetTextBox1', { text: 'drafted' });
  await client.ok('SetLoud', { checked: true });
  await client.ok('SetAmount', { number: 7 });
  await client.ok('SelectComboBox1', { item: 'Tea' });
  await client.ok('ClickGreet');
  expect(await form.waitFor({ target: 'button1' })).toMatchObject({ text: 'drafted' });
  expect(form.events({ target: 'comboBox1' }).at(-1)).toMatchObject({ text: 'Tea' });
  expect(await form.tell('state')).toMatchObject({ loud: true, amount: 7 });
  const read = await Promise.all(['GetTextBox1', 'GetAmount', 'GetComboBox1'].map((tool) => client.ok(tool)));
  expect(read).toEqual(['drafted', '7', 'Tea']);
  expect(await client.ok('GetLoud')).toMatch(/CheckBox "Loud".* checked/);
  expect(await client.ok('ReadDataGridView1')).toContain('Pune | 3100');
});

// It is the last on this form, since the long grid slows every later walk.
test('a long WinForms grid shows the rows that it has scrolled to', async ({ client, form }) => {
  await switchTo(client, form);
  await client.ok('Act', { target: 'Fill' });
  await form.waitFor({ target: 'fill' });
  expect(await client.ok('Snapshot', { window: form.title })).toContain('"Quito"');
});

test('a draft holds nothing that a field does, and tells namesakes apart', async ({ testbed, app }) => {
  await app.tell('setText', ['password', 'the old password']);
  await app.tell('setText', ['name', 'a private name']);
  for (const button of ['ask', 'submit'] as const) await app.tell('setText', [button, '“${É}: #1”']);
  await using client = await drafted(testbed, app.title, { FLOW_PASSWORD: 'the new password' });
  expect(client.text).not.toMatch(/old password|private name/);
  expect(client.text).not.toContain('SetSerial');
  expect(await client.ok('EnterPassword')).not.toContain('new password');
  await client.ok('SelectItems', { item: 'Item 3' });
  await client.ok('ClickE1');
  await app.waitFor({ type: 'notify', target: 'submit' });
  expect(await app.tell('state')).toMatchObject({ password: 'the new password' });
  expect(client.text).toContain('ClickE1_2:');
});

test('WPF is operated through its own UI Automation provider', async ({ testbed, client }) => {
  await using app = await startDotNetApp(testbed, 'wpf');
  await switchTo(client, app);
  const tree = await client.ok('Snapshot', { window: app.title });
  expect(tree).toMatch(/#\d+ Edit.*\n #\d+ Button "Search"\n #\d+ Button "Stop" disabled/);
  expect(await client.refused('Act', { target: 'Stop' })).toMatch(/^NotEnabledError/);
  expect(app.events({ type: 'mouse' })).toEqual([]);
  await client.ok('Act', { target: 'City', action: 'set_value', value: 'Tromsø' });
  await client.ok('Act', { target: refIn(tree, '"Search"') });
  expect(await app.waitFor({ target: 'Go' })).toMatchObject({ text: 'Tromsø' });
  const [, x, y] = /at \((\d+),(\d+)\)/.exec(await client.ok('Find', { name: 'Search' }))!;
  expect(await client.ok('Click', { loc: [x, y] })).toContain('clicked Button "Search"');
});
