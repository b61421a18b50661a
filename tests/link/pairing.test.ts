import { mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { addHost, listHosts, removeHost, setAddress } from '@deskwire/mcp-server/cli/hosts';
import { loadSettings } from '@deskwire/mcp-server/config/settings';
import { Caller, Listener, newKey } from '@deskwire/protocol';
import { formatCode, parseCode } from '@deskwire/protocol/link/pairing-code';
import { readKeys } from '@deskwire/win-agent/service/key-store';
import { plainHome } from '@deskwire/win-agent/service/installation';
import { reachableAt } from '@deskwire/win-agent/cli/network';
import { PairingCodes } from '@deskwire/win-agent/service/pairing-codes';
import { keepListening, savedAddress } from '@deskwire/win-agent/service/settings';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { dial, linked, PRESS, WAIT } from './harness.ts';

const machine = vi.hoisted(() => ({ hasDesktop: false }));
vi.mock('@deskwire/mcp-server/hosts/local/agent', () => ({ hasLocalDesktop: () => machine.hasDesktop }));

/** The agent's pairing behind a listener, and a server's home folder. */
async function pairable(hasDesktop = false) {
  machine.hasDesktop = hasDesktop;
  const folder = mkdtempSync(join(tmpdir(), 'deskwire-pairing-'));
  const home = plainHome(join(folder, 'agent'));
  const clock = { now: 1_000_000 };
  const codes = new PairingCodes(home, () => clock.now);
  const listener = new Listener({
    software: 'test agent',
    credentials: () => [...readKeys(home), ...codes.credentials()],
    handlers: { 'keys.press': () => ({ busy: false, effects: [] }) },
  });
  onTestFinished(() => {
    listener.close();
    rmSync(folder, { recursive: true });
  });
  const address = await keepListening(listener, home, { host: '127.0.0.1', port: 0 });
  const env = { DESKWIRE_HOME: folder, DESKWIRE_CONFIG: join(folder, 'config.toml') };
  const code = () => formatCode({ secret: codes.issue(60), addresses: [address] });
  return { folder, home, clock, codes, listener, address, env, code, config: env.DESKWIRE_CONFIG };
}

describe('a pairing code', () => {
  const interfaces = [
    { address: '127.0.0.1', family: 'IPv4', internal: true },
    { address: 'fe80::1', family: 'IPv6', internal: false },
    { address: '172.27.3.14', family: 'IPv4', internal: false },
  ] as const;
  const addresses = reachableAt({ host: '0.0.0.0', port: 8765 }, 'DESKTOP-4F7K2QX', interfaces);
  const content = { secret: '00f1'.repeat(16), addresses };
  const code = formatCode(content);

  test("is one word that carries the machine's names and addresses", () => {
    expect(addresses.map(({ host }) => host)).toEqual([
      'desktop-4f7k2qx.mshome.net',
      'desktop-4f7k2qx',
      'desktop-4f7k2qx.local',
      '172.27.3.14',
    ]);
    expect(code).toMatch(/^DW[0-9A-Z]{80,120}$/);
    const others = {
      secret: newKey(),
      addresses: [
        { host: '::1', port: 8765 },
        { host: 'fd00::2', port: 9 },
        { host: 'büro', port: 1 },
      ],
    };
    for (const each of [content, others]) expect(parseCode(formatCode(each))).toEqual(each);
  });

  test('survives how people copy and type', () => {
    const copies = [
      ` ${code.replace(/.{30}/g, '$&\r\n  ')} `,
      `“${code.toLowerCase().replace(/.{5}/g, '$&-')}”`,
      `\ufeff${code.replaceAll('0', 'O').replaceAll('1', 'l')}\u200b\u00a0`,
    ];
    for (const copy of copies) expect(parseCode(copy)).toEqual(content);
  });

  test('is refused with any one character changed, dropped or swapped', () => {
    for (let at = 2; at < code.length; at += 1) {
      const [head, one, two, tail] = [code.slice(0, at), code.charAt(at), code.charAt(at + 1), code.slice(at + 2)];
      const slips = [head, head + two + tail, head + (one === 'X' ? 'Y' : 'X') + two + tail, head + two + one + tail];
      for (const slip of slips.filter((text) => text !== code)) expect(parseCode(slip)).toBe('mistyped');
    }
    expect([newKey(), code.repeat(100), formatCode(content, 2)].map(parseCode)).toEqual([
      'notACode',
      'notACode',
      'newer',
    ]);
  });
});

describe('pairing', () => {
  test('of racing uses one wins, and its key is a new one that works', async () => {
    const { home, address, env, code, config } = await pairable();
    const once = code();
    const results = await Promise.allSettled(['a', 'b', 'c'].map((name) => addHost(name, [once], {}, env)));
    const refusals = results.flatMap((result) => (result.status === 'rejected' ? String(result.reason) : []));
    expect(refusals).toEqual(Array(2).fill(expect.stringContaining('has been used already')));
    const [made, ...others] = readKeys(home);
    expect(others).toEqual([]);
    expect([...loadSettings({}, env).hosts.values()]).toEqual([{ addresses: [address], key: made!.key }]);
    expect(parseCode(once)).not.toMatchObject({ secret: made!.key });
    await new Caller(dial({ address, key: made!.key }), '').call('keys.press', PRESS, WAIT);
    expect(statSync(config).mode & 0o777).toBe(process.platform === 'win32' ? 0o666 : 0o600);
  });

  test("a code's secret can do nothing but pair, and that only in time", async () => {
    const { address, codes, clock, home, listener } = await pairable();
    const link = dial({ address, key: codes.issue(60) });
    const { welcome, channel } = await link.connect();
    expect(welcome.capabilities).toEqual(['pairing.redeem']);
    expect(listener.origins()).toEqual([]);
    const call = {
      t: 'call',
      id: '1',
      client: '',
      method: 'keys.press',
      params: PRESS,
      timeoutMs: 9000,
      deadline: 1e15,
    } as const;
    expect((await (await link.connect()).ask(call))?.reply.fault).toMatchObject({ reason: 'unknownMethod' });
    clock.now += 60_001;
    await expect(new Caller(link, '').call('pairing.redeem', { client: 'late' }, WAIT)).rejects.toMatchObject({
      facts: { how: 'expired' },
    });
    expect(readKeys(home)).toEqual([]);
    channel.close('done');
  });

  test('a code is not spent on a config that cannot take its key', async () => {
    const { env, code, config, home } = await pairable();
    const once = [code()];
    await expect(addHost('v m', once, {}, env)).rejects.toThrow('name a host with');
    writeFileSync(config, '[hosts.vm]\ncommand = ["x"]\noops');
    await expect(addHost('vm', once, {}, env)).rejects.toThrow('line 3');
    writeFileSync(config, '[hosts.vm]\ncommand = ["x"] # mine\n');
    await expect(addHost('vm', once, {}, env)).rejects.toThrow('add --force');
    // The tests may run as root, whom no permission stops.
    mkdirSync(`${config}.trial`);
    await expect(addHost('vm', once, { force: true }, env)).rejects.toThrow('cannot be written');
    expect(readKeys(home)).toEqual([]);
    rmSync(`${config}.trial`, { recursive: true });
    await addHost('vm', once, { force: true }, env);
    expect(loadSettings({}, env).hosts.get('vm')).toMatchObject({ key: readKeys(home)[0]!.key });
  });

  test('a key that cannot be saved after all is kept in a file', async () => {
    const { env, code, config, home } = await pairable();
    writeFileSync(config, '');
    const adding = addHost('vm', [code()], {}, env);
    rmSync(config);
    mkdirSync(config);
    const message = await adding.catch(String);
    const rescued = /the section in (.*host\.toml)/.exec(message)![1]!;
    onTestFinished(() => rmSync(join(rescued, '..'), { recursive: true }));
    expect(readFileSync(rescued, 'utf8')).toContain(readKeys(home)[0]!.key);
    expect(message).not.toContain(readKeys(home)[0]!.key);
  });

  test("another machine's agent, or none, leaves the code for --address", async () => {
    const { env, codes, address } = await pairable();
    const stranger = await linked();
    const code = [formatCode({ secret: codes.issue(60), addresses: [stranger.address] })];
    await expect(addHost('vm', code, {}, env)).rejects.toThrow('not the one that made this code');
    stranger.listener.close();
    await expect(addHost('vm', code, {}, env)).rejects.toThrow('the connection was refused');
    expect(await addHost('vm', code, { address: [`127.0.0.1:${address.port}`] }, env)).toMatch(/^Paired/);
  });

  test('a port that is taken changes nothing, and a new one replaces the old', async () => {
    const { listener, home, address } = await pairable();
    await expect(keepListening(listener, home, (await linked()).address)).rejects.toThrow('Choose another --port');
    expect([savedAddress(home), ...listener.addresses()]).toEqual([address, address]);
    const moved = await keepListening(listener, home, { host: '127.0.0.1', port: 0 });
    expect([savedAddress(home), ...listener.addresses()]).toEqual([moved, moved]);
  });
});

describe('deskwire hosts', () => {
  test('a first VM leaves the local desktop where it was', async () => {
    const { env, code, config, address } = await pairable(true);
    writeFileSync(config, '');
    expect(listHosts({}, env)).toBe("local (default)  this machine's Windows desktop");
    await expect(addHost('local', [code()], {}, env)).rejects.toThrow('already a host "local"');
    expect(await addHost('vm', [code()], {}, env)).toContain('Calls go to "local" unless they pass host="vm"');
    expect(listHosts({}, env).split('\n')).toEqual([
      "local (default)  this machine's Windows desktop",
      `vm               127.0.0.1:${address.port}`,
    ]);
    removeHost('local', {}, env);
    expect(listHosts({}, env)).toBe(`vm (default)  127.0.0.1:${address.port}`);
  });

  test('add, set-address and remove keep the rest of the file', async () => {
    const { env, config } = await pairable();
    const mine = `# mine\n[hosts.vm]\naddress = "old" # moves\nkey = "${newKey()}"\n`;
    writeFileSync(config, `\ufeff${mine.replaceAll('\n', '\r\n')}`, 'utf16le');
    await expect(addHost('lab', [], { ssh: '-oProxyCommand=x' }, env)).rejects.toThrow('one destination');
    await expect(addHost('lab', [], {}, env)).rejects.toThrow('give one of');
    await addHost('lab', [], { ssh: 'me@lab', default: true }, env);
    setAddress('vm', ['a.example', '[::1]:9'], {}, env);
    expect(listHosts({}, env).split('\n')).toEqual([
      'vm             a.example:8765, [::1]:9',
      'lab (default)  ssh -T -o BatchMode=yes -o ConnectTimeout=4 me@lab deskwire-agent.cmd attach',
    ]);
    expect(() => setAddress('vm', ['http://a'], {}, env)).toThrow('is not an address');
    expect(() => setAddress('lab', ['a'], {}, env)).toThrow('has no address');
    expect(() => removeHost('lob', {}, env)).toThrow('Did you mean "lab"?');
    removeHost('lab', {}, env);
    expect(readFileSync(config, 'utf8')).toBe(mine.replace('"old"', '["a.example:8765", "[::1]:9"]'));
  });
});
