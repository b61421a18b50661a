import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { builtInTools as tools } from '@deskwire/mcp-server/automation/catalog';
import { toFlow } from '@deskwire/mcp-server/automation/flows/flow';
import { flowSchema } from '@deskwire/testing/generators/flow-schema';
import { parseYaml } from '@deskwire/mcp-server/automation/flows/yaml-file';
import { ROOT } from '@deskwire/testing/checkout';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { toolTypes } from '@deskwire/testing/generators/tool-types';

const read = (...path: string[]) => readFileSync(join(ROOT, ...path), 'utf8').replaceAll('\r\n', '\n');
const published = read('schemas', 'flow.schema.json');
const fits = new Ajv({ strictTypes: false }).compile(JSON.parse(published));

test('the schema of a flow is what "npm run docs" would write', () => {
  expect(published).toBe(flowSchema(tools));
});

test('every flow in the manual is read by Deskwire and fits the schema', () => {
  const blocks = Array.from(read('docs', 'flows.md').matchAll(/```yaml\n(.*?)```/gs), ([, text]) => text!);
  expect(blocks.length).toBeGreaterThan(1);
  for (const block of blocks) {
    const text = /^version:/m.test(block) ? block : `version: 1\nsteps:\n${block}`;
    expect(toFlow(parseYaml('flows.md', text)).steps).not.toEqual([]);
    expect(fits(parse(text)), JSON.stringify(fits.errors?.at(-1))).toBe(true);
  }
});

test.for([
  ['{ tool: Act, args: { target: 007, action: toggle, value: on }, optional: yes }', true],
  ['Scroll: { wheel_times: "${n}", direction: "${way}", label: { id: list } }', true],
  ['Screenshot', true],
  ['Akt: { target: A }', false],
  ['Act: { targt: A }', false],
  ['Act: { target: A, action: clik }', false],
  ['Act: { target: { nmae: A } }', false],
  ['{ tool: Act, args: { text: A } }', false],
  ['{ Act: { target: A }, Type: { text: b } }', false],
  ['check: { equals: a }', false],
] as const)('the schema judges %s', ([step, valid]) => {
  expect(fits(parse(`version: 1\nsteps:\n  - ${step}`))).toBe(valid);
});

test('the types of the client are those of the tool records (if not, run "npm run docs")', () => {
  expect(read('apps', 'mcp-server', 'src', 'automation', 'client', 'tool-types.ts')).toBe(toolTypes(tools));
});
