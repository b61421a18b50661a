import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '@deskwire/testing/checkout';
import { changePolicy } from '@deskwire/win-agent/service/key-store';
import { expect, onTestFinished, vi } from 'vitest';
import { section } from '../fleet/harness.ts';
import { profile, test, typing } from './harness.ts';

const LOOK = 'Look: { description: Looks., steps: [App: { mode: list }] }';
const SAY = `Say: { description: Says it., params: { words: }, steps: [Type: { text: '<\${words}>' }] }`;
const ECHO = `Echo:
    description: Gives its parameters back.
    params:
      label: { description: Any text }
      count: { type: integer, default: 3 }
      loud: { type: boolean, default: off }
      city: { choices: [New York, Oslo], default: Oslo }
      agent: { type: integer, choices: [007], default: 007 }
      pin: { env: PROFILE_TEST_PIN }
    steps: [Wait: { duration: 0 }]
    returns: \${label}|\${count}|\${loud}|\${city}|\${agent}|\${pin}`;

test('parameters are advertised flat and typed, read leniently, and one from the environment is closed', async ({
  rack,
  shelf,
}) => {
  rack.write(section('a', await rack.box()));
  const { run, session } = await shelf.serve(profile(ECHO));
  expect(shelf.warnings).toEqual([
    expect.stringMatching(/app.yaml:4: Echo will fail, since .* PROFILE_TEST_PIN is not set/),
  ]);
  expect(session.tools.at(-1)?.inputSchema()).toEqual({
    type: 'object',
    properties: {
      label: { type: 'string', description: 'Any text' },
      count: { type: 'integer', default: 3 },
      loud: { type: 'boolean', default: false },
      city: { type: 'string', enum: ['New York', 'Oslo'], default: 'Oslo' },
      agent: { type: 'string', enum: ['007'], default: '007' },
      host: { type: 'string', description: expect.any(String) },
    },
    required: ['label'],
    additionalProperties: false,
  });
  expect(await run('Echo', { label: 'x' })).toMatch(
    /^InvalidArgument: .*Set the environment variable PROFILE_TEST_PIN/,
  );
  vi.stubEnv('PROFILE_TEST_PIN', 'very secret');
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await run('Echo', { label: '#12 ${pin}', count: '7', loud: 'True', city: 'new york' })).toBe(
    '#12 ${pin}|7|true|New York|007|•••',
  );
  expect(await run('Echo', { label: '', count: '', loud: null, city: '', host: '' })).toBe('|3|false|Oslo|007|•••');
  expect(await run('Echo', { label: 'x', pin: 'mine' })).toMatch(
    /^InvalidArgument: Echo has no parameter "pin".* Valid parameters: label, count, loud, city, agent, host\./,
  );
  expect(await run('Echo')).toMatch(/^InvalidArgument: label has no value/);
  expect(await run('Echo', { label: ['x'] })).toMatch(/^InvalidArgument: label takes one value/);
  expect(await run('Echo', { label: 'x', count: 1.5 })).toMatch(/^InvalidArgument: count must be a whole number/);
  expect(await run('Echo', { label: 'x'.repeat(2_000_000) })).toMatch(/^LimitExceeded: label is longer/);
});

test('a tool is read-only when every step only looks, whatever its parameters are', async ({ shelf }) => {
  const tool = (name: string, steps: string) => `${name}: { description: x, params: { p: }, ${steps} }`;
  const { session } = await shelf.serve(
    profile(
      LOOK,
      tool('Reads', `steps: [FileSystem: { mode: read, path: '\${p}', limit: '\${p}' }, check: { target: A }, Look]`),
      tool('Depends', `steps: [FileSystem: { mode: '\${p}', path: a }]`),
      tool('Tidies', `steps: [Look], teardown: [Shortcut: { shortcut: esc }]`),
      tool('Nests', `steps: [Tidies: { p: a }]`),
    ),
    { builtinTools: false },
  );
  expect(session.tools.map(({ name, safety }) => [name, safety.readOnly, safety.destructive])).toEqual([
    ['Look', true, false],
    ['Reads', true, false],
    ['Depends', false, true],
    ['Tidies', false, true],
    ['Nests', false, true],
  ]);
});

test('a tool takes host, fans out, and is a step of a Batch', async ({ rack, shelf }) => {
  const [a, b] = await rack.pair();
  const fetch = 'Fetch: { description: x, steps: [Transfer: { mode: download, local: a, remote: b }] }';
  const { run } = await shelf.serve(profile(SAY, LOOK, fetch));
  expect(await run('Say', { words: `"$(x)" {y}`, host: 'b' })).toMatch(/^Result: Say passed, in 1 step/);
  await run('Say', { words: '', host: 'tag:lab' });
  expect(await run('Say', { words: 'no', host: '*' })).toMatch(/^InvalidArgument: .*never goes to \*/);
  expect(await run('Look', { host: '*' })).toMatch(/2 hosts[^]*Editor/);
  expect(await run('Fetch', { host: 'a,b' })).toMatch(/^InvalidArgument: Fetch downloads/);
  const say = (args: object) => ({ tool: 'Say', args });
  expect(await run('Batch', { host: 'a', steps: [say({ words: 'no' }), say({})] })).toMatch(
    /step 2: words has no value.* No step has run/,
  );
  expect(await run('Batch', { host: 'a', steps: [say({ words: 1 }), say({ words: 2 })] })).toMatch(/2 steps ran/);
  expect([a.typed, b.typed]).toEqual(['<><1><2>', '<"$(x)" {y}><>']);
});

test('a tool that is not offered works as a step, and one that is excluded or barred by policy does not', async ({
  rack,
  shelf,
}) => {
  const box = await rack.box();
  rack.write(section('a', box));
  const text = profile(typing('One', '1'), typing('Two', '2'), 'Both: { description: x, steps: [One, Two] }');
  const own = await shelf.serve(text, { builtinTools: false });
  expect(own.names()).toEqual(['One', 'Two', 'Both']);
  expect(await own.run('Type', { text: 'no' })).toMatch(/^PolicyDenied/);
  await own.run('One');
  const chosen = await shelf.serve(text, { tools: 'both,Wait' });
  expect(chosen.names()).toEqual(['Wait', 'Both']);
  await chosen.run('Both');
  const less = await shelf.serve(text, { excludeTools: 'Two', builtinTools: false });
  expect(less.names()).toEqual(['One', 'Both']);
  expect(await less.run('Both')).toMatch(/^PolicyDenied: .*app.yaml:6: Two is switched off/);
  expect(shelf.warnings).toEqual([expect.stringMatching(/app.yaml:6: Both will be refused, since Two is excluded/)]);
  expect(await (await shelf.serve(text, { excludeTools: 'Type' })).run('Both')).toMatch(
    /^PolicyDenied: .*Type is switched off/,
  );
  changePolicy(box.home, 'test', { tools: ['Screenshot'] });
  expect(await own.run('One')).toMatch(/^PolicyDenied: One failed in step 1/);
  expect(box.typed).toBe('112');
  await expect(shelf.serve(text, { builtinTools: false, tools: 'One' })).rejects.toThrow(
    /--tools and --no-builtin-tools/,
  );
});

test('no tool of the server can overwrite a profile that it runs', async ({ rack, shelf }) => {
  rack.write(section('a', await rack.box()));
  const text = profile(SAY);
  const { run } = await shelf.serve(text);
  const download = (local: string) => run('Transfer', { mode: 'download', local, remote: 'a', overwrite: true });
  expect(await download('app.yaml')).toMatch(/^PolicyDenied: .*a profile or plugin in use/);
  // It gets as far as this host, which has no files.
  expect(await download('other.yaml')).toMatch(/^Unsupported/);
  await run('Type', { text: 'x' });
  expect(await run('Flow', { mode: 'save', name: './app.yaml', overwrite: true })).toMatch(/^PolicyDenied/);
  expect(readFileSync(join(shelf.folder, 'app.yaml'), 'utf8')).toBe(text);
});

const stepping = (step: string) => profile(`A:\n    description: x\n    params: { p: }\n    steps:\n      - ${step}`);

test.for([
  ['', /:1: version: this release reads "version: 1"/],
  ['version: 2\nnovel: x', /:1: version: this release reads/],
  ['version: 1\ntool: {}', /:2: unknown key "tool". Did you mean "tools"/],
  ['version: 1\ntools: {}', /:2: there are 0 tools/],
  [profile(...Array.from({ length: 201 }, (_, at) => typing(`T${at}`, 'x'))), /:3: there are 201 tools/],
  [profile('A: { steps: [Screenshot] }'), /:4: description: it is missing/],
  [profile(typing('Save order', 'x')), /:4: clients reject the tool name "Save order"/],
  [profile(typing('A'.repeat(65), 'x')), /:4: clients reject/],
  [profile(typing('click', 'x')), /:4: the name click is taken by the built-in tool Click/],
  [profile(typing('Go', 'x'), typing('GO', 'x')), /:5: the name GO is taken by the tool Go at .*:4/],
  [profile('A: { description: x, params: { host: }, steps: [Screenshot] }'), /:4: every tool has host/],
  [profile('A: { description: x, steps: [B] }', 'B: { description: x, steps: [A] }'), /:5: A would run itself/],
  [
    profile('A: { description: x, steps: [Say: { word: x }] }', SAY),
    /:4: Say has no parameter "word". Did you mean "words"/,
  ],
  [stepping('Akt: { target: A }'), /:8: there is no tool "Akt". Did you mean "Act"/],
  [stepping('Act: { target: A, acton: click }'), /:8: Act has no parameter "acton"/],
  [stepping("Act: { target: A, value: '${p}' }"), /:8: click takes no value.*leave value out\.$/],
  [stepping("Act: { target: '${p}', action: klick }"), /:8: action of Act must be one of/],
  [stepping("Act: { target: '${p}', wait: soon }"), /:8: wait of Act must be a number/],
  [stepping("Act: { target: { nmae: A }, action: '${p}' }"), /:8: a control has no "nmae"/],
  [stepping("Act: { action: '${p}' }"), /:8: Act needs target/],
  [stepping("Type: { text: '${q}' }"), /:8: "q" is neither a parameter/],
  [stepping("check: { target: A, matches: '(' }"), /:8: .* is not a regular expression/],
] as const)('a broken profile stops the start: %#', async ([text, problem], { shelf }) => {
  await expect(shelf.serve(text)).rejects.toThrow(new RegExp(`app\\.yaml${problem.source}`));
});

test('a step whose arguments are not known yet, or that needs a host, does not stop the start', async ({
  rack,
  shelf,
}) => {
  await rack.pair();
  const steps = [
    "Shortcut: { shortcut: '${p}' }",
    "Registry: { mode: set, path: 'HKCU\\Software\\${p}', name: n, value: '${p}', type: Binary }",
    "Act: { target: { type: '${p}' }, action: '${p}' }",
    'Transfer: { mode: upload, local: not-built-yet.zip, remote: x }',
    'Flow: { mode: run, name: not-saved-yet }',
    'Screenshot: { host: a }',
  ];
  expect((await shelf.serve(stepping(steps.join('\n      - ')))).names()).toContain('A');
});

test('the example reads the same as Notepad saves it', async ({ shelf }) => {
  const text = readFileSync(join(ROOT, 'examples', 'winforms.profile.yaml'), 'utf8');
  const saved = Buffer.from(`\ufeff${text.replace(/\r?\n/g, '\r\n')}`, 'utf16le');
  expect((await shelf.serve(saved, { builtinTools: false })).names()).toEqual([
    'GetTextBoxContent',
    'SetTextBoxContent',
    'ClickButton',
  ]);
});
