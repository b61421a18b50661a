import type { Facts } from '@deskwire/protocol';
import { quote } from './text.ts';
import type { Wording } from './ui-faults.ts';

function pausedBy({ how, by }: Facts<'paused'>): string {
  if (how === 'link') return by ? `by ${quote(by)}` : 'from another machine';
  return how === 'hotkey' ? 'with the hotkey on its desktop' : 'with "deskwire-agent pause"';
}

export const STOP_WORDING = {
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
