// Runs cases on one host. It takes a hold on the desktop and then a lease. A hold needs no right and keeps out even the
// same key, so runs that may not lease, or that share a script's lease, still take turns.
import { Fault, HOLD_MS, isFault, LONGEST_LEASE_SECONDS } from '@deskwire/protocol';
import type { Log } from '@deskwire/runtime/log';
import type { Settings } from '../../config/settings.ts';
import { LASTING_ERRORS } from '../../hosts/acquire.ts';
import { type Host, newId } from '../../hosts/host.ts';
import type { HostSession } from '../../hosts/host-session.ts';
import type { Hosts } from '../../hosts/hosts.ts';
import { obstacles } from '../../hosts/listing.ts';
import type { Status, StatusProbe } from '../../hosts/probe.ts';
import { wordError } from '../../replies/faults.ts';
import { heldBy, holderName } from '../../replies/guard-faults.ts';
import { ToolError } from '../../replies/reply.ts';
import { localUser, Session, whoIs } from '../../session/session.ts';
import type { Catalog } from '../../session/toolbox.ts';
import type { RunReport } from '../flows/report.ts';
import { runScript, type ScriptOptions } from '../flows/run.ts';
import type { Screen } from '../flows/secret-guard.ts';
import { flowTool } from '../flows/tool.ts';
import { type Case, foldersFor } from './plan.ts';

/** The agent spends most of this time waiting for another client's hold to end. */
const HOLDING_MS = 3000;
const ASKING_MS = 6000;

/** Why a host cannot be used. Waiting does not help against an obstacle that is `closed`. */
export interface Obstacle {
  kind: 'busy' | 'down' | 'closed';
  words: string;
}

export interface Fleet {
  hosts: Hosts;
  catalog: Catalog;
  log: Log;
}

export interface Choice {
  /** The host was chosen by name, not by tag. Only then does this run use a lease that its key already has. */
  named: boolean;
  /** It is the only host that was asked for, so it is tried even if its desktop is not usable. */
  alone: boolean;
}

function obstacleOf(error: unknown, host: string): Obstacle {
  const fault = error instanceof ToolError ? error : Fault.from(error);
  if (isFault(fault, 'inUse', 'leased')) return { kind: 'busy', words: `in use by ${holderName(fault.facts)}` };
  const closed = LASTING_ERRORS.includes(fault.code);
  return {
    kind: closed ? 'closed' : fault.code === 'HostUnreachable' ? 'down' : 'busy',
    words: wordError(fault, host),
  };
}

export class HostWorker {
  readonly name: string;
  readonly screen: Screen = {};
  private readonly configured: Settings;
  /** A copy of the settings for this worker's sessions, in which each flow's transfer folders are set. */
  private readonly settings: Settings;
  private readonly client = { who: whoIs(localUser(), 'deskwire run') };
  private readonly own: Session;
  /** A session whose client is the key itself, which is the holder of a lease that `deskwire call` took. */
  private readonly keyed: Session;
  private session: Session;
  private hold = newId();

  constructor(
    readonly host: Host,
    private readonly choice: Choice,
    { hosts, catalog, log }: Fleet,
  ) {
    this.configured = hosts.settings;
    this.name = host.name;
    this.settings = { ...hosts.settings };
    this.own = new Session(newId(), hosts, this.settings, log, catalog);
    this.keyed = new Session('', hosts, this.settings, log, catalog);
    this.session = this.own;
  }

  /** Returns undefined if the host appears to be free. */
  async look(probe: StatusProbe): Promise<Obstacle | undefined> {
    const seen = await this.withHostSession(this.keyed, async (hostSession) => ({
      ...(await probe.check(hostSession)),
      noted: hostSession.caller.lease,
    }));
    if (seen.fault) return obstacleOf(seen.fault, this.name);
    const { lease } = seen.status;
    const inside = this.choice.named && lease?.yours === true;
    this.session = inside ? this.keyed : this.own;
    if (this.choice.named && !inside && seen.noted !== undefined)
      return {
        kind: 'closed',
        words: `the lease that "deskwire call" took has ended, so others may have used it. Acquire it again, or run: deskwire call Hosts mode=release host=${this.name}`,
      };
    if (!lease || inside) return this.hindrance(seen.status);
    const hint = lease.yours ? `. To run inside that lease, pass --host ${this.name}` : '';
    return { kind: 'busy', words: heldBy(lease) + hint };
  }

  /** Takes the host for the duration of `work` and then releases it. Returns an obstacle if it could not be taken. */
  use(signal: AbortSignal, work: () => Promise<void>): Promise<Obstacle | undefined> {
    const hold = (this.hold = newId());
    return this.withHostSession(this.session, async (hostSession) => {
      const tell = (method: 'hold.renew' | 'hold.release'): Promise<unknown> =>
        hostSession.caller
          .call(method, { hold }, { timeoutMs: HOLDING_MS, tool: flowTool.name })
          .catch(() => undefined);
      const renewal = setInterval(() => void tell('hold.renew'), HOLD_MS / 4).unref();
      try {
        const obstacle = await this.take(hostSession, signal).catch((error: unknown) => obstacleOf(error, this.name));
        if (!obstacle) await work();
        return obstacle;
      } finally {
        clearInterval(renewal);
        const leased = this.session === this.own && hostSession.caller.lease !== undefined;
        await Promise.all([tell('hold.release'), leased && hostSession.release().catch(() => undefined)]);
      }
    });
  }

  /** Returns why the host can no longer be worked on, if that is so. Call it only during `use`. */
  check(): Promise<Obstacle | undefined> {
    return this.withHostSession(this.session, async ({ caller }) => {
      const status = await caller.call(
        'host.status',
        {},
        { timeoutMs: ASKING_MS, tool: flowTool.name, hold: this.hold },
      );
      return this.unfit(status, caller.lease);
    }).catch((error: unknown) => obstacleOf(error, this.name));
  }

  run({ flow, values }: Case, signal: AbortSignal, options: ScriptOptions): Promise<RunReport> {
    this.settings.transferFolders = foldersFor(flow, this.configured);
    return this.session.work(flowTool.name, this.name, { signal, client: this.client }, (context) =>
      runScript(flow, values, context.step({ tool: flowTool.name, hold: this.hold }), options),
    );
  }

  close(): void {
    this.own.close();
    this.keyed.close();
  }

  private async take(hostSession: HostSession, signal: AbortSignal): Promise<Obstacle | undefined> {
    const options = { timeoutMs: HOLDING_MS, tool: flowTool.name, signal };
    await hostSession.caller.call('hold.renew', { hold: this.hold }, { ...options, hold: this.hold });
    if (this.session === this.own)
      await hostSession
        .acquire({ idleSeconds: LONGEST_LEASE_SECONDS, fresh: false, signal })
        .catch((error: unknown) => {
          if (Fault.from(error).code !== 'PolicyDenied') throw error;
        });
    return this.unfit(await hostSession.caller.call('host.status', {}, options), hostSession.caller.lease);
  }

  private unfit(status: Status, believed: string | undefined): Obstacle | undefined {
    const { lease } = status;
    if (lease && !lease.yours) return { kind: 'busy', words: heldBy(lease) };
    if (!lease && believed !== undefined) return { kind: 'busy', words: 'the lease on it has ended' };
    return this.hindrance(status);
  }

  private hindrance(status: Status): Obstacle | undefined {
    const judged: Status = this.choice.alone ? { ...status, session: 'usable', viewOnly: false } : status;
    const words = obstacles(judged).join('; ');
    return words === '' ? undefined : { kind: judged.viewOnly ? 'closed' : 'busy', words };
  }

  private withHostSession<T>(session: Session, work: (hostSession: HostSession) => Promise<T>): Promise<T> {
    const options = { client: this.client };
    return session.work(flowTool.name, this.name, options, ({ hostSessions }) => work(hostSessions.choose(this.name)));
  }
}
