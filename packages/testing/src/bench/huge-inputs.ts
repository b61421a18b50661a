// The memory that the agent and its children need for inputs far larger than any reply.
import { closeSync, ftruncateSync, mkdirSync, openSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { agentStatus } from '../testbed/agent-status.ts';
import type { McpClient } from '../testbed/client.ts';
import type { Testbed } from '../testbed/testbed.ts';
import { Floor } from './floor.ts';
import { during, type Row } from './measure.ts';

export async function hugeInputs(testbed: Testbed, client: McpClient): Promise<Row[]> {
  const { machine } = testbed;
  const [log, folder, flood] = [
    join(machine.scratch, 'huge.log'),
    join(machine.scratch, 'many'),
    join(machine.scratch, 'flood.cjs'),
  ];
  const file = openSync(log, 'w');
  writeSync(file, 'line\n'.repeat(100_000));
  ftruncateSync(file, 2 ** 31);
  writeSync(file, '\nlast', 2 ** 31);
  closeSync(file);
  mkdirSync(folder);
  for (let index = 0; index < 100_000; index += 1) writeFileSync(join(folder, String(index)), '');
  writeFileSync(flood, "for (;;) require('fs').writeSync(1, 'more\\n'.repeat(10000));");

  using floor = new Floor(testbed);
  const { agent } = await agentStatus(testbed);
  const memory = (): Promise<number> => floor.fact('memory', agent.pid);
  const quoted = (path: string): string => `'${path.replaceAll("'", "''")}'`;
  const calls = [
    [
      'Output without end',
      'PowerShell',
      { command: `& ${quoted(machine.node)} ${quoted(machine.windowsPath(flood))}`, timeout: 10 },
    ],
    ['The last line of a 2 GB file', 'FileSystem', { mode: 'read', path: machine.windowsPath(log), offset: 100_002 }],
    ['A folder of 100,000 entries', 'FileSystem', { mode: 'list', path: machine.windowsPath(folder) }],
  ] as const;
  // The processes that do this work are started first, so that only the work is counted.
  await client.ok('PowerShell', { command: '1' });
  await client.ok('FileSystem', { mode: 'info', path: machine.windowsPath(log) });
  const rows: Row[] = [];
  for (const [work, tool, input] of calls) {
    const before = await memory();
    const peak = Math.max(before, ...(await during(client.call(tool, input), 50, memory)));
    rows.push({
      work: `${work}: memory added`,
      unit: 'MB',
      value: peak - before,
      against: 'a fixed cap',
      baseline: 100,
      limit: 1,
    });
  }
  return rows;
}
