import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Rect } from '@deskwire/protocol/model';
import { decodePicture } from '../../pictures.ts';
import { RigDesktop } from '../../rig/desktop.ts';
import { ClassicApp } from '../../testbed/classic-app.ts';
import { McpClient, type ToolReply } from '../../testbed/client.ts';
import { Testbed } from '../../testbed/testbed.ts';
import { type Contender, medians, notRun, type Row, type Spread } from '../measure.ts';
import { type Arena, confirm } from './arena.ts';

const FULL_HD: Rect = { left: 0, top: 0, right: 1920, bottom: 1080 };
const ULTRA_HD: Rect = { left: 0, top: 0, right: 3840, bottom: 2160 };

/** The picture must show the app's four colours where the app says that they are. */
async function confirmPicture(reply: ToolReply | undefined, app: ClassicApp, screenWidth: number): Promise<void> {
  const { left, top, right, bottom } = await app.tell('rect', 'canvas');
  const picture = await decodePicture(reply ?? { text: '', isError: false });
  const scaled = (from: number, to: number, part: number): number =>
    Math.round(((from + part * (to - from)) * picture.width) / screenWidth);
  const colours = [0.25, 0.75].flatMap((down) =>
    [0.25, 0.75].map((across) => picture.colourAt(scaled(left, right, across), scaled(top, bottom, down))),
  );
  confirm("The picture's colours", colours, ['red', 'green', 'blue', 'white']);
}

function shooting(client: McpClient, app: ClassicApp, width: number, input: Record<string, unknown>): Contender {
  return async () => {
    const started = performance.now();
    const reply = await client.call('Screenshot', input);
    const ms = performance.now() - started;
    await confirmPicture(reply, app, width);
    return ms;
  };
}

export async function screenshot({ testbed, deskwire, computerUse, floor, screen, rounds }: Arena): Promise<Row[]> {
  await using app = await ClassicApp.start(testbed);
  const file = join(testbed.machine.scratch, 'floor.png');
  const [value, bare, peer] = await medians(
    rounds ?? 21,
    shooting(deskwire, app, screen.width, { display: [0] }),
    async () => {
      const { ms } = await floor.ask('screenshot', testbed.machine.windowsPath(file));
      const image = { bytes: readFileSync(file), mimeType: 'image/png' };
      await confirmPicture({ text: '', isError: false, image }, app, screen.width);
      return ms;
    },
    computerUse.does(async (server) => {
      let reply: ToolReply | undefined;
      const sample = await server.timed(async () => (reply = await server.do('get_screenshot')));
      await confirmPicture(reply, app, screen.width);
      return sample;
    }),
  );
  const row = { work: `Screenshot, ${screen.width}x${screen.height}`, unit: 'ms', value };
  return [
    { ...row, against: computerUse.name, baseline: peer, limit: 1 / 5 },
    { ...row, against: 'the floor', baseline: bare, limit: 1.25 },
  ];
}

async function atBothSizes({ testbed, deskwire, rounds }: Arena, large: Testbed): Promise<readonly [Spread, Spread]> {
  await using client = await McpClient.start(large.config);
  await using app = await ClassicApp.start(testbed);
  await using other = await ClassicApp.start(large);
  const region = ({ right, bottom }: Rect): Record<string, unknown> => ({ region: [0, 0, right, bottom] });
  return await medians(
    rounds ?? 21,
    shooting(client, other, ULTRA_HD.right, region(ULTRA_HD)),
    shooting(deskwire, app, FULL_HD.right, region(FULL_HD)),
  );
}

/** The rig brings up a second desktop. On Windows, both sizes are regions of the real screen. */
export async function screenshot4k(arena: Arena): Promise<Row[]> {
  const row = ([value, baseline]: readonly [Spread, Spread]): Row[] => [
    { work: 'Screenshot, 3840x2160', unit: 'ms', value, against: '1920x1080', baseline, limit: 4 },
  ];
  if (process.platform === 'win32') {
    const fits = arena.screen.width >= ULTRA_HD.right && arena.screen.height >= ULTRA_HD.bottom;
    const tooSmall = notRun('The primary display is smaller than 4K.');
    return row(fits ? await atBothSizes(arena, arena.testbed) : [tooSmall, tooSmall]);
  }
  const large = await Testbed.on(await RigDesktop.up({ monitors: [ULTRA_HD] }));
  return row(await atBothSizes(arena, large).finally(() => large.close()));
}
