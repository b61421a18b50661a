import { heldBy, holderName } from '../replies/guard-faults.ts';
import { ToolError } from '../replies/reply.ts';
import { bare, someOf } from '../replies/text.ts';
import { isFree } from './acquire.ts';
import type { HostSession } from './host-session.ts';
import type { ProbeResult, Status } from './probe.ts';

const DESKTOP: Record<Status['session'], string> = {
  usable: 'desktop usable',
  locked: 'desktop locked',
  secureDesktop: 'desktop behind a UAC prompt or sign-in',
  disconnected: 'desktop disconnected',
  remoteHidden: 'desktop in a minimised RDP window',
  noDesktop: 'no desktop',
};

const UNREACHED: Record<string, string | undefined> = {
  refused: 'connection refused',
  silent: 'no answer',
  commandSilent: 'no answer',
  noRoute: 'no route',
  linkLost: 'link dropped',
  wrongKey: 'key not accepted',
  incompatible: 'incompatible version',
  commandMissing: 'command not found',
  commandEnded: 'command failed',
  notAnAgent: 'not an agent',
  keylessPeer: 'not an agent',
};

/** Returns what keeps a host from being free, apart from a lease. */
export function obstacles({ busy, paused, viewOnly, session }: Status): string[] {
  return [
    busy && `running a call of ${holderName(busy)}`,
    paused && 'paused',
    viewOnly && 'view-only',
    session !== 'usable' && DESKTOP[session],
  ].filter((words) => typeof words === 'string');
}

function state(hostSession: HostSession, probed: ProbeResult): string[] {
  const { status, fault } = probed;
  if (fault instanceof ToolError) return ['unreachable'];
  if (fault?.code === 'HostBusy') return ['just taken or in use by another client'];
  if (fault) return [UNREACHED[fault.reason] ? `unreachable (${UNREACHED[fault.reason]})` : fault.code];
  const { lease } = status;
  // To the agent, all jobs that use one key are the same client, so `yours` alone does not prove it is this one.
  const mine = lease?.yours && hostSession.renewing;
  return [
    isFree(status) && 'free',
    lease && (mine ? 'held by you' : `${heldBy(lease)}${lease.yours ? ' (your key)' : ''}`),
    !lease?.yours && hostSession.caller.lease !== undefined && 'your lease has ended',
    ...obstacles(status),
    status.session === 'usable' && DESKTOP.usable,
    `Windows ${bare(status.windows)}`,
    `agent ${bare(status.version)}`,
    `${Math.max(1, Math.round(probed.ms))} ms`,
  ].filter((words) => typeof words === 'string');
}

export function hostLine(hostSession: HostSession, probed: ProbeResult, isDefault = false): string {
  const { name, settings } = hostSession.host;
  const tags = settings.tags?.length ? ` [${someOf(settings.tags, 400)}]` : '';
  return `${name}${isDefault ? ' (default)' : ''}${tags}: ${state(hostSession, probed).join('; ')}`;
}

export function tally(results: readonly ProbeResult[]): string {
  const kinds = results.map(({ status }) =>
    status ? (isFree(status) ? 'free' : (status.lease ?? status.busy) ? 'held' : 'not usable') : 'unreachable',
  );
  return ['free', 'held', 'not usable', 'unreachable']
    .map((kind) => [kinds.filter((other) => other === kind).length, kind] as const)
    .filter(([number, kind]) => number > 0 || kind === 'free')
    .map((pair) => pair.join(' '))
    .join(', ');
}
