import { startDotNetApp } from '@deskwire/testing/testbed/dotnet-app';
import { expect } from 'vitest';
import { refIn, switchTo, test } from './harness.ts';

test('WinForms is operated with no change to the app', async ({ testbed, client }) => {
  await using app = await startDotNetApp(testbed, 'winforms');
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

  await act('Fill');
  await app.waitFor({ target: 'fill' });
  expect(await client.ok('Snapshot', { window: app.title })).toContain('"Quito"');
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
