// What needs no desktop. Scripts pose as cmd.exe and as the builds of Node that the rig does not have.
import { readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { builtInTools as tools } from '@deskwire/mcp-server/automation/catalog';
import { loadSettings } from '@deskwire/mcp-server/config/settings';
import type { ToolContext } from '@deskwire/mcp-server/session/context';
import { runServer } from '@deskwire/testing/testbed/command';
import { USER_VARIABLES, WslStandIn } from '@deskwire/testing/wsl/stand-in';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';

const onLinux = process.platform === 'linux';

describe.runIf(onLinux)('paths', () => {
  let wsl: WslStandIn;
  let inside = '';
  beforeAll(() => {
    wsl = new WslStandIn();
    inside = `\\\\wsl.localhost\\Stand-in${wsl.root.replaceAll('/', '\\')}`;
    wsl.put('my work/a.txt', '');
    for (const name of ['link', 'a:b']) symlinkSync(join(wsl.root, 'my work'), join(wsl.root, name));
    const host = (name: string, address: string) =>
      `[hosts.${name}]\naddress = "${address}"\nkey = "${'a'.repeat(64)}"\n`;
    wsl.put('config.toml', `[hosts.here]\nlocal = true\n${host('vm', 'vm.example')}${host('mirrored', '127.0.0.1')}`);
    vi.stubEnv('PATH', wsl.env.PATH);
  });
  afterAll(() => {
    vi.unstubAllEnvs();
    wsl[Symbol.dispose]();
  });

  /** What the tool asks of the agent, or else its error. */
  function request(name: string, input: Record<string, unknown>, host = 'here') {
    const settings = loadSettings({}, { DESKWIRE_HOME: wsl.root });
    const context = { settings, host: () => host, call: (_: string, params: unknown) => Promise.reject(params) };
    const tool = tools.find((candidate) => candidate.name === name)!;
    return tool.run(input, () => context as unknown as ToolContext).catch((thrown: unknown) => thrown);
  }

  test.for(['here', 'mirrored'])('host %s is given network paths, also for what does not exist yet', async (host) => {
    const input = { mode: 'copy', path: `"${wsl.root}/link/a.txt"`, destination: `${wsl.root}/link/new/deep/` };
    expect(await request('FileSystem', input, host)).toMatchObject({
      path: `${inside}\\my work\\a.txt`,
      destination: `${inside}\\my work\\new\\deep\\`,
    });
  });

  test.for([
    ['list', 'link', 'my work'],
    ['delete', 'link', 'link'],
    ['delete', 'link/', 'link\\'],
    ['info', 'a:b', 'a\uf03ab'],
  ])('%s of %s means %s', async ([mode, name, meant]) => {
    expect(await request('FileSystem', { mode, path: `${wsl.root}/${name}` })).toMatchObject({
      path: `${inside}\\${meant}`,
    });
  });

  test('another machine is given drive paths, under any mount root, and never the distribution', async () => {
    const input = { mode: 'launch_executable', executable: `${wsl.c}/a.exe`, cwd: wsl.c, args: [wsl.root] };
    expect(await request('App', input, 'vm')).toEqual({ executable: 'C:\\a.exe', cwd: 'C:\\', args: [wsl.root] });
    expect(String(await request('FileSystem', { mode: 'delete', path: wsl.root }, 'vm'))).toMatch(
      /is inside WSL, which that host cannot see.*Transfer/,
    );
  });

  test.for(['/mnt/d/work', '//nas/share/a', 'C:\\a', '~/a', 'a/b'])('%s is left to the agent', async (path) => {
    expect(await request('FileSystem', { mode: 'info', path })).toMatchObject({ path });
  });
});

describe.runIf(onLinux)('deskwire stage', () => {
  /** Each Node is given as what it says of itself, in the order of Windows' PATH. */
  function windowsWith(...nodes: string[]) {
    const wsl = new WslStandIn();
    const PATH = ['Q:\\unmounted', ...nodes.map((_, index) => `"C:\\node ${index}"`)].join(';');
    const lines = Object.entries({ ...USER_VARIABLES, Path: PATH }).map(([name, value]) => `${name}=${value}\r\n`);
    const output = wsl.put('set.txt', Buffer.from(lines.join(''), 'utf16le'));
    wsl.put('windir/c/windows/system32/cmd.exe', `#!/bin/sh\ncat '${output}'`);
    for (const [index, node] of nodes.entries())
      wsl.put(`windir/c/node ${index}/node.exe`, `#!/bin/sh\nprintf %s '${node}|C:\\node ${index}\\node.exe'`);
    return wsl;
  }
  const stage = (wsl: WslStandIn) => runServer(['stage'], { env: wsl.env });

  test("passes over a Node that will not do, and stages the modules for the next one's processor", async () => {
    using wsl = windowsWith('22.1.0|ia32', '20.19.0|arm64');
    expect((await stage(wsl)).stdout).toContain(`Node 20.19.0 (arm64) at ${wsl.c}/node 1/node.exe`);
    const staged = join(wsl.localAppData, 'Deskwire', 'staged');
    expect(readdirSync(join(staged, readdirSync(staged)[0]!, 'node_modules/@koromix'))).toEqual(['koffi-win32-arm64']);
  });

  test('says what is wrong with each Node, and offers the download', async () => {
    using wsl = windowsWith('22.1.0|ia32', '20.18.3|x64');
    expect(await stage(wsl)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(
        /0\/node.exe is 32-bit, and .*1\/node.exe is version 20.18.3. Run "deskwire stage --download-node"/,
      ),
    });
  });

  test("says when Windows' drive is not mounted", async () => {
    using wsl = windowsWith();
    rmSync(wsl.c, { recursive: true });
    expect((await stage(wsl)).stderr).toContain('Set enabled = true under [automount]');
  });
});
