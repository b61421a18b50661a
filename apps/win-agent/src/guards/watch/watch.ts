// Shows every client's calls to whoever watches. The latest are always kept, so that a watcher who comes later sees them too.
import type { Call } from '@deskwire/protocol';
import {
  type Effect,
  Effects,
  Fault,
  isAction,
  type Params,
  type Result,
  WATCH_LIMITS,
} from '@deskwire/protocol/model';
import { newEntryId } from '../audit/audit-log.ts';
import type { CallOutcome, Gate, Guard, GuardParts, Subject } from '../guard.ts';
import { type EntryHeader, Feed } from './feed.ts';
import { LateEffects } from './late.ts';

/** The host counts as working for this long after a call, or most calls would fall between two of the wall's polls. */
const WORKING_MS = 1500;

const WAITING: CallOutcome = { outcome: 'running', detail: 'waiting', code: undefined };

/** The latest entry of a step. Its next call takes that entry's place if it was a lookup, or if the step is waiting. */
interface Step {
  id: string;
  at: number;
  lookup: boolean;
  waiting: boolean;
}

function markedAs({ outcome, code }: Params<'watch.mark'>): CallOutcome {
  if (outcome === 'waiting') return WAITING;
  if (outcome === 'passed') return { outcome: 'done', detail: undefined, code: undefined, status: undefined };
  return outcome === 'failed' ? { outcome, code } : { outcome: 'failed', detail: outcome, code };
}

export class Watch implements Guard {
  readonly feed: Feed;
  private readonly late: LateEffects;
  private readonly steps = new Map<string, Step>();
  private readonly running = new Set<Call>();
  private lastWork: (Pick<Call, 'key' | 'who'> & { at: number }) | undefined;

  readonly gate: Gate = async (call, next) => {
    const { method, params, traits, client, key, who, tool } = call;
    this.copyLateEffects(call);
    if (traits.wall === 'hidden') return next();
    const started = performance.now();
    const whole = traits.wall !== 'piece';
    const step = whole ? this.stepFor(call, traits.wall === 'lookup' ? 'lookup' : 'call') : undefined;
    const { id, at } = step ?? { id: newEntryId(), at: Date.now() };
    const put = (ending: CallOutcome, result?: Result<typeof method>, effects: readonly Effect[] = []): void => {
      const ms = ending.outcome === 'running' ? undefined : Math.round(performance.now() - started);
      // The server says how a step that has had to wait ends.
      const shown = step?.waiting && ending.detail === undefined ? WAITING : ending;
      this.put({ id, at, key, who, tool, method, ms, ...shown }, () => traits.wallSubject(params, result), effects);
    };
    if (whole) put({ outcome: 'running' });
    if (isAction(method)) this.late.begin(client);
    if (traits.wall !== 'administration') this.running.add(call);
    let effects: Effect[] | undefined;
    try {
      const result = await next();
      effects = 'effects' in result ? Effects.safeParse(result.effects).data : undefined;
      if (whole) put(traits.wallOutcome?.(result) ?? { outcome: 'done' }, result, effects);
      return result;
    } catch (error) {
      const fault = Fault.from(error);
      effects = fault.effects;
      put({ outcome: 'failed', code: fault.code, detail: fault.sent && 'partway' }, undefined, effects);
      throw error;
    } finally {
      const show = (late: Effect[]): void =>
        this.put({ id: newEntryId(), at: Date.now(), key, who, method, outcome: 'late' }, () => ({}), late);
      if (isAction(method)) this.late.end(client, effects, show);
      if (this.running.delete(call)) this.lastWork = { key, who, at: this.parts.clock.now() };
    }
  };

  constructor(private readonly parts: GuardParts) {
    this.feed = new Feed(parts.desktop.windows);
    this.late = new LateEffects(parts.clock);
  }

  status(): Pick<Result<'host.status'>, 'working'> {
    const { lastWork } = this;
    const [call = lastWork && this.parts.clock.now() - lastWork.at < WORKING_MS ? lastWork : undefined] = this.running;
    return call ? { working: { key: call.key, who: call.who } } : {};
  }

  /** A client's name includes its key's, so no key reaches the steps of another. */
  private stepFor({ client, step }: Call, by: 'call' | 'lookup' | 'mark'): Step | undefined {
    if (step === undefined) return undefined;
    const name = JSON.stringify([client, step]);
    const before = this.steps.get(name);
    const continued = before && (before.lookup || before.waiting || by === 'mark');
    const now = continued ? before : { id: newEntryId(), at: Date.now(), lookup: false, waiting: false };
    now.lookup = by === 'lookup';
    this.steps.delete(name);
    const [oldest] = this.steps.set(name, now).keys();
    if (oldest !== undefined && this.steps.size > WATCH_LIMITS.entries) this.steps.delete(oldest);
    return now;
  }

  /** Adds what only the server knows of one of its steps, such as a failed check. */
  mark(call: Call, params: Params<'watch.mark'>): void {
    const step = this.stepFor(call, 'mark');
    if (!step) return;
    step.waiting = params.outcome === 'waiting';
    const ending = markedAs(params);
    if (this.feed.amend(step.id, ending) || ending.outcome !== 'failed') return;
    // The step has no entry, as when a flow fails for how it has left its program.
    const { key, who, tool } = call;
    this.put({ id: step.id, at: step.at, key, who, tool, method: 'watch.mark', ...ending }, () => ({}), []);
  }

  /** Catches every error, so that watching never makes a call fail. */
  private put(header: EntryHeader, subject: () => Subject, effects: readonly Effect[]): void {
    try {
      this.feed.put(header, subject(), effects);
    } catch (error) {
      this.parts.log.warn(`A call could not be shown to watchers: ${String(error)}`);
    }
  }

  /** Copies the late effects that go to this client into the feed. */
  private copyLateEffects(call: Call): void {
    const notify = call.notify.bind(call);
    call.notify = (effects) => {
      this.late.hear(call.client, effects);
      return notify(effects);
    };
  }
}
