import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { builtInTools as tools } from '@deskwire/mcp-server/automation/catalog';
import { parseYaml } from '@deskwire/mcp-server/automation/flows/yaml-file';
import { toProfile } from '@deskwire/mcp-server/automation/profiles/profile';
import { profileSchema } from '@deskwire/testing/generators/profile-schema';
import { ROOT, SERVER_ENTRY } from '@deskwire/testing/checkout';
import { MemoryAgent } from '@deskwire/testing/memory/agent';
import { McpClient } from '@deskwire/testing/testbed/client';
import { runServer } from '@deskwire/testing/testbed/command';
import { writeConfig } from '@deskwire/testing/testbed/testbed';
import { Ajv } from 'ajv';
import { afterAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { typedIn } from '../memory/harness.ts';
import { profile, typing } from '../memory/profiles/harness.ts';

const EXAMPLE = join(ROOT, 'examples', 'winforms.profile.yaml');
const read = (file: string) => readFileSync(file, 'utf8').replaceAll('\r\n', '\n');
const folder = mkdtempSync(join(tmpdir(), 'deskwire-cli-'));
afterAll(() => rmSync(folder, { recursive: true }));

function write(name: string, text: string) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

test('on stdio, two profiles are all that is offered, and an edit is announced', async () => {
  const file = write('live.yaml', profile(typing('One', '1')));
  await using client = await McpClient.connect([
    SERVER_ENTRY,
    'serve',
    '--profile',
    EXAMPLE,
    '--profile',
    file,
    '--no-builtin-tools',
  ]);
  const listed = async () =>
    (await client.mcp.listTools()).tools.map(({ name, annotations }) => `${name} ${annotations?.readOnlyHint}`);
  expect(await listed()).toEqual([
    'GetTextBoxContent true',
    'SetTextBoxContent false',
    'ClickButton false',
    'One false',
  ]);
  expect(client.mcp.getInstructions()).not.toContain('Snapshot');
  const heard = new Promise<void>((resolve) =>
    client.mcp.setNotificationHandler('notifications/tools/list_changed', () => resolve()),
  );
  write('live.yaml', profile(typing('Two', '2')));
  await heard;
  expect((await listed()).at(-1)).toBe('Two false');
});

test.for([
  ['verified', 0],
  ['result', 0],
  ['unverified', 1],
] as const)('call gives a reply that is %s the exit status %i', async ([verdict, status]) => {
  const plugin = join(ROOT, 'tests', 'memory', 'desktop-plugin.mjs');
  const called = await runServer(['call', 'Say', 'text=so.', `verdict=${verdict}`, '--plugin', plugin]);
  expect(called).toMatchObject({ status, stdout: expect.stringContaining('so.') });
});

test('call runs a tool of a profile, and init makes no file from a window with no controls', async () => {
  using agent = await new MemoryAgent().start();
  const window = agent.desktop.open('Editor');
  const config = ['--config', writeConfig(join(folder, 'config.toml'), agent.address, agent.key)];
  const file = write('call.yaml', profile(typing('Greet', 'hi')));
  const [called, drafted] = await Promise.all([
    runServer(['call', 'greet', '--profile', file, ...config]),
    runServer(['profile', 'init', '--window', 'Editor', '--out', file, '--overwrite', ...config]),
  ]);
  expect([called.status, typedIn(window)]).toEqual([0, 'hi']);
  expect(drafted).toMatchObject({ status: 1, stderr: expect.stringMatching(/^ElementNotFound: .*shows no control/) });
  expect(read(file)).toContain('Greet');
});

test('check lists the tools, a broken profile stops serve, and init overwrites nothing', async () => {
  const file = write('broken.yaml', profile('A: { description: x, steps: [Clik] }'));
  const [checked, served, drafted] = await Promise.all([
    runServer(['profile', 'check', EXAMPLE]),
    runServer(['serve', '--profile', file]),
    runServer(['profile', 'init', '--window', 'Editor', '--out', file]),
  ]);
  expect(checked).toEqual({
    status: 0,
    stdout: '3 tools:\n  GetTextBoxContent(), read-only\n  SetTextBoxContent(newText: string)\n  ClickButton()\n',
    stderr: '',
  });
  expect(served).toEqual({
    status: 2,
    stdout: '',
    stderr: `deskwire: ${file}:4: there is no tool "Clik". Did you mean "Click"?\n`,
  });
  expect(drafted).toMatchObject({ status: 2, stderr: expect.stringContaining('exists. Add --overwrite') });
});

test('the published schema is current, and fits the example and the manual', () => {
  const published = read(join(ROOT, 'schemas', 'profile.schema.json'));
  expect(published).toBe(profileSchema(tools));
  const fits = new Ajv({ strictTypes: false }).compile(JSON.parse(published));
  const blocks = Array.from(
    read(join(ROOT, 'docs', 'profiles.md')).matchAll(/```yaml\n(.*?)```/gs),
    ([, text]) => text!,
  );
  expect(blocks).not.toEqual([]);
  for (const text of [read(EXAMPLE), ...blocks]) {
    expect(toProfile(parseYaml('profiles.md', text))).not.toEqual([]);
    expect(fits(parse(text)), JSON.stringify(fits.errors?.at(-1))).toBe(true);
  }
  for (const tool of [
    typing('Save order', 'x'),
    'A: { steps: [Screenshot] }',
    'A: { description: x, steps: [{ tool: Act, args: {} }] }',
  ])
    expect(fits(parse(profile(tool))), tool).toBe(false);
});
