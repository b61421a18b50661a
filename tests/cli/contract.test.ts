// Calls, prompts and allow-lists that were written for Windows-MCP must work unchanged.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { builtInTools as tools } from '@deskwire/mcp-server/automation/catalog';
import { toolReference } from '@deskwire/testing/generators/tool-reference';
import { ROOT } from '@deskwire/testing/checkout';
import { McpClient } from '@deskwire/testing/testbed/client';
import { getEncoding } from 'js-tiktoken';
import fixture from './windows-mcp-contract.json' with { type: 'json' };
import { beforeAll, expect, test } from 'vitest';

interface Promised {
  required: string[];
  optional: string[];
  defaults: Record<string, unknown>;
  choices?: Record<string, string[]>;
}

const contract: Record<string, Promised> = fixture;
const READ_ONLY = ['Screenshot', 'Snapshot', 'Find', 'Wait', 'WaitFor', 'DisplayInventory', 'Scrape'];
let listed: Awaited<ReturnType<McpClient['mcp']['listTools']>>['tools'];

beforeAll(async () => {
  await using client = await McpClient.start(undefined);
  listed = (await client.mcp.listTools()).tools;
});

test('the fixture has all 22 tools', () => {
  expect(Object.keys(contract)).toHaveLength(22);
});

test.for(Object.entries(contract))('%s keeps its parameters and defaults', ([name, promised]) => {
  const tool = listed.find((candidate) => candidate.name === name);
  expect(tool, `${name} is listed`).toBeDefined();
  const properties = tool!.inputSchema.properties as Record<string, { default?: unknown; enum?: string[] }>;
  expect(tool!.inputSchema.required ?? []).toEqual(promised.required);
  expect(Object.keys(properties)).toEqual(expect.arrayContaining([...promised.required, ...promised.optional]));
  for (const [parameter, value] of Object.entries(promised.defaults))
    expect(properties[parameter]?.default, parameter).toBe(value);
  for (const [parameter, choices] of Object.entries(promised.choices ?? {}))
    expect(properties[parameter]?.enum, parameter).toEqual(expect.arrayContaining(choices));
  expect(tool!.annotations?.readOnlyHint).toBe(READ_ONLY.includes(name));
});

test('docs/tools.md is what "npm run docs" would write', () => {
  expect(readFileSync(join(ROOT, 'docs', 'tools.md'), 'utf8').replaceAll('\r\n', '\n')).toBe(toolReference(tools));
});

test('the list of every tool takes at most 5,000 tokens', () => {
  expect(listed).toHaveLength(tools.length);
  expect(getEncoding('o200k_base').encode(JSON.stringify({ tools: listed })).length).toBeLessThanOrEqual(5000);
});
