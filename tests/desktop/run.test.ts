import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '@deskwire/testing/checkout';
import { runServer } from '@deskwire/testing/testbed/command';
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
