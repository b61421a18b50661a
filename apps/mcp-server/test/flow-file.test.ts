import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { builtInTools as tools } from '../src/automation/catalog.ts';
import { draftFlow } from '../src/automation/flows/draft.ts';
import { readFlow, toFlow } from '../src/automation/flows/flow.ts';
import { bindParams } from '../src/automation/flows/params.ts';
import { Passwords } from '../src/automation/flows/passwords.ts';
import { Secrets } from '../src/automation/flows/secrets.ts';
import { fill } from '../src/automation/flows/template.ts';
import { parseYaml } from '../src/automation/flows/yaml-file.ts';

const parse = (text: string) => toFlow(parseYaml('f.yaml', text));
const withStep = (step: string) => parse(`version: 1\nparams: { name: , host: }\nsteps:\n  - ${step}\n`);
const argsOf = ({ steps: [step] }: ReturnType<typeof parse>) => (step?.check ? undefined : step?.args);

test.for([
  'on',
  'off',
  'no',
  '007',
  '1.10',
  '0x1F',
  '1e3',
  'null',
  '~',
  'true',
  '2026-01-02',
  '12:30',
  '1_000',
  'C:\\new\\table',
])('an unquoted %s stays text', (text) => expect(argsOf(withStep(`Type:\n      text: ${text}`))).toEqual({ text }));

test.for([
  ['UTF-8 with a mark and CRLF', (text: string) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`)],
  ['UTF-16', (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['ANSI', (text: string) => Buffer.from(text, 'latin1')],
] as const)('a flow saved as %s reads the same', ([, encode]) => {
  const folder = mkdtempSync(join(tmpdir(), 'deskwire-flow-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(
    join(folder, 'a.yaml'),
    encode('version: 1\nsteps:\n  - Type:\n      text: |-\n        é\n        b\n'),
  );
  const flow = readFlow(join(folder, 'a.yaml'));
  expect([flow.name, flow.steps[0]?.line, argsOf(flow)]).toEqual(['a', 3, { text: 'é\nb' }]);
});

test("anchors, merges and a Batch's way of writing a step all work", () => {
  const { steps } = parse(
    'version: 1\nsteps:\n  - Act: &a { target: A, via: uia }\n  - { tool: Act, args: { <<: *a, target: B }, timeout: 2m }',
  );
  expect(steps[1]).toMatchObject({ tool: 'Act', args: { target: 'B', via: 'uia' }, timeout: 120_000, line: 4 });
});

test.for([
  ['Type:\n      text: Order #5', 5, '# starts a comment'],
  ['Act:\n      target: #12', 5, '# starts a comment'],
  ['App:\n      executable: "C:\\temp\\new.exe"', 5, 'single quotes'],
  ['App:\n      executable: "C:\\Users\\me"', 5, 'single quotes'],
  ['Type: { text: ${name} }', 4, 'quote a parameter'],
  ['Type:\n      text: “Ada”', 5, 'curly quotes'],
  ['Type:\n\ttext: a', 5, 'not tabs'],
  ['Type:\n      text: a: b', 5, 'single quotes'],
  ['Type:\n      text: !important', 5, 'single quotes'],
  ['FileSystem:\n      pattern: *.txt', 5, 'alias'],
  ['Type:\n      text: a\n      text: b', 6, '"text" is given twice'],
  ['Type:\n    text: a', 5, 'Indent an argument'],
  ['Screenshot:\n    optinal: true', 5, 'Did you mean "optional"'],
  ['Screenshot:\n    timeout: soon', 5, 'like 90s'],
  ['check: { target: A, equal: b }', 4, 'Did you mean "equals"'],
  ['Type: { text: "${nmae}" }', 4, 'Did you mean "name"'],
  ['PowerShell: { command: echo $Host }', 4, "PowerShell's own"],
  ['Screenshot\n---\nsteps: []', 5, 'second document'],
] as const)('%j is refused with its line', ([step, line, words]) => {
  expect(() => withStep(step)).toThrow(new RegExp(`^f.yaml:${line}: `));
  expect(() => withStep(step)).toThrow(words);
});

test('a missing or later version is what is reported', () => {
  expect(() => parse('')).toThrow('f.yaml:1: version: this release reads "version: 1"');
  expect(() => parse('novel: 1\nversion: 2')).toThrow(/^f.yaml:2: version: .*upgrade Deskwire\.$/);
});

const laughs = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`).join()}]`);
const merges = Array.from({ length: 40 }, (_, n) => `m${n + 1}: &m${n + 1} { <<: [*m${n}, *m${n}] }`);

test.for([
  ['aliases that multiply', `a0: &a0 ha\n${laughs.join('\n')}`],
  ['empty lists that multiply', `a0: &a0 []\n${laughs.join('\n')}`],
  ['merges that multiply', `m0: &m0 { a: b }\n${merges.join('\n')}`],
  ['a list that holds itself', 'steps: &a [*a]'],
  ['a mapping that merges itself', 'steps: &a { <<: *a }'],
  ['a long text many times', `a: &a ${'x'.repeat(500_000)}\nb: [${Array(99).fill('*a').join()}]`],
  ['endless aliases', `a: &a x\nb: [${Array(100_000).fill('*a').join()}]`],
  ['brackets', `steps: ${'['.repeat(400_000)}`],
  ['dashes', '- '.repeat(400_000)],
  ['indentation', Array.from({ length: 1300 }, (_, n) => `${' '.repeat(n)}a:`).join('\n')],
  ['sheer size', '#'.repeat(1_000_001)],
])('a bomb of %s is refused', ([, text]) => {
  expect(() => parse(text!)).toThrow(/nested over 40 deep|more than 1000000 characters/);
});

test('parameters come from the caller, the environment or their defaults, and keep their zeros', () => {
  const { params } = parse(`version: 1
params:
  zip: { type: integer }
  loud: { type: boolean, default: on }
  drink: { choices: [Tea, Coffee], default: Tea }
  pin: { env: PIN, type: integer }
steps: [Screenshot]`);
  const bind = (given: Record<string, string>, env = {}) =>
    Object.fromEntries(bindParams(params, new Map(Object.entries(given)), env));
  expect(bind({ zip: '007', drink: 'coffee' }, { PIN: '01' })).toEqual({
    zip: '007',
    loud: 'true',
    drink: 'Coffee',
    pin: '01',
  });
  expect(() => bind({ zip: '1' })).toThrow('Set the environment variable PIN');
  expect(() => bind({ zip: 'x' })).toThrow('zip must be a whole number, not "x"');
  expect(() => bind({ zip: '1', pin: 'hunter2' })).toThrow(/^pin must be a whole number\. Correct it\.$/);
  expect(() => parse('version: 1\nparams:\n  pin: { secret: true, default: x }')).toThrow('f.yaml:3: pin is secret');
});

const tricky = fc.array(
  fc.oneof(
    fc.constantFrom(
      '${',
      '$',
      '}',
      '$${',
      '${a}',
      ' #1',
      '\n',
      '\r',
      '\t',
      ': ',
      '“',
      '”',
      'C:\\',
      'on',
      "'",
      '"',
      '\u001a',
      '\u0085',
    ),
    fc.string({ unit: 'grapheme' }),
  ),
  { maxLength: 6 },
);

test('whatever text was recorded is the text that is replayed', () => {
  const tool = tools.find(({ name }) => name === 'Clipboard')!;
  fc.assert(
    fc.property(tricky, (parts) => {
      const text = parts.join('');
      const draft = draftFlow('f', [{ host: 'a', tool, input: { mode: 'set', text }, exchange: undefined }]);
      expect(fill(String(argsOf(parse(draft.text))?.text), new Map())).toBe(text);
    }),
    { seed: 7, numRuns: 300 },
  );
});

test('a secret is hidden whole, cut short and escaped', () => {
  const secrets = new Secrets(['pa"ss\\word-123', '42', '', 'a key of two lines\nwhose second is this']);
  const text = `a pa"ss\\word-123 b ${JSON.stringify('pa"ss\\wo')}… …"d-123" "1420"`;
  expect(secrets.hide(text)).toBe('a ••• b "•••"… …"•••" "1•••0"');
  expect(secrets.hide('2| whose second is this\n1420', true)).toBe('2| •••\n1•••0');
});

test.for([
  'Tr0ub4dorhorse!',
  'TR0UB4DOR&HORSE!',
  'Tr0ub4dor&horse...',
  'Tr0ub4dor%26horse%21',
  'Tr0ub4dor&amp;horse!',
  'VHIwdWI0ZG9yJmhvcnNlIQ==',
])('a secret is masked where a program shows it as %s', (shown) => {
  expect(new Secrets(['Tr0ub4dor&horse!']).hide(`Text "Bad login ${shown}"`)).toMatch(/^Text "Bad login •••\.*"$/);
});

test('a flow in a code page that is not Western is refused, since its text is in doubt', () => {
  const folder = mkdtempSync(join(tmpdir(), 'deskwire-flow-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const read = (rest: string) => {
    writeFileSync(join(folder, 'a.yaml'), Buffer.from(`version: 1\nsteps:\n  - Type: ${rest}\n`, 'latin1'));
    return argsOf(readFlow(join(folder, 'a.yaml')));
  };
  expect(() => read('{ text: \xc8\xe2\xe0\xed }')).toThrow(/a\.yaml:3: .*UTF-8/);
  expect(read('{ text: Größe ação } # \xc8\xe2\xe0\xed')).toEqual({ text: 'Größe ação' });
});

test("Deskwire's own words are never masked, nor is a label that a secret merely starts with", () => {
  const reply = 'Windows, front to back: password Edit "Password:" in "Windows 11", step 2';
  expect(new Secrets(['Password123!', 'Windows2024!', 'password', 'front', '2']).hide(reply)).toBe(reply);
  expect(new Secrets(['password']).hide('password Edit "my password"')).toBe('password Edit "my •••"');
});

test('a password is taken out of later steps, but not out of words and paths that merely hold it', () => {
  const passwords = new Passwords();
  passwords.textFor('test', { type: 'Edit', name: 'PIN:', enabled: true, password: true });
  const command = 'net use x: /user:me test; cat C:\\test\\latest.log';
  expect(passwords.asTemplates('PowerShell', { command, path: 'test' })).toEqual({
    command: 'net use x: /user:me ${pin}; cat C:\\test\\latest.log',
    path: 'test',
  });
  expect([[...passwords.used], passwords.inScript]).toEqual([['pin'], true]);
});
