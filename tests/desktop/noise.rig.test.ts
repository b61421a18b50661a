import { decodePicture } from '@deskwire/testing/pictures';
import { expect } from 'vitest';
import { desktopTest } from './harness.ts';

const WALL = { left: 0, top: 0, right: 7680, bottom: 2160 };
const test = desktopTest({ monitors: [WALL] });

test.for([
  ['all 7680x2160', undefined],
  ['an unshrunk 1568x784', [0, 0, 1568, 784]],
] as const)('%s pixels of noise stay within the caps', async ([, region], { app, client }) => {
  await app.tell('showNoise', WALL);
  const reply = await client.call('Screenshot', { region });
  const { width, height } = await decodePicture(reply);
  expect(reply.image?.mimeType).toBe('image/jpeg');
  expect(Math.max(width, height)).toBeLessThanOrEqual(1568);
  expect(reply.image?.bytes.toString('base64').length).toBeLessThanOrEqual(1_000_000);
  expect(reply.text).toContain(`as a ${width}x${height} image`);
});
