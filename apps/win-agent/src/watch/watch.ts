// Shows the screen and every client's calls to whoever watches. With no watcher it keeps nothing and has no timer.
import type { Call, Handlers } from '@deskwire/protocol';
import { type Effect, Effects, Fault } from '@deskwire/protocol/model';
import type { Gate, Guard, GuardParts } from '../guard/guard.ts';
import { hiddenPrograms } from '../policy/hidden.ts';
import { policyOf } from '../policy/policy.ts';
import { Camera } from './camera.ts';
import { Feed, type Heading, newId } from './feed.ts';
import { subjectOf } from './subjects.ts';

/** How long calls are still noted after the last watcher left, so that reloading a page loses none. */
const LINGER_MS = 30_000;
/** Each client that acted lately is told of the same late effect, within this time. */
const ECHO_MS = 1000;
const ROUTINE = /^((watch|hold)\.|(host|agent)\.status$|lease\.renew$)/;
/** The pieces of a transfer, which are of interest only when one fails. */
const PIECE = /^transfer\.(seek|read|digest|write|close)$/;

export class Watch implements Guard {
  private readonly camera: Pick<Camera, 'next'>;
  private feed: Feed | undefined;
  private watchers = 0;
  private linger: NodeJS.Timeout | undefined;
  /** Effects that a client could not be sent are offered to it again and again. */
  private readonly noted = new WeakSet<Effect>();
  private lastLate = { client: '', at: 0, effects: new Set<string>() };

  readonly handlers: Handlers = {
    'watch.frame': (params, call) =>
      this.watching(() => this.camera.next(params, () => hiddenPrograms(call), call.signal)),
    'watch.entries': (params, call) => this.watching((feed) => feed.read(params, () => policyOf(call), call.signal)),
  };

  readonly gate: Gate = async (method, params, call, next) => {
    if (ROUTINE.test(method)) return next(call);
    const { key, who, tool } = call;
    const [at, started] = [Date.now(), performance.now()];
    let id: string | undefined;
    const heading = (outcome: Heading['outcome']): Heading => {
      id ??= newId();
      const ms = outcome === 'running' ? undefined : Math.round(performance.now() - started);
      return { id, at, key, who, tool, method, outcome, ms };
    };
    this.overhear(call, method);
    const whole = !PIECE.test(method);
    if (whole) this.note((feed) => feed.put(heading('running'), subjectOf(method, params), []));
    try {
      const result = await next(call);
      const effects = (): Effect[] => ('effects' in result ? Effects.parse(result.effects) : []);
      if (whole) this.note((feed) => feed.put(heading('done'), subjectOf(method, params, result), effects()));
      return result;
    } catch (error) {
      const { code, effects = [] } = Fault.from(error);
      this.note((feed) => feed.put({ ...heading('failed'), code }, subjectOf(method, params), effects));
      throw error;
    }
  };

  constructor(private readonly parts: GuardParts) {
    this.camera = parts.camera ?? new Camera(parts.desktop);
  }

  private async watching<T>(work: (feed: Feed) => Promise<T>): Promise<T> {
    this.feed ??= new Feed(this.parts.desktop.windows);
    this.watchers += 1;
    clearTimeout(this.linger);
    try {
      return await work(this.feed);
    } finally {
      this.watchers -= 1;
      if (this.watchers === 0) this.linger = setTimeout(() => (this.feed = undefined), LINGER_MS).unref();
    }
  }

  /** No call fails for being watched. */
  private note(write: (feed: Feed) => void): void {
    try {
      if (this.feed) write(this.feed);
    } catch (error) {
      this.parts.log.warn(`A call could not be shown to watchers: ${String(error)}`);
    }
  }

  /** The call itself is changed, since a handler's `memo` would be lost on a copy. */
  private overhear(call: Call, method: string): void {
    const notify = call.notify.bind(call);
    call.notify = (effects) => {
      this.note((feed) => {
        const news = this.unheard(call.client, effects);
        const heading = { id: newId(), at: Date.now(), key: call.key, who: call.who, method, outcome: 'late' } as const;
        if (news.length > 0) feed.put(heading, {}, news);
      });
      return notify(effects);
    };
  }

  private unheard(client: string, effects: readonly Effect[]): Effect[] {
    const last = this.lastLate;
    const at = performance.now();
    const echoes = (effect: Effect): boolean =>
      client !== last.client && at - last.at < ECHO_MS && last.effects.has(JSON.stringify(effect));
    const news = effects.filter((effect) => !this.noted.has(effect) && !echoes(effect));
    for (const effect of effects) this.noted.add(effect);
    if (news.length > 0) this.lastLate = { client, at, effects: new Set(news.map((effect) => JSON.stringify(effect))) };
    return news;
  }
}
