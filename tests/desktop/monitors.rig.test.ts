import { decodePicture, shotOf } from '@deskwire/testing/pictures';
import { ClassicApp } from '@deskwire/testing/testbed/classic-app';
import { McpClient } from '@deskwire/testing/testbed/client';
import { expect } from 'vitest';
import { desktopTest, switchTo } from './harness.ts';

/** A 4K display, and another up and to its left with a gap of 120 pixels between them. Both are at 150%. */
const test = desktopTest({
  dpi: 144,
  monitors: [
    { left: 0, top: 0, right: 3840, bottom: 2160 },
    { left: -1920, top: -200, right: -120, bottom: 880 },
  ],
});

test('DisplayInventory gives physical pixels', async ({ client }) => {
  const [primary, secondary] = (await client.ok('DisplayInventory')).split('\n');
  expect(primary).toMatch(
    /^Display 0: .*primary, bounds \[0, 0, 3840, 2160\].*resolution 3840x2160, landscape, 144 DPI, scale 150%$/,
  );
  expect(secondary).toMatch(/^Display 1: .*secondary, bounds \[-1920, -200, -120, 880\]/);
});

test.for([
  [-1920, -200],
  [3180, 1740],
])('clicks are exact in a window at %i,%i', async ([x, y], { testbed, client }) => {
  await using app = await ClassicApp.start(testbed, { x, y });
  await switchTo(client, app);
  const { left, top } = await app.tell('rect', 'canvas');
  const points = Array.from({ length: 16 }, (_, step) => [left + 13 * step, top + 11 * step]);
  for (const loc of points) await client.ok('Click', { loc });
  expect(app.events({ action: 'left down' }).map((event) => [event.x, event.y])).toEqual(points);
});

test('a point in a 3840x2160 display shown at 1280x720 is converted', async ({ testbed }) => {
  await using client = await McpClient.start(testbed.config, { WINDOWS_MCP_SCREENSHOT_SCALE: '0.33333' });
  await using app = await ClassicApp.start(testbed, { x: 2000, y: 1000 });
  await switchTo(client, app);
  const reply = await client.call('Screenshot', { display: '[0]' });
  const picture = await decodePicture(reply);
  expect(picture).toMatchObject({ width: 1280, height: 720 });
  expect(reply.text).toContain('Screenshot Coordinate Scale: 3 ');
  const { left, top } = await app.tell('rect', 'canvas');
  const [x, y] = [Math.round(left / 3) + 60, Math.round(top / 3) + 10];
  expect(picture.colourAt(x, y)).toBe('green');
  await client.ok('Click', { loc: [x, y], shot: shotOf(reply) });
  expect(app.buttons()[0]).toBe(`left down ${3 * x},${3 * y} on canvas`);
});

test('a picture of the display at negative coordinates aims there', async ({ testbed, client }) => {
  await using app = await ClassicApp.start(testbed, { x: -1900, y: -190 });
  await switchTo(client, app);
  const reply = await client.call('Screenshot', { display: 1 });
  expect(reply.text).toContain('1800x1080 at (-1920,-200)');
  const { left, top } = await app.tell('rect', 'canvas');
  const picture = await decodePicture(reply);
  const loc = [left + 1920 + 50, top + 200 + 150].map((value) => Math.round((value * picture.width) / 1800));
  expect(picture.colourAt(loc[0]!, loc[1]!)).toBe('blue');
  await client.ok('Click', { loc, shot: shotOf(reply) });
  const [click] = app.events({ action: 'left down' });
  expect(Math.hypot(Number(click?.x) - (left + 50), Number(click?.y) - (top + 150))).toBeLessThan(2);
});

test('a point in the gap, or beside the smaller display, is refused', async ({ app, client }) => {
  for (const loc of [
    [-60, 100],
    [-1000, 1500],
    [100, -100],
  ]) {
    expect(await client.refused('Click', { loc })).toMatch(/^InvalidArgument: .* is on no display/);
  }
  const from = await app.centre('canvas');
  expect(await client.refused('Move', { from_loc: from, loc: [-60, 100], drag: true })).toContain('on no display');
  expect(app.buttons()).toEqual([]);
});
