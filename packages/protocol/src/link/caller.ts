// One client's calls over a link. When the link drops mid-call, a read is simply asked again. An action is never sent
// twice: the caller asks what became of its id.
import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Effect } from '../model/desktop.ts';
import { Fault } from '../model/faults.ts';
import { type MethodName, type Params, type Result, schemas } from '../model/methods.ts';
import type { Answer, Connection } from './connection.ts';
import { type FrameOf, MAX_REPORTED, type Progress, type StepOf, type WorkingWindows } from './frames.ts';
import type { Link } from './link.ts';

export interface CallOptions {
  timeoutMs: number;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** The tool that the call is for. */
  tool?: string;
  hold?: string;
  run?: StepOf;
  step?: string;
}

interface Attempt extends Omit<CallOptions, 'timeoutMs'> {
  id: string;
  readonly method: MethodName;
  readonly params: unknown;
  readonly agentDeadline: number;
  readonly signal: AbortSignal;
  /** This is set from the moment that the agent may have received the call. */
  sentOn?: Connection;
}

const KEPT_EFFECTS = 100;
const MAX_DROPS = 5;

export class Caller {
  /** The name under which people see this client. */
  who: string | undefined;
  /** The lease that this client believes it holds. */
  lease: string | undefined;
  private workingWindows: WorkingWindows | undefined;
  private effects: Effect[] = [];
  private reportedWindows: number[] | undefined;
  private readonly collect = (owner: string, effects: Effect[]): void => {
    if (owner === this.client) this.effects = [...this.effects, ...effects].slice(-KEPT_EFFECTS);
  };

  /** An empty `client` stands for the key itself, whose state at the agent outlives this process. */
  constructor(
    private readonly link: Link,
    private readonly client: string,
  ) {
    link.on('effects', this.collect);
  }

  /** Stops listening to the link, which stays open for other callers. */
  close(): void {
    this.link.off('effects', this.collect);
  }

  /** Returns the effects that were streamed since the last call of this. The caller must put them in a reply. */
  takeEffects(): Effect[] {
    const opened = this.effects.flatMap(({ kind, window }) => (kind === 'opened' ? window.handle : []));
    if (opened.length > 0) this.reportedWindows = [...(this.reportedWindows ?? []), ...opened].slice(-MAX_REPORTED);
    return this.effects.splice(0);
  }

  async call<M extends MethodName>(method: M, params: Params<M>, options: CallOptions): Promise<Result<M>> {
    await this.link.prepare(options.signal);
    const { reply, chunks } = await this.withinDeadline(method, params, options);
    this.workingWindows = reply.workingWindows ?? this.workingWindows;
    if (reply.fault) throw Fault.fromWire(reply.fault);
    const whole = chunks.length > 0 ? { ...reply.result, bytes: Buffer.concat(chunks) } : reply.result;
    const result = schemas[method].result.safeParse(whole);
    if (result.success) return result.data;
    throw new Fault('internal', { detail: `a malformed result of ${method}: ${z.prettifyError(result.error)}` });
  }

  private withinDeadline(
    method: MethodName,
    params: unknown,
    { timeoutMs, signal, ...options }: CallOptions,
  ): Promise<Answer> {
    if (signal?.aborted) return Promise.reject(new Fault('cancelled', {}));
    const stop = new AbortController();
    const agentDeadline = performance.now() + timeoutMs - Math.min(this.link.options.timing.graceMs, timeoutMs / 2);
    const attempt: Attempt = { ...options, id: randomUUID(), method, params, agentDeadline, signal: stop.signal };
    const abandoned = new Promise<never>((_, reject) => {
      stop.signal.addEventListener('abort', () => {
        this.withdraw(attempt);
        reject(Fault.from(stop.signal.reason));
      });
    });
    const cancel = (): void => stop.abort(new Fault('cancelled', {}));
    const timer = setTimeout(() => stop.abort(this.overdue(attempt)), timeoutMs);
    signal?.addEventListener('abort', cancel);
    return Promise.race([abandoned, this.exchange(attempt)]).finally(() => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', cancel);
    });
  }

  private overdue({ method, sentOn }: Attempt): Fault {
    if (!sentOn) return new Fault('timeout', { stage: 'queued' });
    if (!schemas[method].mutating) return new Fault('timeout', { stage: 'running' });
    return new Fault('outcomeUnknown', { why: sentOn.channel.open ? 'unanswered' : 'unreachable' });
  }

  private withdraw({ id, method, sentOn }: Attempt): void {
    if (sentOn?.channel.open) sentOn.cancel(id);
    else if (sentOn && schemas[method].mutating)
      void this.link.reconnect().then((connection) => connection?.cancel(id));
  }

  private async exchange(attempt: Attempt): Promise<Answer> {
    const { method, signal } = attempt;
    const { mutating } = schemas[method];
    let connection: Connection | undefined = await this.link.connect();
    for (let drops = 0; connection && drops <= MAX_DROPS; drops += 1) {
      signal.throwIfAborted();
      // A repeated read gets a new id, since the agent may not have noticed yet that the first one's link is gone.
      if (attempt.sentOn && !mutating) attempt.id = randomUUID();
      const recall = { t: 'recall', id: attempt.id } as const;
      const frame = attempt.sentOn && mutating ? recall : this.callFrame(attempt, connection);
      attempt.sentOn = connection;
      const answer = await connection.ask(frame, attempt.onProgress);
      if (answer) return answer;
      connection = (mutating ? undefined : await this.connectUnlessRefused()) ?? (await this.link.reconnect(signal));
    }
    if (mutating) throw new Fault('outcomeUnknown', { why: 'unreachable' });
    throw new Fault('linkLost', { address: this.link.where });
  }

  /** A read has no stored result to recover, so an agent that has stopped is reported at once. */
  private connectUnlessRefused(): Promise<Connection | undefined> {
    return this.link
      .connect()
      .catch((error: unknown) => (Fault.from(error).reason === 'refused' ? Promise.reject(error) : undefined));
  }

  private callFrame(attempt: Attempt, connection: Connection): FrameOf<'call'> {
    const { method, params, agentDeadline } = attempt;
    return {
      t: 'call',
      id: attempt.id,
      client: this.client,
      method,
      params,
      timeoutMs: agentDeadline - performance.now(),
      deadline: connection.toAgentClock(agentDeadline),
      tool: attempt.tool?.slice(0, 64),
      who: this.who?.slice(0, 128),
      lease: this.lease,
      hold: attempt.hold,
      run: attempt.run,
      step: attempt.step,
      reportedWindows: this.reportedWindows,
      workingWindows: this.workingWindows,
    };
  }
}
