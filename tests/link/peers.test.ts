import { execFile } from 'node:child_process';
import { KeyObject, webcrypto } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { type AddressInfo, connect, createServer, type Server, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import tls from 'node:tls';
import { promisify } from 'node:util';
import { X509CertificateGenerator } from '@peculiar/x509';
import { wordFault } from '@deskwire/mcp-server/replies/faults';
import { type Address, Caller, keyIdentity, LIMITS, newKey } from '@deskwire/protocol';
import { secureAcceptor, secureDial } from '@deskwire/protocol/link/tls';
import { runServer } from '@deskwire/testing/testbed/command';
import { writeConfig } from '@deskwire/testing/testbed/testbed';
import { pack, unpack } from 'msgpackr';
import { describe, expect, onTestFinished, test } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { dial, linked, PRESS, WAIT } from './harness.ts';

const HELLO = { t: 'hello', versions: [2], software: 'raw', capabilities: [] };
const CALL = { t: 'call', id: '1', client: '', method: 'keys.press', params: PRESS, timeoutMs: 9000, deadline: 1e15 };
const SHORT_HANDSHAKE = { handshakeMs: 1500 };

const closed = (socket: Socket | WebSocket) =>
  new Promise((resolve) => socket.on('error', () => undefined).once('close', resolve));

async function listening(server: Server): Promise<Address> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { host: '127.0.0.1', port: (server.address() as AddressInfo).port };
}

/** A peer with a valid key that speaks the frames itself. */
async function rawPeer(address: Address, key: string, hello: object | null = HELLO) {
  const secured = await secureDial(connect(address), key);
  const socket = new WebSocket('ws://deskwire/', { createConnection: () => secured });
  await once(socket, 'open');
  const ask = async (frame: object) => {
    socket.send(pack(frame));
    for (;;) {
      const answer = unpack((await once(socket, 'message'))[0]);
      if (answer.t !== 'ping') return answer;
    }
  };
  return { socket, ask, welcome: hello && (await ask(hello)) };
}

describe('the agent refuses, runs nothing and serves others', () => {
  type Agent = Awaited<ReturnType<typeof linked>>;
  const sends =
    (bytes: Buffer | string) =>
    async ({ address, key }: Agent) => {
      const { socket } = await rawPeer(address, key);
      socket.send(bytes);
      socket.send(pack(CALL));
      await closed(socket);
    };
  const nested = (depth: number) => Buffer.concat([Buffer.alloc(depth, 0x91), Buffer.from([0])]);

  test.for<[string, (agent: Agent) => Promise<unknown>, RegExp]>([
    ['no key', ({ address }) => closed(tls.connect({ ...address, rejectUnauthorized: false })), /no valid key/],
    [
      "the right key's name with a wrong secret",
      ({ address, key }) =>
        closed(
          tls.connect({
            ...address,
            pskCallback: () => ({ identity: keyIdentity(key), psk: Buffer.from(newKey(), 'hex') }),
          }),
        ),
      /no valid key/,
    ],
    ['garbage bytes', ({ address }) => closed(connect(address).end(Buffer.alloc(4096, 0xa5)).resume()), /no valid key/],
    [
      'a WebSocket without TLS',
      ({ address }) => closed(new WebSocket(`ws://127.0.0.1:${address.port}`)),
      /no valid key/,
    ],
    ['a peer that says nothing', ({ address }) => closed(connect(address).resume()), /no handshake in time/],
    [
      'a peer that stops after TLS',
      async ({ address, key }) => closed((await secureDial(connect(address), key)).resume()),
      /no handshake in time/,
    ],
    [
      'a peer that never says hello',
      async ({ address, key }) => closed((await rawPeer(address, key, null)).socket),
      /no handshake in time/,
    ],
    [
      'a call before hello',
      async ({ address, key }) => {
        const { socket } = await rawPeer(address, key, null);
        socket.send(pack(CALL));
        await closed(socket);
      },
      /first frame was not hello/,
    ],
    ['an oversized frame', sends(Buffer.alloc(LIMITS.frameBytes + 1)), /Max payload/],
    ['a deeply nested frame', sends(nested(1_000_000)), /nested deeper|more than/],
    ['a frame just too deep', sends(nested(LIMITS.frameDepth + 1)), /nested deeper/],
    ['a frame that claims billions of items', sends(Buffer.from('ddffffffff', 'hex')), /more than \d+ values/],
    ['a frame with an extension', sends(pack({ ...CALL, params: new Date() })), /extensions/],
    ['a cut-off frame', sends(pack(CALL).subarray(0, 20)), /bad frame/],
    ['a frame of the wrong shape', sends(pack({ t: 'call', id: 5 })), /bad frame/],
    ['a text frame', sends(JSON.stringify(CALL)), /text instead of msgpack/],
  ])('%s', async ([, misbehave, reason]) => {
    const agent = await linked({}, SHORT_HANDSHAKE);
    await agent.caller.call('displays.list', {}, WAIT);
    await misbehave(agent);
    expect(agent.state.presses).toBe(0);
    await agent.caller.call('keys.press', PRESS, WAIT);
    expect(agent.state.presses).toBe(1);
    expect(agent.state.closed.join()).toMatch(reason);
    expect(agent.proxy.attempts).toHaveLength(1);
  });

  test('a wrong key', async () => {
    const { address, state } = await linked();
    await expect(
      new Caller(dial({ address, key: newKey() }), '').call('keys.press', PRESS, WAIT),
    ).rejects.toMatchObject({ reason: 'wrongKey' });
    expect(state.presses).toBe(0);
  });

  test('more idle connections than it keeps', async () => {
    const { address, caller } = await linked();
    const idle = Array.from({ length: 2 * LIMITS.pendingHandshakes }, () =>
      connect(address)
        .on('error', () => undefined)
        .resume(),
    );
    await Promise.all(idle.map((socket) => once(socket, 'connect')));
    expect(await caller.call('displays.list', {}, WAIT)).toEqual({ displays: [] });
    for (const socket of idle) socket.destroy();
  });
});

describe('releases get along', () => {
  test('unknown fields and frames are ignored, and an unknown method is Unsupported', async () => {
    const { address, key, state } = await linked();
    const { socket, ask, welcome } = await rawPeer(address, key, { ...HELLO, versions: [1, 2, 3], extra: true });
    expect(welcome).toMatchObject({ version: 2, capabilities: ['displays.list', 'keys.press'] });
    socket.send(pack({ t: 'future' }));
    expect(await ask({ ...CALL, extra: 1, params: { ...PRESS, extra: 1 } })).toMatchObject({ result: { busy: false } });
    expect(await ask({ ...CALL, id: '2', method: 'future.method' })).toMatchObject({ fault: { code: 'Unsupported' } });
    expect(await ask(CALL)).toMatchObject({ id: '1', result: { busy: false } });
    expect(state.presses).toBe(1);
  });

  // Release 0.1.0 speaks version 1.
  test.for([1, 99])('to a server of version %i, the agent says which it has and runs nothing', async (version) => {
    const { address, key, state } = await linked({}, SHORT_HANDSHAKE);
    const { socket, welcome } = await rawPeer(address, key, { ...HELLO, versions: [version] });
    expect(welcome.versions).toEqual([2]);
    // Release 0.1.0 reads a welcome only if it has all of these.
    expect(Object.keys(welcome)).toEqual(expect.arrayContaining(['software', 'capabilities', 'clock']));
    expect(welcome).not.toHaveProperty('version');
    socket.send(pack(CALL));
    await closed(socket);
    expect(state.presses).toBe(0);
  });

  test.for([
    [1, 'Upgrade this host'],
    [99, 'Upgrade this server'],
  ] as const)('an agent of version %i is sent no call, and the error says "%s"', async ([version, advice]) => {
    const key = newKey();
    const heard: unknown[] = [];
    const http = createHttpServer();
    new WebSocketServer({ server: http }).on('connection', (socket) =>
      socket.on('message', (bytes: Buffer) => {
        heard.push(unpack(bytes));
        socket.send(pack({ t: 'welcome', versions: [version], software: 'other', capabilities: [], clock: 0 }));
      }),
    );
    const options = { pskCallback: () => Buffer.from(key, 'hex'), ciphers: 'TLS_AES_128_GCM_SHA256' };
    const address = await listening(tls.createServer(options, (socket) => http.emit('connection', socket)));
    const caller = new Caller(dial({ address, key }), '');
    const fault = await caller.call('keys.press', PRESS, WAIT).catch((thrown) => thrown);
    expect(fault).toMatchObject({ code: 'Unsupported', reason: 'incompatible' });
    expect(wordFault(fault, 'vm', () => 0)).toContain(advice);
    expect(heard).toEqual([expect.objectContaining({ t: 'hello', versions: [2], capabilities: [] })]);
  });
});

test('refused, silent and foreign peers are told apart', async () => {
  const gone = createServer();
  const addresses = [
    await listening(gone),
    await listening(createServer((socket) => socket.resume())),
    await listening(createServer((socket) => socket.resume().end('SSH-2.0-Other\r\n'))),
  ];
  await once(gone.close(), 'close');
  const faults = addresses.map((address) =>
    dial({ address, key: newKey(), timing: SHORT_HANDSHAKE })
      .connect()
      .catch((fault) => fault.reason),
  );
  expect(await Promise.all(faults)).toEqual(['refused', 'silent', 'notAnAgent']);
});

describe('TLS', () => {
  test('a peer with a trusted certificate but no key is sent nothing', async () => {
    const algorithm = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
    const keys = await webcrypto.subtle.generateKey(algorithm, true, ['sign', 'verify']);
    const cert = (
      await X509CertificateGenerator.createSelfSigned(
        { name: 'CN=localhost', keys, signingAlgorithm: algorithm },
        webcrypto as never,
      )
    ).toString('pem');
    let received = 0;
    const key = KeyObject.from(keys.privateKey).export({ type: 'pkcs8', format: 'pem' });
    const address = await listening(
      tls.createServer({ cert, key }, (socket) =>
        socket.on('error', () => undefined).on('data', (bytes) => (received += bytes.length)),
      ),
    );
    const folder = mkdtempSync(join(tmpdir(), 'deskwire-tls-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    writeFileSync(join(folder, 'ca.pem'), cert);
    const env = { ...process.env, NODE_EXTRA_CA_CERTS: join(folder, 'ca.pem') };

    // The trap is real: a plain PSK client accepts this peer.
    const naive = `require('tls').connect({ host: '127.0.0.1', port: ${address.port}, checkServerIdentity() {},
      pskCallback: () => ({ identity: 'x', psk: Buffer.alloc(32, 1) }) }, function () { console.log(this.authorized); this.destroy(); })`;
    expect((await promisify(execFile)(process.execPath, ['-e', naive], { env })).stdout.trim()).toBe('true');

    const config = writeConfig(join(folder, 'config.toml'), address, newKey());
    for (const more of [{}, { NODE_TLS_REJECT_UNAUTHORIZED: '0' }]) {
      const { stdout } = await runServer(['call', '--config', config, 'Type', 'text=secret'], {
        env: { ...env, ...more },
      });
      expect(stdout).toMatch(/^AuthFailed: .* showed a certificate/);
    }
    expect(received).toBe(0);
  });

  test('a revoked key does not get back in with a session ticket', async () => {
    const key = newKey();
    let credentials = [{ name: 'test', key }];
    const pskCallback = () => ({ identity: keyIdentity(key), psk: Buffer.from(key, 'hex') });
    const ciphers = 'TLS_AES_128_GCM_SHA256';
    async function resumesAfterRevoking(server: Server) {
      credentials = [{ name: 'test', key }];
      const options = { ...(await listening(server)), ciphers, checkServerIdentity: () => undefined };
      const first = tls.connect({ ...options, pskCallback }).resume();
      const [session] = await once(first, 'session');
      first.destroy();
      credentials = [];
      const second = tls.connect({ ...options, session });
      const resumed = await once(second, 'secureConnect').then(
        () => true,
        () => false,
      );
      second.destroy();
      return resumed;
    }
    const ignoreErrors = (socket: tls.TLSSocket) => void socket.on('error', () => undefined).resume();
    // The trap is real: a plain PSK server lets the ticket in.
    const naive = tls.createServer(
      {
        ciphers,
        pskCallback: (_, identity) =>
          credentials.length > 0 && identity === keyIdentity(key) ? Buffer.from(key, 'hex') : null,
      },
      ignoreErrors,
    );
    expect(await resumesAfterRevoking(naive)).toBe(true);
    expect(await resumesAfterRevoking(secureAcceptor(() => credentials, ignoreErrors))).toBe(false);
  });
});
