import { setTimeout as sleep } from 'node:timers/promises';
import { Caller, Fault, type Link } from '@deskwire/protocol';
import { newId } from '../../hosts/host.ts';
import { wordError } from '../../replies/faults.ts';
import type { HostView } from './messages.ts';

const STATUS_TIMEOUT_MS = 6000;
const IN_VIEW_MS = 1000;
const OUT_OF_VIEW_MS = 5000;
/** Reaching a host may mean starting a command, such as ssh, so one that stays down is tried less often. */
const LONGEST_RETRY_MS = 10_000;

export interface MonitorOptions {
  who: string;
  /** How long to wait before the first status request, unless the monitor is woken. */
  delayMs: number;
  tags(): readonly string[];
  inView(): boolean;
  changed(): void;
}

/** Follows the state of one host, in a loop of its own so that no other host waits for it. */
export class Monitor {
  view: HostView;
  readonly caller: Caller;
  private readonly stopped = new AbortController();
  private nap = new AbortController();
  private asked = 0;
  private answered = 0;

  constructor(
    readonly name: string,
    readonly link: Link,
    private readonly parts: MonitorOptions,
  ) {
    this.view = { name, tags: parts.tags(), state: 'connecting' };
    this.caller = new Caller(link, `wall-${newId()}`);
    this.caller.who = parts.who;
    void this.follow();
  }

  /** Requests the host's status now, instead of at the next poll. */
  wake(): void {
    this.nap.abort();
  }

  stop(): void {
    this.stopped.abort();
    this.wake();
    this.caller.close();
  }

  explain(error: unknown): string {
    const text = wordError(error, this.name);
    return text.charAt(0).toUpperCase() + text.slice(1);
  }

  async refresh(): Promise<void> {
    const { signal } = this.stopped;
    const turn = ++this.asked;
    const found = await this.caller.call('host.status', {}, { timeoutMs: STATUS_TIMEOUT_MS, signal }).then(
      ({ session, ...status }) => ({ ...status, state: session }),
      (error: unknown) => ({ state: 'offline' as const, problem: this.whyOffline(error) }),
    );
    if (signal.aborted || turn < this.answered) return;
    this.answered = turn;
    const view = { ...found, name: this.name, tags: this.parts.tags() };
    if (JSON.stringify(view) === JSON.stringify(this.view)) return;
    this.view = view;
    this.parts.changed();
  }

  private whyOffline(error: unknown): string {
    return Fault.from(error).reason === 'timeout'
      ? `It did not answer within ${STATUS_TIMEOUT_MS / 1000} s. Check that the machine is on, and the network.`
      : this.explain(error);
  }

  private async follow(): Promise<void> {
    await this.doze(this.parts.delayMs);
    for (let failures = 0; !this.stopped.signal.aborted; ) {
      this.nap = new AbortController();
      await this.refresh();
      failures = this.view.state === 'offline' ? failures + 1 : 0;
      const usual = this.parts.inView() ? IN_VIEW_MS : OUT_OF_VIEW_MS;
      await this.doze(Math.min(usual * Math.max(1, failures / 2), LONGEST_RETRY_MS));
    }
  }

  private doze(ms: number): Promise<void> {
    return sleep(ms, undefined, { signal: this.nap.signal }).catch(() => undefined);
  }
}
