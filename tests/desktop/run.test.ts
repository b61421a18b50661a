import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '@deskwire/testing/checkout';
import { runServer } from '@deskwire/testing/testbed/command';
import { startDotNetApp } from '@deskwire/testing/testbed/dotnet-app';
import { expect } from 'vitest';
import { test } from './harness.ts';

test('the example flow passes, and leaves no Notepad behind', async ({ testbed, client }) => {
  const junit = join(testbed.machine.scratch, 'example.xml');
  const example = join(ROOT, 'examples', 'flows', 'notepad.yaml');
  const { status, stdout } = await runServer(['run', example, '--config', testbed.config, '--junit', junit]);
  expect(status, stdout).toBe(0);
  expect(readFileSync(junit, 'utf8')).toMatch(/tests="1" failures="0".*The file holds the text: passed.*Grüße from/s);
  expect(await client.ok('App', { mode: 'list' })).not.toContain('deskwire-example');
});

test('--each submits a form once for each row, through a failure and two resumes', async ({ testbed, app }) => {
  const { scratch } = testbed.machine;
  const [flow, rows, html] = [join(scratch, 'form.yaml'), join(scratch, 'rows.csv'), join(scratch, 'form.html')];
  writeFileSync(
    flow,
    `version: 1
window: ${app.title}
params: { name: , serial: A-1 }
steps:
  - Type: { label: Notes, text: '\${name};', caret_position: end }
  - Act: { target: Submit }
  - check: { target: Serial, equals: '\${serial}' }
    timeout: 0
`,
  );
  writeFileSync(rows, '\ufeffName;Serial\r\n007;\r\nZoë;B-2\r\n"a;b";\r\n');
  const run = (...flags: string[]) => runServer(['run', flow, '--each', rows, '--config', testbed.config, ...flags]);
  const submitted = () => app.events({ type: 'notify', target: 'submit', code: 0 }).length;

  const first = await run('--max-failures', '1', '--html', html);
  expect([first.status, submitted()], first.stdout).toEqual([1, 2]);
  expect(readFileSync(html, 'utf8')).toMatch(
    /form\.yaml:7.*<img alt="The screen at the failure".*Button &quot;Submit/s,
  );
  expect((await run()).status).toBe(2);
  expect((await run('--resume')).stdout).toContain('1 held back, 1 passed, 1 done earlier');
  expect((await run('--resume', '--mark-done', '3')).status).toBe(0);
  expect(await app.tell('state')).toMatchObject({ notes: '007;Zoë;a;b;' });
  expect(submitted()).toBe(3);
});

test('--each fills a form that pushes back, and the app saves only what the rows say', async ({ testbed, client }) => {
  await using app = await startDotNetApp(testbed, 'orders', { title: 'Orders' });
  const { scratch } = testbed.machine;
  const [flow, rows] = [join(scratch, 'order.yaml'), join(scratch, 'orders.csv')];
  const head = 'version: 1\nwindow: Orders\ntimeout: 5\n';
  writeFileSync(
    flow,
    `${head}params: { customer: , phone: , quantity: }
dialogs:
  - { title: Refused, answer: OK, fail: true }
  - { text: Save another, answer: 'Yes' }
steps:
  - Act: { target: Customer, action: set_value, value: '\${customer}' }
  - Act: { target: Phone, action: set_value, value: '\${phone}' }
  - Act: { target: Quantity, action: set_value, value: '\${quantity}' }
  - Act: { target: Save }
  - check: { target: status, changed: true, contains: Saved }
`,
  );
  const table = [
    'Ada,5550104477,3',
    'Debtor,5550100001,1',
    'Bulk,5550100002,500',
    'Short,call me,1',
    'Twin,5550109988,7',
    'Stranger,5550100003,1',
    'Zoe,5550101111,2',
  ];
  writeFileSync(rows, ['customer,phone,quantity', ...table].join('\n'));
  const run = (...flags: string[]) => runServer(['run', flow, '--config', testbed.config, ...flags]);
  const saved = () => app.events({ target: 'save' }).map(({ text }) => text);
  const answers = () => app.events({ type: 'answer' }).map(({ target, answer }) => `${target} ${String(answer)}`);

  const { stdout } = await run('--each', rows);
  expect(saved(), stdout).toEqual(['Ada|(555) 010-4477|3|', 'Twin|(555) 010-9988|7|']);
  expect(answers()).toEqual(['Refused OK', 'Duplicate Yes']);
  expect(stdout).toMatch(
    /on credit hold.*"500" and is now "100".*NOT verified.*Delete all records\?.*4 failed, 1 got no host, 2 passed/s,
  );
  await client.ok('Act', { window: 'Confirm', target: 'No' });
  expect((await run('--each', rows, '--resume')).stdout).toContain('4 held back, 1 passed, 2 done earlier');
  expect(saved().slice(2)).toEqual(['Zoe|(555) 010-1111|2|']);

  // Abroad empties City, which a flow must accept, and which a Batch is not verified after.
  const city = { window: 'Orders', target: 'City', action: 'set_value', value: 'Oslo' };
  const abroad = { window: 'Orders', target: 'Abroad', action: 'toggle' };
  const steps = [city, abroad].map((args) => ({ tool: 'Act', args }));
  expect(await client.refused('Batch', { steps })).toMatch(
    /^CheckFailed: all 2 steps ran, but Edit "City" .*"Oslo" and is now "".*Changed: /ms,
  );
  const moving = (...more: string[]) => {
    writeFileSync(
      flow,
      `${head}steps:\n- Act: ${JSON.stringify(city)}\n- Act: ${JSON.stringify(abroad)}\n${more.join('\n')}`,
    );
    return run();
  };
  expect((await moving()).stdout).toMatch(/after the last step.*CheckFailed: Edit "City" .*"accept:"/s);
  expect([(await moving('- Act: { target: Save }')).status, saved().length]).toEqual([1, 3]);
  expect((await moving('  accept: City', '- Act: { target: Save }')).status).toBe(0);
  expect((await moving('- Act: { target: Save }', '  accept: true')).status).toBe(0);
  expect(saved().slice(3)).toEqual(Array(2).fill('Zoe|(555) 010-1111|2|'));
});
