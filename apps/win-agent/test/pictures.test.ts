import { Fault } from '@deskwire/protocol/model';
import { expect, test } from 'vitest';
import { frameFromBgrx } from '../src/capture/frame.ts';
import { PictureProcess } from '../src/processes/pictures.ts';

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
    return [await process.shoot(ORDER, signal).catch((error: Fault) => error.reason), count];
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
