// Every client is told what has changed since its own last call, whoever caused it. A watcher is to see each change once,
// when it happens, and under the name of the client that acted last.
import type { Effect } from '@deskwire/protocol/model';
import type { Clock } from '../../model/clock.ts';

/** A client hears of a later change only with its next call, which may come minutes after the change. */
const RECENT_MS = 30_000;
const MOST_WITHHELD = 50;

const identity = ({ kind, window }: Effect): string => JSON.stringify([kind, window.handle, window.title]);

export class LateEffects {
  /** Effects that a client could not be sent are offered to it again and again. */
  private readonly heard = new WeakSet<Effect>();
  private readonly acting: string[] = [];
  private last: { client: string; at: number; show(effects: Effect[]): void } | undefined;
  /** These effects came during another client's action, which may yet report them as its own. */
  private withheld: Effect[] = [];

  constructor(private readonly clock: Pick<Clock, 'now'>) {}

  begin(client: string): void {
    this.acting.push(client);
  }

  /** `effects` are those that the action reported, or undefined if it never started. */
  end(client: string, effects: readonly Effect[] | undefined, show: (effects: Effect[]) => void): void {
    this.acting.splice(this.acting.indexOf(client), 1);
    const reported = new Set(effects?.map(identity));
    const others = this.withheld.splice(0).filter((effect) => !reported.has(identity(effect)));
    if (others.length > 0) this.last?.show(others);
    if (effects) this.last = { client, at: this.clock.now(), show };
  }

  hear(client: string, effects: readonly Effect[]): void {
    const news = effects.filter((effect) => !this.heard.has(effect));
    for (const effect of news) this.heard.add(effect);
    const { last } = this;
    if (news.length === 0 || last?.client !== client || this.clock.now() - last.at > RECENT_MS) return;
    if (this.acting.every((other) => other === client)) last.show(news);
    else this.withheld = [...this.withheld, ...news].slice(-MOST_WITHHELD);
  }
}
