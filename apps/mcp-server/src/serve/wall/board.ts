import type { Hosts } from '../../hosts/hosts.ts';
import type { ToPage } from './messages.ts';
import { Monitor } from './monitor.ts';

/** Hundreds of handshakes at once would hold up those of the hosts in view. */
const STAGGER_MS = 10;

export interface Audience {
  shows(host: string): boolean;
  /** Is called after every change to the hosts or their states. */
  tell(message: ToPage): void;
}

/** The state of every host, which all viewers share. While there is no viewer, no host is asked anything. */
export class Board {
  readonly monitors = new Map<string, Monitor>();
  private readonly audience = new Set<Audience>();

  constructor(private readonly source: { hosts: Hosts; names(): string[]; who: string }) {
    source.hosts.on('change', () => {
      if (this.audience.size === 0) return;
      // Every host is refreshed, since its tags may have changed.
      for (const monitor of this.monitors.values()) monitor.wake();
      this.followConfig();
    });
  }

  get viewers(): number {
    return this.audience.size;
  }

  join(viewer: Audience): void {
    this.followConfig();
    this.audience.add(viewer);
    viewer.tell(this.everything());
  }

  leave(viewer: Audience): void {
    this.audience.delete(viewer);
    if (this.audience.size > 0) return;
    for (const monitor of this.monitors.values()) monitor.stop();
    this.monitors.clear();
  }

  private everything(): ToPage {
    return { t: 'hosts', hosts: [...this.monitors.values()].map(({ view }) => view) };
  }

  private announce(message: ToPage): void {
    for (const viewer of this.audience) viewer.tell(message);
  }

  private followConfig(): void {
    const { hosts, who } = this.source;
    const links = new Map(this.source.names().map((name) => [name, hosts.choose(name).link]));
    const outdated = [...this.monitors.values()].filter(({ name, link }) => links.get(name) !== link);
    for (const monitor of outdated) {
      monitor.stop();
      this.monitors.delete(monitor.name);
    }
    const added = [...links].filter(([name]) => !this.monitors.has(name));
    for (const [index, [name, link]] of added.entries()) {
      const monitor: Monitor = new Monitor(name, link, {
        who,
        delayMs: index * STAGGER_MS,
        tags: () => hosts.tagsOf(name),
        inView: () => [...this.audience].some((viewer) => viewer.shows(name)),
        changed: () => this.announce({ t: 'host', host: monitor.view }),
      });
      this.monitors.set(name, monitor);
    }
    if (outdated.length + added.length > 0) this.announce(this.everything());
  }
}
