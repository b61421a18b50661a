// The agent's end of one link: it runs calls, and answers for calls that an earlier link started.
import { z } from 'zod';
import type { Effect } from '../model/desktop.ts';
import { Fault } from '../model/faults.ts';
import { isMethod, type MethodName, type Params, type Result, schemas } from '../model/methods.ts';
import type { CallRegistry, Entry } from './call-registry.ts';
import type { Channel } from './channel.ts';
import type { Frame, FrameOf, Progress, WorkingWindows } from './frames.ts';
import { LIMITS } from './limits.ts';

type Labels = Pick<FrameOf<'call'>, 'tool' | 'who' | 'lease' | 'hold' | 'run' | 'step' | 'reportedWindows'>;

export interface Call extends Readonly<Labels> {
  /** Identifies the client, and is unique across all keys. */
  readonly client: string;
  /** The name of the key that the link was made with. */
  readonly key: string;
  /** Aborts with a `timeout` or `cancelled` fault. A handler must end soon after. */
  readonly signal: AbortSignal;
  /** The deadline is on the clock of `performance.now()`. */
  readonly deadline: number;
  /** The client's working windows, as the server last received them. A handler may replace them. */
  workingWindows: WorkingWindows | undefined;
  progress(progress: Progress): void;
  /** Streams effects to this client, now or after the call. Returns false once its link has closed. */
  notify(effects: Effect[]): boolean;
}

export type Handlers = { [M in MethodName]?: (params: Params<M>, call: Call) => Result<M> | Promise<Result<M>> };

export interface CallRecord {
  key: string;
  method: string;
  ms: number;
  fault: Fault | undefined;
}

interface Options {
  channel: Channel;
  keyName: string;
  handlers: Handlers;
  registry: CallRegistry;
  /** How long a server that is alive may take to come back for its actions. */
  recallMs: number;
  onCall(record: CallRecord): void;
}

export class Responder {
  private running = 0;
  private readonly observing = new Set<AbortController>();

  constructor(private readonly options: Options) {
    // Actions run on without their link: the server will come back for the result.
    options.channel.once('close', () => {
      for (const controller of this.observing) controller.abort(new Fault('cancelled', {}));
      if (options.channel.closedByPeer) setTimeout(() => this.cancelUnclaimed(), options.recallMs).unref();
    });
  }

  /** Cancels a dead server's actions. After a link that only fell silent they finish, since one may have cut the network. */
  private cancelUnclaimed(): void {
    for (const { channel, controller } of this.options.registry.underWay())
      if (channel === this.options.channel) controller.abort(new Fault('cancelled', {}));
  }

  receive(frame: Frame): void {
    if (frame.t !== 'call' && frame.t !== 'recall' && frame.t !== 'cancel') return;
    const { channel, registry, keyName } = this.options;
    const scopedId = this.scoped(frame.id);
    let entry = registry.find(scopedId);
    if (!entry && frame.t === 'call') {
      this.run(frame, registry.begin(scopedId, keyName, channel)).catch((error: unknown) =>
        channel.close(String(error)),
      );
      return;
    }
    if (!entry) {
      // The call may still be on its way over the old link. Settling its id now keeps it from ever starting.
      entry = registry.begin(scopedId, keyName, channel);
      const fault = new Fault('outcomeUnknown', { why: 'forgotten' }).toWire();
      registry.keep(scopedId, entry, { t: 'reply', id: frame.id, fault });
    }
    if (frame.t === 'cancel') entry.controller.abort(new Fault('cancelled', {}));
    else if (entry.reply) channel.send(entry.reply);
    else entry.channel = channel;
  }

  private scoped(name: string): string {
    return JSON.stringify([this.options.keyName, name]);
  }

  private async run(frame: FrameOf<'call'>, entry: Entry): Promise<void> {
    const { id, method } = frame;
    const { registry, keyName } = this.options;
    const mutating = isMethod(method) && schemas[method].mutating;
    const started = performance.now();
    const call = this.describe(frame, entry, started);
    const expire = (): void => entry.controller.abort(new Fault('timeout', { stage: 'running' }));
    const timer = setTimeout(expire, Math.max(0, call.deadline - started));
    if (!mutating) this.observing.add(entry.controller);
    this.running += 1;

    let result: Record<string, unknown> | undefined;
    let fault: Fault | undefined;
    try {
      if (!isMethod(method)) throw new Fault('unknownMethod', { method });
      if (this.running > LIMITS.callsPerLink)
        throw new Fault('limit', { what: 'calls at once', limit: LIMITS.callsPerLink });
      if (call.deadline <= started) throw new Fault('timeout', { stage: 'queued' });
      result = await this.stream(id, await this.dispatch(method, frame.params, call), call.signal);
    } catch (error) {
      fault = Fault.from(error);
    }
    clearTimeout(timer);
    this.running -= 1;
    this.observing.delete(entry.controller);

    const reply = { t: 'reply', id, result, fault: fault?.toWire(), workingWindows: call.workingWindows } as const;
    if (mutating) registry.keep(this.scoped(id), entry, reply);
    else registry.forget(this.scoped(id));
    entry.channel.send(reply);
    this.options.onCall({ key: keyName, method, ms: performance.now() - started, fault });
  }

  private describe(frame: FrameOf<'call'>, entry: Entry, now: number): Call {
    const {
      t: _tag,
      method: _method,
      params: _params,
      id,
      client,
      deadline,
      timeoutMs,
      workingWindows,
      ...labels
    } = frame;
    return {
      ...labels,
      client: this.scoped(client),
      key: this.options.keyName,
      signal: entry.controller.signal,
      deadline: Math.min(deadline, now + timeoutMs),
      workingWindows,
      progress: (progress) => entry.channel.send({ t: 'progress', id, progress }),
      notify: (effects) => {
        entry.channel.send({ t: 'effects', client, effects });
        return entry.channel.open;
      },
    };
  }

  private async dispatch<M extends MethodName>(method: M, raw: unknown, call: Call): Promise<Result<M>> {
    const handler = this.options.handlers[method];
    if (!handler) throw new Fault('unknownMethod', { method });
    const params = schemas[method].params.safeParse(raw);
    if (!params.success) throw new Fault('badParams', { detail: z.prettifyError(params.error).slice(0, 500) });
    return handler(params.data, call);
  }

  /** A result's `bytes` go ahead of it in chunks, so that heartbeats and other replies get in between. */
  private async stream(
    id: string,
    result: Record<string, unknown>,
    signal: AbortSignal,
  ): Promise<Record<string, unknown>> {
    const { bytes, ...rest } = result;
    if (!(bytes instanceof Uint8Array)) return result;
    for (let at = 0; at < bytes.length; at += LIMITS.chunkBytes) {
      signal.throwIfAborted();
      await this.options.channel.write({ t: 'chunk', id, bytes: bytes.subarray(at, at + LIMITS.chunkBytes) });
    }
    return rest;
  }
}
