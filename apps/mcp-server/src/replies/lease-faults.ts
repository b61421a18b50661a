import type { Facts } from '@deskwire/protocol';
import { quote } from './text.ts';
import type { Wording } from './ui-faults.ts';

export function holderName({ key, who }: { key: string; who?: string | undefined }): string {
  return who ? `${quote(who)} (key ${quote(key)})` : `key ${quote(key)}`;
}

export function heldBy(lease: Facts<'leased'>): string {
  return `held by ${holderName(lease)} for another ${Math.ceil(lease.secondsLeft)} s, unless renewed`;
}

export const LEASE_WORDING = {
  leased: (lease, host) =>
    `${host} is ${heldBy(lease)}, so nothing was done. You can still look at it. Wait for it with Hosts mode=acquire, or use another host.`,
  inUse: (user, host) => `${host} is still running a call of ${holderName(user)}. Try again, or use another host.`,
  holdLost: (_, host) =>
    `another client acted on ${host} while this server was out of touch with it, so nothing more was done. Look at the desktop before you go on.`,
  leaseLost: ({ now }, host) =>
    `your lease on ${host} has ended${now ? ` and it is now ${heldBy(now)}` : ''}, so nothing was done. Get it again with Hosts mode=acquire, then look at the desktop: someone else may have used it. To go on without a lease, use mode=release.`,
} satisfies Partial<Wording>;
