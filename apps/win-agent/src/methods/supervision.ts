// The methods that say who may use the host, and that show what is being done on it.
import type { MethodName } from '@deskwire/protocol';
import { readAudit } from '../guards/audit/read.ts';
import { hiddenPrograms } from '../model/call.ts';
import { EVERY_CALL, FAILURES_ONLY, type Methods, NAME_ONLY, SAMPLED } from './method.ts';

type Group = 'host' | 'agent' | 'lease' | 'hold' | 'control' | 'audit' | 'watch';

const OWN = { ...NAME_ONLY, runsIn: 'agent', renewsLease: true } as const;
const ROUTINE = { ...OWN, needs: 'anyKey', changes: 'nothing', audit: FAILURES_ONLY, wall: 'hidden' } as const;
const WATCHING = { ...ROUTINE, needs: ['Screenshot', 'Snapshot'], audit: SAMPLED } as const;
const PAUSE = { ...OWN, changes: 'pause', audit: EVERY_CALL, wall: 'administration' } as const;
const LEASE = { ...OWN, needs: ['Hosts'], changes: 'lease', renewsLease: false, wall: 'administration' } as const;

async function acknowledge(work: void | Promise<void>): Promise<Record<string, never>> {
  await work;
  return {};
}

export const supervisionMethods: Methods<Extract<MethodName, `${Group}.${string}`>> = {
  'host.status': { ...ROUTINE, needs: 'anyLink', renewsLease: false, run: (call, { guards }) => guards.status(call) },
  'agent.status': { ...ROUTINE, run: (_, agent) => agent.status() },

  'lease.acquire': {
    ...LEASE,
    // A client that waits for a host keeps asking.
    audit: { successes: 'each', failures: 'sampled' },
    auditTarget: ({ seconds }) => [`for ${seconds} s`],
    run: (call, { guards }) => guards.leases.acquire(call, call.params),
  },
  'lease.renew': {
    ...LEASE,
    audit: FAILURES_ONLY,
    wall: 'hidden',
    run: (call, { guards }) => acknowledge(guards.leases.renew(call, call.params.lease)),
  },
  'lease.release': {
    ...LEASE,
    audit: EVERY_CALL,
    run: (call, { guards }) => ({ released: guards.leases.release(call, call.params.lease) }),
  },
  'hold.renew': { ...ROUTINE, run: (call, { guards }) => acknowledge(guards.holds.renew(call, call.params.hold)) },
  'hold.release': { ...ROUTINE, run: (call, { guards }) => acknowledge(guards.holds.release(call, call.params.hold)) },

  'control.pause': {
    ...PAUSE,
    needs: 'notViewOnly',
    run: ({ key, who }, { guards }) =>
      acknowledge(guards.stopSwitch.pause('link', who ? `${who} (key ${key})` : `key ${key}`)),
  },
  'control.resume': {
    ...PAUSE,
    needs: 'allTools',
    run: (_, { guards }) => acknowledge(guards.stopSwitch.resume('link')),
  },

  'audit.read': {
    ...OWN,
    // The log names the programs that every client has used.
    needs: 'allToolsAndWindows',
    changes: 'nothing',
    audit: SAMPLED,
    wall: 'administration',
    run: async ({ params, signal }, { guards }) => readAudit(await guards.auditLog.files(), params, signal),
  },
  'watch.frame': {
    ...WATCHING,
    run: (call, { camera }) => camera.next(call.params, () => hiddenPrograms(call), call.signal),
  },
  'watch.entries': {
    ...WATCHING,
    run: (call, { guards }) => guards.watch.feed.read(call.params, () => call.policy(), call.signal),
  },
  // Any key may send a mark, since it returns nothing and affects only that client's own entries.
  'watch.mark': { ...ROUTINE, run: (call, { guards }) => acknowledge(guards.watch.mark(call, call.params)) },
};
