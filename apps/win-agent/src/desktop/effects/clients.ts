import { type CallContext, hiddenPrograms } from '../../model/call.ts';
import type { Clock } from '../../model/clock.ts';
import type { Desktop } from '../../model/desktop.ts';
import { Client } from './client.ts';
import { type DesktopState, desktopState } from './desktop-state.ts';

const MAX_CLIENTS = 256;
const EAGER_MS = 2000;

/** Every client of the agent. It watches the desktop for late effects only while one of them has acted recently. */
export class Clients {
  private readonly known = new Map<string, Client>();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly desktop: Desktop,
    private readonly clock: Clock,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** Returns the caller's record, and directs its effects to the link that this call came on. */
  of(call: CallContext): Client {
    const client = this.known.get(call.client) ?? new Client(this.desktop, this.clock, call.workingWindows ?? []);
    client.notify = (effects) => call.notify(effects);
    client.hiddenNow = () => hiddenPrograms(call);
    this.known.delete(call.client);
    this.known.set(call.client, client);
    const [oldest] = this.known.keys();
    if (oldest !== undefined && this.known.size > MAX_CLIENTS) this.known.delete(oldest);
    return client;
  }

  /** Starts an action. Other clients get their pending effects first, since what follows is not their doing. */
  begin(actor: Client): DesktopState {
    const state = desktopState(this.desktop);
    for (const other of this.watchers().filter((client) => client !== actor)) {
      other.catchUp(other.state(state));
      other.stopFollowing();
    }
    const own = actor.state(state);
    actor.begin(own);
    return own;
  }

  watch(): void {
    clearTimeout(this.timer);
    const watchers = this.watchers();
    if (watchers.length === 0) return;
    const eager = watchers.some((client) => client.sinceAction < EAGER_MS);
    this.timer = setTimeout(() => this.look(), eager ? 100 : 400).unref();
  }

  private watchers(): Client[] {
    return [...this.known.values()].filter((client) => client.watching);
  }

  private look(): void {
    try {
      const state = desktopState(this.desktop);
      for (const client of this.watchers()) client.catchUp(client.state(state));
    } catch (error) {
      this.onError(error);
    }
    this.watch();
  }
}
