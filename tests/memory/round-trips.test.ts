import { Caller } from '@deskwire/protocol';
import type { MemoryDesktop } from '@deskwire/testing/memory/desktop';
import { afterEach, expect, vi } from 'vitest';
import { type Rack, section, test } from './fleet/harness.ts';

afterEach(() => void vi.restoreAllMocks());

/** Gives how many calls had to wait for one another. */
async function tripsOf(work: () => Promise<unknown>) {
  // oxlint-disable-next-line typescript/unbound-method -- it is called on each caller below
  const { call } = Caller.prototype;
  let [answered, deepest] = [0, 0];
  const spy = vi.spyOn(Caller.prototype, 'call').mockImplementation(function (this: Caller, method, params, options) {
    const depth = answered + 1;
    deepest = Math.max(deepest, depth);
    return call.call(this, method, params, options).finally(() => (answered = Math.max(answered, depth)));
  });
  await work();
  spy.mockRestore();
  return deepest;
}

/** Each window becomes a control that gets a box. */
function asButtons(desktop: MemoryDesktop) {
  const ui = desktop.openUi();
  desktop.openUi = () => ({ ...ui, root: (window) => ({ ...ui.root(window), type: 'Button' }) });
}

async function oneHost(rack: Rack) {
  const box = await rack.box();
  asButtons(box.desktop);
  rack.write(section('a', box));
  return { box, run: rack.client() };
}

test('a tool call crosses the link once', async ({ rack }) => {
  const { run } = await oneHost(rack);
  const window = 'Editor';
  const calls: [string, Record<string, unknown>][] = [
    ['DisplayInventory', {}],
    ['Screenshot', { window, use_annotation: true }],
    ['Snapshot', { use_vision: true, use_ui_tree: false }],
    ['Snapshot', { use_ui_tree: false }],
    ['Snapshot', { window, diff: true }],
    ['Find', { name: window, window }],
    ['WaitFor', { condition: 'active_window', window_name: window }],
    ['WaitFor', { condition: 'host_ready' }],
    ['App', { mode: 'list' }],
    ['App', { mode: 'switch', name: window }],
    ['Click', { loc: [150, 150] }],
    ['Move', { loc: [160, 160] }],
    ['Scroll', { loc: [160, 160] }],
    ['Type', { text: 'x' }],
    ['Shortcut', { shortcut: 'end' }],
    ['Hosts', {}],
  ];
  for (const [tool, input] of calls) {
    const trips = await tripsOf(async () => expect(await run.reply(tool, input)).toMatchObject({ isError: false }));
    expect(trips, `${tool} ${JSON.stringify(input)}`).toBe(1);
  }
});

test("a Snapshot's picture is asked for after its tree, and its boxes keep their refs", async ({ rack }) => {
  const { box, run } = await oneHost(rack);
  await run('Snapshot', { window: 'Editor' });
  box.desktop.open('New', { rect: { left: 900, top: 500, right: 1300, bottom: 800 } });
  const pictures: (string | undefined)[] = [];
  const look = async (annotated = true) => {
    const reply = await run.reply('Snapshot', { window: 'all', use_vision: true, use_annotation: annotated });
    const image = reply.images?.[0];
    pictures.push(image && Buffer.from(image.bytes).toString('base64'));
  };
  expect(await tripsOf(look)).toBe(2);
  await look();
  await look(false);
  expect(pictures.map((picture) => picture === pictures[0])).toEqual([true, true, false]);
});

test('a look at several linked hosts crosses each link once, and a change asks first', async ({ rack }) => {
  await rack.pair();
  const run = rack.client();
  await run('Hosts');
  const on = (tool: string, input = {}) =>
    tripsOf(async () => expect(await run(tool, { ...input, host: 'tag:lab' })).toMatch(/^Result: .* 2 hosts/));
  expect(await on('DisplayInventory')).toBe(1);
  expect(await on('Type', { text: 'x' })).toBe(2);
});
