// A call that crosses the link once takes one delay longer on a slow link, whatever its own work takes.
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
/** PowerShell starts the shell for its next call as this one ends. */
const NEXT_SHELL_MS = 1200;
/** These need what a desktop may lack: a browser, and toasts. The agent's refusal crosses the link as an answer would. */
const MAY_FAIL = new Set(['Scrape', 'Notification']);

type Input = Record<string, unknown>;

/** A typical call of each tool, in an order that lets each follow the last. */
async function typicalCalls({ machine }: Testbed, app: ClassicApp): Promise<Record<string, Input>> {
  const window = app.title;
  const [canvas, name, notes] = [await app.centre('canvas'), await app.centre('name'), await app.centre('notes')];
  const remote = machine.windowsPath(join(machine.scratch, 'small.txt'));
  const toggle = { target: 'I agree', action: 'toggle', window };
  return {
    App: { mode: 'switch', name: window },
    Screenshot: { window },
    Snapshot: { window },
    Find: { name: 'Submit', window },
    Read: { target: 'Serial', window },
    DisplayInventory: {},
    Act: toggle,
    Click: { loc: canvas },
    Type: { text: 'a', loc: name, clear: true },
    Shortcut: { shortcut: 'end', window },
    Batch: { steps: [{ tool: 'Act', args: toggle }] },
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

/** `added` is what the delay added to each tool, in milliseconds. A tool that took several trips has a row of its own. */
export function roundTripRows(tools: readonly string[], added: ReadonlyMap<string, number>): Row[] {
  const target = { unit: 'trips', against: 'one a call', baseline: 1, limit: 1 };
  const trips = [...added].map(([tool, ms]) => ({ tool, ms, count: Math.max(0, Math.round(ms / DELAY_MS)) }));
  const single = trips.filter(({ count }) => count <= 1);
  const note = `Milliseconds that ${DELAY_MS} ms of delay on the link added to each tool's quickest call: ${trips.map(({ tool, ms }) => `${tool} ${Math.round(ms)}`).join(', ')}.`;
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

export async function roundTrips({ testbed, rounds = 4 }: Arena): Promise<Row[]> {
  const { scratch } = testbed.machine;
  using proxy = await FaultProxy.to(testbed.address);
  const config = writeConfig(join(scratch, 'delayed.toml'), proxy.address, testbed.key);
  appendFileSync(config, '[transfer]\nfolders = ["outbox"]\n');
  mkdirSync(join(scratch, 'outbox'));
  await using client = await McpClient.start(config);
  await using app = await ClassicApp.start(testbed);
  const tools = (await client.mcp.listTools()).tools.map(({ name }) => name);
  const calls = Object.entries(await typicalCalls(testbed, app)).filter(([tool]) => tools.includes(tool));

  // Noise only ever adds time, so the quickest call on each link is the one to compare.
  const [direct, delayed] = [new Map<string, number>(), new Map<string, number>()];
  for (let pass = 0; pass < 2 * rounds + 1; pass += 1) {
    const quickest = pass % 2 === 0 ? direct : delayed;
    proxy.delayMs = quickest === direct ? 0 : DELAY_MS / 2;
    writeFileSync(join(scratch, 'outbox', 'small.txt'), `Pass ${pass}`);
    for (const [tool, input] of calls) {
      const ms = await timed(() => (MAY_FAIL.has(tool) ? client.call(tool, input) : client.ok(tool, input)));
      quickest.set(tool, Math.min(ms, quickest.get(tool) ?? ms));
    }
    await sleep(NEXT_SHELL_MS);
  }
  return roundTripRows(tools, new Map([...delayed].map(([tool, ms]) => [tool, ms - (direct.get(tool) ?? 0)])));
}
