// The words for the refusals of the agent's guards: leases, a key's policy, the stop switch and the audit log.
import { type Facts, VIEW_TOOLS } from '@deskwire/protocol';
import { bare, quote } from './text.ts';
import type { Wording } from './ui-faults.ts';

export function holderName({ key, who }: { key: string; who?: string | undefined }): string {
  return who ? `${quote(who)} (key ${quote(key)})` : `key ${quote(key)}`;
}

export function heldBy(lease: Facts<'leased'>): string {
  return `held by ${holderName(lease)} for another ${Math.ceil(lease.secondsLeft)} s, unless renewed`;
}

const ASK = 'ask the user, who can change that there with "deskwire-agent keys set"';
const LISTED = 10;

const pathName = (path: string): string => quote(path, 300);

function pausedBy({ how, by }: Facts<'paused'>): string {
  if (how === 'link') return by ? `by ${quote(by)}` : 'from another machine';
  return how === 'hotkey' ? 'with the hotkey on its desktop' : 'with "deskwire-agent pause"';
}

export const GUARD_WORDING = {
  leased: (lease, host) =>
    `${host} is ${heldBy(lease)}, so nothing was done. You can still look at it. Wait for it with Hosts mode=acquire, or use another host.`,
  inUse: (user, host) => `${host} is still running a call of ${holderName(user)}. Try again, or use another host.`,
  holdLost: (_, host) =>
    `another client acted on ${host} while this server was out of touch with it, so nothing more was done. Look at the desktop before you go on.`,
  leaseLost: ({ now }, host) =>
    `your lease on ${host} has ended${now ? ` and it is now ${heldBy(now)}` : ''}, so nothing was done. Get it again with Hosts mode=acquire, then look at the desktop: someone else may have used it. To go on without a lease, use mode=release.`,

  viewOnly: ({ key }, host) =>
    `key ${quote(key)} is view-only on ${host}, so nothing was done. Use ${VIEW_TOOLS.join(', ')}, or ${ASK}.`,
  toolDenied: ({ key, tools }, host) =>
    `key ${quote(key)} may use ${tools.length > 0 ? `only ${tools.map(bare).join(', ')}` : 'no tool'} on ${host}, so nothing was done. For more, ${ASK}.`,
  keyLimited: ({ key, limit }, host) =>
    `this needs a key with no limit on ${bare(limit)}, and key ${quote(key)} has one on ${host}. Use another key, or ${ASK}.`,
  policyUnknown: ({ key }, host) =>
    `the agent of ${host} cannot tell what key ${quote(key)} may do, so nothing was done. Ask the user to run "deskwire-agent keys list" there, and to correct what it reports.`,
  outsideFolders: ({ path, folders }, host) =>
    `${pathName(path)} is outside the folders that this key may touch on ${host}, so nothing was done. ${folders.length > 0 ? `Use a path in ${folders.slice(0, LISTED).map(pathName).join(' or ')}, or` : 'There is none:'} ${ASK}.`,
  agentFiles: ({ path, holds }) =>
    `${pathName(path)} ${holds ? 'holds' : 'is among'} Deskwire's own config and keys, which no file tool touches, so nothing was done. Name ${holds ? 'the other things in it one by one' : 'another path'}.`,
  wouldScroll: (_, host) =>
    `that list makes its rows only by scrolling to them, and you may only look at ${host} for now: it is paused, held by another client, or view-only. Ask for the rows that are on screen.`,
  hiddenProgram: ({ program }, host) =>
    `the windows of ${quote(program)} are hidden from this key on ${host}, and cannot be read or operated. Name another window, or ${ASK}.`,

  paused: (facts, host) =>
    `${host} was paused ${pausedBy(facts)}, so ${facts.interrupted ? 'this call was stopped, perhaps partway' : 'nothing was done'}. You can still look at it. No tool can resume it: tell the user, and wait until a person has.`,
  stillStopping: (_, host) => `${host} was being changed a moment ago, so it stays paused. Try again in a moment.`,
  unrecorded: ({ file, detail }, host) =>
    `${host} cannot write its audit log ${quote(file, 300)}: ${quote(detail)}. It makes no change that it cannot record, so nothing was done. You can still look at it. Have someone free space on that disk or repair the folder; no restart is needed.`,
  auditUnreadable: ({ file, detail }, host) =>
    `${host} cannot read ${quote(file, 300)} (${quote(detail)}). Check its permissions, and that no program holds it.`,
  reservedChord: ({ hotkey }, host) =>
    `${quote(hotkey)} belongs to the stop switch of ${host}, which is for the person at that desktop, so no key was sent. Use a menu instead, or ask for another hotkey in agent.toml there.`,
} satisfies Partial<Wording>;
