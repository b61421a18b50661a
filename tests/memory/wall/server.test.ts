import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { type AddressInfo, createServer } from 'node:net';
import { dirname } from 'node:path';
import { loadSettings } from '@deskwire/mcp-server/config/settings';
import { Hosts } from '@deskwire/mcp-server/hosts/hosts';
import {
  CLOSED,
  type FromPage,
  type HostView,
  SUBPROTOCOL,
  type ToPage,
  WALL_LIMITS,
} from '@deskwire/mcp-server/serve/wall/messages';
import { startWall } from '@deskwire/mcp-server/serve/wall/server';
import type { Address } from '@deskwire/protocol';
import { SERVER_ENTRY } from '@deskwire/testing/checkout';
import { MemoryAgent, SILENT } from '@deskwire/testing/memory/agent';
import { poll } from '@deskwire/testing/poll';
import { runServer } from '@deskwire/testing/testbed/command';
import { addKey } from '@deskwire/win-agent/service/key-store';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { type ClientOptions, WebSocket } from 'ws';
import { CALL, callerOf, paintable } from './harness.ts';

/** What a page does, without a browser. */
class Page {
  readonly hosts = new Map<string, HostView>();
  readonly messages: ToPage[] = [];
  readonly pictures: Buffer[] = [];
  readonly closed: Promise<number>;

  constructor(readonly socket: WebSocket) {
    this.closed = new Promise((resolve) => socket.once('close', resolve));
    socket.on('message', (data: Buffer, binary) => {
      if (binary) return void this.pictures.push(data.subarray(data.indexOf(0) + 1));
      const message: ToPage = JSON.parse(data.toString());
      this.messages.push(message);
      const hosts = message.t === 'hosts' ? message.hosts : message.t === 'host' ? [message.host] : [];
      for (const host of hosts) this.hosts.set(host.name, host);
    });
  }

  send(message: FromPage) {
    this.socket.send(JSON.stringify(message));
  }

  sees(name: string, state: HostView['state']) {
    return poll(`${name} to be ${state}`, () => this.hosts.get(name)?.state === state && this.hosts.get(name));
  }

  async shade(index: number) {
    const picture = await poll(`picture ${index}`, () => this.pictures[index]);
    return (await sharp(picture).raw().toBuffer())[0];
  }
}

async function wallOf(agent: MemoryAgent, others: Record<string, { address: Address; key: string }> = {}) {
  const all = Object.entries({ box: agent, ...others });
  const settings = {
    ...loadSettings({}, { DESKWIRE_HOME: agent.home.folder }),
    hosts: new Map(all.map(([name, { address, key }]) => [name, { addresses: [address], key }])),
  };
  const hosts = new Hosts(settings, SILENT);
  const options = { hosts, names: () => hosts.names(), who: 'a wall', folder: dirname(SERVER_ENTRY), log: SILENT };
  const wall = await startWall({ ...options, port: 0 });
  const { origin, port, hash } = new URL(wall.url);
  return {
    hosts,
    port,
    another: () => startWall({ ...options, port: Number(port) }),
    async open(options: ClientOptions = {}, token = hash.split('=')[1]!) {
      const page = new Page(new WebSocket(`${origin}/socket`, [SUBPROTOCOL, token], { origin, ...options }));
      await once(page.socket, 'open');
      return page;
    },
    async get(path: string, headers = {}, method = 'GET') {
      const [response] = await once(request(origin, { path, headers, method, agent: false }).end(), 'response');
      return (response as IncomingMessage).resume();
    },
    async [Symbol.asyncDispose]() {
      await wall.close();
      await hosts.close();
    },
  };
}

test('only its own page, with the token, learns or changes anything', async () => {
  using agent = await new MemoryAgent().start();
  await using wall = await wallOf(agent);
  const { headers, statusCode } = await wall.get('/', { host: 'localhost:9999' });
  expect(statusCode).toBe(200);
  expect(headers['content-security-policy']).toMatch(/^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/);
  expect(headers['referrer-policy']).toBe('no-referrer');
  const refused = [
    wall.get('/', { host: `rebound.example:${wall.port}` }),
    wall.get('/', { origin: 'http://127.0.0.1:1' }),
    wall.get('/../main.js'),
    wall.get('/', {}, 'POST'),
  ];
  expect((await Promise.all(refused)).map((response) => response.statusCode)).toEqual([403, 403, 404, 405]);

  const rebound = { origin: 'http://rebound.example', headers: { host: 'rebound.example' } };
  for (const options of [{ origin: 'http://127.0.0.1:1' }, { origin: 'null' }, { origin: undefined }, rebound])
    await expect(wall.open(options)).rejects.toThrow('403');
  const stranger = await wall.open({}, 'x'.repeat(43));
  stranger.send({ t: 'switch', host: 'box', pause: true });
  expect(await stranger.closed).toBe(CLOSED.badToken);
  expect(stranger.messages).toEqual([]);
  expect(wall.hosts.choose('box').link.where, 'no link was dialled').toBe('');
  expect(agent.stopSwitch.paused).toBeUndefined();
  await expect(wall.another()).rejects.toThrow(/port is in use. Choose another with --port/);
});

test('viewers and their messages are bounded', async () => {
  using agent = await new MemoryAgent().start();
  await using wall = await wallOf(agent);
  const pages = await Promise.all(Array.from({ length: WALL_LIMITS.viewers }, () => wall.open()));
  expect(await (await wall.open()).closed).toBe(CLOSED.full);
  pages[0]!.socket.send('{');
  pages[1]!.send({ t: 'view', visible: true, tiles: Array.from({ length: WALL_LIMITS.tiles + 1 }, String) });
  pages[2]!.socket.send(' '.repeat(WALL_LIMITS.messageBytes + 1));
  for (let sent = 0; sent < 3 * WALL_LIMITS.messagesPerSecond; sent += 1) pages[3]!.send({ t: 'shown', host: 'box' });
  const { badMessage } = CLOSED;
  expect(await Promise.all(pages.slice(0, 4).map(({ closed }) => closed))).toEqual([
    badMessage,
    badMessage,
    1009,
    badMessage,
  ]);
  await pages[4]!.sees('box', 'usable');
});

test('a slow viewer skips pictures and holds up nobody, and a hidden one gets none', async () => {
  using agent = await new MemoryAgent().start();
  const screen = paintable(agent);
  await using wall = await wallOf(agent);
  const [quick, slow, hidden] = [await wall.open(), await wall.open(), await wall.open()];
  hidden.send({ t: 'view', tiles: ['box'], open: 'box', visible: false });
  await poll('the stream', () => hidden.messages.some(({ t }) => t === 'entries'));
  expect(screen.captures).toBe(0);
  for (const page of [quick, slow]) page.send({ t: 'view', tiles: [], open: 'box', visible: true });
  expect([await quick.shade(0), await slow.shade(0)]).toEqual([255, 255]);
  for (const [index, shade] of [128, 0].entries()) {
    screen.shade = shade;
    quick.send({ t: 'shown', host: 'box' });
    expect(await quick.shade(index + 1)).toBe(shade);
  }
  expect(slow.pictures).toHaveLength(1);
  slow.send({ t: 'shown', host: 'box' });
  expect(await slow.shade(1)).toBe(0);
  expect(hidden.pictures).toEqual([]);
});

test('captures end when the last viewer leaves', async () => {
  using agent = await new MemoryAgent().start();
  using witness = await new MemoryAgent().start();
  const [screen, clock] = [paintable(agent), paintable(witness)];
  await using wall = await wallOf(agent, { witness });
  const [leaving, staying] = [await wall.open(), await wall.open()];
  for (const [page, host] of [
    [leaving, 'box'],
    [staying, 'witness'],
  ] as const) {
    page.send({ t: 'view', tiles: [], open: host, visible: true });
    await page.shade(0);
    page.send({ t: 'shown', host });
  }
  leaving.socket.close();
  await leaving.closed;
  // The agent that is still watched measures out the time in which the other would have captured.
  const pass = async (captures: number) => {
    const until = clock.captures + captures;
    await poll('captures', () => clock.captures >= until);
  };
  await pass(1);
  const before = screen.captures;
  await pass(2);
  expect(screen.captures).toBe(before);
});

test('a silent host holds up no other, and one that was down comes back', async () => {
  using agent = await new MemoryAgent().start();
  using down = await new MemoryAgent().start();
  const mute = createServer((socket) => socket.on('error', () => undefined).resume()).listen(0, '127.0.0.1');
  using _mute = { [Symbol.dispose]: () => void mute.close() };
  await once(mute, 'listening');
  down.stop();
  await using holder = Object.assign(callerOf(agent), { who: 'CI' });
  await holder.call('lease.acquire', { seconds: 60 }, CALL);
  const silent = { address: { host: '127.0.0.1', port: (mute.address() as AddressInfo).port }, key: agent.key };
  await using wall = await wallOf(agent, { silent, down });
  const page = await wall.open();
  page.send({ t: 'view', tiles: ['silent', 'down', 'box'], visible: true });
  expect(await page.sees('box', 'usable')).toMatchObject({ lease: { who: 'CI' } });
  await page.shade(0);
  expect(page.hosts.get('silent')?.state).toBe('connecting');
  expect((await page.sees('down', 'offline')).problem).toContain('refused the connection');
  await down.start();
  await page.sees('down', 'usable');
  await page.shade(1);
});

test('a view-only key watches, but can neither pause nor resume', async () => {
  using agent = await new MemoryAgent().start();
  const guest = { address: agent.address, key: addKey(agent.home, 'guest', { view_only: true }) };
  await using wall = await wallOf(agent, { guest });
  const page = await wall.open();
  page.send({ t: 'view', tiles: ['guest'], visible: true });
  expect(await page.sees('guest', 'usable')).toMatchObject({ viewOnly: true });
  await page.shade(0);
  const flip = (host: string, pause: boolean) => {
    page.messages.length = 0;
    page.send({ t: 'switch', host, pause });
    return poll('an answer', () => page.messages.find((message) => message.t === 'switched'));
  };
  expect((await flip('guest', true)).problem).toContain('view-only');
  expect(agent.stopSwitch.paused).toBeUndefined();
  expect((await flip('box', true)).problem).toBeUndefined();
  expect((await flip('guest', false)).problem).toContain('view-only');
  expect(agent.stopSwitch.paused?.by).toContain('a wall');
});

test('the command refuses a host that it does not know', async () => {
  expect(await runServer(['watch', 'lab', '--port', '0'])).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining('no host'),
  });
});
