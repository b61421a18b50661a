import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { builtInTools as tools } from '@deskwire/mcp-server/automation/catalog';
import { HOSTS_AT_ONCE } from '@deskwire/mcp-server/session/fan-out';
import { ResultMerger } from '@deskwire/mcp-server/replies/merge';
import { FaultProxy } from '@deskwire/testing/fault-proxy';
import { SilentPort } from '@deskwire/testing/memory/silent-port';
import { poll } from '@deskwire/testing/poll';
import { runServer } from '@deskwire/testing/testbed/command';
import { describe, expect } from 'vitest';
import { section, test } from './harness.ts';

const numbers = (length: number) => Array.from({ length }, (_, index) => index);

test('a change goes once to each host that is named, and never to * or by default', async ({ rack }) => {
  const [a, b, c] = [await rack.box(), await rack.box(), await rack.box()];
  rack.write(section('a', a, 'lab'), section('b', b, 'lab'), section('c', c));
  const run = rack.client();
  expect(await run('Type', { text: '1', host: 'tag:lab, a' })).toMatch(
    /^Result: it ran on 2 hosts.\n== a, b \(the same on all 2\)\n/,
  );
  await run('Type', { text: '2', host: 'b,c' });
  for (const [host, words] of [
    ['*', 'never goes to *'],
    ['a,*', 'never goes to *'],
    [undefined, 'several hosts and no default'],
    ['a,cc', 'no host "cc"'],
    ['a,tag:lba', 'no host has the tag "lba"'],
    [',', 'names no host'],
  ])
    expect(await run('Type', { text: '!', host })).toContain(words);
  expect(await run('Hosts', { mode: 'use', tag: 'lab' })).toContain('A default is never several');
  expect([a.typed, b.typed, c.typed]).toEqual(['1', '12', '2']);
  rack.write('default_host = "tag:lab"', section('a', a, 'lab'));
  expect(rack.load).toThrow('default_host');
});

test('whether a call may go to * depends on its mode', () => {
  const needed: Record<string, object> = { FileSystem: { path: 'x' }, Registry: { path: 'x' } };
  const looking = ['App', 'Clipboard', 'FileSystem', 'Process', 'Registry'].flatMap((name) => {
    const tool = tools.find((candidate) => candidate.name === name)!;
    const modes = tool.inputSchema().properties.mode!.enum!;
    return `${name} ${modes.filter((mode) => tool.fanOut({ host: '*', mode, ...needed[name] })?.kind === 'reads').join()}`;
  });
  expect(looking).toEqual([
    'App list',
    'Clipboard get',
    'FileSystem read,list,search,info',
    'Process list',
    'Registry get,list',
  ]);
});

test('a download never comes from several hosts', async ({ rack }) => {
  await rack.pair();
  expect(await rack.client()('Transfer', { mode: 'download', local: 'x', remote: 'x', host: 'a,b' })).toMatch(
    /^InvalidArgument: .* one local path/,
  );
});

test('failures come first, fold, and make the call an error', async ({ rack }) => {
  const [a, b, c] = [await rack.box(), await rack.box(), await rack.box()];
  rack.write(section('a', a), section('b', b), section('c', c));
  b.stop();
  c.stop();
  const { text, isError } = await rack.client().reply('Type', { text: 'x', host: 'a,b,c' });
  expect(text).toMatch(
    /^HostUnreachable: the call failed on 2 of 3 hosts.*\n== b, c .*\n {2}HostUnreachable: the host refused .*\n== a\n/,
  );
  expect([isError, a.typed]).toEqual([true, 'x']);
});

test('equal pictures are sent once, and each host keeps its own shot', async ({ rack }) => {
  const [, b] = await rack.pair();
  const run = rack.client();
  const same = await run.reply('Screenshot', { host: '*' });
  expect(same.text).toContain('== a, b (the same on all 2; image 1)');
  expect(same.images).toHaveLength(1);
  const [, host, shot] = /on (\w): shot=(\w+)/.exec(same.text)!;
  expect(await run('Click', { loc: [100, 100], shot, host: 'a,b' })).toMatch(
    /^InvalidArgument: a shot belongs to one host/,
  );
  expect(await run('Click', { loc: [100, 100], shot, host })).toContain('at (200,200)');
  b.desktop.displays = b.desktop.displays.map((display) => ({ ...display, bounds: { ...display.bounds, right: 700 } }));
  const different = await run.reply('Screenshot', { host: '*' });
  expect(different.text).toMatch(/== a \(image 1\)[^]*== b \(image 2\)/);
  expect(different.images).toHaveLength(2);
});

test('deskwire call saves a picture for each host, and exits with 1 if one failed', async ({ rack }) => {
  const [a, b, c] = [await rack.box(), await rack.box(), await rack.box()];
  rack.write(section('a', a), section('b', b), section('c', c));
  b.desktop.displays = b.desktop.displays.map((display) => ({ ...display, bounds: { ...display.bounds, right: 700 } }));
  c.stop();
  const { status, stdout } = await runServer(['call', 'Screenshot', 'host=*', '--out', join(rack.home, 'desk.png')], {
    env: { DESKWIRE_HOME: rack.home },
  });
  expect([status, stdout]).toEqual([
    1,
    expect.stringMatching(/failed on 1 of 3[^]*== a \(image 1\)[^]*Image 2 .*desk-2.png/),
  ]);
  const widthOf = (name: string) => readFileSync(join(rack.home, name)).readUInt32BE(16);
  expect([widthOf('desk-1.png'), widthOf('desk-2.png')]).toEqual([800, 700]);
});

test('a ref is refused with several hosts', async ({ rack }) => {
  const [a, b] = await rack.pair();
  const run = rack.client();
  const found = await run('Snapshot', { window: 'Editor', host: '*' });
  const label = /on \w: #(\d+)/.exec(found)![1];
  expect(await run('Click', { label, host: 'a,b' })).toMatch(/^InvalidArgument: a ref belongs to one host/);
  expect(await run('Act', { target: `#${label}`, host: 'tag:lab' })).toMatch(/^InvalidArgument: a ref belongs/);
  expect([...a.desktop.sent, ...b.desktop.sent]).toEqual([]);
});

test('hosts that are silent, or fell silent, cannot use up the bound', async ({ rack }) => {
  const live = await rack.box();
  using silent = await SilentPort.open();
  using proxy = await FaultProxy.to(live.address);
  const many = numbers(HOSTS_AT_ONCE + 1);
  rack.write(
    ...many.map((n) => section(`new${n}`, { address: silent.address, key: live.key }, 'all')),
    ...many.map((n) => section(`old${n}`, { address: proxy.address, key: live.key }, 'all', 'old')),
    section('live', live, 'all'),
  );
  const run = rack.client();
  await poll('the links', async () => (await run('Hosts', { tag: 'old' })).includes(`${many.length} free`));
  proxy.stall('toAgent');
  const stop = new AbortController();
  let doneAtFirst: number | undefined;
  live.desktop.onSend = () => (doneAtFirst ??= done);
  let done = 0;
  const call = run(
    'Type',
    { text: 'x', host: 'tag:all' },
    { signal: stop.signal, onProgress: (progress) => (done = progress.done) },
  );
  await poll('the live host', () => live.typed === 'x');
  expect(doneAtFirst).toBe(0);
  stop.abort();
  expect(await call).toContain('the call failed on');
  proxy.cut();
});

test('no more than the bound run at once', async ({ rack }) => {
  const box = await rack.box();
  rack.write(...numbers(HOSTS_AT_ONCE + 8).map((n) => section(`h${n}`, box, 'all')));
  const run = rack.client();
  let started = 0;
  let open!: (folders: string[]) => void;
  const gate = new Promise<string[]>((resolve) => (open = resolve));
  const folders = () => ((started += 1), gate);
  const call = run(
    'Transfer',
    { mode: 'upload', local: 'absent', remote: 'x', host: 'tag:all' },
    { client: { folders } },
  );
  await poll('the first turns', () => started >= HOSTS_AT_ONCE);
  // Each link answers in order, so after this every host is waiting for a turn or has one.
  await run('Hosts');
  expect(started).toBe(HOSTS_AT_ONCE);
  open([]);
  await call;
  expect(started).toBe(HOSTS_AT_ONCE + 8);
});

describe('folding', () => {
  const fold = (texts: string[], timed = false, more: (index: number) => object = () => ({})) => {
    const merger = new ResultMerger({ count: 8, bytes: 1000 });
    for (const [place, text] of texts.entries())
      merger.add({ name: `box-${place}`, place, text, refs: new Set(), timed, ...more(place) });
    return merger.reply(20_000);
  };

  test("ignores our timings, but nothing in a program's output", () => {
    const texts = ['done after 1.0 s', 'done after 2.5 s'];
    expect(fold(texts, true).text).toContain('box-0, box-1 (the same on all 2)\n  done after 2.5 s');
    for (const different of [texts, ['bug #1', 'bug #2'], ['I am box-0', 'I am box-1']])
      expect(fold(different).text).not.toContain('the same');
    expect(fold(['ok\n== box-1\r== box-2']).text.match(/^==/gm)).toHaveLength(1);
  });

  test.for([2, 50, 500])('fits %i long results in a reply, with the failure first', (size) => {
    const texts = numbers(size).map((n) => `result ${n}\n${'line\n'.repeat(3000)}`);
    const { text } = fold(texts, false, (place) => (place === size - 1 ? { code: 'Timeout' } : {}));
    expect(text.length).toBeLessThanOrEqual(20_000);
    expect(text).toMatch(
      new RegExp(
        `^Timeout: .* 1 of ${size} hosts.*\n== box-${size - 1}\n[^]*== box-0\n  result 0\n[^]*Ask fewer hosts`,
      ),
    );
    expect(text.includes('No room for the results of')).toBe(size === 500);
  });

  test('leaves out the pictures that are too many or too large together', () => {
    const pictures = (bytes: number) =>
      fold(
        numbers(10).map(() => 'shot'),
        false,
        (n) => ({ image: { format: 'png', bytes: Buffer.alloc(bytes, n) } }),
      );
    expect([pictures(10).images.length, pictures(400).images.length]).toEqual([8, 2]);
    expect(pictures(400).text).toContain('== box-2 (no room for the image');
  });
});
