// A call that crosses the link once takes one delay longer on a slow link, whatever its own work takes.
import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { FaultProxy } from '../../fault-proxy.ts';
import { ClassicApp } from '../../testbed/classic-app.ts';
import { McpClient } from '../../testbed/client.ts';
import { type Testbed, writeConfig } from '../../testbed/testbed.ts';
import { notRun, type Row, timed } from '../measure.ts';
import type { Arena } from './arena.ts';

const DELAY_MS = 50;
/** Longer than a double click, and than the start of the shell that PowerShell keeps for its next call. */
const BETWEEN_PASSES_MS = 1200;
/** These need what a desktop may lack: a browser, and toasts. The agent's refusal crosses the link as an answer would. */
const MAY_FAIL = new Set(['Scrape', 'Notification']);

const FLOW = 'two-steps';

type Input = Record<string, unknown>;

/** A typical call of each tool, in an order that lets each follow the last. */
async function typicalCalls({ machine }: Testbed, app: ClassicApp): Promise<Record<string, Input>> {
  const window = app.title;
  const [canvas, name, notes] = [await app.centre('canvas'), await app.centre('name'), await app.centre('notes')];
  const remote = machine.windowsPath(join(machine.scratch, 'small.txt'));
  const press = (target: string): Input => ({ target, window, via: 'uia' });
  return {
    App: { mode: 'switch', name: window },
    Screenshot: { window },
    Snapshot: { window },
    Find: { name: 'Submit', window },
    Read: { target: 'Serial', window },
    DisplayInventory: {},
    Act: { target: 'I agree', action: 'toggle', window },
    Click: { loc: canvas },
    Type: { text: 'a', loc: name, clear: true },
    Shortcut: { shortcut: 'end', window },
    Batch: { steps: ['I agree', 'Submit'].map((name) => ({ tool: 'Act', args: press(name) })) },
    Flow: { mode: 'run', name: FLOW },
    Scroll: { loc: canvas },
    Move: { loc: name },
    MultiSelect: { locs: [await app.centre('items')] },
    MultiEdit: { locs: [[...notes, 'a']] },
    Wait: { duration: 0 },
    WaitFor: { condition: 'element_exists', text: 'Submit', window_name: window },
    Transfer: { mode: 'upload', local: join(machine.scratch, 'outbox', 'small.txt'), remote, overwrite: true },
    FileSystem: { mode: 'read', path: remote },
    Registry: { mode: 'get', path: 'HKLM\\Software\\Microsoft\\Windows NT\\CurrentVersion', name: 'ProductName' },
    Process: { mode: 'list', limit: 1 },
    Clipboard: { mode: 'get' },
    Notification: { title: 'Deskwire', message: 'The benchmark is running.' },
    Scrape: { url: 'http://localhost/', use_dom: true },
    Hosts: {},
    PowerShell: { command: '1' },
  };
}

function tripsIn(addedMs: number): number {
  return Math.max(0, Math.round(addedMs / DELAY_MS));
}

/** `added` is what the delay added to each tool, in milliseconds. A tool that took several trips has a row of its own. */
export function roundTripRows(tools: readonly string[], added: ReadonlyMap<string, number>): Row[] {
  const target = { unit: 'trips', against: 'one a call', baseline: 1, limit: 1 };
  const trips = [...added].map(([tool, ms]) => ({ tool, ms, count: tripsIn(ms) }));
  const single = trips.filter(({ count }) => count <= 1);
  const note = `Batch and Flow run two steps each. Milliseconds that ${DELAY_MS} ms of delay on the link added to each tool's quickest call: ${trips.map(({ tool, ms }) => `${tool} ${Math.round(ms)}`).join(', ')}.`;
  return [
    {
      ...target,
      work: `Link round trips, the most among ${single.length} of ${tools.length} tools`,
      value: Math.max(...single.map(({ count }) => count)),
      note,
    },
    ...trips
      .filter(({ count }) => count > 1)
      .map(({ tool, count }) => ({ ...target, work: `Link round trips, ${tool}`, value: count })),
    ...tools
      .filter((tool) => !added.has(tool))
      .map((tool) => ({
        ...target,
        work: `Link round trips, ${tool}`,
        value: notRun('The benchmark has no call for it.'),
      })),
  ];
}

export async function roundTrips({ testbed, rounds = 3 }: Arena): Promise<Row[]> {
  const { scratch } = testbed.machine;
  using proxy = await FaultProxy.to(testbed.address);
  const config = writeConfig(join(scratch, 'delayed.toml'), proxy.address, testbed.key);
  appendFileSync(config, '[transfer]\nfolders = ["outbox"]\n');
  mkdirSync(join(scratch, 'outbox'));
  await using client = await McpClient.start(config);
  await using app = await ClassicApp.start(testbed);
  const tools = (await client.mcp.listTools()).tools.map(({ name }) => name);
  const typical = await typicalCalls(testbed, app);
  const calls = Object.entries(typical).filter(([tool]) => tools.includes(tool));
  await client.ok('Batch', typical.Batch);
  await client.ok('Flow', { mode: 'save', name: FLOW });

  // Noise only ever adds time, so the quickest call on each link is the one to compare.
  const [direct, delayed] = [new Map<string, number>(), new Map<string, number>()];
  const added = (tool: string): number => (delayed.get(tool) ?? 0) - (direct.get(tool) ?? 0);
  async function pass(some: typeof calls, quickest: Map<string, number>): Promise<void> {
    proxy.delayMs = quickest === direct ? 0 : DELAY_MS / 2;
    writeFileSync(join(scratch, 'outbox', 'small.txt'), randomUUID());
    for (const [tool, input] of some) {
      const ms = await timed(() => (MAY_FAIL.has(tool) ? client.call(tool, input) : client.ok(tool, input)));
      quickest.set(tool, Math.min(ms, quickest.get(tool) ?? ms));
    }
    await sleep(BETWEEN_PASSES_MS);
  }
  const isDoubtful = ([tool]: (typeof calls)[number]): boolean =>
    tripsIn(added(tool)) > 1 || Math.abs(added(tool) / DELAY_MS - tripsIn(added(tool))) > 0.3;
  await pass(calls, direct);
  for (let round = 0; round < 3 * rounds; round += 1) {
    const some = round < rounds ? calls : calls.filter(isDoubtful);
    if (some.length > 0) for (const quickest of [delayed, direct]) await pass(some, quickest);
  }
  return roundTripRows(tools, new Map(calls.map(([tool]) => [tool, added(tool)])));
}
