import type { Effect } from '@deskwire/protocol';
import type { Host } from './host.ts';
import { HostSession, type LeaseHolder } from './host-session.ts';
import type { Hosts } from './hosts.ts';

/** No agent gives a lease this id, so calls that carry it are refused as if their lease had ended. */
const ENDED = 'ended';

/** One client's sessions on all the hosts that it has used, and its default host. */
export class HostSessions {
  private readonly sessions = new Map<string, HostSession>();
  private who: string | undefined;
  private used: string | undefined;
  /** The hosts acquired since the last `use` and not released, the latest last. */
  private acquired: string[] = [];
  private closed = false;

  constructor(
    readonly hosts: Hosts,
    private readonly holder: LeaseHolder,
  ) {}

  /** Whether this client is a command, which ends after one call. */
  get isCommand(): boolean {
    return this.holder.client === '';
  }

  defaultName(): string | undefined {
    return this.acquired.at(-1) ?? this.used ?? this.hosts.defaultName();
  }

  choose(requested: string | undefined): HostSession {
    return this.on(this.hosts.choose(requested ?? this.defaultName()));
  }

  select(spec: string): HostSession[] {
    return this.hosts.select(spec).map((name) => this.choose(name));
  }

  /** Returns the sessions with a lease that the client has not released, including leases that it has lost. */
  leased(): HostSession[] {
    return [...this.sessions.values()]
      .filter(({ caller }) => caller.lease !== undefined)
      .map((session) => this.on(this.hosts.find(session.host.name) ?? session.host));
  }

  use(name: string): void {
    this.used = name;
    this.acquired = [];
  }

  noteAcquired(name: string): void {
    this.noteReleased(name);
    this.acquired.push(name);
  }

  noteReleased(name: string): void {
    this.acquired = this.acquired.filter((other) => other !== name);
  }

  introduce(who: string | undefined): void {
    if (who === undefined || who === this.who) return;
    this.who = who;
    for (const { caller } of this.sessions.values()) caller.who = who;
  }

  /** Returns the late effects that each host has streamed since this was last called. */
  takeEffects(): [string, Effect[]][] {
    return [...this.sessions.values()]
      .map(({ host, caller }): [string, Effect[]] => [host.name, caller.takeEffects()])
      .filter(([, effects]) => effects.length > 0);
  }

  close(): void {
    this.closed = true;
    for (const session of this.sessions.values()) session.close();
  }

  private on(host: Host): HostSession {
    const before = this.sessions.get(host.name);
    if (before?.host === host) return before;
    const session = new HostSession(host, this.holder);
    session.caller.who = this.who;
    // The client's lease was on the machine that had this name before, so it must not change the new one.
    if (before?.caller.lease !== undefined) session.caller.lease = ENDED;
    if (this.closed) session.close();
    this.sessions.set(host.name, session);
    return session;
  }
}
