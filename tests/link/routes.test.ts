import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { wordFault } from '@deskwire/mcp-server/replies/faults';
import { Caller, Fault, type Link, newKey } from '@deskwire/protocol';
import { ATTACHED } from '@deskwire/protocol/link/limits';
import { describe, expect, onTestFinished, test } from 'vitest';
import { dial, gate, linked, PRESS, WAIT } from './harness.ts';

async function serving(onSocket: (socket: Socket) => unknown) {
  const server = createServer((socket) => onSocket(socket.on('error', () => undefined)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { host: '127.0.0.1', port: (server.address() as AddressInfo).port };
}

const failure = (link: Link) =>
  new Caller(link, '').call('keys.press', PRESS, WAIT).then(
    () => 'it worked',
    (error: unknown) => wordFault(Fault.from(error), 'vm', () => 0),
  );

describe('several addresses', () => {
  test('a stale one that answers first, or never, does not beat the right one', async () => {
    const [stale, right] = await Promise.all([linked(), linked()]);
    const silent = await serving((socket) => socket.resume());
    const late = await serving(async (socket) => {
      await expect.poll(() => stale.state.closed).toHaveLength(1);
      right.listener.accept(socket, 'late');
    });
    await new Caller(dial({ address: [stale.address, silent, late], key: right.key }), '').call(
      'keys.press',
      PRESS,
      WAIT,
    );
    expect([stale.state.presses, right.state.presses]).toEqual([0, 1]);
  });

  test('two that reach the agent leave one link', async () => {
    const { address, key, listener } = await linked();
    await dial({ address: [address, address, address], key }).connect();
    await expect.poll(() => listener.keysInUse()).toEqual(['test']);
  });

  test('refused, silent and wrong-key hosts give three messages, and of several the most telling wins', async () => {
    const [gone, stranger] = await Promise.all([linked(), linked()]);
    const silent = await serving((socket) => socket.resume());
    gone.listener.close();
    const routes = [gone.address, silent, stranger.address, [silent, gone.address, stranger.address]];
    const timing = { handshakeMs: 1500 };
    expect(await Promise.all(routes.map((address) => failure(dial({ address, key: newKey(), timing }))))).toEqual(
      ['refused the connection', 'did not answer', 'does not accept this key', 'does not accept this key'].map(
        (words) => expect.stringContaining(words),
      ),
    );
  });
});

describe('a host that is a command', () => {
  const script = (source: string, timing = {}) =>
    dial({ command: async () => ({ command: [process.execPath, '-e', source] }), timing });

  test("is reached past a shell's banner, and its start does not count against the call", async () => {
    const { listener, key, state } = await linked();
    const relay = { pid: 4242, wsl: false };
    const { port } = await serving((socket) => listener.acceptRelayed(socket, { name: 'local', key }, relay));
    const source = `const socket = require('net').connect(${port}, '127.0.0.1');
      process.stdout.write('Welcome \\xff\\r\\nno line end' + ${JSON.stringify(ATTACHED)});
      process.stdin.pipe(socket).pipe(process.stdout);`;
    const staged = gate();
    const link = dial({ command: () => staged.opened.then(() => ({ command: [process.execPath, '-e', source] })) });
    const patient = new Caller(link, '').call('keys.press', PRESS, WAIT);
    const hasty = new Caller(link, '').call('displays.list', {}, { timeoutMs: 1 }).catch(() => undefined);
    const overtaken = new Promise((resolve) => setTimeout(resolve, 2, 'still waiting'));
    expect(await Promise.race([hasty, overtaken])).toBe('still waiting');
    staged.open();
    await patient;
    expect(state.presses).toBe(1);
    expect(listener.origins()).toContainEqual(relay);
    await link.close();
    await expect.poll(() => listener.idle).toBe(true);
  });

  test('each way of failing has its own words', async () => {
    const links = [
      dial({ command: async () => ({ command: ['deskwire-no-such-program'] }) }),
      script('console.error("me@vm: Permission denied\\n(publickey)."); process.exit(255)'),
      script('console.error("motd\\r\\ndeskwire-agent: No agent is running.\\r"); process.exit(2)'),
      script('process.stdin.resume()', { commandMs: 200 }),
      script('console.log("x".repeat(70000)); process.stdin.resume()'),
    ];
    expect(await Promise.all(links.map(failure))).toEqual(
      [
        /"deskwire-no-such-program", cannot be run \(ENOENT\)/,
        /status 255 before it reached an agent: "me@vm: Permission denied\\n\(publickey\)."\. Run it in a terminal/,
        /status 2 before it reached an agent: No agent is running\.$/,
        /reached no agent within 0.2 s/,
        /over 65536 bytes of banner/,
      ].map((words) => expect.stringMatching(words)),
    );
  });

  test('what finding the command throws reaches the caller, and the wait for it can be cancelled', async () => {
    const error = new Error('interop is off');
    await expect(
      new Caller(dial({ command: () => Promise.reject(error) }), '').call('keys.press', PRESS, WAIT),
    ).rejects.toBe(error);
    const interrupt = new AbortController();
    const waiting = new Caller(dial({ command: () => gate<never>().opened }), '').call('keys.press', PRESS, {
      ...WAIT,
      signal: interrupt.signal,
    });
    interrupt.abort();
    await expect(waiting).rejects.toMatchObject({ reason: 'cancelled' });
  });
});

test("revoking a key ends its link and cancels its action, and leaves other keys' alone", async () => {
  const signals: AbortSignal[] = [];
  const finish = gate();
  const { state, address, link, caller, listener } = await linked({
    'keys.press': async (_, { signal }) => {
      signals.push(signal);
      await finish.opened;
      return { busy: false, effects: [] };
    },
  });
  const other = { name: 'other', key: newKey() };
  state.credentials.push(other);
  const revoked = caller.call('keys.press', PRESS, WAIT);
  await expect.poll(() => signals).toHaveLength(1);
  const kept = new Caller(dial({ address, key: other.key }), '').call('keys.press', PRESS, WAIT);
  await expect.poll(() => signals).toHaveLength(2);
  state.credentials = [other];
  listener.keepOnly(state.credentials);
  expect(signals.map(({ aborted }) => aborted)).toEqual([true, false]);
  expect(listener.keysInUse()).toEqual(['other']);
  await once(link, 'down');
  finish.open();
  await kept;
  await link.close();
  await expect(revoked).rejects.toMatchObject({ reason: 'outcomeUnknown' });
});
