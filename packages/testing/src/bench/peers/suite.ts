import { z } from 'zod';
import { COMPUTER_USE, PYWINAUTO } from '../../rig/peers.ts';
import { McpClient } from '../../testbed/client.ts';
import type { Testbed } from '../../testbed/testbed.ts';
import { Floor } from '../floor.ts';
import type { Row } from '../measure.ts';
import type { Arena } from './arena.ts';
import { ComputerUse } from './computer-use.ts';
import { form } from './form.ts';
import { act, type } from './input.ts';
import { Peer } from './peer.ts';
import { startPywinauto } from './pywinauto.ts';
import { find, snapshot } from './reading.ts';
import { roundTrips } from './round-trips.ts';
import { screenshot, screenshot4k } from './screenshot.ts';
import { memory, split, start, tokens } from './server.ts';

export const WORKS: Record<string, (arena: Arena) => Promise<Row[]>> = {
  start,
  screenshot,
  '4k': screenshot4k,
  snapshot,
  find,
  act,
  type,
  split,
  'round-trips': roundTrips,
  form,
  tokens,
  memory,
};

export interface PeerOptions {
  only?: string[];
  rounds?: number;
  peers: boolean;
  python?: string;
}

/** `failed` hears of work that Deskwire or the floor did not do. The rest goes on. */
export async function peers(
  testbed: Testbed,
  options: PeerOptions,
  failed: (work: string, error: unknown) => void,
): Promise<Row[]> {
  const wanted = <T>(begin: () => Promise<T>): (() => Promise<T>) =>
    options.peers ? begin : () => Promise.reject(new Error('--no-peers was given.'));
  using floor = new Floor(testbed);
  await using deskwire = await McpClient.start(testbed.config);
  await using computerUse = new Peer(
    `computer-use-mcp ${COMPUTER_USE}`,
    wanted(() => ComputerUse.start(testbed)),
  );
  await using pywinauto = new Peer(
    options.python === undefined ? `pywinauto ${PYWINAUTO}` : 'pywinauto',
    wanted(() => startPywinauto(testbed, options.python)),
  );
  const [width, height] = z.tuple([z.number(), z.number()]).parse((await floor.ask('screen')).answer);
  const arena = { testbed, deskwire, computerUse, pywinauto, floor, screen: { width, height }, rounds: options.rounds };
  const rows: Row[] = [];
  for (const [name, work] of Object.entries(WORKS)) {
    if (options.only && !options.only.includes(name)) continue;
    process.stderr.write(`bench: ${name}...\n`);
    await work(arena).then(
      (measured) => rows.push(...measured),
      (error: unknown) => failed(name, error),
    );
  }
  return rows;
}
