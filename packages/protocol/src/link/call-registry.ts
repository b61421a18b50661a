import type { Channel } from './channel.ts';
import type { FrameOf } from './frames.ts';
import { LIMITS } from './limits.ts';

export interface Entry {
  readonly keyName: string;
  readonly controller: AbortController;
  /** Progress and the reply go to this channel, which is the last one that asked. */
  channel: Channel;
  reply?: FrameOf<'reply'>;
}

/** The calls that are running, and for a bounded time the replies of the mutating ones that ended. */
export class CallRegistry {
  private readonly running = new Map<string, Entry>();
  private readonly ended = new Map<string, { entry: Entry; at: number }>();

  constructor(
    private readonly keepMs: number,
    private readonly now: () => number = () => performance.now(),
  ) {}

  find(id: string): Entry | undefined {
    this.expire();
    return this.running.get(id) ?? this.ended.get(id)?.entry;
  }

  underWay(): Entry[] {
    return [...this.running.values()];
  }

  begin(id: string, keyName: string, channel: Channel): Entry {
    const entry = { keyName, controller: new AbortController(), channel };
    this.running.set(id, entry);
    return entry;
  }

  keep(id: string, entry: Entry, reply: FrameOf<'reply'>): void {
    entry.reply = reply;
    this.running.delete(id);
    this.ended.set(id, { entry, at: this.now() });
    this.expire();
  }

  forget(id: string): void {
    this.running.delete(id);
  }

  private expire(): void {
    for (const [id, { at }] of this.ended) {
      if (this.ended.size <= LIMITS.keptResults && this.now() - at <= this.keepMs) return;
      this.ended.delete(id);
    }
  }
}
