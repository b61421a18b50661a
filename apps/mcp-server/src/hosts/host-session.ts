// One client's session on one host: its calls and its lease. A lost lease stays on the caller, so that the agent goes
// on refusing changes until the client acquires or releases.
import { Caller, type CallOptions, Fault, type ToolName } from '@deskwire/protocol';
import type { Log } from '@deskwire/runtime/log';
import pLimit from 'p-limit';
import { type Host, newId } from './host.ts';
import { CommandLease } from './command-lease.ts';

export interface LeaseTiming {
  /** How long a host stays held after its holder's server has died. */
  termSeconds: number;
  renewMs: number;
  now(): number;
}

export const LEASE_TIMING: LeaseTiming = { termSeconds: 60, renewMs: 10_000, now: () => performance.now() };

export interface LeaseHolder {
  /** The client's id. It is empty for a command, and then the agent takes the key to be the client. */
  readonly client: string;
  readonly home: string;
  readonly log: Log;
  readonly timing: LeaseTiming;
  idleMs(): number;
}

export interface LeaseRequest {
  idleSeconds: number;
  /** Whether a lease that this client has already makes the host busy. */
  fresh: boolean;
  signal: AbortSignal;
}

/** The name of the tool that leases hosts. The audit log shows it for every call about a lease. */
export const HOSTS_TOOL: ToolName = 'Hosts';
const ASKING: CallOptions = { timeoutMs: 12_000, tool: HOSTS_TOOL };
const TIDYING: CallOptions = { timeoutMs: 4000, tool: HOSTS_TOOL };
/** An agent restores its lease when it restarts, so a failed release is retried for about as long as a reboot. */
const RELEASE_TRIES = 60;

export class HostSession {
  readonly caller: Caller;
  private readonly commandLease: CommandLease | undefined;
  private renewal: NodeJS.Timeout | undefined;
  private retry: NodeJS.Timeout | undefined;
  private readonly oneAtATime = pLimit(1);
  private closed = false;
  private readonly leave = (): void => this.close();

  constructor(
    readonly host: Host,
    private readonly holder: LeaseHolder,
  ) {
    this.caller = new Caller(host.link, holder.client);
    this.commandLease = holder.client === '' ? new CommandLease(holder.home, host) : undefined;
    this.caller.lease = this.commandLease?.read();
    host.once('retire', this.leave);
  }

  get renewing(): boolean {
    return this.renewal !== undefined;
  }

  acquire({ idleSeconds, fresh, signal }: LeaseRequest): Promise<void> {
    return this.inTurn(async () => {
      const seconds = Math.min(idleSeconds, this.holder.timing.termSeconds);
      const proposed = newId();
      let lease: string;
      try {
        ({ lease } = await this.caller.call(
          'lease.acquire',
          { seconds, lease: proposed, fresh },
          { ...ASKING, signal },
        ));
        // A command's lease is never renewed, so it is extended now. It began short in case the first reply was lost.
        if (this.commandLease)
          await this.caller.call('lease.acquire', { seconds: idleSeconds, lease, fresh }, { ...ASKING, signal });
        if (signal.aborted || this.closed) throw new Fault('cancelled', {});
      } catch (error) {
        if (!['HostBusy', 'PolicyDenied'].includes(Fault.from(error).code)) await this.releaseQuietly(proposed);
        throw error;
      }
      this.setLease(lease);
      if (!this.commandLease) this.keep(lease, seconds, idleSeconds);
    });
  }

  /** Returns whether the agent had a lease to end. A session forgets its lease even if the agent is unreachable. */
  release(): Promise<boolean> {
    return this.inTurn(async () => {
      const { lease } = this.caller;
      if (!this.commandLease) this.setLease(undefined);
      try {
        const { released } = await this.caller.call('lease.release', { lease: this.commandLease && lease }, TIDYING);
        this.setLease(undefined);
        return released;
      } catch (error) {
        if (lease !== undefined) this.retryRelease(lease, RELEASE_TRIES);
        throw error;
      }
    });
  }

  /** Releases the lease, except for a command, whose lease is meant to outlast it. */
  close(): void {
    const holds = !this.commandLease && (this.renewing || this.retry !== undefined);
    this.closed = true;
    this.stopTimers();
    this.caller.close();
    this.host.off('retire', this.leave);
    if (holds) void this.inTurn(() => this.releaseQuietly(undefined));
  }

  /** Lease requests run one at a time, or cleaning up after one could end the lease that another has just reported. */
  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    return this.host.keepLinkOpen(this.oneAtATime(work));
  }

  private setLease(lease: string | undefined): void {
    this.stopTimers();
    this.caller.lease = lease;
    try {
      this.commandLease?.write(lease);
    } catch (error) {
      this.holder.log.warn(
        `Later commands will not know of this change to the lease on ${this.host.name}: ${String(error)}`,
      );
    }
  }

  private keep(lease: string, seconds: number, idleSeconds: number): void {
    const { holder, host } = this;
    let asking = false;
    const renew = async (): Promise<void> => {
      if (holder.idleMs() >= 1000 * idleSeconds) {
        holder.log.info(`Releasing ${host.name}, because its holder has made no call for ${idleSeconds} s.`);
        this.stopTimers();
        return this.inTurn(() => this.releaseQuietly(lease));
      }
      if (asking) return;
      asking = true;
      const fault = await this.caller.call('lease.renew', { lease }, ASKING).then(
        () => undefined,
        (error: unknown) => Fault.from(error),
      );
      asking = false;
      if (fault?.reason !== 'leaseLost' || this.renewal !== timer) return;
      holder.log.warn(`The lease on ${host.name} has been lost.`);
      this.stopTimers();
    };
    const timer = setInterval(() => void renew(), Math.min(holder.timing.renewMs, (1000 * seconds) / 3)).unref();
    this.renewal = timer;
    host.leases += 1;
  }

  private async releaseQuietly(lease: string | undefined, tries = RELEASE_TRIES): Promise<void> {
    await this.caller.call('lease.release', { lease }, TIDYING).catch(() => this.retryRelease(lease, tries - 1));
  }

  private retryRelease(lease: string | undefined, tries: number): void {
    clearTimeout(this.retry);
    if (this.closed || tries === 0) return;
    const retry = setTimeout(() => {
      void this.inTurn(async () => {
        if (this.retry !== retry) return;
        this.retry = undefined;
        await this.releaseQuietly(lease, tries);
      });
    }, this.holder.timing.renewMs).unref();
    this.retry = retry;
  }

  private stopTimers(): void {
    if (this.renewal) this.host.leases -= 1;
    clearInterval(this.renewal);
    clearTimeout(this.retry);
    this.renewal = undefined;
    this.retry = undefined;
  }
}
