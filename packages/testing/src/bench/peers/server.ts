// What the server and the link cost before any work is done.
import { join } from 'node:path';
import { z } from 'zod';
import { ROOT } from '../../checkout.ts';
import { agentStatus } from '../../testbed/agent-status.ts';
import { McpClient } from '../../testbed/client.ts';
import { medians, type Row, residentMegabytes, timed } from '../measure.ts';
import { TOKEN_NOTE, textTokens } from '../tokens.ts';
import type { Arena } from './arena.ts';
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

const BARE = [join(ROOT, 'packages', 'testing', 'bare-server.mjs')];

export async function start({ testbed, rounds }: Arena): Promise<Row[]> {
  const untilListed = (connect: () => Promise<McpClient>) => async (): Promise<number> => {
    const started = performance.now();
    await using client = await connect();
    await client.mcp.listTools();
    return performance.now() - started;
  };
  const [value, baseline] = await medians(
    rounds ?? 21,
    untilListed(() => McpClient.start(testbed.config)),
    untilListed(() => McpClient.connect(BARE)),
  );
  return [{ work: 'Start to `tools/list`', unit: 'ms', value, against: 'a bare SDK server', baseline, limit: 1.2 }];
}

export async function split({ deskwire, rounds }: Arena): Promise<Row[]> {
  await using bare = await McpClient.connect(BARE);
  const [value, baseline] = await medians(
    rounds ?? 1001,
    () => timed(() => deskwire.ok('DisplayInventory')),
    () => timed(() => bare.ok('echo', { text: 'hello' })),
  );
  const work = 'DisplayInventory, through MCP, the link and the agent';
  return [{ work, unit: 'ms', value, against: 'an echo on a bare SDK server', baseline, limit: 3 }];
}

export async function tokens({ deskwire }: Arena): Promise<Row[]> {
  const { tools } = await deskwire.mcp.listTools();
  return [
    {
      work: `\`tools/list\` with all ${tools.length} tools, as JSON`,
      unit: 'tokens',
      value: await textTokens(JSON.stringify(tools)),
      against: 'a fixed cap',
      baseline: 5000,
      limit: 1,
      note: TOKEN_NOTE,
    },
  ];
}

const Family = z.array(z.object({ id: z.number(), bytes: z.number() }));

export async function memory({ testbed, deskwire, floor }: Arena): Promise<Row[]> {
  const { agent, desktop } = await agentStatus(testbed);
  const family = Family.parse((await floor.ask('family', agent.pid)).answer);
  const helpers = family.filter(({ id }) => id !== agent.pid && id !== desktop?.pid).map(({ bytes }) => bytes / 1e6);
  const server = await residentMegabytes(deskwire.pid);
  const report = 'setTimeout(() => console.log(String(process.memoryUsage.rss())), 1000)';
  const idle = await testbed.run([testbed.machine.node, '-e', report]);
  const node = { unit: 'MB', against: 'an idle Windows Node', baseline: Number(idle.output) / 1e6, limit: 2 };
  const { stdout } = await promisify(execFile)(process.execPath, ['-e', report]);
  const own = { unit: 'MB', against: 'an idle Node', baseline: Number(stdout) / 1e6, limit: 2 };
  return [
    { work: 'Server memory after the run', value: server, ...own },
    { work: 'Agent memory after the run', value: agent.residentBytes / 1e6, ...node },
    { work: 'Desktop process memory after the run', value: (desktop?.residentBytes ?? Number.NaN) / 1e6, ...node },
    ...(helpers.length > 0
      ? [{ work: "The largest of the agent's other processes", value: Math.max(...helpers), ...node }]
      : []),
  ];
}
