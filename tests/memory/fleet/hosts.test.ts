import { FaultProxy } from '@deskwire/testing/fault-proxy';
import { SilentPort } from '@deskwire/testing/memory/silent-port';
import { poll } from '@deskwire/testing/poll';
import { changePolicy } from '@deskwire/win-agent/service/key-store';
import { describe, expect } from 'vitest';
import { type Box, type Rack, section, test } from './harness.ts';

const acquire = (more: object) => ({ mode: 'acquire', ...more });
const holderOf = async (rack: Rack, host: string) =>
  /held by "(\w+)"/.exec(await rack.client('onlooker')('Hosts', { host }))?.[1];

/** The agent's time passes. */
function pass(box: Box, seconds: number) {
  box.desktop.clock.time += 1000 * seconds;
}

test('the list shows why a host is not free, and acquire passes over those', async ({ rack }) => {
  const boxes = {
    paused: await rack.box(),
    locked: await rack.box(),
    down: await rack.box(),
    held: await rack.box(),
    free: await rack.box(),
  };
  rack.write(...Object.entries(boxes).map(([name, box]) => section(name, box, 'lab')));
  await boxes.paused.stopSwitch.pause('link');
  boxes.locked.desktop.session.locked = true;
  boxes.down.stop();
  await rack.client('bob')('Hosts', acquire({ host: 'held' }));
  const run = rack.client();
  expect(run.hosts.all().filter((host) => host.upSince !== undefined)).toEqual([]);
  expect((await run('Hosts')).split('\n')).toEqual([
    '5 hosts: 1 free, 1 held, 2 not usable, 1 unreachable.',
    expect.stringMatching(/^paused \[lab\]: paused; /),
    expect.stringMatching(/^locked \[lab\]: desktop locked; /),
    'down [lab]: unreachable (connection refused)',
    expect.stringMatching(/^held \[lab\]: held by "bob" \(key "test"\) for another 60 s/),
    expect.stringMatching(/^free \[lab\]: free; desktop usable; Windows \S+; agent [\d.]+; \d+ ms$/),
  ]);
  expect(await run('Hosts', acquire({ tag: 'lab' }))).toContain('you hold host "free"');
  expect(await rack.client('cy')('Hosts', acquire({ tag: 'lab' }))).toMatch(
    /^HostBusy: no host of "tag:lab" is free[^]*held by "ann"/,
  );
  expect(await run('Hosts', acquire({ host: 'locked' }))).toContain('not ready for work: desktop locked');
  expect(await run('Hosts', acquire({ host: 'down' }))).toMatch(/^HostUnreachable: host "down" refused/);
});

test('a view-only host is not free, and nobody waits for what its key may never hold', async ({ rack }) => {
  const [a, b] = await rack.pair();
  changePolicy(a.home, 'test', { view_only: true });
  changePolicy(b.home, 'test', { tools: ['Click'] });
  const run = rack.client();
  expect(await run('Hosts', { host: 'a' })).toMatch(/^1 host: 0 free, 1 not usable.\na \[lab\]: view-only; /);
  for (const host of ['a', 'b', 'tag:lab'])
    expect(await run('Hosts', acquire({ host, wait: 3600 }))).toMatch(/^PolicyDenied/);
});

test('a list of 500 fits a reply, and says how to get the rest', async ({ rack }) => {
  const box = await rack.box();
  box.stop();
  rack.write(...Array.from({ length: 500 }, (_, n) => section(`rack-box-${n}`, box, `row${n % 5}`)));
  const run = rack.client();
  const first = await run('Hosts');
  const offset = Number(/more\. Narrow it with .*row4.* offset=(\d+)\.\]$/.exec(first)?.[1]);
  const names = `${first}\n${await run('Hosts', { offset })}`.match(/^rack-box-\d+/gm);
  expect(names).toEqual(run.hosts.names());
});

test('use and acquire set the default of one client, and release puts it back', async ({ rack }) => {
  const [a, b] = await rack.pair();
  const run = rack.client();
  await run('Hosts', { mode: 'use', host: 'a' });
  await run('Type', { text: '1' });
  await run('Hosts', acquire({ host: 'b' }));
  expect(await run('Hosts', acquire({ tag: 'lab' }))).toContain('you still hold host "b"');
  await run('Type', { text: '2' });
  const other = rack.client('bob', run.hosts);
  expect(await other('Type', { text: '!' })).toContain('no default');
  expect(await other('Type', { text: '!', host: 'b' })).toMatch(
    /^HostBusy: host "b" is held by "ann" .* for another \d+ s/,
  );
  expect(await other('App', { mode: 'list', host: 'b' })).toContain('Editor');
  expect(await other('Hosts', { mode: 'release', host: 'b' })).toContain('you hold no lease');
  expect(await run('Hosts', { mode: 'release' })).toMatch(/^Verified: released host "b".\n.* go to host "a"/);
  await run('Type', { text: '3' });
  await other('Type', { text: '4', host: 'b' });
  expect([a.typed, b.typed]).toEqual(['13', '24']);
});

test('racing clients get a box each, without waiting for a silent one', async ({ rack }) => {
  const boxes = [await rack.box(), await rack.box(), await rack.box(), await rack.box()];
  using silent = await SilentPort.open();
  rack.write(
    section('silent', { address: silent.address, key: boxes[0]!.key }, 'lab'),
    ...boxes.map((box, n) => section(`h${n}`, box, 'lab')),
  );
  const clients = boxes.map((_, n) => rack.client(`c${n}`));
  const replies = await Promise.all(clients.map((run) => run('Hosts', acquire({ tag: 'lab' }))));
  expect(new Set(replies.map((reply) => /^Verified: you hold host "(h\d)"/.exec(reply)![1])).size).toBe(4);
  expect(clients.map(({ hosts }) => hosts.choose('silent').lastFailure)).toEqual(boxes.map(() => undefined));
});

test('a client that asks again keeps its host, though that is locked or down', async ({ rack }) => {
  const [a] = await rack.pair();
  const run = rack.client();
  await run('Hosts', acquire({ host: 'a' }));
  a.desktop.session.locked = true;
  expect(await run('Hosts', acquire({ tag: 'lab' }))).toMatch(/^Verified: you still hold host "a"[^]*desktop locked/);
  a.stop();
  expect(await run('Hosts', acquire({ tag: 'lab' }))).toMatch(/^HostUnreachable: host "a"/);
  expect(await run('Hosts', { host: 'b' })).toContain('1 free');
});

test('a wait reports progress, and ends with the host or when cancelled', async ({ rack }) => {
  await rack.pair();
  const [ann, bob, cy] = [rack.client(), rack.client('bob'), rack.client('cy')];
  await ann('Hosts', acquire({ host: 'a' }));
  const waiting = bob('Hosts', acquire({ host: 'a', wait: 50 }));
  const stop = new AbortController();
  expect(
    await cy('Hosts', acquire({ host: 'a', wait: 50 }), { signal: stop.signal, onProgress: () => stop.abort() }),
  ).toMatch(/^Cancelled/);
  ann.session.close();
  expect(await waiting).toContain('you hold host "a"');
});

describe('a lease', () => {
  async function proxied(rack: Rack) {
    const box = await rack.box();
    const proxy = await FaultProxy.to(box.address);
    rack.write(section('a', { address: proxy.address, key: box.key }));
    const run = rack.client();
    rack.write(section('a', box));
    return { box, proxy, run, [Symbol.dispose]: () => proxy[Symbol.dispose]() };
  }

  test.for(['cancelled', 'cut off'])('is not left astray when its answer is %s', async (fate, { rack }) => {
    using way = await proxied(rack);
    const { box, proxy, run } = way;
    // The status that comes first gets through, and the answer to the request for the lease does not.
    const connection = await run.hosts.choose('a').link.connect();
    const stall = ({ t }: { t: string }) => {
      if (t !== 'reply') return;
      connection.channel.off('frame', stall);
      proxy.stall('toServer');
    };
    connection.channel.on('frame', stall);
    const stop = new AbortController();
    const asking = run('Hosts', acquire({}), { signal: stop.signal });
    await poll('the lease', () => holderOf(rack, 'a'));
    if (fate === 'cancelled') {
      stop.abort();
      proxy.resume('toServer');
    } else {
      // It comes back with the lease, and with no memory of the call.
      box.stop();
      await box.start();
      proxy.cut();
    }
    expect(await asking).toMatch(/^(Cancelled|OutcomeUnknown)/);
    expect(await holderOf(rack, 'a')).toBeUndefined();
  });

  test('is renewed through a dropped link and a reboot, which WaitFor rides out', async ({ rack }) => {
    using way = await proxied(rack);
    const { box, proxy, run } = way;
    const onlooker = rack.client('bob');
    const renewed = () => poll('a renewal', async () => (await onlooker('Hosts')).includes('another 60 s'));
    await run('Hosts', acquire({}));
    for (let round = 0; round < 3; round += 1) {
      proxy.cut();
      pass(box, 50);
      await renewed();
    }
    expect(await run('WaitFor', { condition: 'host_gone', timeout: 0 })).toMatch(/^Timeout: .* still answers/);
    const patiently = { timeout: 50, interval: 0.01 };
    box.stop();
    await poll('the drop', () => run.hosts.choose('a').upSince === undefined);
    expect(await run('WaitFor', { condition: 'host_gone', ...patiently })).toMatch(/^Verified/);
    let polls = 0;
    let back = false;
    const ready = run('WaitFor', { condition: 'host_ready', ...patiently }, { onProgress: () => (polls += 1) }).finally(
      () => (back = true),
    );
    await poll('a try while it is down', () => polls > 0);
    box.desktop.session.locked = true;
    await box.start();
    const before = polls;
    await poll('tries while it is locked', () => polls > before + 2);
    expect(back).toBe(false);
    box.desktop.session.locked = false;
    expect(await ready).toMatch(/^Verified: host "a" is connected/);
    pass(box, 50);
    await renewed();
    expect(await onlooker('Type', { text: '!' })).toMatch(/^HostBusy/);
    await run('Type', { text: 'x' });
    expect(box.typed).toBe('x');
    expect(await run('Hosts', { mode: 'release' })).toMatch(/^Verified: released/);
  });

  test.for(['acquire', 'release'])(
    'that ended in idleness refuses changes until the next %s',
    async (mode, { rack }) => {
      const [a] = await rack.pair();
      const run = rack.client();
      await run('Hosts', acquire({ host: 'a', idle: 120 }));
      rack.time += 120_000;
      await poll('the release', async () => (await holderOf(rack, 'a')) === undefined);
      for (const text of '!?')
        expect(await run('Type', { text })).toMatch(/^HostBusy: your lease on host "a" has ended/);
      expect(await run('Hosts', { host: 'a' })).toContain('free; your lease has ended');
      await run('Hosts', { mode, host: 'a' });
      await run('Type', { text: 'x', host: 'a' });
      expect(a.typed).toBe('x');
    },
  );

  test('that was released while its host was down is ended when the host is back', async ({ rack }) => {
    const [a] = await rack.pair();
    const run = rack.client();
    await run('Hosts', acquire({ host: 'a' }));
    a.stop();
    await poll('the drop', () => run.hosts.choose('a').upSince === undefined);
    expect(await run('Hosts', { mode: 'release' })).toMatch(/^NOT verified: host "a" could not be told/);
    await a.start();
    await poll('the release', async () => (await holderOf(rack, 'a')) === undefined);
  });
});

test('commands hold a lease from run to run, are fenced, and get a host each under one key', async ({ rack }) => {
  const [a] = await rack.pair();
  const job = () => rack.command('Hosts', acquire({ tag: 'lab', idle: 600 }));
  expect(
    (await Promise.all([job(), job()]))
      .map((reply) => /^host=(.*)$/m.exec(reply)?.[1])
      .toSorted((x = '', y = '') => x.localeCompare(y)),
  ).toEqual(['a', 'b']);
  expect(await job()).toMatch(/^HostBusy/);
  for (const text of '12') {
    pass(a, 500);
    await rack.command('Type', { text, host: 'a' });
  }
  pass(a, 601);
  expect(await rack.command('Type', { text: '!', host: 'a' })).toMatch(/^HostBusy: your lease .* has ended/);
  expect(await rack.command('Hosts', { mode: 'release' })).toContain('needs host');
  expect(await rack.command('Hosts', { mode: 'release', host: 'a,b' })).toMatch(
    /released host "b".\n.*"a" had already ended/,
  );
  await rack.command('Type', { text: '3', host: 'a' });
  expect(a.typed).toBe('123');
  a.stop();
  expect(await rack.command('Hosts', { mode: 'release', tag: 'lab' })).toContain('you hold no lease');
  expect(await rack.command('Hosts', { mode: 'use', host: 'a' })).toMatch(/^Unsupported: mode=use cannot last/);
});
