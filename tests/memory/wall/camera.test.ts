import { MemoryDesktop } from '@deskwire/testing/memory/desktop';
import { poll } from '@deskwire/testing/poll';
import { Camera } from '@deskwire/win-agent/desktop/capture/camera';
import sharp from 'sharp';
import { expect, test } from 'vitest';

test('each capture is given back once, and only when nothing can read it any more', async () => {
  const desktop = new MemoryDesktop();
  const shades = [100, 100, 200];
  const givenBack: number[] = [];
  let captures = 0;
  desktop.screen.capture = () => {
    const number = captures++;
    const rgb = Buffer.alloc(3 * 64, shades[number]);
    const dispose = () => void (givenBack.push(number), rgb.fill(0));
    return { width: 8, height: 8, rgb, blank: true, [Symbol.dispose]: dispose };
  };
  const camera = new Camera(desktop);
  const next = (size: 'full' | 'tile', seen?: string) =>
    camera.next({ size, seen, waitMs: 20_000 }, () => [], new AbortController().signal);
  const shade = async ({ bytes }: { bytes?: Uint8Array }) => (await sharp(bytes).raw().toBuffer())[0];

  const first = await next('full');
  const second = await next('full', first.picture);
  expect([await shade(first), await shade(second)]).toEqual([100, 200]);
  await poll('the repeat and the old picture', () => givenBack.length === 2);
  expect(givenBack).toEqual([1, 0]);
  shades.push(200);
  expect(await shade(await next('tile'))).toBe(200);
});
