import { Fault } from '@deskwire/protocol/model';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fit } from '../src/desktop/capture/encode.ts';
import { frameFromBgrx } from '../src/model/frame.ts';
import { PictureProcess } from '../src/service/workers/pictures.ts';

const { signal } = new AbortController();
const AREA = { left: 0, top: 0, right: 4, bottom: 3 };
const ORDER = { area: AREA, parts: [AREA], hidden: [], scale: 1, marks: undefined };

function answering(run: (input: { hidden: readonly string[] }) => unknown): PictureProcess {
  return new PictureProcess({ started: true, run: async (_, input) => run(input as never) as never });
}

test.for([AREA, { left: 1, top: 1, right: 4, bottom: 3 }])('a bitmap becomes a frame in place: %o', (area) => {
  const bitmap = Buffer.from(Array.from({ length: 48 }, (_, at) => at));
  const expected = [];
  for (let y = area.top; y < area.bottom; y += 1)
    for (let x = area.left; x < area.right; x += 1) expected.push(...[2, 1, 0].map((byte) => 16 * y + 4 * x + byte));
  const { rgb } = frameFromBgrx(bitmap, AREA, area);
  expect([...rgb]).toEqual(expected);
  expect(rgb.buffer).toBe(bitmap.buffer);
});

test('a picture that was lost with its process is made once more, and no other failure is', async () => {
  const attempts = async (fault: Fault, failures: number) => {
    let count = 0;
    const process = answering(() => (count++ < failures ? Promise.reject(fault) : 'picture'));
    return [await process.capture(ORDER, signal).catch((error: Fault) => error.reason), count];
  };
  const crash = new Fault('outcomeUnknown', { why: 'crashed' });
  expect(await attempts(crash, 1)).toEqual(['picture', 2]);
  expect(await attempts(crash, 9)).toEqual(['internal', 2]);
  expect(await attempts(new Fault('sessionUnusable', { state: 'locked' }), 9)).toEqual(['sessionUnusable', 1]);
});

test('a watcher does not get a picture that was made before a program was hidden from it', async () => {
  let policy: string[] = [];
  const process = answering(({ hidden }) => {
    policy = ['KeePass.exe'];
    return { picture: `without [${hidden.join()}]`, bytes: Buffer.alloc(1) };
  });
  const { picture } = await process.next({ size: 'tile', waitMs: 0 }, () => policy, signal);
  expect(picture).toBe('without [KeePass.exe]');
});

test("a picture is never larger than Claude's standard models take", () => {
  // The first two are the examples in Anthropic's vision documentation.
  expect(fit({ width: 1920, height: 1080 }, 1)).toEqual({ width: 1456, height: 819 });
  expect(fit({ width: 1075, height: 1520 }, 1)).toEqual({ width: 924, height: 1307 });
  expect(fit({ width: 1280, height: 720 }, 1)).toEqual({ width: 1280, height: 720 });
  const side = fc.integer({ min: 1, max: 16_000 });
  const property = fc.property(side, side, fc.double({ min: 0.1, max: 1, noNaN: true }), (across, down, scale) => {
    const { width, height } = fit({ width: across, height: down }, scale);
    expect(Math.max(width, height)).toBeLessThanOrEqual(1568);
    expect(Math.ceil(width / 28) * Math.ceil(height / 28)).toBeLessThanOrEqual(1568);
  });
  fc.assert(property, { seed: 13 });
});
