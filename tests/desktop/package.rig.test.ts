// The installed package tells the WSL and Windows stories. The tests follow one desktop, so their order matters.
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Caller, Link } from '@deskwire/protocol';
import { decodeText } from '@deskwire/runtime/encoding';
import { ROOT, TESTING_DIST } from '@deskwire/testing/checkout';
import { gitAddress, type Installed, installGlobally, installInProject, pack } from '@deskwire/testing/installed';
import { RigDesktop } from '@deskwire/testing/rig/desktop';
import { GREETING, tellStoryTo } from '@deskwire/testing/story';
import { McpClient } from '@deskwire/testing/testbed/client';
import { runIn } from '@deskwire/testing/testbed/program';
import { StdioRelay } from '@deskwire/testing/testbed/stdio-relay';
import { nodeMirror } from '@deskwire/testing/wsl/node-mirror';
import { USER_VARIABLES, WINDOWS_USER, WslStandIn } from '@deskwire/testing/wsl/stand-in';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };

const work = mkdtempSync(join(tmpdir(), 'deskwire-package-'));
let desktop: RigDesktop;
let relay: StdioRelay;
let wsl: WslStandIn;
let packed: Installed;
let cloned: Installed;
let profile = '';

beforeAll(async () => {
  desktop = await RigDesktop.up();
  profile = join(desktop.driveC, 'users', WINDOWS_USER);
  // The rig's own modules must not make up for any that the package lacks. They are not above either folder.
  [packed, cloned, relay] = await Promise.all([
    pack(work).then((tarball) => installGlobally(tarball, join(work, 'npm global'))),
    gitAddress(work).then((address) => installInProject(address, join(profile, 'my project'))),
    StdioRelay.start(desktop),
  ]);
  wsl = new WslStandIn({ driveC: desktop.driveC, relay });
}, 600_000);

afterAll(async () => {
  await desktop.close();
  wsl?.[Symbol.dispose]();
  rmSync(work, { recursive: true });
});

const run = (command: readonly string[], env?: object) => runIn(work, command, env);
const filesOf = ({ folder }: Pick<Installed, 'folder'>) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).toSorted();
const agentLog = () => readFileSync(join(profile, '.deskwire', 'logs', 'agent.log'), 'utf8');
const agentsStarted = () => agentLog().split('is serving this machine only').length - 1;

async function typesIntoNotepad(client: McpClient) {
  const stage = {
    scratch: desktop.scratch,
    windowsPath: (local: string) => desktop.windowsPath(local),
    isUsers: false,
  };
  const { saved, screenshot } = await tellStoryTo(client, stage);
  expect(saved).toBe(GREETING);
  expect(screenshot?.bytes.subarray(1, 4).toString()).toBe('PNG');
}

/** A project that depends on the packed package, and on these of the checkout's. */
function projectWith(name: string, ...modules: string[]) {
  const project = join(work, name);
  mkdirSync(join(project, 'node_modules'), { recursive: true });
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  symlinkSync(packed.folder, join(project, 'node_modules', 'deskwire'));
  for (const module of modules) symlinkSync(join(ROOT, 'node_modules', module), join(project, 'node_modules', module));
  return project;
}

/** So that the next story has to start an agent of its own. */
async function endAgent() {
  const attach = [desktop.node, desktop.windowsPath(join(desktop.agentDist, 'main.js')), 'attach'];
  const command = relay.command(attach, { env: USER_VARIABLES });
  const link = new Link({ command: async () => ({ command }), software: 'test' });
  const { agent } = await new Caller(link, '').call('agent.status', {}, { timeoutMs: 20_000 });
  await link.close();
  expect(await run(relay.command(['taskkill', '/f', '/pid', String(agent.pid)]))).toMatchObject({ status: 0 });
}

describe('the package', () => {
  test('holds the programs, their docs and licences, the modules for both processors, and nothing else', () => {
    const files = filesOf(packed);
    expect(filesOf(cloned)).toEqual(files);
    const expected =
      /^(package\.json|README\.md|LICENSE|scripts(\/keep-bundle\.mjs)?|(docs|examples|schemas)(\/.*)?|apps(\/(node_modules(\/.*)?|(mcp-server|win-agent)(\/dist(\/.*)?)?))?)$/;
    expect(files.filter((name) => !expected.test(name))).toEqual([]);
    expect(files.filter((name) => name.endsWith('.node')).map((name) => name.split('/')[3])).toEqual(
      ['sharp', 'koffi'].flatMap((module) => [`${module}-win32-arm64`, `${module}-win32-x64`]),
    );
    const read = (name: string) => readFileSync(join(packed.folder, 'apps', name), 'utf8');
    expect(read('node_modules/koffi/LICENSE.txt')).toContain('Permission is hereby granted');
    expect(read('node_modules/@img/sharp-win32-arm64/README.md')).toContain('LGPL');
    expect(read('mcp-server/dist/THIRD-PARTY-NOTICES.txt')).toMatch(/^@modelcontextprotocol\/sdk .*\n\nMIT License/m);
    expect(read('win-agent/dist/THIRD-PARTY-NOTICES.txt')).toMatch(/^ws .*\n\nCopyright/m);
    const code = files.filter((name) => /dist\/.*\.js$/.test(name));
    expect(code.filter((name) => /\b(MemoryDesktop|RigDesktop|Testbed|FaultProxy)\b/.test(read(`../${name}`)))).toEqual(
      [],
    );
  });

  test('holds the examples and schemas, and hides none of its paths', () => {
    const shipped = ['examples', 'schemas'].flatMap((folder) =>
      filesOf({ folder: join(ROOT, folder) })
        .map((name) => `${folder}/${name}`)
        .filter((path) => statSync(join(ROOT, path)).isFile()),
    );
    const { resolve } = createRequire(join(projectWith('paths'), 'index.js'));
    for (const path of [...shipped, 'package.json', manifest.bin.deskwire, 'docs/tools.md'])
      expect(resolve(`deskwire/${path}`)).toBe(join(packed.folder, path));
  });

  test('has types that need no other package, and that refuse wrong arguments', async () => {
    const project = projectWith('types');
    const source = readFileSync(join(import.meta.dirname, 'consumer.ts.txt'), 'utf8');
    writeFileSync(join(project, 'consumer.ts'), source);
    cpSync(join(packed.folder, 'examples', 'time-plugin.mjs'), join(project, 'time-plugin.mjs'));
    const compilerOptions = {
      strict: true,
      noEmit: true,
      module: 'nodenext',
      target: 'es2022',
      checkJs: true,
      types: [],
    };
    writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
    const { stdout } = await runIn(project, [join(ROOT, 'node_modules', '.bin', 'tsc'), '--pretty', 'false']);
    const wrong = source
      .split('\n')
      .flatMap((line, index) => (line.endsWith('// wrong') ? `consumer.ts(${index + 1}` : []));
    expect(stdout.match(/^\S[^,]*/gm), stdout).toEqual(wrong);
  });

  test('installed globally, it serves a lone plugin from any folder', async () => {
    cpSync(join(packed.folder, 'examples', 'time-plugin.mjs'), join(work, 'lone.mjs'));
    const { stdout } = await run([
      join(packed.bin, 'deskwire'),
      'call',
      '--plugin',
      'lone.mjs',
      'GetTime',
      'zone=Berlin',
    ]);
    expect(stdout).toContain('Did you mean Europe/Berlin?');
  });

  test('with its prepare step, a package survives "npm install -g" from git', async () => {
    const tree = join(work, 'small');
    cpSync(join(ROOT, 'scripts', 'npm.mjs'), join(tree, 'npm.mjs'));
    writeFileSync(join(tree, 'prepare.mjs'), "import * as npm from './npm.mjs'; npm.unlinkTemporaryClone('.');");
    const scripts = { prepare: 'node prepare.mjs' };
    writeFileSync(join(tree, 'package.json'), JSON.stringify({ name: 'deskwire', version: '1.0.0', scripts }));
    const installed = await installGlobally(await gitAddress(work, tree), join(work, 'from git'));
    expect(filesOf(installed)).toContain('package.json');
  });

  test.for([
    ['deskwire', 'bundle'],
    ['deskwire-agent', 'keys revoke'],
  ] as const)('%s and each command in its help have --help with examples, and --version', async ([name, known]) => {
    async function walk(words: string[]): Promise<string[]> {
      const ask = (flag: string) => run([join(packed.bin, name), ...words, flag]);
      const [help, version] = await Promise.all([ask('--help'), ask('--version')]);
      const command = [name, ...words].join(' ');
      expect(help, command).toMatchObject({ status: 0, stdout: expect.stringMatching(/^Examples:\n +\S/m) });
      expect(help.stdout).toContain(`Usage: ${command} `);
      expect(version, command).toMatchObject({ status: 0, stdout: `${manifest.version}\n` });
      const walked = [words.join(' ')];
      const listed = /^Commands:\n([^]*?)\n\n/m.exec(help.stdout)?.[1]?.match(/(?<=^ {2})[a-z-]+/gm) ?? [];
      for (const word of listed) if (word !== 'help') walked.push(...(await walk([...words, word])));
      return walked;
    }
    expect(await walk([])).toContain(known);
    expect((await run([join(cloned.bin, name), '--version'])).stdout).toBe(`${manifest.version}\n`);
  });
});

describe('in WSL, from the tarball', () => {
  const env = () => ({ ...wsl.env, HOME: wsl.root, DESKWIRE_HOME: join(wsl.root, '.deskwire') });
  const serve = () => McpClient.connect([join(packed.bin, 'deskwire'), 'serve'], env());
  const deskwire = (args: string[], more = {}) => run([join(packed.bin, 'deskwire'), ...args], { ...env(), ...more });

  test('two servers with no config stage once, share one agent, and type into Notepad', async () => {
    const [first, second] = await Promise.all([serve(), serve()]);
    await using _first = first;
    await using _second = second;
    expect(wsl.takeStarted()).toEqual([]);
    await Promise.all([first.ok('DisplayInventory'), second.ok('DisplayInventory')]);
    await typesIntoNotepad(second);
    expect(agentsStarted()).toBe(1);

    const staged = readdirSync(join(wsl.localAppData, 'Deskwire', 'staged'));
    expect(staged).toEqual([expect.stringContaining(`${manifest.version}-x64-`)]);
    const started = wsl.takeStarted();
    const attach = [`${USER_VARIABLES.LOCALAPPDATA}\\Deskwire\\staged\\${staged[0]}\\agent\\main.js`, 'attach'];
    expect(started.map(({ args }) => args).filter((args) => args.includes('attach'))).toEqual([attach, attach]);
    expect(started.filter(({ cwd }) => !cwd.startsWith(wsl.c))).toEqual([]);
  });

  test('a later server starts nothing but attach, and its tools take WSL paths', async () => {
    await using client = await serve();
    const note = join(wsl.root, 'new földer', 'note.txt');
    await client.ok('FileSystem', { mode: 'write', path: note, content: GREETING });
    expect(wsl.takeStarted().map(({ args }) => args.at(-1))).toEqual(['attach']);
    expect(readFileSync(note, 'utf8')).toBe(GREETING);
    await client.ok('FileSystem', { mode: 'copy', path: note, destination: `${wsl.localAppData}/` });
    expect(readFileSync(join(wsl.localAppData, 'note.txt'), 'utf8')).toBe(GREETING);

    const program = { executable: join(wsl.c, 'windows/system32/cmd.exe'), args: ['/c', 'echo here>ran.txt'] };
    await client.ok('App', { mode: 'launch_executable', ...program, cwd: wsl.localAppData });
    await expect.poll(() => existsSync(join(wsl.localAppData, 'ran.txt'))).toBe(true);

    expect(await deskwire(['pull', note, 'pulled.txt'])).toMatchObject({ status: 0 });
    expect(readFileSync(join(work, 'pulled.txt'), 'utf8')).toBe(GREETING);
  });

  test('the demo drives that desktop', async () => {
    const { stdout, stderr, status } = await run([process.execPath, join(TESTING_DIST, 'demo.js')], env());
    expect(status, stderr).toBe(0);
    expect(stdout).toContain(`The file that Notepad saved holds: ${GREETING}`);
    expect(stdout).toContain(WINDOWS_USER);
    expect(agentsStarted()).toBe(1);
  });

  test('the example of a vitest suite drives that desktop', async () => {
    const project = projectWith('suite', 'vitest');
    cpSync(join(packed.folder, 'examples', 'notepad.test.ts'), join(project, 'notepad.test.ts'));
    const { stdout, stderr, status } = await runIn(
      project,
      [join(ROOT, 'node_modules', '.bin', 'vitest'), 'run'],
      env(),
    );
    expect(status, stdout + stderr).toBe(0);
    const saved = readFileSync(join(desktop.driveC, 'users', 'Public', 'deskwire-example.txt'));
    expect(decodeText(saved)).toBe('Hello from vitest');
  });

  test('with interop off each call says how to switch it on, and the same server works once it is', async () => {
    await using client = await serve();
    for (const state of ['off in binfmt_misc', 'off in wsl.conf'] as const) {
      wsl.setInterop(state);
      expect(await client.refused('Screenshot')).toMatch(
        /^HostUnreachable: .*WSL interop (is|seems to be) switched off.* Set enabled = true under \[interop\] in \/etc\/wsl.conf/,
      );
    }
    wsl.setInterop('on');
    await client.ok('DisplayInventory');
  });

  test('with no Node on Windows, the command that the error names downloads one for the agent', async () => {
    await endAgent();
    const nodejs = join(desktop.driveC, 'Program Files', 'nodejs');
    using mirror = await nodeMirror(readFileSync(join(nodejs, 'node.exe')));
    renameSync(nodejs, `${nodejs} removed`);
    using _restore = { [Symbol.dispose]: () => renameSync(`${nodejs} removed`, nodejs) };
    await using client = await serve();
    const [, command = ''] =
      /none is installed there. Run "deskwire ([^"]+)"/.exec(await client.refused('Screenshot')) ?? [];
    expect(await deskwire(command.split(' '), mirror.env)).toMatchObject({ status: 0 });
    expect(await client.ok('DisplayInventory')).toContain('1920');
    expect(wsl.takeStarted().at(-1)?.file).toBe(join(wsl.localAppData, 'Deskwire', 'node', 'node.exe'));
  });
});

test('on Windows, from git: the server in Windows Node starts its agent with no config, and types into Notepad', async () => {
  await endAgent();
  const before = agentsStarted();
  const main = desktop.windowsPath(join(cloned.folder, manifest.bin.deskwire));
  await using client = await McpClient.connect(
    relay.command([desktop.node, main, 'serve'], { env: USER_VARIABLES }).slice(1),
  );
  await typesIntoNotepad(client);
  expect(agentsStarted()).toBe(before + 1);
  expect(readdirSync(join(profile, '.deskwire', 'staged'))).toHaveLength(1);
});
