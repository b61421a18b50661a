import { changePolicy } from '@deskwire/win-agent/service/key-store';
import { expect } from 'vitest';
import { section } from '../fleet/harness.ts';
import { FAIL, flow, test, type, typedOn, waitFor } from './harness.ts';

const LAB = { host: ['tag:lab'] };
const GATED = [type('<'), waitFor('Go'), type('>')];

test('flows are spread over leased boxes at once, which are given back after a failure too', async ({
  rack,
  project,
}) => {
  const [a, b] = await rack.pair();
  for (const name of ['1', '2', '3']) project.write(`${name}.yaml`, flow(GATED));
  project.write('4.yaml', flow([FAIL]));
  const run = project.start(project.folder, LAB);
  await Promise.all([typedOn('<', a), typedOn('<', b)]);
  expect(await rack.client()('Hosts')).toMatch(/^2 hosts: 0 free, 2 held.*deskwire run/s);
  for (const box of [a, b]) box.desktop.open('Go');
  const { status, output } = await run.ended;
  expect([status, a.typed + b.typed]).toEqual([1, '<><><>']);
  expect(output).toMatch(/FAILED: 4 on .*\n {4}step 1 \(App list "Nowhere"\) at .*4\.yaml:3\n {4}CheckFailed/);
  expect(output).toContain('1 failed, 3 passed, in ');
  expect(await rack.client()('Hosts')).toMatch(/^2 hosts: 2 free/);
});

test('one flow takes one box, and --all-hosts runs it on each', async ({ rack, project }) => {
  const [a, b] = await rack.pair();
  const file = project.write('one.yaml', flow(GATED));
  const run = project.start(file, LAB);
  await typedOn('<', a, b);
  expect(await rack.client()('Hosts')).toMatch(/^2 hosts: 1 free, 1 held/);
  for (const box of [a, b]) box.desktop.open('Go');
  await run.ended;
  const before = [a.typed, b.typed];
  expect((await project.run(file, { ...LAB, allHosts: true })).status).toBe(0);
  expect([a.typed, b.typed]).toEqual(before.map((typed) => `${typed}<>`));
  b.stop();
  const { status, output } = await project.run(file, { ...LAB, allHosts: true });
  expect([status, output]).toEqual([1, expect.stringMatching(/No host could be had\. b: .*1 got no host, 1 passed/s)]);
  expect((await project.run(file, LAB)).status).toBe(0);
});

test('a busy box is waited for, as long as --wait says', async ({ rack, project }) => {
  const [a, b] = await rack.pair();
  const ann = rack.client();
  await ann('Hosts', { mode: 'acquire', host: 'a' });
  b.desktop.session.locked = true;
  const file = project.write('one.yaml', flow([type('x')]));
  const refused = await project.run(file, { ...LAB, wait: 0 });
  expect(refused.status).toBe(1);
  expect(refused.output).toMatch(/No host could be had\..* a: held by "ann"/);
  expect(refused.output).toContain('b: desktop locked');
  const run = project.start(file, LAB);
  await run.says('Cannot use a yet: held by "ann"');
  await ann('Hosts', { mode: 'release' });
  expect([(await run.ended).status, a.typed]).toEqual([0, 'x']);
});

test.for(['leases of their own', "a script's lease", 'a key that may not lease'])(
  'two runs on one box take turns, with %s',
  async (way, { rack, project }) => {
    const box = await rack.box();
    rack.write(section('a', box));
    if (way.includes('script')) await rack.command('Hosts', { mode: 'acquire' });
    if (way.includes('key')) changePolicy(box.home, 'test', { tools: ['Type', 'App'] });
    for (const name of ['1', '2']) project.write(`first/${name}.yaml`, flow(GATED));
    const first = project.start(project.path('first'));
    await typedOn('<', box);
    const second = project.start(project.write('second.yaml', flow([type('x')])));
    await second.says('Cannot use a yet');
    box.desktop.open('Go');
    expect([(await first.ended).status, (await second.ended).status, box.typed]).toEqual([0, 0, '<><>x']);
    expect(await rack.client()('Hosts')).toContain(way.includes('script') ? '1 held' : '1 free');
  },
);

test("a script's lease is entered only by name, and fences the run once it has ended", async ({ rack, project }) => {
  const box = await rack.box();
  rack.write(section('a', box, 'lab'));
  await rack.command('Hosts', { mode: 'acquire', idle: 60 });
  const file = project.write('one.yaml', flow([type('x')]));
  expect((await project.run(file, { ...LAB, wait: 0 })).output).toContain('To run inside that lease, pass --host a');
  box.desktop.clock.time += 61_000;
  expect((await project.run(file)).output).toContain('the lease that "deskwire call" took has ended');
  expect(box.typed).toBe('');
});

test.for([true, false])(
  'a flow whose box dies starts again if repeatable is %s',
  async (repeatable, { rack, project }) => {
    const [a, b] = await rack.pair();
    const file = project.write('one.yaml', flow(GATED, `repeatable: ${repeatable}`));
    const run = project.start(file, { ...LAB, junit: project.path('junit.xml'), html: project.path('report.html') });
    const dead = await typedOn('<', a, b);
    const other = dead === a ? b : a;
    other.desktop.open('Go');
    dead.stop();
    const { status, output } = await run.ended;
    expect([status, other.typed]).toEqual(repeatable ? [0, '<>'] : [1, '']);
    for (const text of [output, project.read('junit.xml'), project.read('report.html')])
      expect(text).toMatch(
        repeatable ? /was lost under it\. It is repeatable, so it starts again/ : /its outcome is unknown/,
      );
  },
);

test('an action that a restarted agent has forgotten is not repeated, and later flows go elsewhere', async ({
  rack,
  project,
}) => {
  const [a, b] = await rack.pair();
  const ann = rack.client();
  await ann('Hosts', { mode: 'acquire', host: 'b' });
  a.desktop.onSend = () => {
    a.desktop.onSend = () => undefined;
    a.stop();
    void a.start().then(() => ann('Hosts', { mode: 'release' }));
  };
  for (const name of ['1', '2']) project.write(`${name}.yaml`, flow([type(name)]));
  const { output } = await project.run(project.folder, LAB);
  expect([a.typed, b.typed]).toEqual(['1', '2']);
  expect(output).toMatch(/OUTCOME UNKNOWN: 1 on a.*OutcomeUnknown.*1 outcome unknown, 1 passed/s);
});

test('a flow that never began on a box goes to another, repeatable or not', async ({ rack, project }) => {
  const [a, b] = await rack.pair();
  const ann = rack.client();
  await ann('Hosts', { mode: 'acquire', host: 'b' });
  for (const name of ['1', '2']) project.write(`${name}.yaml`, flow([type(name)]));
  const run = project.start(project.folder, LAB, { onOutput: (text) => text.includes('passed: 1 on a') && a.stop() });
  await run.says('Cannot use a yet');
  await ann('Hosts', { mode: 'release' });
  expect([(await run.ended).status, a.typed, b.typed]).toEqual([0, '1', '2']);
});

test('so does one whose first step finds the box gone', async ({ rack, project }) => {
  const [a, b] = await rack.pair();
  const ann = rack.client();
  await ann('Hosts', { mode: 'acquire', host: 'b' });
  b.desktop.open('Go');
  const run = project.start(project.write('1.yaml', flow([waitFor('Go'), type('1')])), LAB, { isTTY: true });
  await run.says('1 running');
  a.stop();
  await run.says('Host "a" was lost before the flow began there');
  await ann('Hosts', { mode: 'release' });
  expect([(await run.ended).status, a.typed, b.typed]).toEqual([0, '', '1']);
});

test('the stop switch ends a flow for good, and --max-failures the run', async ({ rack, project }) => {
  const [a, b] = await rack.pair();
  const run = project.start(project.write('one.yaml', flow(GATED, 'repeatable: true')), LAB);
  const box = await typedOn('<', a, b);
  await box.stopSwitch.pause('hotkey');
  box.desktop.open('Go');
  expect([(await run.ended).output, a.typed + b.typed]).toEqual([expect.stringContaining('STOPPED: one'), '<']);

  for (const name of ['1', '2', '3']) project.write(`bad/${name}.yaml`, flow([FAIL]));
  expect((await project.run(project.path('bad'), { ...LAB, maxFailures: 2 })).output).toContain('2 failed, 1 not run');
});

test('one interrupt stops the steps, and a second the teardown', async ({ rack, project }) => {
  const box = await rack.box();
  rack.write(section('a', box));
  project.write('1.yaml', flow(GATED, 'teardown:', type('t'), waitFor('Go'), type('u')));
  project.write('2.yaml', flow([type('2')]));
  const run = project.start(project.folder, { junit: project.path('junit.xml') }, { isTTY: true });
  await run.says('1 on a, ');
  await typedOn('<', box);
  expect(project.read('junit.xml')).toContain('<error message="This run has not ended');
  await run.interrupt();
  await typedOn('t', box);
  await run.interrupt();
  const { status, output } = await run.ended;
  expect([status, box.typed]).toEqual([1, '<t']);
  expect(output).toContain('\u001b[2A\u001b[J');
  expect(project.read('junit.xml')).toContain('tests="2" failures="0" errors="1" skipped="1"');
  expect(await rack.client()('Hosts')).toContain('1 free');
});
