import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, onTestFinished, test } from 'vitest';
import { medians, notRun, type Row, spreadOf } from '../src/bench/measure.ts';
import { confirm, confirmVerified } from '../src/bench/peers/arena.ts';
import { quickest } from '../src/bench/peers/form.ts';
import { Peer } from '../src/bench/peers/peer.ts';
import { roundTripRows } from '../src/bench/peers/round-trips.ts';
import { formatTable, judge } from '../src/bench/report.ts';
import { imageTokens, textTokens } from '../src/bench/tokens.ts';
import { TESTING_DIST } from '../src/checkout.ts';

describe('the arithmetic', () => {
  test('gives the median, and the 95th percentile by nearest rank', () => {
    const downFrom = (top: number) => Array.from({ length: top }, (_, index) => top - index);
    expect(spreadOf(downFrom(100))).toEqual({ median: 50.5, p95: 95, samples: 100 });
    expect(spreadOf(downFrom(21))).toEqual({ median: 11, p95: 20, samples: 21 });
    expect(spreadOf([9, 100, 10])).toEqual({ median: 10, p95: 100, samples: 3 });
  });

  test('takes turns, leaves out the warm-up, and sets fixed waits apart', async () => {
    let order = '';
    const [ours, theirs] = await medians(
      3,
      async (round) => ((order += 'a'), [900, 900, 1, 2, 3][round]!),
      async (round) => ((order += 'b'), { ms: 1000 + 11 * round, waitedMs: 1000 + round }),
    );
    expect(order).toBe('ababababab');
    expect(ours).toEqual({ median: 2, p95: 3, samples: 3 });
    expect(theirs).toEqual({ median: 30, p95: 40, samples: 3, fixedWaits: 1003 });
  });

  test('counts round trips from the time that a delay adds, and names a tool that it has no call for', () => {
    const added = new Map(Object.entries({ Click: 58, Wait: -3, Transfer: 141 }));
    const rows = roundTripRows(['Click', 'Wait', 'Transfer', 'Novel'], added).map(judge);
    expect(rows.map(({ work, deskwire, met }) => [work, deskwire.value, met])).toEqual([
      ['Link round trips, the most among 2 of 4 tools', 1, true],
      ['Link round trips, Transfer', 3, false],
      ['Link round trips, Novel', undefined, undefined],
    ]);
  });

  test('counts the tokens of text and of images', async () => {
    expect(await textTokens('hello world')).toBe(2);
    expect(await textTokens('<|endoftext|>')).toBeGreaterThan(1);
    expect([imageTokens({ width: 1000, height: 1000 }), imageTokens({ width: 1568, height: 882 })]).toEqual([
      1334, 1600,
    ]);
  });
});

describe('a contender', () => {
  test('that is a peer is started once, and drops out with its reason while the others go on', async () => {
    const log: string[] = [];
    const absent = new Peer<Disposable>(
      'absent',
      () => (log.push('tried'), Promise.reject(new Error('No such package.'))),
    );
    const idle = new Peer(
      'idle',
      async () => (log.push('started'), { [Symbol.dispose]: () => void log.push('ended') }),
    );
    const spreads = await medians(
      3,
      absent.does(async () => 1),
      idle.does(async (_, round) => (confirm('The clicks', Math.min(round, 2), round), 1)),
      async () => 7,
      absent.does(async () => 1),
    );
    await Promise.all([absent[Symbol.asyncDispose](), idle[Symbol.asyncDispose]()]);
    expect(spreads.map((spread) => spread.notRun ?? spread.median)).toEqual([
      'No such package.',
      'The clicks: expected 3, but found 2.',
      7,
      'No such package.',
    ]);
    expect(log).toEqual(['tried', 'started', 'ended']);
  });

  test('that is a peer does a round again when it missed', async () => {
    const peer = new Peer('unsteady', async () => ({ [Symbol.dispose]() {} }));
    let tries = 0;
    const [spread] = await medians(
      3,
      peer.does(async () => (confirm('The click', ++tries % 2, 0), tries)),
    );
    expect(spread).toEqual({ median: 8, p95: 10, samples: 3 });
  });

  test('that is Deskwire fails the comparison when it did not do the work', async () => {
    const unverified = async () => confirmVerified('Verified: a.\nNOT verified: b.').length;
    await expect(medians(3, unverified)).rejects.toThrow('It was not verified');
  });

  test('is the best peer only if it ran', () => {
    const [absent, slow, quick] = [notRun('no'), spreadOf([9]), spreadOf([2])].map((baseline) => ({ baseline }));
    expect(quickest(absent!, slow!, quick!)).toBe(quick);
  });

  test('has the timers that it waited for measured, and no others', () => {
    const folder = mkdtempSync(join(tmpdir(), 'deskwire-waits-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const script = `
      import { setTimeout as sleep } from 'node:timers/promises';
      clearTimeout(setTimeout(() => {}, 60000));
      await sleep(0);
      console.log('a');
      await sleep(20);
      console.log('b');
      console.log(await new Promise((resolve) => setTimeout(resolve, 20, 'c')));`;
    const meter = pathToFileURL(join(TESTING_DIST, 'bench-waits.js')).href;
    const env = { ...process.env, DESKWIRE_BENCH_WAITS: join(folder, 'waits') };
    const printed = execFileSync(process.execPath, ['--import', meter, '--input-type=module', '-e', script], { env });
    const [none, one, two] = readFileSync(env.DESKWIRE_BENCH_WAITS, 'utf8').split('\n').map(Number);
    expect([String(printed), none]).toEqual(['a\nb\nc\n', 0]);
    expect(one).toBeGreaterThan(0);
    expect(two).toBeGreaterThan(one!);
  });
});

describe('the report', () => {
  const ours = { work: 'Type', unit: 'ms', value: { median: 20.4, p95: 31, samples: 21 }, note: 'A note.' };
  const rows: Row[] = [
    { ...ours, against: 'one', baseline: { median: 102, p95: 120, samples: 21, fixedWaits: 1000 }, limit: 0.25 },
    { ...ours, against: 'two', baseline: 8.5, limit: 1.25 },
    { ...ours, against: 'three', baseline: notRun('It is\nmissing.'), limit: 0.2 },
    { ...ours, against: 'four', baseline: 10.2 },
    { work: 'Memory', unit: 'MB', value: Number.NaN, against: 'a cap', baseline: 100, limit: 1 },
  ];

  test('is a table that gives no verdict without both figures and a target', () => {
    expect(formatTable(rows.map(judge)).split('\n').slice(2)).toEqual([
      '| Type | 20 ms (31) | one: 102 ms (120), without 1000 ms of fixed waits | 0.20 | 0.25 | yes |',
      '| Type | 20 ms (31) | two: 8.5 ms | 2.40 | 1.25 | NO |',
      '| Type | 20 ms (31) | three: not run |  | 0.2 |  |',
      '| Type | 20 ms (31) | four: 10 ms | 2.00 |  |  |',
      '| Memory | not run | a cap: 100 MB |  | 1 |  |',
      '',
      '- A note.',
      '- Not run, three: It is missing.',
      '- Not run, Memory: No figure.',
    ]);
  });

  test('is JSON with the same figures', () => {
    const shared = { work: 'Type', unit: 'ms', deskwire: { value: 20.4, p95: 31, samples: 21 }, note: 'A note.' };
    expect(JSON.parse(JSON.stringify(rows.slice(1, 3).map(judge)))).toEqual([
      { ...shared, against: { name: 'two', value: 8.5 }, ratio: 2.4, limit: 1.25, met: false },
      { ...shared, against: { name: 'three', notRun: 'It is\nmissing.' }, limit: 0.2 },
    ]);
  });

  test.for([
    [['--only', 'find,screnshot'], 'Choose among start, screenshot'],
    [['--json', tmpdir()], 'Give --json another file'],
  ] as const)('is refused before any work for %j', ([args, advice]) => {
    const { status, stderr } = spawnSync(process.execPath, [join(TESTING_DIST, 'bench.js'), ...args], {
      encoding: 'utf8',
    });
    expect([status, stderr]).toEqual([2, expect.stringContaining(advice)]);
  });
});
