import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { HOLD_MS } from '@deskwire/protocol';
import { expect, onTestFinished, vi } from 'vitest';
import { type Rack, section, test as base } from '../fleet/harness.ts';

const test = base.extend('box', async ({ rack }) => {
  const box = await rack.box();
  rack.write(section('a', box));
  return box;
});

const fileOf = (rack: Rack, name: string) => join(rack.home, 'flows', `${name}.yaml`);

function keep(rack: Rack, text: string, name = 'job') {
  mkdirSync(join(rack.home, 'flows'), { recursive: true });
  writeFileSync(fileOf(rack, name), `version: 1\nwindow: Editor\n${text}`);
}

const RUN = { mode: 'run', name: 'job' };

test('save keeps the actions that worked, names a window by what stayed in its title, and starts afresh', async ({
  rack,
  box,
}) => {
  const run = rack.client();
  box.window.title = 'Untitled - Editor';
  await run('Type', { text: 'on', window: 'Editor' });
  await run('Type', { text: 'lost', window: 'Gone' });
  await run('App', { mode: 'list' });
  await run('Wait', { duration: 0 });
  box.window.title = '*notes - Editor';
  await run('Shortcut', { shortcut: 'ctrl+s', window: `0x${box.window.handle.toString(16)}` });
  await run('Move', { from_loc: [110, 120], loc: [300, 300], drag: true });
  expect(await run('Flow', { mode: 'save', name: 'job' })).toMatch(/^Verified: saved 3 steps/m);
  expect(readFileSync(fileOf(rack, 'job'), 'utf8')).toBe(`version: 1
name: job
window: Editor
steps:
  - Type:
      window: Editor
      text: 'on'
  - Shortcut:
      shortcut: ctrl+s
      window: Editor
  - Move:
      from_loc: { offset: [ 10, 20 ] }
      loc: { offset: [ 200, 200 ] }
      drag: true
`);
  expect(await run('Flow', { mode: 'save', name: 'other' })).toMatch(/^InvalidArgument: this client has done nothing/);
  expect(await rack.client('bob')('Flow', { mode: 'save', name: 'other' })).toMatch(/^InvalidArgument/);

  box.window.rect = { left: 300, top: 150, right: 700, bottom: 450 };
  box.window.received.length = 0;
  expect(await run('Flow', RUN)).toMatch(/^Result: flow "job" passed, in 3 steps/m);
  const buttons = box.window.received.flatMap((event) => (event.kind === 'button' ? event.at : []));
  expect(buttons).toEqual([
    { x: 310, y: 170 },
    { x: 500, y: 350 },
  ]);
});

test('what went into a terminal that cannot be read may be a password, and is not saved', async ({ rack, box }) => {
  const run = rack.client();
  box.desktop.open('Login', { process: 'putty.exe' });
  await run('Type', { text: 'hunter22', window: 'Login', press_enter: true });
  const reply = await run('Flow', { mode: 'save', name: 'job' });
  expect(reply).toContain('FLOW_LOGIN_KEYS');
  expect(reply + readFileSync(fileOf(rack, 'job'), 'utf8')).not.toContain('hunter22');
});

test('save replaces a flow only when told to, and loses nothing when it refuses', async ({ rack, box }) => {
  keep(rack, 'steps: [Screenshot]');
  const run = rack.client();
  for (const text of ['one', 'two']) await run('Type', { text });
  const outside = join(tmpdir(), `deskwire-${process.pid}.yaml`);
  expect(await run('Flow', { mode: 'save', name: 'job' })).toMatch(/^AlreadyExists/);
  expect(await run('Flow', { mode: 'save', name: '../config' })).toMatch(
    /^InvalidArgument: "..\/config" cannot name a flow/,
  );
  expect(await run('Flow', { mode: 'save', name: outside })).toMatch(/^PolicyDenied/);
  expect(existsSync(outside)).toBe(false);
  await run('Flow', { mode: 'save', name: 'job', overwrite: true, last: 1 });
  await run('Flow', RUN);
  expect(box.typed).toBe('onetwotwo');
});

test('list gives each flow with its parameters, and says which is broken', async ({ rack }) => {
  keep(rack, 'description: Books it\nparams: { city: , n: 2, pin: { env: FLOW_PIN } }\nsteps: [Screenshot]');
  keep(rack, 'stpes: []', 'bad');
  const lines = (await rack.client()('Flow', { mode: 'list' })).split('\n');
  expect(lines.slice(1)).toEqual([
    expect.stringMatching(/^- "bad" is broken: .*bad.yaml:3: unknown key "stpes". Did you mean "steps"/),
    '- "job": 1 step; takes city, n="2", pin (from FLOW_PIN); "Books it"',
  ]);
});

test.for([
  ['  - Typo: {}', {}, /^InvalidArgument: .*job.yaml:6: there is no tool "Typo"/],
  ['  - Act: { target: { nmae: Save } }', {}, /job.yaml:6: a control has no "nmae". Did you mean "name"/],
  ['  - Shortcut: { shortcut: "${key}" }', { key: 'nokey' }, /job.yaml:6: .*nokey/],
  ['  - check: { target: Save, matches: "(" }', {}, /job.yaml:6: "\(" is not a regular expression/],
  ['  - Type: { text: x, window: "${key}" }', { key: '' }, /job.yaml:6: window is empty/],
  ['  - Type: { text: {key} }', {}, /job.yaml:6: text of Type must be text/],
  ['  - Act: { target: {name} }', {}, /job.yaml:6: name of a control must be text/],
  ['  - Act: { target: { window: Editor } }', {}, /job.yaml:6: this selector describes no control/],
  ['  - App: { mode: close, name: "${key}" }', { key: '' }, /job.yaml:6: name is empty/],
  ['  - Batch: { steps: [] }', {}, /job.yaml:6: Batch cannot be a step/],
  ['', { keys: 'a' }, /no parameter "keys". Did you mean "key"/],
] as const)('a flow with %j does not start', async ([step, params, reply], { rack, box }) => {
  keep(rack, `params: { key: enter }\nsteps:\n  - Type: { text: first }\n${step}\nteardown:\n  - Type: { text: last }`);
  expect(await rack.client()('Flow', { ...RUN, params })).toMatch(reply);
  expect(box.typed).toBe('');
});

test('an action waits for its window, and is sent once', async ({ rack, box }) => {
  keep(rack, 'timeout: 1m\nsteps:\n  - Type: { text: a }\n  - Type: { text: b, window: Later }');
  const done = rack.client()('Flow', RUN);
  await vi.waitFor(
    () => expect(readFileSync(join(box.home.folder, 'logs', 'audit.jsonl'), 'utf8')).toContain('windowNotFound'),
    10_000,
  );
  const later = box.desktop.open('Later');
  expect(await done).toMatch(/^Result: flow "job" passed/m);
  expect([box.typed, later.received.length]).toEqual(['a', 2]);
});

test('an action that failed after input went out is not tried again', async ({ rack, box }) => {
  keep(rack, 'steps:\n  - Shortcut: { shortcut: a, repeat: 3 }\n  - Type: { text: never }');
  box.desktop.onSend = () => {
    box.desktop.close(box.window);
    box.desktop.open('Editor');
  };
  expect(await rack.client()('Flow', RUN)).toMatch(/^\w+: flow "job" failed in step 1/);
  expect(box.desktop.sent).toHaveLength(1);
});

test('the teardown runs after a cancellation, and even an optional step is then the last', async ({ rack, box }) => {
  keep(
    rack,
    'steps:\n  - Type: { text: a }\n  - Wait: { duration: 600 }\n    optional: true\n  - Type: { text: b }\nteardown:\n  - Type: { text: z }',
  );
  const stop = new AbortController();
  const onProgress = () => stop.abort();
  expect(await rack.client()('Flow', RUN, { signal: stop.signal, onProgress })).toMatch(
    /^Cancelled: flow "job" failed in step 2/,
  );
  expect(box.typed).toBe('az');
});

test('a secret reaches the app and no reply, and only variables meant for flows are read', async ({ rack, box }) => {
  vi.stubEnv('FLOW_PIN', 'tr0ub4dor "x"');
  onTestFinished(() => void vi.unstubAllEnvs());
  const steps =
    'steps:\n  - Type: { text: "${pin}" }\n  - App: { mode: list }\n  - App: { mode: switch, name: "No ${pin}" }\n    timeout: 0';
  keep(rack, `params: { pin: { env: FLOW_PIN } }\n${steps}`);
  box.desktop.onSend = () => (box.window.title = `${box.typed.slice(0, 9)}… - Editor`);
  const reply = await rack.client()('Flow', RUN);
  expect(box.typed).toBe('tr0ub4dor "x"');
  expect(reply).toContain('no window matches "No •••"');
  expect(reply).not.toMatch(/tr0|4dor/);
  keep(rack, `params: { pin: { env: PATH } }\n${steps}`);
  expect(await rack.client()('Flow', RUN)).toMatch(/^PolicyDenied: .* reads PATH from the environment/);
});

test('output is checked, saved and returned, and a pattern cannot hang the server', async ({ rack, box }) => {
  const list = (rest: string) => keep(rack, `steps:\n  - App: { mode: list }\n    timeout: 0\n${rest}`);
  const run = rack.client();
  list('    expect: { contains: [Editor, app.exe], lacks: Error }\n    save: seen\nreturns: "<${seen}>"');
  expect(await run('Flow', RUN)).toMatch(/^<Windows, front to back:\n- "Editor".*>$/);
  list('    expect: { lacks: Editor }');
  expect(await run('Flow', RUN)).toContain('1. CheckFailed: expected text without "Editor", found "Windows');
  box.window.title = 'a'.repeat(60);
  list('    expect: { matches: "(a+)+b" }');
  expect(await run('Flow', RUN)).toMatch(/^LimitExceeded/);
});

test('a flow that runs itself is refused', async ({ rack, box }) => {
  keep(rack, 'steps:\n  - Type: { text: a }\n  - Flow: { mode: run, name: job }');
  expect(await rack.client()('Flow', RUN)).toMatch(/^LimitExceeded: .*nested 4 deep/);
  expect(box.typed).toBe('');
});

test('no step runs on a value that was never saved', async ({ rack, box }) => {
  const fails = '  - App: { mode: switch, name: Gone }\n    timeout: 0\n    save: id';
  const uses = '  - Type: { text: "[${id}]" }';
  keep(rack, `steps:\n${fails}\nteardown:\n${uses}\n  - Type: { text: z }`);
  await rack.client()('Flow', RUN);
  keep(rack, `steps:\n${fails}\n    optional: true\n${uses}`);
  expect(await rack.client()('Flow', RUN)).toContain('2. InvalidArgument: id has no value');
  expect(box.typed).toBe('z');
});

test('a teardown does not close whichever window is in front', async ({ rack, box }) => {
  keep(rack, '');
  writeFileSync(
    fileOf(rack, 'job'),
    'version: 1\nsteps:\n  - App: { mode: switch, name: Gone }\n    timeout: 0\nteardown:\n  - App: { mode: close }',
  );
  expect(await rack.client()('Flow', RUN)).toContain('teardown 1. InvalidArgument: no step has had a window yet');
  expect(box.desktop.stack).toEqual([box.window]);
});

test('a control is not gone because its window is, but a window can be checked to be', async ({
  rack,
  box: { desktop },
}) => {
  desktop.open('Editor', { kind: 'dialog', owner: desktop.foreground });
  const verdicts = [];
  for (const target of ['Error', '{ name: Error, window: Crashed }', '{ window: Crashed }', '{ window: Editor }']) {
    keep(rack, `timeout: 0\nsteps:\n  - check: { target: ${target}, exists: false }`);
    verdicts.push(/^\w+/.exec(await rack.client()('Flow', RUN))?.[0]);
  }
  expect(verdicts).toEqual(['Result', 'ElementNotFound', 'Result', 'CheckFailed']);
});

test("a step's wait is its WaitFor's, and a refusal before the start shows no secret", async ({ rack, box }) => {
  keep(rack, 'timeout: 0.2\nsteps:\n  - WaitFor: { condition: window_gone }');
  expect(await rack.client()('Flow', RUN)).toMatch(/waited 0\.[23] s in vain until "Editor" has closed/);
  keep(rack, 'params: { pin: { secret: true } }\nsteps:\n  - Act: { target: A, action: toggle, value: "${pin}" }');
  expect(await rack.client()('Flow', { ...RUN, params: ['pin=hunter2'] })).toContain('toggle cannot set "•••"');
  expect(box.typed).toBe('');
});

test('the teardown runs after the hold has been lost', async ({ rack, box }) => {
  keep(
    rack,
    'steps:\n  - Type: { text: a }\n  - Wait: { duration: 2 }\n  - Type: { text: b }\nteardown:\n  - Type: { text: z }',
  );
  const bob = rack.client('bob');
  await bob('App', { mode: 'list' });
  let intruded: Promise<string> | undefined;
  const onProgress = () => {
    box.desktop.clock.time += HOLD_MS;
    intruded ??= bob('Type', { text: '-', window: 'Editor' });
  };
  expect(await rack.client()('Flow', RUN, { onProgress })).toMatch(/^HostBusy: flow "job" failed in step 3/);
  await intruded;
  expect(box.typed).toBe('a-z');
});

test.for(['NOT verified: no such order', 'Verified: all is well'])(
  'a flow that returns %j gives a Batch no verdict',
  async (text, { rack, box }) => {
    keep(rack, `returns: '${text}'\nsteps: [Type: { text: a }]`);
    const run = rack.client();
    const flow = { tool: 'Flow', args: RUN };
    expect(await run('Batch', { steps: [flow, flow] })).toContain(`Result: 2 steps ran.\n1. ${text}\n`);
    expect(box.typed).toBe('aa');
  },
);
