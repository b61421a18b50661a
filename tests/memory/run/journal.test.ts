import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import type { RunFlags } from '@deskwire/mcp-server/automation/run/check';
import { SERVER_ENTRY } from '@deskwire/testing/checkout';
import { poll } from '@deskwire/testing/poll';
import { NO_LOCAL_DESKTOP } from '@deskwire/testing/testbed/command';
import { expect, onTestFinished } from 'vitest';
import { type Box, section } from '../fleet/harness.ts';
import { flow, test as base, type, typedOn, waitFor } from './harness.ts';

const PARAMS = 'params: { name: , needs: Editor, site: test, pin: { secret: true, default: "" } }';
/** It submits a name, and then looks for a window. */
const form = (seconds: number, ...more: string[]) =>
  flow([type('${name};'), waitFor('${needs}', seconds)], PARAMS, ...more);

const test = base.extend<{ box: Box; each: (flags?: RunFlags) => Promise<{ status: number; output: string }> }>({
  box: async ({ rack }, use) => {
    const box = await rack.box();
    rack.write(section('a', box));
    await use(box);
  },
  each: async ({ project }, use) => {
    const file = project.write('form.yaml', form(0));
    await use((flags) => project.run(file, { each: project.path('rows.csv'), ...flags }));
  },
});

const resume = true;
const refusal = (words: string) => ({ status: 2, output: expect.stringContaining(words) });

test('a row runs once, and one that failed after it submitted waits for a decision', async ({ box, project, each }) => {
  project.write('rows.csv', 'name,needs,pin\nAnna,,hunter22\nBodo,Nowhere,\nAnna,,hunter22\nCleo,Nowhere,\n');
  expect(await each({ resume })).toEqual(refusal('there is nothing to resume'));
  const first = await each();
  expect(first.output).toContain('an earlier row is repeated on line 4');
  expect(first.output).toContain(
    'may have been submitted. Look in the app, then resume with --redo 3 or --mark-done 3',
  );
  expect(project.read('rows.csv.journal')).not.toMatch(/Anna|Bodo|Nowhere|hunter/);
  expect(await each()).toEqual(refusal('has run before on 4 rows'));
  expect(await each({ resume })).toEqual({ status: 1, output: expect.stringContaining('2 held back, 2 done earlier') });
  expect(await each({ resume, redo: ['2'] })).toEqual(refusal('Choose from lines 3, 5'));
  expect(await each({ resume, redo: ['3'], markDone: ['1-9'] })).toEqual(refusal('line 3 is in both'));
  expect(box.typed).toBe('Anna;Bodo;Anna;Cleo;');

  box.desktop.open('Nowhere');
  expect((await each({ resume, redo: ['3'], markDone: ['5'] })).status).toBe(0);
  expect(await each({ resume })).toEqual({ status: 0, output: expect.stringContaining('4 done earlier') });
  expect(box.typed).toBe('Anna;Bodo;Anna;Cleo;Bodo;');
  await each({ restart: true });
  expect(box.typed).toBe('Anna;Bodo;Anna;Cleo;Bodo;Anna;Bodo;Anna;Cleo;');
  expect(readdirSync(project.folder).toSorted()).toEqual(['form.yaml', 'rows.csv', 'rows.csv.journal']);
});

test('a row that sent nothing runs again, one with a failed teardown does not, and a repeatable one may', async ({
  box,
  project,
  each,
}) => {
  project.write('rows.csv', 'name,needs\nAnna,\nBodo,Later\n');
  project.write(
    'form.yaml',
    flow([waitFor('${needs}', 0), type('${name};')], PARAMS, 'teardown:', waitFor('Later', 0)),
  );
  expect((await each()).output).toMatch(/the row counts as finished.*--resume runs it again.*2 failed/s);
  const later = box.desktop.open('Later');
  expect([(await each({ resume })).status, box.typed]).toEqual([0, 'Anna;Bodo;']);

  box.desktop.close(later);
  project.write('form.yaml', form(0, 'repeatable: true'));
  await each();
  await each({ resume });
  expect(box.typed).toBe('Anna;Bodo;Anna;Bodo;Bodo;');
});

test('rows are known by their cells, through edits of the CSV and the flow', async ({ box, project, each }) => {
  project.write('rows.csv', 'name,pin\n007,old\nBodo,old\n');
  await each();
  project.write(
    'rows.csv',
    'Remark;Pin;Name;City\nx;new;Cleo;Oslo\n;new;Bodo;Rome\n;;;\n;new;007;Bern\n;new;Bodo;Rome\n',
  );
  project.write('form.yaml', form(1).replace('name: ,', 'name: , city: ,'));
  expect((await each({ resume })).output).toContain('"form" has been edited since');
  expect(box.typed).toBe('007;Bodo;Cleo;Bodo;');

  project.write('rows.csv', 'name,city\n7,Bern\nBodo,Rome\nCleo,Oslo\nBodo,Rome\n');
  expect(await each({ resume })).toEqual(refusal('1 row that ran, then on line 2, cannot be found'));
  expect(await each({ resume, param: ['site=live'] })).toEqual(refusal('ran with other --param values'));
  expect(await each({ resume, host: ['a'], allHosts: true })).toEqual(refusal('ran without --all-hosts'));
  await each({ resume, acceptChanges: true });
  expect([(await each({ resume })).status, box.typed]).toEqual([0, '007;Bodo;Cleo;Bodo;7;']);

  project.write('rows.csv', 'city\nBern\n');
  expect(await each({ resume, param: ['name=x'], acceptChanges: true })).toEqual(
    refusal('by name, which is no longer'),
  );
});

test('rows that differ only in a secret are known by their order, so an edit is refused', async ({
  box,
  project,
  each,
}) => {
  project.write('form.yaml', flow([type('${pin};')], 'params: { pin: { secret: true } }'));
  project.write('rows.csv', 'pin\nfirst1\nsecond\n');
  await each();
  expect((await each({ resume })).status).toBe(0);
  utimesSync(project.write('rows.csv', 'pin\nzeroth\nfirst1\nsecond\n'), 1, 1);
  expect(await each({ resume })).toEqual(refusal('known only by their order'));
  expect(box.typed).toBe('first1;second;');
});

test('a row does not pass for a finished copy that was deleted', async ({ box, project, each }) => {
  project.write('form.yaml', flow([type('${pin};')], 'params: { pin: { secret: true } }'));
  const rows = project.write('rows.csv', 'pin\nfirst1\nsecond\n');
  const onOutput = (text: string) => text.includes('[1/2]') && run.interrupt();
  const run = project.start(project.path('form.yaml'), { each: rows, junit: project.path('j.xml') }, { onOutput });
  expect([(await run.ended).status, box.typed]).toEqual([1, 'first1;']);
  // It was interrupted between two cases, so neither is red.
  expect(project.read('j.xml')).toMatch(
    /tests="3" failures="0" errors="1" skipped="1".*<error message="Not every case/s,
  );
  project.write('rows.csv', 'pin\nsecond\n');
  expect(await each({ resume })).toEqual(refusal('has lost one of several rows'));
  project.write('rows.csv', 'pin\nfirst1\n');
  expect((await each({ resume, acceptChanges: true })).status).toBe(0);
  expect([(await each({ resume })).status, box.typed]).toEqual([0, 'first1;']);
});

test('with --all-hosts, a resumed run may leave a host out', async ({ rack, project, each }) => {
  const [a, b] = await rack.pair();
  const on = (...host: string[]) => each({ host, allHosts: true, resume });
  project.write('rows.csv', 'name\nAnna\n');
  await each({ host: ['a', 'b'], allHosts: true });
  project.write('rows.csv', 'name\nAnna\nBodo\n');
  expect([(await on('a')).status, a.typed, b.typed]).toEqual([0, 'Anna;Bodo;', 'Anna;']);
  expect([(await on('a', 'b')).status, a.typed, b.typed]).toEqual([0, 'Anna;Bodo;', 'Anna;Bodo;']);
});

test('a row is held back when its step missed a window only after keys had gone out', async ({
  box,
  project,
  each,
}) => {
  project.write('rows.csv', 'name\nAnna\n');
  const failing = async (step: string) => {
    project.write('form.yaml', flow([`- { ${step}, timeout: 0 }`], PARAMS));
    return (await each({ restart: true })).output;
  };
  expect(await failing('Shortcut: { shortcut: win+x u }')).toMatch(/ElementNotFound.*may have been submitted/s);
  const sent = box.desktop.sent.length;
  expect(await failing('Shortcut: { shortcut: u, window: Nowhere }')).toMatch(/ElementNotFound.*changed nothing/s);
  expect(await failing('Act: { target: { id: save }, window: Nowhere }')).toMatch(/ElementNotFound.*changed nothing/s);
  expect([sent > 0, box.desktop.sent.length]).toEqual([true, sent]);
});

test('a refused run keeps the last reports, and writes only those that are not there', async ({
  box,
  project,
  each,
}) => {
  const reports = { junit: project.path('j.xml'), html: project.path('r.html') };
  const both = () => `${project.read('j.xml')} ${project.read('r.html')}`;
  project.write('rows.csv', 'name\nAnna\n');
  // On Windows and macOS this is the lock of the same journal.
  const lock = project.write('Rows.csv.journal.00000000-1-00000000.lock', '');
  expect([(await each(reports)).status, existsSync(reports.junit)]).toEqual([2, false]);
  rmSync(lock);
  expect((await each({ ...reports, param: ['nane=x'] })).status).toBe(2);
  expect(both()).toMatch(/<error message="The run was refused.*Not finished.*no flow takes/s);

  await each(reports);
  const real = both();
  expect(real).toContain('1 passed');
  for (const flags of [{}, { param: ['nane=x'] }, { resume, redo: ['2'] }])
    expect(await each({ ...reports, ...flags })).toEqual(
      refusal(`Kept from an earlier run: ${reports.junit}, ${reports.html}.`),
    );
  expect((await each({ ...reports, each: reports.html })).status).toBe(2);
  expect([both(), box.typed]).toEqual([real, 'Anna;']);
});

test('a held row is shown with its values and the reason, which the journal does not give away', async ({
  box,
  project,
  each,
}) => {
  project.write('rows.csv', 'name,needs,pin\nAnna,,hunter22\nBodo,Nowhere,hunter33\n');
  await each();
  const { output } = await each({ resume, junit: project.path('j.xml'), html: project.path('r.html') });
  for (const text of [output, project.read('j.xml'), project.read('r.html')]) {
    expect(text.replace(/&(quot|#34);/g, '"')).toMatch(
      /app for name="Bodo", needs="Nowhere", pin=•••,.*failed in step 2 \(App.*form\.yaml:4: CheckFailed: expected text with "handle"/s,
    );
    expect(text).not.toContain('hunter');
  }
  expect(project.read('j.xml')).toMatch(/<testcase [^>]* time="0\.000"><skipped /);
  expect(project.read('rows.csv.journal')).not.toMatch(/Bodo|Nowhere|CheckFailed/);
  expect(box.typed).toBe('Anna;Bodo;');
});

test('a renamed flow submits no row again, and another job says that it is one', async ({ box, project, each }) => {
  const rows = project.write('rows.csv', 'name\nAnna\n');
  const as = (name: string, text: string, flags?: RunFlags) =>
    project.run(project.write(`${name}.yaml`, text), { each: rows, ...flags });
  await each();
  project.write('rows.csv', 'name\nAnna\nBodo\n');
  expect(await as('renamed', form(0))).toEqual(refusal('"renamed" has run before on 1 row, as "form"'));
  expect((await as('renamed', form(0), { resume })).output).toContain('ran before as "form"');
  expect([(await each({ resume })).status, box.typed]).toEqual([0, 'Anna;Bodo;']);

  for (const flags of [{}, { resume }])
    expect(await as('edited', form(1), flags)).toEqual(refusal('give it name: "form" and pass --resume'));
  expect([(await as('edited', form(1, 'name: "form"'), { resume })).status, box.typed]).toEqual([0, 'Anna;Bodo;']);

  expect((await as('other', flow([type('${name}!')], PARAMS), { restart: true })).status).toBe(0);
  expect([(await each({ resume })).status, box.typed]).toEqual([0, 'Anna;Bodo;Anna!Bodo!']);
});

test('a CSV that is saved under a new name submits no row again, and one with other rows runs', async ({
  box,
  project,
  each,
}) => {
  project.write('rows.csv', 'name\nAnna\nBodo\n');
  project.write('notes.journal', 'Dear diary');
  await each();
  const copy = project.write('copy.csv', 'name\nAnna\nBodo\nCleo\n');
  expect(await each({ each: copy })).toEqual(refusal(`says ${project.path('rows.csv.journal')}. Pass --journal`));
  const corrected = project.write('corrected.csv', 'name\nAnna\nBodil\n');
  expect(await project.run(project.write('renamed.yaml', form(0)), { each: corrected })).toEqual(
    refusal('has run before on 1 row'),
  );
  await each({ each: copy, journal: project.path('rows.csv.journal'), resume });
  expect(box.typed).toBe('Anna;Bodo;Cleo;');
  await each({ each: project.write('next.csv', 'name\nAnna\nDora\nEmil\n') });
  await each({ each: copy, restart: true });
  expect(box.typed).toBe('Anna;Bodo;Cleo;Anna;Dora;Emil;Anna;Bodo;Cleo;');
});

test.for(['form', 'renamed'])(
  'a journal of release 0.1.0 is resumed by the flow %s',
  async (name, { box, project }) => {
    const journal = readFileSync(new URL('0.1.0.journal', import.meta.url), 'utf8');
    project.write('rows.csv.journal', journal);
    const each = project.write('rows.csv', 'name,needs\nAnna,\nBodo,Nowhere\nCleo,\n');
    const { output } = await project.run(project.write(`${name}.yaml`, form(0)), { each, resume });
    expect(output).toMatch(/Held back: .*step 2 .*name="Bodo".*1 held back, 1 passed, 1 done earlier/s);
    expect(output).not.toContain('edited');
    expect(box.typed).toBe('Cleo;');
  },
);

test('wherever a crash cuts the journal, no row that had started runs again', async ({ box, project, each }) => {
  project.write('rows.csv', 'name\nAnna\nBodo\n');
  await each();
  const lines = project.read('rows.csv.journal').split(/(?<=\n)/);
  const after = async (whole: number, torn: string) => {
    project.write('rows.csv.journal', lines.slice(0, whole).join('') + torn);
    const before = box.typed.length;
    const { status } = await each({ resume });
    expect((await each({ resume })).status).toBe(status);
    return [status, box.typed.slice(before)];
  };
  expect(await after(2, lines[2]!.slice(0, 30))).toEqual([0, 'Anna;Bodo;']);
  expect(await after(2, lines[2]!.trimEnd())).toEqual([1, 'Bodo;']);
  expect(await after(3, lines[3]!.slice(0, 60))).toEqual([1, 'Bodo;']);
  expect(await after(4, '\0\0\0\0')).toEqual([0, 'Bodo;']);
  expect(await after(3, `{"flow\n${lines[4]}`)).toEqual([2, '']);
  project.write('rows.csv.journal', lines.join('').replace('"version":1', '"version":2'));
  expect(await each({ restart: true })).toEqual(refusal('Upgrade Deskwire'));
  expect(await each({ journal: project.path('form.yaml') })).toEqual(refusal('is not a journal'));
  expect(await each({ journal: project.path('no/where') })).toEqual(refusal('cannot be kept (ENOENT)'));
});

test('a journal serves one run at a time, and a run that loses it stops', async ({ box, project, each }) => {
  project.write('form.yaml', form(50));
  project.write('rows.csv', 'name,needs\nAnna,Go\nBodo,\n');
  const foreign = project.write('rows.csv.journal.00000000-1-00000000.lock', '');
  expect(await each()).toEqual(refusal('on another machine'));
  utimesSync(foreign, 0, 0);
  const first = each({ junit: project.path('j.xml') });
  await typedOn('Anna', box);
  expect(await each({ resume })).toEqual(refusal('another run is using'));
  rmSync(project.path(readdirSync(project.folder).find((name) => name.endsWith('.lock'))!));
  box.desktop.open('Go');
  expect(await first).toEqual(refusal('taken over by another run'));
  expect(project.read('j.xml')).toMatch(/<error message="The run had to end: [^"]*taken over/);
  expect(box.typed).toBe('Anna;');
});

test('rows on several boxes run once each, when one box dies', async ({ rack, project, each }) => {
  const [a, b] = await rack.pair();
  project.write('form.yaml', form(50));
  project.write('rows.csv', `name,needs\n${[1, 2, 3, 4, 5, 6].map((name) => `${name},Go\n`).join('')}`);
  const first = each({ host: ['a', 'b'] });
  await Promise.all([typedOn(';', a), typedOn(';', b)]);
  a.stop();
  b.desktop.open('Go');
  expect((await first).output).toContain('1 outcome unknown, 5 passed');
  expect((await each({ host: ['b'], resume })).output).toContain('1 held back, 5 done earlier');
  expect((a.typed + b.typed).split(';').toSorted().join('')).toBe('123456');
});

// Windows has no signal to send but the one that kills.
test.for(process.platform === 'win32' ? ['SIGKILL'] : ['SIGKILL', 'SIGINT'])(
  'the command resumes after %s in the middle of a row',
  async (signal, { rack, box, project, each }) => {
    const file = project.write('form.yaml', form(50, 'teardown:', type('.')));
    const rows = project.write('rows.csv', 'name,needs\nAnna,\nBodo,Go\nCleo,\n');
    const child = spawn(
      process.execPath,
      [SERVER_ENTRY, 'run', file, '--each', rows, '--junit', project.path('j.xml')],
      {
        env: { ...process.env, DESKWIRE_HOME: rack.home, ...NO_LOCAL_DESKTOP },
        stdio: 'ignore',
      },
    );
    onTestFinished(() => void child.kill('SIGKILL'));
    await typedOn('Bodo;', box);
    child.kill(signal as NodeJS.Signals);
    const [status] = await once(child, 'exit');
    const killed = signal === 'SIGKILL';
    expect(status).toBe(killed ? null : 1);
    expect(project.read('j.xml')).toContain(killed ? 'or was killed' : 'tests="3" failures="0" errors="1" skipped="1"');
    // The lease of a run that was killed lasts for its term.
    await poll('the lease to end', async () => {
      if (killed) box.desktop.clock.time += 61_000;
      return (await rack.client()('Hosts')).includes('1 free');
    });
    expect((await each({ resume })).output).toMatch(
      /Held back: form \[line 3\].*1 held back, 1 passed, 1 done earlier/s,
    );
    expect(box.typed).toBe(killed ? 'Anna;.Bodo;Cleo;.' : 'Anna;.Bodo;.Cleo;.');
  },
);
