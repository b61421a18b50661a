import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { MemoryWindow } from '@deskwire/testing/memory/desktop';
import { expect } from 'vitest';
import { type Box, section } from '../fleet/harness.ts';
import { FAIL, flow, test as base, type } from './harness.ts';

const test = base.extend('box', async ({ rack }) => {
  const box = await rack.box();
  rack.write(section('a', box));
  return box;
});

const ENTER = 'steps: [Shortcut: { shortcut: enter }]';

/** Makes the editor show a modal dialog whenever `trigger` is typed. Any key closes it, unless it is `stubborn`. */
function asks(box: Box, trigger: string, { title = 'Refused', stubborn = false } = {}) {
  const { desktop, window } = box;
  const shown: MemoryWindow[] = [];
  const show = () => {
    window.enabled = false;
    const content = { text: 'On credit\nhold.', buttons: ['OK'] };
    shown.push(desktop.open(title, { kind: 'dialog', owner: window.handle, pid: window.pid, content }));
  };
  desktop.onSend = () => {
    const last = shown.at(-1);
    if (last && !window.enabled && last.received.length > 0 && !stubborn) {
      desktop.close(last);
      window.enabled = true;
    }
    if (window.enabled && box.typed.split(trigger).length - 1 > shown.length) show();
  };
  return { shown, show, answers: () => shown.map(({ received }) => received.length / 2) };
}

test('a flow that leaves a dialog open fails, and the rows after it stay untouched', async ({ box, project }) => {
  const app = asks(box, 'B');
  const file = project.write('f.yaml', flow([type('${name}')], 'params: { name: }'));
  const flags = {
    each: project.write('rows.csv', 'name\nA\nB\nC\n'),
    html: project.path('r.html'),
    junit: project.path('j.xml'),
  };
  const { output } = await project.run(file, flags);
  expect([box.typed, app.answers()]).toEqual(['AB', [0]]);
  expect(output).toMatch(
    /Host "a" is not used again.* after f \[line 3\], dialog "Refused".*1 failed, 1 got no host, 1 passed/s,
  );
  expect(output).not.toContain('--redo 4');
  for (const text of [output, project.read('r.html'), project.read('j.xml')])
    expect(text).toMatch(
      /the check after the last step at .*UnexpectedDialog: dialog .*On credit\\nhold.* no step expected it/s,
    );
  expect(project.read('j.xml')).toMatch(/<failure type="UnexpectedDialog".*1\. Type: passed \(Result\)/s);

  box.desktop.close(app.shown[0]!);
  box.window.enabled = true;
  expect((await project.run(file, { ...flags, resume: true })).output).toContain(
    '1 held back, 1 passed, 1 done earlier',
  );
  expect(box.typed).toBe('ABC');
});

test('the rows of a blocked host go to another', async ({ rack, project }) => {
  const [a, b] = await rack.pair();
  const stuck = asks(a, 'never');
  stuck.show();
  const file = project.write('f.yaml', flow([type('${name}')], 'params: { name: }', 'timeout: 0', 'window: Editor'));
  const flags = { each: project.write('rows.csv', 'name\n1\n2\n3\n4\n5\n'), host: ['a', 'b'] };
  expect((await project.run(file, flags)).output).toMatch(/changed nothing.*1 failed, 4 passed/s);
  await project.run(file, { ...flags, host: ['b'], resume: true });
  expect([Array.from(b.typed).toSorted().join(''), stuck.answers()]).toEqual(['12345', [0]]);
});

test('a dialog that the teardown brings up fails the flow, and so does a program that stays busy', async ({
  box,
  project,
}) => {
  const app = asks(box, 'z');
  const late = await project.run(project.write('f.yaml', flow([type('a')], 'teardown:', type('z'))));
  expect(late.output).toMatch(/after the last teardown step.*UnexpectedDialog.*Its steps passed/s);
  box.desktop.close(app.shown[0]!);
  box.window.enabled = true;
  box.desktop.onSend = () => undefined;
  const onOutput = (text: string) => (box.window.hung ||= text.includes('1. Type: passed'));
  const busy = await project.run(project.write('f.yaml', flow([type('b')], 'timeout: 3')), {}, { onOutput });
  expect(busy.output).toMatch(/AppNotResponding: "Editor" .* is still busy after 3 s/);
});

test('a handler answers between steps, during a wait and at the end', async ({ box, project }) => {
  const app = asks(box, '!', { title: 'Editor' });
  const steps = [
    type('a!'),
    type('b'),
    '- WaitFor: { condition: active_window, window_name: Done, timeout: 50 }',
    type('c!'),
  ];
  const handlers = `dialogs: [{ title: Other, answer: No }, { text: credit hold, ${ENTER} }]`;
  const run = project.start(project.write('f.yaml', flow(steps, handlers)), { html: project.path('r.html') });
  await run.says('2. Type: passed');
  const { onSend } = box.desktop;
  box.window.received.push({ kind: 'character', unit: 33, down: true });
  onSend();
  await expect.poll(app.answers, { timeout: 20_000 }).toEqual([1, 1]);
  box.desktop.open('Done');
  expect([(await run.ended).status, box.typed, app.answers()]).toEqual([0, 'a!b!c!', [1, 1, 1]]);
  expect(project.read('r.html').match(/<td>dialog 2<td>Shortcut [^<]*On credit/g)).toHaveLength(3);
});

test('a dialog that a step names as its window is left to that step', async ({ box, project }) => {
  const app = asks(box, '!');
  const steps = [type('!'), '- Shortcut: { shortcut: escape, window: Refused }'];
  const { output } = await project.run(project.write('f.yaml', flow(steps, `dialogs: [{ title: refused, ${ENTER} }]`)));
  expect(output).toContain('1 passed');
  expect([output.includes('dialog 1'), app.answers()]).toEqual([false, [1]]);
});

test('a handler can fail its row, and the next row still runs', async ({ box, project }) => {
  const app = asks(box, 'B');
  const handlers = `dialogs: [{ title: Refused, fail: true, ${ENTER} }]`;
  const file = project.write('f.yaml', flow([type('${name}'), type(';')], 'params: { name: }', handlers));
  const { output } = await project.run(file, { each: project.write('rows.csv', 'name\nB\nC\n') });
  expect(output).toMatch(/dialog handler 1 .*CheckFailed: dialog "Refused" .*On credit.*1 failed, 1 passed/s);
  expect([box.typed, app.answers()]).toEqual(['BC;', [1]]);
});

test('a handler is never run twice for one dialog, nor without end', async ({ box, project }) => {
  const handlers = `dialogs: [{ title: Refused, ${ENTER} }]`;
  const file = project.write('f.yaml', flow([type('!'), type('no')], handlers, 'timeout: 0', 'teardown:', FAIL));
  const app = asks(box, '!', { stubborn: true });
  expect((await project.run(file)).output).toContain('is still open after its handler has run');
  expect([box.typed, app.answers()]).toEqual(['!', [1]]);

  box.desktop.onSend = () => {
    box.desktop.close(app.shown.at(-1)!);
    app.show();
  };
  expect((await project.run(file)).output).toContain('LimitExceeded: handlers have answered 50 dialogs');
  expect([box.typed, app.shown.length]).toEqual(['!', 51]);
});

test('a Batch does not answer a dialog, and does not fail for one that it leaves open', async ({ rack, box }) => {
  const app = asks(box, '!');
  const run = rack.client();
  const enter = { tool: 'Shortcut', args: { shortcut: 'enter' } };
  const ask = { tool: 'Type', args: { text: '!', window: 'Editor' } };
  expect(await run('Batch', { steps: [ask, enter] })).toMatch(/^UnexpectedDialog: step 2 of 2.*On credit/s);
  expect(app.answers()).toEqual([0]);
  await run('Shortcut', enter.args);
  expect(await run('Batch', { steps: [ask] })).toMatch(/^Result: 1 step ran/m);
  expect(app.answers()).toEqual([1, 0]);
});

test.for([
  [
    'a switch and a resize',
    '- App: { mode: switch, name: Editor }\n- App: { mode: resize, name: Editor, window_size: [300, 300] }',
    'untouched',
  ],
  ['keys that a dialog kept out', '- { Type: { text: x, window: Editor } }', 'untouched'],
  ['a nested flow that only looked', '- Flow: { mode: run, name: inner }', 'untouched'],
  ['a click that was refused', '- Click: { loc: [5000, 5000] }', 'untouched'],
  ['a close', '- App: { mode: close, name: Editor }', 'failed'],
  ['keys', type('x'), 'failed'],
])(
  'after %s, a failed row is in the journal as what it sent',
  async ([what = '', steps = '', state], { rack, box, project }) => {
    if (what.includes('dialog')) asks(box, 'never').show();
    mkdirSync(join(rack.home, 'flows'));
    writeFileSync(join(rack.home, 'flows', 'inner.yaml'), flow(['- App: { mode: list }']));
    const file = project.write('f.yaml', flow([steps, FAIL], 'params: { name: }', 'timeout: 0'));
    const { output } = await project.run(file, { each: project.write('rows.csv', 'name\nA\n') });
    expect(JSON.parse(project.read('rows.csv.journal').trim().split('\n').at(-1)!)).toMatchObject({ state });
    expect(output.includes('may have been submitted')).toBe(state === 'failed');
  },
);

test('changed compares with the text from just before the last step that acted', async ({ box, project }) => {
  box.desktop.onSend = () => (box.window.title = `Editor ${box.typed.replaceAll('-', '')}`);
  const check = (more = '', window = 'Editor') => `- check: { target: { window: ${window} }, changed: true${more} }`;
  const run = async (...steps: string[]) =>
    (await project.run(project.write('f.yaml', flow(steps, 'timeout: 0')))).output;
  const skipped = '- { Type: { text: x, window: Nowhere }, optional: true }';
  expect(await run(type('1'), skipped, '- App: { mode: list }', check(', contains: "1"'))).toContain('1 passed');
  expect(await run(type('2'), type('-'), check())).toContain(
    'expected the text to change, but it is still "Editor 12"',
  );
  expect(await run(type('3'), check(', contains: "9"'))).toContain('expected text with "9"');
  expect(await run(check())).toContain('no step has acted before this check');

  // Reading another window beforehand does not send the keys there.
  const other = box.desktop.open('Status');
  box.desktop.onSend = () => (other.title = `Status ${box.typed}`);
  expect(await run(type('4'), '- Type: { text: "5" }', check('', 'Status'))).toContain('1 passed');
  expect([box.typed, other.received]).toEqual(['12-345', []]);
  box.desktop.onSend = () => void box.desktop.open('Receipt');
  expect(await run(type('6'), check('', 'Receipt'))).toContain('1 passed');
});

test.for([
  ['dialogs: [{ answer: OK }]', 'must say which dialog'],
  ['dialogs: [{ title: A }]', 'needs either answer'],
  [`dialogs: [{ title: A, answer: OK, ${ENTER} }]`, 'needs either answer'],
  ['dialogs: [{ title: " ", answer: OK }]', 'would fit every dialog'],
  ['dialogs: [{ titel: A, answer: OK }]', 'Did you mean "title"'],
  ['dialogs: [{ title: A, steps: [Clik] }]', 'there is no tool "Clik"'],
  ['- { check: { target: A }, accept: B }', 'a check changes nothing'],
  ['- { Act: { target: A }, accept: { B: C } }', 'the name of a control or a list'],
])('a flow with %s does not start', async ([line = '', words = ''], { box, project }) => {
  const { status, output } = await project.run(project.write('f.yaml', flow([type('x'), line])));
  expect([status, box.typed, output]).toEqual([2, '', expect.stringMatching(new RegExp(`f\\.yaml:4: .*${words}`))]);
});
