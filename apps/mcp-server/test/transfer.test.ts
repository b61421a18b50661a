// Downloads from a peer that sends whatever the test likes, which no real agent would.
import { createHash } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { Fault, type Params } from '@deskwire/protocol';
import { type Manifest, packManifest, scan, totalBytes } from '@deskwire/protocol/transfer/manifest';
import { Receiver } from '@deskwire/protocol/transfer/receiver';
import { Sender } from '@deskwire/protocol/transfer/sender';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { localAccess } from '../src/tools/transfer/confinement.ts';
import { download, upload } from '../src/tools/transfer/copy.ts';

const { signal } = new AbortController();
setMaxListeners(0, signal);
let [parent, allowed] = ['', ''];
const everything = () =>
  readdirSync(parent, { recursive: true, encoding: 'utf8' })
    .map((name) => name.replaceAll('\\', '/'))
    .toSorted();

beforeEach(() => {
  parent = mkdtempSync(join(realpathSync.native(tmpdir()), 'deskwire-transfer-'));
  allowed = join(parent, 'allowed');
  mkdirSync(allowed);
});
afterEach(() => rmSync(parent, { recursive: true }));

async function pull(manifest: Manifest, { local = 'in', name = 'x', sha256 = '', whole = {} } = {}) {
  const data = Buffer.alloc(totalBytes(manifest), 'x');
  const answers: Record<string, unknown> = {
    'transfer.offer': { path: 'C:\\x', name, manifest: await packManifest(manifest), skipped: 0, ...whole },
    'transfer.read': { data },
    'transfer.digest': { sha256: sha256 || createHash('sha256').update(data).digest('hex') },
  };
  const call = async (method: string) => answers[method] as never;
  const access = await localAccess(
    { transferFolders: [allowed], privatePaths: [join(allowed, 'vm.key')], file: 'config.toml' },
    {},
  );
  return download({ local, remote: 'x', overwrite: true }, access, {
    call,
    cleanUp: call,
    signal,
    progress: () => undefined,
  });
}

test('a small upload goes whole, in one call', async () => {
  writeFileSync(join(allowed, 'note'), 'small');
  const methods: string[] = [];
  const call = async (method: string, params: unknown) => {
    const { whole, ...delivery } = params as Params<'transfer.begin'>;
    methods.push(method);
    const receiver = await Receiver.open({ ...delivery, inside: false, permit: () => undefined }, signal);
    await receiver.takeWhole(whole!, signal);
    return { path: receiver.target, received: 0 } as never;
  };
  const access = await localAccess({ transferFolders: [allowed], privatePaths: [], file: 'config.toml' }, {});
  const request = { local: 'note', remote: join(parent, 'copy'), overwrite: false };
  await upload(request, access, { call, cleanUp: call, signal, progress: () => undefined });
  expect(methods).toEqual(['transfer.begin']);
  expect(readFileSync(request.remote, 'utf8')).toBe('small');
});

const folderOf = (...names: string[]): Manifest => [
  { name: '' },
  ...names.map((name) => ({ name, size: 1, modified: 0 })),
];

test('a download that comes whole is checked like any other', async () => {
  const sha256 = createHash('sha256').update('ab').digest('hex');
  const send = (text: string) => pull(folderOf('a', 'b'), { whole: { whole: { data: Buffer.from(text), sha256 } } });
  for (const wrong of ['aB', 'a', 'abc']) {
    await expect(send(wrong)).rejects.toMatchObject({ reason: 'checksumMismatch' });
    expect(everything()).toEqual(['allowed']);
  }
  await send('ab');
  expect(readFileSync(join(allowed, 'in', 'b'), 'utf8')).toBe('b');
});

test.for([
  ['../out', 'climbs'],
  ['../../out', 'climbs'],
  ['/out', 'climbs'],
  ['a/../../out', 'climbs'],
  ['..\\out', 'character'],
  ['C:out', 'character'],
  ['a?', 'character'],
  ['a\nb', 'character'],
  ['NUL', 'device'],
  ['com1.txt', 'device'],
  ['a.', 'ending'],
  ['a ', 'ending'],
  ['x'.repeat(256), 'length'],
  ['GOOD', 'case'],
  ['none/a', 'orphan'],
  ['good/a', 'orphan'],
  ['.deskwire-0123456789abcdef.part', 'staging'],
])('a download that holds %j writes nothing', async ([name, problem]) => {
  await expect(pull(folderOf('good', name!))).rejects.toMatchObject({ reason: 'badName', facts: { problem } });
  expect(everything()).toEqual(['allowed']);
});

test('nor does one whose own name climbs, or that leads through a link or onto a key', async () => {
  await expect(pull([{ name: '', size: 1 }], { local: '.', name: '../out' })).rejects.toMatchObject({
    reason: 'badName',
  });
  await expect(pull(folderOf('VM.key'), { local: '.' })).rejects.toMatchObject({ reason: 'ownFiles' });
  mkdirSync(join(parent, 'outside'));
  symlinkSync(join(parent, 'outside'), join(allowed, 'link'), 'junction');
  await expect(
    pull([{ name: '' }, { name: 'link' }, { name: 'link/a', size: 1 }], { local: '.' }),
  ).rejects.toMatchObject({ facts: { found: 'link' } });
  symlinkSync(join(parent, 'outside', 'new'), join(allowed, 'dangling'), 'junction');
  await expect(pull(folderOf('a'), { local: 'dangling' })).rejects.toMatchObject({ facts: { found: 'link' } });
  expect(everything()).toEqual(['allowed', 'allowed/dangling', 'allowed/link', 'outside']);
});

test('a wrong checksum leaves the old file and nothing else', async () => {
  writeFileSync(join(allowed, 'in'), 'old');
  await expect(pull([{ name: '', size: 9 }], { sha256: 'wrong' })).rejects.toMatchObject({
    reason: 'checksumMismatch',
  });
  expect(readFileSync(join(allowed, 'in'), 'utf8')).toBe('old');
  expect(everything()).toEqual(['allowed', 'allowed/in']);
});

test('no folder is allowed by default without an offer, and never the home folder or a root', async () => {
  const settings = { transferFolders: undefined, privatePaths: [], file: 'config.toml' };
  for (const client of [{}, { folders: async () => [homedir(), '/', join(homedir(), '..')] }])
    await expect((await localAccess(settings, client)).resolve(join(homedir(), 'a'))).rejects.toThrow('There is none');
  const access = await localAccess(settings, { folders: async () => ['/', allowed] });
  expect(await access.resolve('a')).toBe(join(allowed, 'a'));
  await expect(access.resolve(`${allowed}-twin`)).rejects.toThrow('is outside');
});

test('a log that grows is sent as it was, and a file that is rewritten is refused', async () => {
  const file = join(allowed, 'log');
  writeFileSync(file, 'one');
  const { manifest } = await scan(file, () => false);
  const read = async () => {
    const sender = new Sender(file, manifest);
    return sender
      .read(0, 1024, signal, String)
      .catch((error: unknown) => Fault.from(error).reason)
      .finally(() => sender.close());
  };
  writeFileSync(file, 'one two');
  expect(await read()).toBe('one');
  for (const content of ['ONE', 'o']) {
    writeFileSync(file, content);
    utimesSync(file, 1, 1);
    expect(await read()).toBe('sourceChanged');
  }
});

test('chunks that come in any order, twice, or across a restart give the same files', async () => {
  const files = fc.array(fc.uint8Array({ maxLength: 12 }), { minLength: 1, maxLength: 6 });
  let round = 0;
  const property = fc.asyncProperty(
    files,
    fc.integer({ min: 1, max: 9 }),
    fc.nat(40),
    async (contents, step, stopAt) => {
      const stream = Buffer.concat(contents);
      const path = join(allowed, String(round++));
      const manifest = await packManifest([
        { name: '' },
        ...contents.map(({ length }, index) => ({ name: `f${index}`, size: length, modified: 0 })),
      ]);
      async function send(until: number) {
        const receiver = await Receiver.open(
          { path, inside: false, name: '', manifest, overwrite: false, permit: () => undefined },
          signal,
        );
        const { received } = receiver;
        const offsets = Array.from(
          { length: Math.ceil((until - received) / step) },
          (_, index) => received + index * step,
        );
        await Promise.all(
          [...offsets.toReversed(), ...offsets].map((at) =>
            receiver.write(at, stream.subarray(at, Math.min(until, at + step)), signal),
          ),
        );
        return { receiver, received };
      }
      await (await send(Math.min(stopAt, stream.length))).receiver.close(false);
      const { receiver, received } = await send(stream.length);
      await receiver.commit(createHash('sha256').update(stream).digest('hex'), signal);
      expect(received).toBe(Math.min(stopAt, stream.length));
      expect(contents.map((_, index) => new Uint8Array(readFileSync(join(path, `f${index}`))))).toEqual(contents);
    },
  );
  await fc.assert(property, { seed: 4, numRuns: 60 });
});
