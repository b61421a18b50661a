import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { newKey } from '@deskwire/protocol';
import { secureDial } from '@deskwire/protocol/link/tls';
import { poll } from '../poll.ts';
import { agentStatus } from '../testbed/agent-status.ts';
import { McpClient } from '../testbed/client.ts';
import { type Testbed, writeConfig } from '../testbed/testbed.ts';
import { hugeInputs } from './huge-inputs.ts';
import { during, medians, type Row, residentMegabytes, spreadOf, timed } from './measure.ts';

const BYTES = 1024 ** 3;
const MODES = ['upload', 'download'] as const;
/** A model takes longer than this between two calls. */
const THINKING_MS = 2500;

async function powerShell(testbed: Testbed, client: McpClient): Promise<Row> {
  const [value, baseline] = await medians(
    5,
    async () => {
      const ms = await timed(() => client.ok('PowerShell', { command: '1+1' }));
      await sleep(THINKING_MS);
      return ms;
    },
    async () => Number((await testbed.run(testbed.program('bare-system', 'pwsh'))).output),
  );
  return { work: 'PowerShell `1+1`', unit: 'ms', value, against: 'starting pwsh', baseline, limit: 0.2 };
}

async function registry(client: McpClient): Promise<Row> {
  const get = { mode: 'get', path: 'HKLM\\Software\\Microsoft\\Windows NT\\CurrentVersion', name: 'ProductName' };
  const [value, baseline] = await medians(
    301,
    () => timed(() => client.ok('Registry', get)),
    () => timed(() => client.ok('DisplayInventory')),
  );
  return { work: 'Registry get', unit: 'ms', value, against: 'DisplayInventory', baseline, limit: 3 };
}

async function bareStream(port: number, key: string, mode: (typeof MODES)[number]): Promise<void> {
  const socket = await secureDial(connect({ port, host: '127.0.0.1', noDelay: true }), key);
  let left = BYTES;
  socket.on('data', ({ length }: Buffer) => (left -= length) <= 0 && socket.destroy()).write(mode.slice(0, 1));
  const closed = once(socket, 'close');
  const chunk = Buffer.alloc(512 * 1024, 1);
  if (mode === 'upload') for (; left > 0; left -= chunk.length) if (!socket.write(chunk)) await once(socket, 'drain');
  await closed;
}

async function transfers(testbed: Testbed, client: McpClient, folder: string): Promise<Row[]> {
  const [local, remote] = [join(folder, 'big'), join(testbed.machine.scratch, 'big')];
  const block = randomBytes(16 * 1024 * 1024);
  for (let written = 0; written < BYTES; written += block.length) appendFileSync(local, block);
  const key = newKey();
  const floor = testbed.start(testbed.program('bare-system', 'tls', key, String(BYTES)));
  const port = Number(await poll('the bare TLS server', () => /"port":(\d+)/.exec(floor.output())?.[1]));
  const screenshot = (): Promise<number> => timed(() => client.ok('Screenshot'));
  const memory = async (): Promise<number[]> => [
    await residentMegabytes(client.pid),
    (await agentStatus(testbed)).agent.residentBytes / 1e6,
  ];
  const [idle] = await medians(15, screenshot);
  const before = await memory();
  const rows: Row[] = [];

  for (const mode of MODES) {
    const target = mode === 'upload' ? remote : local;
    const copy = async (): Promise<number> => {
      rmSync(target, { force: true });
      const ms = await timed(() => client.ok('Transfer', { mode, local, remote: testbed.machine.windowsPath(remote) }));
      if (statSync(target).size !== BYTES) throw new Error('The file did not arrive.');
      return ms;
    };
    const peaks = await during(copy(), 200, memory);
    // That run was the warm-up.
    const [ours, bare]: [number[], number[]] = [[], []];
    for (let round = 0; round < 3; round += 1) {
      ours.push(await copy());
      bare.push(await timed(() => bareStream(port, key, mode)));
    }
    const [value, baseline] = [spreadOf(ours), spreadOf(bare)];
    const busy = spreadOf(await during(copy(), 200, screenshot));
    const added = (side: number): number => Math.max(...peaks.map((peak) => (peak[side] ?? 0) - (before[side] ?? 0)));
    rows.push(
      { work: `1 GB ${mode}`, unit: 'ms', value, against: 'a bare TLS stream', baseline, limit: 2 },
      ...['server', 'agent'].map((side, index) => ({
        work: `Memory that it adds to the ${side}`,
        unit: 'MB',
        value: added(index),
        against: 'the budget',
        baseline: 100,
        limit: 1,
      })),
      { work: `Screenshot during the ${mode}`, unit: 'ms', value: busy, against: 'idle', baseline: idle, limit: 2 },
    );
  }
  floor.kill();
  return rows;
}

export async function system(testbed: Testbed): Promise<Row[]> {
  await using client = await McpClient.start(testbed.config);
  return [await registry(client), await powerShell(testbed, client), ...(await hugeInputs(testbed, client))];
}

export async function transfer(testbed: Testbed): Promise<Row[]> {
  const folder = join(testbed.machine.scratch, 'local');
  mkdirSync(folder);
  const config = writeConfig(join(testbed.machine.scratch, 'transfer.toml'), testbed.address, testbed.key);
  writeFileSync(config, '[transfer]\nfolders = ["local"]\n', { flag: 'a' });
  await using client = await McpClient.start(config);
  return await transfers(testbed, client, folder);
}
