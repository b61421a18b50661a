// Flows whose steps are the tools of profiles and plugins.
import { join, relative } from 'node:path';
import { openCatalog } from '@deskwire/mcp-server/automation/catalog';
import { toolOptions } from '@deskwire/mcp-server/cli/install';
import { sessionHandlers } from '@deskwire/mcp-server/automation/client/session-thread';
import { loadSettings } from '@deskwire/mcp-server/config/settings';
import type { ToolFlags } from '@deskwire/mcp-server/config/tool-choice';
import { ROOT } from '@deskwire/testing/checkout';
import { SILENT } from '@deskwire/testing/memory/agent';
import { runServer } from '@deskwire/testing/testbed/command';
import { afterEach, expect, vi } from 'vitest';
import { type Rack, section } from '../fleet/harness.ts';
import { profile, typing } from '../profiles/harness.ts';
import { FAIL, flow, test } from './harness.ts';

const PLUGIN = join(ROOT, 'examples', 'time-plugin.mjs');
const TOOLS = profile(
  typing('Greet', 'hi'),
  "SignIn: { description: x, params: { pin: { env: APP_PIN } }, steps: [Type: { text: '${pin}' }] }",
  "Enter: { description: x, params: { text: }, steps: [Type: { text: '${text}' }] }",
);
const settingsOf = (rack: Rack, flags: ToolFlags) => loadSettings(flags, { DESKWIRE_HOME: rack.home });

afterEach(() => void vi.unstubAllEnvs());

test('the command takes --profile and --plugin, and a broken one is in the report', async ({ rack, project }) => {
  const box = await rack.box();
  rack.write(section('a', box));
  const steps = ['- { GetTime: { zone: Europe/Berlin }, expect: Berlin }', '- Greet'];
  const args = ['run', project.write('f.yaml', flow(steps)), '--config', rack.config];
  const [ran, refused] = await Promise.all([
    runServer([...args, '--profile', project.write('app.yaml', TOOLS), '--plugin', PLUGIN]),
    runServer([...args, '--profile', project.path('none.yaml'), '--junit', project.path('j.xml')]),
  ]);
  expect([ran.status, box.typed, refused.status]).toEqual([0, 'hi', 2]);
  expect(project.read('j.xml')).toMatch(/<error message="[^"]*none\.yaml/);
});

test("a profile's secret stays out of the reports, as does a screen that may show one", async ({ rack, project }) => {
  vi.stubEnv('APP_PIN', 'fromenv33');
  const box = await rack.box();
  rack.write(section('a', box));
  const catalog = await openCatalog(settingsOf(rack, { profile: [project.write('app.yaml', TOOLS)] }), SILENT);
  const report = async (...steps: string[]) => {
    const file = project.write('f.yaml', flow(steps, 'params: { own: { secret: true } }'));
    const flags = { html: project.path('r.html'), param: ['own=fromflag1'] };
    const { status, output } = await project.run(file, flags, { catalog });
    expect(status).toBe(1);
    return output + project.read('r.html');
  };
  expect(await report('- Greet', FAIL)).toContain('<img');
  expect(await report('- SignIn', FAIL)).not.toContain('<img');
  expect(await report("- Enter: { text: '${own}' }", FAIL)).not.toContain('<img');
  box.desktop.open('Hello fromenv33');
  const list = '- { App: { mode: list }, expect: absent, timeout: 0 }';
  for (const text of [await report('- SignIn', list), await report(list)]) {
    expect(text).toContain('Hello •••');
    expect(text).not.toContain('fromenv');
  }
});

test('only a server needs every tool that the config excludes, and a misspelt one is always refused', async ({
  rack,
}) => {
  const box = await rack.box();
  const excluding = (...names: string[]) => {
    rack.write(section('a', box), `[tools]\nexclude = ${JSON.stringify(names)}`);
    return rack.load();
  };
  const settings = excluding('SignIn', 'ClickOK', 'Registry');
  const { toolbox } = await openCatalog(settings, SILENT);
  expect(toolbox.all.filter((tool) => !toolbox.offered.includes(tool))).toMatchObject([{ name: 'Registry' }]);
  await expect(openCatalog(settings, SILENT, { pollMs: 10 })).rejects.toThrow('no tool "SignIn"');
  await expect(openCatalog(settingsOf(rack, { excludeTools: 'SignIn' }), SILENT)).rejects.toThrow('no tool "SignIn"');

  await expect(openCatalog(excluding('Powershel'), SILENT)).rejects.toThrow('Did you mean "PowerShell"?');
  vi.stubEnv('DESKWIRE_HOME', rack.home);
  const client = sessionHandlers();
  await expect(client.open({}, new AbortController().signal)).rejects.toThrow('Did you mean "PowerShell"?');
  await client.close(undefined);
});

test('a logon task gets profiles and plugins by their full paths, once they are checked', async ({ rack, project }) => {
  const file = project.write('app.yaml', TOOLS);
  const near = (path: string) => [relative(process.cwd(), path)];
  const settings = settingsOf(rack, { profile: near(file), plugin: near(PLUGIN), builtinTools: false });
  expect(await toolOptions(settings)).toEqual(['--profile', file, '--plugin', PLUGIN, '--no-builtin-tools']);
  project.write('app.yaml', profile('A: { description: x, steps: [Clik] }'));
  await expect(toolOptions({ ...settings, plugins: [] })).rejects.toThrow('app.yaml:4: there is no tool "Clik"');
});
