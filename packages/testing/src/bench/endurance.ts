// What must hold over a long day: the fault run, memory and handles over many calls, and an agent with nothing to do.
import { setTimeout as sleep } from 'node:timers/promises';
import { faultRun } from '../fault-run/run.ts';
import { agentStatus } from '../testbed/agent-status.ts';
import { ClassicApp } from '../testbed/classic-app.ts';
import { McpClient } from '../testbed/client.ts';
import type { Testbed } from '../testbed/testbed.ts';
import { Floor } from './floor.ts';
import { type Row, residentMegabytes } from './measure.ts';

const CALLS = 10_000;
const WARM_UP_CALLS = 2000;
/** The agent looks for late effects for 30 s after an action. */
const SETTLING_MS = 35_000;
const IDLE_MS = 20_000;

export async function faults(testbed: Testbed): Promise<Row[]> {
  const { claims, mishaps, longestMs, violations } = await faultRun(testbed, { seed: 7, clicks: 1200, every: 12 });
  console.log(`Replies: ${JSON.stringify(claims)}\nMishaps: ${JSON.stringify(mishaps)}\n${violations.join('\n')}`);
  const clicks = claims.ran + claims.refused + claims.unknown;
  return [
    {
      work: 'Broken promises',
      unit: 'times',
      value: violations.length,
      against: 'the run',
      baseline: clicks,
      limit: 0,
    },
    {
      work: 'The longest call',
      unit: 'ms',
      value: longestMs,
      against: 'the shortest deadline',
      baseline: 20_000,
      limit: 1,
    },
  ];
}

export async function endurance(testbed: Testbed): Promise<Row[]> {
  using floor = new Floor(testbed);
  await using client = await McpClient.start(testbed.config);
  await using app = await ClassicApp.start(testbed, { lifeSeconds: 3600 });
  const window = app.title;
  const { left, top } = await app.tell('rect', 'canvas');
  const often: [string, Record<string, unknown>][] = [
    ['App', { mode: 'list' }],
    ['DisplayInventory', {}],
    ['Registry', { mode: 'get', path: 'HKLM\\Software\\Microsoft\\Windows NT\\CurrentVersion', name: 'ProductName' }],
    ['Find', { name: 'Submit', window }],
    ['Screenshot', { region: [left, top, left + 64, top + 64] }],
  ];
  const seldom: typeof often = [
    ['Snapshot', { window }],
    ['Act', { target: 'I agree', action: 'toggle', via: 'uia', window }],
    ['Click', { loc: [left + 5, top + 5] }],
    ['Act', { target: 'Name', action: 'set_value', value: 'x', window }],
    ['Click', { loc: [left + 50, top + 5] }],
  ];
  const round = [...Array.from({ length: 9 }, () => often).flat(), ...seldom];
  const { agent, desktop } = await agentStatus(testbed);
  const after = async (calls: number): Promise<number[]> => {
    for (let done = 0; done < calls; done += round.length)
      for (const [tool, input] of round) await client.ok(tool, input);
    const now = await agentStatus(testbed);
    return [
      await residentMegabytes(client.pid),
      now.agent.residentBytes / 1e6,
      (now.desktop?.residentBytes ?? 0) / 1e6,
      await floor.fact('handles', agent.pid),
      await floor.fact('handles', desktop?.pid),
    ];
  };
  const [before, later] = [await after(WARM_UP_CALLS), await after(CALLS)];
  const flat = ['Server MB', 'Agent MB', 'Desktop process MB', 'Agent handles', 'Desktop process handles'].map(
    (what, index) => ({
      work: `${what.replace(/ \w+$/, '')} after 10,000 more calls`,
      unit: what.replace(/.* /, ''),
      value: later[index] ?? 0,
      against: 'before them',
      baseline: before[index] ?? 0,
      limit: 1.1,
    }),
  );

  await sleep(SETTLING_MS);
  const busyMs = (): Promise<number> => floor.fact('cpu', agent.pid);
  const start = await busyMs();
  await sleep(IDLE_MS);
  const idle = {
    work: 'Processor time of an idle agent and its children, linked and unwatched',
    unit: 'ms',
    against: 'the time that passed',
  };
  return [...flat, { ...idle, value: (await busyMs()) - start, baseline: IDLE_MS, limit: 0.01 }];
}
