import { Fault, LONGEST_LEASE_SECONDS } from '@deskwire/protocol';
import { z } from 'zod';
import { acquireOne, isFree } from '../hosts/acquire.ts';
import { HOSTS_TOOL, type HostSession } from '../hosts/host-session.ts';
import type { HostSessions } from '../hosts/host-sessions.ts';
import { isSeveral } from '../hosts/hosts.ts';
import { hostLine, obstacles, tally } from '../hosts/listing.ts';
import { type ProbeResult, type Status, StatusProbe } from '../hosts/probe.ts';
import { wordError } from '../replies/faults.ts';
import { invalid, ToolError, type ToolOutput } from '../replies/reply.ts';
import { count, fitting, quote, someOf } from '../replies/text.ts';
import { type Lines, stating, statingAll, unchecked, unverified, verified, worded } from '../replies/verdict.ts';
import type { HostsContext } from '../session/context.ts';
import { defineSessionTool } from './define-tool.ts';
import { NOT_RECORDED, PLAIN_STEP } from './traits.ts';

const LIST_ROOM = 16_000;
const REFUSAL_ROOM = 2000;

async function list({ hostSessions: sessions, signal }: HostsContext, spec: string, offset: number): Promise<Lines> {
  const chosen = sessions.select(spec);
  const probe = new StatusProbe(HOSTS_TOOL, signal);
  const seen = await Promise.all(chosen.map(async (session) => [session, await probe.check(session)] as const));
  if (signal.aborted) throw new Fault('cancelled', {});
  const fallback = sessions.defaultName();
  const from = Math.max(1, offset);
  const rows = seen
    .slice(from - 1)
    .map(([session, probed]) => hostLine(session, probed, session.host.name === fallback));
  const shown = fitting(rows, LIST_ROOM);
  const [session, probed] = seen.length === 1 ? (seen[0] ?? []) : [];
  const tags = sessions.hosts.tags();
  return [
    `${count(chosen.length, 'host')}: ${tally(seen.map(([, each]) => each))}.${sessions.hosts.caveat()}`,
    ...shown,
    session && probed?.fault && wordError(probed.fault, session.host.name),
    shown.length < rows.length
      ? `[${rows.length - shown.length} more. Narrow it with host=a,b or tag${tags.length > 0 ? ` (${someOf(tags, 600)})` : ''}, or pass offset=${from + shown.length}.]`
      : undefined,
  ];
}

function use(sessions: HostSessions, spec: string | undefined): ToolOutput {
  if (spec === undefined || isSeveral(spec))
    throw invalid(
      'mode=use needs host, the name of one host. A default is never several; to get any free one, use mode=acquire.',
    );
  const { name } = sessions.choose(spec).host;
  if (sessions.isCommand)
    throw new ToolError(
      'Unsupported',
      `mode=use cannot last beyond this command. Pass host=${name} to each one, or set default_host in ${sessions.hosts.settings.file}.`,
    );
  sessions.use(name);
  return stating(
    unchecked(
      `calls that name no host now go to host ${quote(name)}. Others can still use it; mode=acquire keeps it to you.`,
    ),
  );
}

function noneFree(spec: string, seen: Map<HostSession, ProbeResult>, waited: number): ToolError {
  const all = [...seen];
  const rows = all.map(([session, probed]) => hostLine(session, probed));
  const shown = fitting(rows, REFUSAL_ROOM);
  const [session, probed] = all.length === 1 ? (all[0] ?? []) : [];
  if (session && probed?.fault) return new ToolError(probed.fault.code, wordError(probed.fault, session.host.name));
  const answered = all.filter(([, { status, fault }]) => status ?? fault.code === 'HostBusy');
  const viewOnly = answered.every(([, { status }]) => status?.viewOnly);
  const denied = answered.length === 0 ? all.some(([, { fault }]) => fault?.code === 'PolicyDenied') : viewOnly;
  const code = denied ? 'PolicyDenied' : answered.length === 0 ? 'HostUnreachable' : 'HostBusy';
  const next =
    code === 'PolicyDenied'
      ? 'Ask for a key that may act.'
      : `Pass ${waited > 0 ? 'a longer ' : ''}wait, or choose other hosts.`;
  const head = isSeveral(spec) ? `no host of ${quote(spec)} is free` : `host ${quote(spec)} is not free`;
  const more = shown.length < rows.length ? [`and ${rows.length - shown.length} more`] : [];
  return new ToolError(
    code,
    [`${head}${waited > 0 ? ` after ${waited} s` : ''}. ${next}`, ...shown, ...more].join('\n'),
  );
}

async function acquire(context: HostsContext, spec: string, wait: number, idle: number): Promise<ToolOutput> {
  const { hostSessions: sessions, signal } = context;
  const any = isSeveral(spec);
  const candidates = sessions.select(spec);
  const options = {
    idleSeconds: idle,
    signal,
    // Commands that share a key count as one client, but each job wants a host of its own.
    fresh: any && sessions.isCommand,
    // A host that is named is leased even if it is locked or paused, since the caller may want to repair it.
    suits: (status: Status) =>
      (any ? isFree({ ...status, lease: undefined }) : !status.viewOnly && !status.busy) &&
      (!status.lease || (status.lease.yours && !options.fresh)),
  };
  const started = performance.now();
  const elapsed = (): number => Math.round((performance.now() - started) / 1000);
  const ticker = setInterval(() => context.progress({ done: elapsed(), total: wait || undefined }), 1000);
  try {
    // A lease that this client already has is tried first, so that asking twice does not lease two hosts.
    const own = candidates.filter((session) => session.renewing);
    const kept = await acquireOne(own, { ...options, waitMs: 0, suits: ({ lease }) => lease?.yours === true });
    // A leased host that is rebooting may still be this client's, so only that one is waited for.
    const silent = kept.acquired
      ? []
      : own.filter((session) => kept.seen.get(session)?.fault?.code === 'HostUnreachable');
    const outcome = kept.acquired
      ? kept
      : await acquireOne(silent.length > 0 ? silent : candidates, { ...options, waitMs: 1000 * wait });
    if (!outcome.acquired) throw noneFree(spec, outcome.seen, Math.min(wait, elapsed()));
    const { name } = outcome.acquired.host;
    sessions.noteAcquired(name);
    const problems = obstacles(outcome.status);
    return stating(
      verified(
        `you ${outcome.status.lease ? 'still ' : ''}hold host ${quote(name)}. Others can look at it, but not change it.`,
      ),
      problems.length > 0 ? `It is not ready for work: ${problems.join('; ')}.` : undefined,
      ...(sessions.isCommand
        ? [
            `The lease ends ${idle} s after this key's last call to it, or with mode=release. Pass this to each command:`,
            `host=${name}`,
          ]
        : [
            `Calls that name no host go there. Use mode=release when you are done; it also ends after ${idle} s with no call.`,
          ]),
    );
  } finally {
    clearInterval(ticker);
  }
}

async function release(sessions: HostSessions, spec: string | undefined): Promise<ToolOutput> {
  const leased = sessions.leased();
  let chosen = leased;
  if (sessions.isCommand) {
    if (spec === undefined && sessions.hosts.names().length > 1)
      throw invalid('mode=release needs host here: the name that mode=acquire printed.');
    chosen = sessions.select(spec ?? '*');
  } else if (spec !== undefined) {
    // A host that has left the config can still be released.
    const names = leased.some(({ host }) => host.name === spec) ? [spec] : sessions.hosts.select(spec);
    chosen = leased.filter(({ host }) => names.includes(host.name));
  }
  const ends = await Promise.all(
    chosen.map(async (session) => {
      const { name } = session.host;
      const believed = session.caller.lease !== undefined;
      sessions.noteReleased(name);
      const end = await session.release().then(
        (released) => (released ? 'released' : believed && 'ended'),
        // An unreachable host among several is no failure, unless it is known to have a lease.
        () => (session.host.retired ? 'ended' : (believed || chosen.length === 1) && 'untold'),
      );
      return { name, end };
    }),
  );
  const line = <T>(wanted: string, words: (names: string) => T): T | undefined => {
    const names = ends.filter(({ end }) => end === wanted).map(({ name }) => quote(name));
    return names.length > 0 ? words(`host${names.length > 1 ? 's' : ''} ${someOf(names, 4000)}`) : undefined;
  };
  const done = [
    line('released', (names) => verified(`released ${names}.`)),
    line('ended', (names) => unchecked(`your lease on ${names} had already ended.`)),
  ].filter((statement) => statement !== undefined);
  const unreached = line(
    'untold',
    (names) => `${names} could not be told, so a lease there lasts until its term ends.`,
  );
  if (unreached && sessions.isCommand)
    throw new ToolError('HostUnreachable', [`${unreached} Try again when it is back.`, ...done.map(worded)].join('\n'));
  if (!unreached && done.length === 0)
    return stating(unchecked(`you hold no lease${spec === undefined ? '' : ` on ${quote(spec)}`}.`));
  const fallback = sessions.defaultName();
  const next =
    fallback === undefined ? 'Calls now need host.' : `Calls that name no host go to host ${quote(fallback)}.`;
  const failed = unreached ? [unverified(`${unreached} It is no longer renewed.`)] : [];
  return statingAll([...done, ...failed], sessions.isCommand ? undefined : next);
}

export const hostsTool = defineSessionTool({
  name: HOSTS_TOOL,
  description:
    'Lists the machines. use sets your default; acquire leases host, or a free one with tag. On any tool, host is optional: a name, or several as a,b or tag:x.',
  safety: { readOnly: false, destructive: false, idempotent: true, openWorld: false },
  input: {
    mode: z.enum(['list', 'use', 'acquire', 'release']).default('list'),
    tag: z.string().max(64).optional(),
    wait: z.number().min(0).max(LONGEST_LEASE_SECONDS).default(0).describe('Seconds, for a free host'),
    idle: z.int().min(5).max(LONGEST_LEASE_SECONDS).default(900).describe('Idle seconds that end the lease'),
    offset: z.int().min(0).default(1),
  },
  fanOut: 'own',
  step: { ...PLAIN_STEP, rehearsable: false },
  recording: NOT_RECORDED,
  async run({ mode, tag, wait, idle, offset }, context) {
    const { hostSessions: sessions, named } = context;
    if (tag !== undefined && named !== undefined) throw invalid('Hosts takes host or tag, not both. Leave one out.');
    if (tag?.includes(',')) throw invalid('tag is one tag. For hosts with any of several, pass host="tag:a,tag:b".');
    const spec = tag === undefined ? named?.trim() : `tag:${tag.replace(/^tag:/i, '')}`;
    if (mode === 'use') return use(sessions, spec);
    if (mode === 'release') return release(sessions, spec);
    if (mode === 'list') return { lines: await list(context, spec ?? '*', offset) };
    return acquire(context, spec ?? sessions.defaultName() ?? '*', wait, idle);
  },
});
