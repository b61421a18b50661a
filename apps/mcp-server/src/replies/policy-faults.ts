import { VIEW_TOOLS } from '@deskwire/protocol';
import { bare, quote } from './text.ts';
import type { Wording } from './ui-faults.ts';

const ASK = 'ask the user, who can change that there with "deskwire-agent keys set"';
const LISTED = 10;

const pathName = (path: string): string => quote(path, 300);

export const POLICY_WORDING = {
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
} satisfies Partial<Wording>;
