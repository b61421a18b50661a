import { RigDesktop } from '../rig/desktop.ts';
import { uiaCounters } from '../rig/stand-in.ts';
import { agentStatus } from '../testbed/agent-status.ts';
import { ClassicApp } from '../testbed/classic-app.ts';
import { McpClient } from '../testbed/client.ts';
import { buttonGrid, ProviderApp } from '../testbed/provider-app.ts';
import { Testbed } from '../testbed/testbed.ts';
import { Floor } from './floor.ts';
import { medians, type Row, timed } from './measure.ts';

function treeOf(reply: string): string[] {
  return reply.match(/^ *#\d+ .*/gm) ?? [];
}

async function lists(testbed: Testbed, client: McpClient): Promise<Row[]> {
  await using short = await ClassicApp.start(testbed);
  await using long = await ClassicApp.start(testbed);
  await short.tell('addGallery', 100);
  await long.tell('addGallery', 10_000);
  const snapshot = (app: ClassicApp) => (): Promise<number> =>
    timed(() => client.ok('Snapshot', { window: app.title }));
  const [few, many] = await medians(15, snapshot(short), snapshot(long));
  const target = /e\d+(?= List)/
    .exec(await client.ok('Find', { name: 'Orders', window: long.title }))?.[0]
    .replace('e', '#');
  const read = (limit: number) => (): Promise<number> => timed(() => client.ok('Read', { target, limit }));
  const [fifty, fiveHundred] = await medians(7, read(50), read(500));

  const window = short.title;
  const whole = await client.ok('Snapshot', { window });
  await client.ok('Act', { target: 'I agree', action: 'toggle', via: 'uia' });
  const diff = await client.ok('Snapshot', { window, diff: true });
  const lines = treeOf(whole);
  return [
    {
      work: 'Snapshot with a list of 10,000 rows',
      unit: 'ms',
      value: many,
      against: 'with 100 rows',
      baseline: few,
      limit: 2,
    },
    { work: 'Read 500 rows', unit: 'ms', value: fiveHundred, against: '50 rows', baseline: fifty, limit: 10 },
    {
      work: 'Mean Snapshot line',
      unit: 'characters',
      value: lines.join('').length / lines.length,
      against: 'a fixed cap',
      baseline: 45,
      limit: 1,
    },
    {
      work: '`diff` after one toggle',
      unit: 'characters',
      value: diff.length,
      against: 'the whole',
      baseline: whole.length,
      limit: 0.1,
    },
  ];
}

async function onStandIn(): Promise<Row[]> {
  const testbed = await Testbed.on(await RigDesktop.up({ uia: 'stand-in' }));
  try {
    using floor = new Floor(testbed);
    await using client = await McpClient.start(testbed.config);
    const keys = buttonGrid(499);
    await using app = await ProviderApp.start(testbed, keys, { size: [620, 660] });
    const snapshot = (): Promise<string> => client.ok('Snapshot', { window: app.title });
    const requests = async (work: () => Promise<unknown>): Promise<number> => {
      const before = uiaCounters(testbed.machine).requests;
      await work();
      return uiaCounters(testbed.machine).requests - before;
    };
    const target = /#\d+/.exec(treeOf(await snapshot()).at(-1) ?? '')?.[0];
    const counted = { unit: 'requests', against: 'a fixed cap', limit: 1 };
    const rows = [
      { ...counted, work: 'Snapshot of 500 elements, on the stand-in', value: await requests(snapshot), baseline: 5 },
      {
        ...counted,
        work: 'Act on one of them by ref',
        value: await requests(() => client.ok('Act', { target })),
        baseline: 10,
      },
    ];

    await app.tell('setTree', keys.slice(0, 20));
    const after = async (snapshots: number): Promise<{ megabytes: number; handles: number }> => {
      for (let round = 0; round < snapshots; round += 1) await snapshot();
      const { desktop } = await agentStatus(testbed);
      return { megabytes: (desktop?.residentBytes ?? 0) / 1e6, handles: await floor.fact('handles', desktop?.pid) };
    };
    const [before, later] = [await after(300), await after(1000)];
    const flat = { work: 'Desktop process after 1,000 more snapshots', against: 'before them', limit: 1.1 };
    return [
      ...rows,
      { ...flat, unit: 'MB', value: later.megabytes, baseline: before.megabytes },
      { ...flat, unit: 'handles', value: later.handles, baseline: before.handles },
    ];
  } finally {
    await testbed.close();
  }
}

export async function controls(testbed: Testbed): Promise<Row[]> {
  await using client = await McpClient.start(testbed.config);
  const rows = await lists(testbed, client);
  return process.platform === 'win32' ? rows : [...rows, ...(await onStandIn())];
}
