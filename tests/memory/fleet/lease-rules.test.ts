// The agent's side, on a clock that the test moves.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Call } from '@deskwire/protocol';
import { SILENT } from '@deskwire/testing/memory/agent';
import { METHODS } from '@deskwire/win-agent/methods/index';
import { callContext } from '@deskwire/win-agent/service/dispatcher';
import { Leases } from '@deskwire/win-agent/guards/leases';
import { expect } from 'vitest';
import { type Box, test } from './harness.ts';

const by = (client: string, lease?: string) =>
  ({ client, lease, key: 'k', who: client, signal: new AbortController().signal }) as Call;
const leased = { reason: 'leased' };
const lost = { reason: 'leaseLost' };

function agentOn({ home, desktop }: Box) {
  const { clock } = desktop;
  const leases = new Leases({ home, log: SILENT, clock, desktop });
  return {
    pass: (seconds: number) => (clock.time += 1000 * seconds),
    holder: () => leases.status(by('')).lease?.who,
    busy: () => leases.status(by('')).busy?.who,
    acquire: async (call: Call) => (await leases.acquire(call, { seconds: 60 })).lease,
    renew: async (client: string, lease: string) => leases.renew(by(client), lease),
    release: async (client: string, lease?: string) => leases.release(by(client), lease),
    look: (call: Call) =>
      leases.gate(callContext('displays.list', {}, call, METHODS['displays.list']), async () => ({ displays: [] })),
    change: (call: Call, until?: Promise<unknown>) =>
      leases.gate(
        callContext('keys.press', { chords: [], repeat: 1 }, call, METHODS['keys.press']),
        async () => (await until, { busy: false, effects: [] }),
      ),
  };
}

function latch() {
  let open!: (value?: unknown) => void;
  return { opened: new Promise((resolve) => (open = resolve)), open };
}

test('it lasts a term from the last call or renewal, and then fences its holder', async ({ rack }) => {
  const agent = agentOn(await rack.box());
  const lease = await agent.acquire(by('ann'));
  for (const use of [
    () => agent.renew('ann', lease),
    () => agent.look(by('ann')),
    () => agent.change(by('ann', lease)),
  ]) {
    agent.pass(59);
    await use();
  }
  agent.pass(45);
  await agent.look(by('bob'));
  await expect(agent.change(by('bob'))).rejects.toMatchObject({ ...leased, facts: { who: 'ann', secondsLeft: 15 } });
  await expect(agent.acquire(by('bob'))).rejects.toMatchObject(leased);
  await expect(agent.change(by('bob', lease))).rejects.toMatchObject(lost);
  expect(await agent.release('bob', lease)).toBe(false);
  agent.pass(15);
  await expect(agent.change(by('ann', lease))).rejects.toMatchObject(lost);
  await expect(agent.renew('ann', lease)).rejects.toMatchObject(lost);
  const next = await agent.acquire(by('ann'));
  await expect(agent.change(by('ann', lease))).rejects.toMatchObject(lost);
  expect([await agent.release('ann', lease), await agent.release('ann', next)]).toEqual([false, true]);
});

test('it never ends during a change by its holder', async ({ rack }) => {
  const agent = agentOn(await rack.box());
  const { opened, open } = latch();
  const changing = agent.change(by('ann', await agent.acquire(by('ann'))), opened);
  agent.pass(600);
  await expect(agent.acquire(by('bob'))).rejects.toMatchObject(leased);
  open();
  await changing;
  agent.pass(59);
  expect(agent.holder()).toBe('ann');
});

test("a new holder waits for another's change to end, or gets nothing", async ({ rack }) => {
  const agent = agentOn(await rack.box());
  const { opened, open } = latch();
  const changing = agent.change(by('bob'), opened);
  expect(agent.busy()).toBeUndefined();
  await expect(agent.acquire(by('ann'))).rejects.toMatchObject({ reason: 'inUse', facts: { who: 'bob' } });
  expect([agent.holder(), agent.busy()]).toEqual([undefined, 'bob']);
  const asking = agent.acquire(by('ann'));
  await expect(agent.change(by('bob'))).rejects.toMatchObject(leased);
  open();
  await Promise.all([changing, asking]);
  expect(agent.holder()).toBe('ann');
});

test('a restart gives a live lease a whole term, and brings back none that ended', async ({ rack }) => {
  const box = await rack.box();
  const lease = await agentOn(box).acquire(by('ann'));
  box.desktop.clock.time += 600_000;
  const agent = agentOn(box);
  agent.pass(59);
  await agent.change(by('ann', lease));
  agent.pass(60);
  expect([agent.holder(), agentOn(box).holder()]).toEqual([undefined, undefined]);
  await agent.acquire(by('bob'));
  await agent.release('bob');
  expect(agentOn(box).holder()).toBeUndefined();
  writeFileSync(join(box.home.folder, 'lease.json'), '{"version":1,"id"');
  expect(agentOn(box).holder()).toBeUndefined();
});
