// One client at a time may hold the host. Its lease ends a term after its last call, and never during one, so a call
// that was let in is never overtaken: a new holder gets the host only when every change by others has ended.
import { randomBytes } from 'node:crypto';
import type { Call, Params, Result } from '@deskwire/protocol';
import { type Facts, Fault } from '@deskwire/protocol/model';
import { changesHost, type Gate, type Guard, type GuardParts } from './guard.ts';
import { type Lease, LeaseFile } from './lease-file.ts';

/** How long a new holder waits for the changes that others have under way. */
const DRAIN_MS = 5000;
/** A change that lasts longer shows the host as busy, so that a waiting client does not keep locking out its user. */
const LONG_CHANGE_MS = 2000;
const DRAIN_POLL_MS = 20;
const SWEEP_MS = 1000;

export class Leases implements Guard {
  private held: (Lease & { ends: number }) | undefined;
  /** The changes under way, with the time at which each began. */
  private readonly changing = new Map<Call, number>();
  private readonly file: LeaseFile;
  private sweeper: NodeJS.Timeout | undefined;

  readonly gate: Gate = async (call, next) => {
    if (!call.traits.renewsLease) return next();
    if (changesHost(call.traits)) {
      this.admit(call);
      this.changing.set(call, this.parts.clock.now());
    } else if ((this.current()?.client ?? call.client) !== call.client) call.readOnly = true;
    this.extend(call);
    try {
      return await next();
    } finally {
      this.extend(call);
      this.changing.delete(call);
    }
  };

  constructor(private readonly parts: GuardParts) {
    this.file = new LeaseFile(parts.home, parts.log);
    // Nobody could renew while the agent was down, as it is during a reboot that the holder asked for.
    this.hold(this.file.read());
  }

  renew(call: Call, lease: string): void {
    this.admit({ client: call.client, lease });
    this.extend(call);
  }

  /** Returns whether the client held the lease. */
  release({ client }: Call, lease: string | undefined): boolean {
    const held = this.current();
    const released = held?.client === client && (lease ?? held.id) === held.id;
    if (released) this.set(undefined);
    return released;
  }

  status({ client }: Pick<Call, 'client'>): Pick<Result<'host.status'>, 'lease' | 'busy'> {
    const held = this.current();
    if (held) return { lease: { ...this.describe(held), yours: held.client === client } };
    const longAgo = this.parts.clock.now() - LONG_CHANGE_MS;
    const [other] = [...this.changing].find(([call, began]) => call.client !== client && began <= longAgo) ?? [];
    return other ? { busy: { key: other.key, who: other.who } } : {};
  }

  private current(): typeof this.held {
    const { held } = this;
    if (!held || this.parts.clock.now() < held.ends) return held;
    if ([...this.changing.keys()].some(({ client }) => client === held.client)) return held;
    this.set(undefined);
    return undefined;
  }

  private describe({ key, who, seconds, ends }: Lease & { ends: number }): Facts<'leased'> {
    const left = (ends - this.parts.clock.now()) / 1000;
    return { key, who, secondsLeft: left > 0 ? left : seconds };
  }

  private admit({ client, lease }: Pick<Call, 'client' | 'lease'>): void {
    const held = this.current();
    if (lease !== undefined && (held?.id !== lease || held.client !== client))
      throw new Fault('leaseLost', { now: held && this.describe(held) });
    if (held && held.client !== client) throw new Fault('leased', this.describe(held));
  }

  private extend({ client }: Call): void {
    const held = this.current();
    if (held?.client === client) held.ends = this.parts.clock.now() + 1000 * held.seconds;
  }

  private hold(lease: Lease | undefined): void {
    this.held = lease && { ...lease, ends: this.parts.clock.now() + 1000 * lease.seconds };
    clearInterval(this.sweeper);
    // An expired lease must leave its file even if no call notices, or it would come back at the next start.
    if (lease) this.sweeper = setInterval(() => this.current(), SWEEP_MS).unref();
  }

  private set(lease: Lease | undefined): void {
    this.hold(lease);
    this.file.write(lease);
  }

  async acquire(
    { client, key, who, signal }: Call,
    { seconds, lease: proposed, fresh }: Params<'lease.acquire'>,
  ): Promise<{ lease: string }> {
    const { clock } = this.parts;
    signal.throwIfAborted();
    this.admit({ client, lease: undefined });
    if (fresh && this.held && this.held.id !== proposed) throw new Fault('leased', this.describe(this.held));
    const id = this.held?.id ?? proposed ?? randomBytes(12).toString('base64url');
    const lease = { id, client, key, who, seconds };
    // From here on other clients are refused, so that they cannot keep the new holder waiting for ever.
    const giveUp = clock.now() + DRAIN_MS;
    this.held = { ...lease, ends: giveUp + 1000 * seconds };
    try {
      for (;;) {
        const other = [...this.changing.keys()].find((call) => call.client !== client);
        if (!other) break;
        if (clock.now() >= giveUp) throw new Fault('inUse', { key: other.key, who: other.who });
        await clock.sleep(DRAIN_POLL_MS, signal);
      }
    } catch (error) {
      if (this.held?.id === id) this.set(undefined);
      throw error;
    }
    this.admit({ client, lease: id });
    this.set(lease);
    return { lease: id };
  }
}
