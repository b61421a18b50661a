// One real server with real links to agents that run the real logic on in-memory desktops, all in one other process.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { z } from 'zod';
import { TESTING_DIST } from '../checkout.ts';
import { McpClient } from '../testbed/client.ts';
import { during, medians, type Row, residentMegabytes, spreadOf, timed } from './measure.ts';

const [FEW, MANY] = [50, 500];
const Agents = z.array(z.object({ address: z.string(), key: z.string(), live: z.boolean() }));
type Agents = z.infer<typeof Agents>;

function configOf(folder: string, agents: Agents): string {
  const file = join(folder, `${agents.length}.toml`);
  const sections = agents.map(
    ({ address, key, live }, index) =>
      `[hosts.box-${index}]\naddress = "${address}"\nkey = "${key}"\ntags = ["${live ? 'live' : 'dead'}"]\n`,
  );
  writeFileSync(file, sections.join('\n'));
  return file;
}

/** Times a call, which counts only if its reply shows that it reached every host that it should. */
function timing(
  client: McpClient,
  tool: string,
  input: Record<string, unknown>,
  wanted: string,
): () => Promise<number> {
  return () =>
    timed(async () => {
      const { text } = await client.call(tool, input);
      if (!text.includes(wanted)) throw new Error(`Expected "${wanted}" in: ${text.slice(0, 1000)}`);
    });
}

function sweeps(
  client: McpClient,
  size: number,
): Record<'list' | 'listLive' | 'look' | 'lookLive' | 'click', () => Promise<number>> {
  const live = 0.9 * size;
  return {
    list: timing(client, 'Hosts', {}, `${live} free, ${size - live} unreachable`),
    listLive: timing(client, 'Hosts', { tag: 'live' }, `${live} free.`),
    look: timing(client, 'App', { mode: 'list', host: '*' }, `It ran on the other ${live},`),
    lookLive: timing(client, 'App', { mode: 'list', host: 'tag:live' }, `it ran on ${live} hosts`),
    click: timing(client, 'Click', { loc: [200, 200], host: 'tag:live' }, `it ran on ${live} hosts`),
  };
}

async function measure(folder: string, agents: Agents): Promise<Row[]> {
  await using one = await McpClient.start(configOf(folder, agents.slice(0, 1)));
  await using few = await McpClient.start(configOf(folder, agents.slice(0, FEW)));
  await using many = await McpClient.start(configOf(folder, agents));
  const [small, large] = [sweeps(few, FEW), sweeps(many, MANY)];
  const rows: Row[] = [];
  const linear = (work: string, baseline: Row['value'], value: Row['value']): unknown =>
    rows.push({
      work: `${work}, ${MANY} in-memory hosts`,
      unit: 'ms',
      value,
      against: `${FEW} hosts`,
      baseline,
      limit: MANY / FEW,
    });

  async function sweep(): Promise<void> {
    linear('First `Hosts`, which opens every link', await small.list(), await large.list());
    linear('`Hosts`', ...(await medians(5, small.list, large.list)));
    linear('`App mode=list host=*`', ...(await medians(5, small.look, large.look)));
    // The wait for silent hosts is the same at both sizes, and would hide a cost that grows too fast.
    linear('`Hosts`, live ones only', ...(await medians(9, small.listLive, large.listLive)));
    linear('`App mode=list`, live ones only', ...(await medians(9, small.lookLive, large.lookLive)));
    linear('`Click`, live ones only', ...(await medians(5, small.click, large.click)));
  }
  const memory = await during(sweep(), 100, () => residentMegabytes(many.pid));

  const single = (client: McpClient): (() => Promise<number>) =>
    timing(client, 'App', { mode: 'list', host: 'box-0' }, 'Editor');
  const against = 'the only host';
  // The sweeps have warmed one server up, so the other gets its turn.
  await medians(1000, single(one), single(many));
  const [baseline, value] = await medians(500, single(one), single(many));
  rows.push({ work: `A call to one of ${MANY} in-memory hosts`, unit: 'ms', value, against, baseline, limit: 1.5 });
  const waiting = many.call('WaitFor', { condition: 'host_ready', host: 'tag:dead', timeout: 3 });
  const pairs = await during(waiting, 5, async () => [await single(one)(), await single(many)()] as const);
  rows.push({
    work: `The same while a call waits for the ${MANY / 10} dead ones`,
    unit: 'ms',
    value: spreadOf(pairs.map(([, time]) => time)),
    against,
    baseline: spreadOf(pairs.map(([time]) => time)),
    limit: 1.5,
  });
  const peak = Math.max(...memory, await residentMegabytes(many.pid));
  return [
    {
      work: `Peak memory of the server, ${MANY} in-memory hosts`,
      unit: 'MB',
      value: peak,
      against: 'the target',
      baseline: 400,
      limit: 1,
    },
    ...rows,
  ];
}

export async function fleet(): Promise<Row[]> {
  const folder = mkdtempSync(join(tmpdir(), 'deskwire-fleet-'));
  const child = spawn(process.execPath, [join(TESTING_DIST, 'memory-fleet.js'), String(MANY)], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  try {
    for await (const line of createInterface(child.stdout))
      return await measure(folder, Agents.parse(JSON.parse(line)));
    throw new Error('The in-memory agents did not start. They need about 2,000 open files: see "ulimit -n".');
  } finally {
    child.stdin.on('error', () => undefined).end();
    await exited;
    rmSync(folder, { recursive: true });
  }
}
