// Requests that can be cancelled, in both directions between two threads or processes of one build.
import type { ErrorCode } from '@deskwire/protocol';
import { invalid, ToolError } from '../../replies/reply.ts';

export type Handlers = Record<string, (params: never, signal: AbortSignal) => unknown>;

export type Message = { id: number } & (
  | { kind: 'ask'; method: string; params: never }
  | { kind: 'cancel' }
  | { kind: 'answer'; result: never }
  | { kind: 'refusal'; code: ErrorCode; message: string }
);

export class Peer<Theirs extends Handlers> {
  private readonly waiting = new Map<number, { resolve(result: never): void; reject(error: ToolError): void }>();
  private readonly running = new Map<number, AbortController>();
  private asked = 0;
  private ended: ToolError | undefined;

  constructor(
    private readonly send: (message: object) => void,
    private readonly handlers: Handlers,
  ) {}

  get idle(): boolean {
    return this.waiting.size === 0;
  }

  /** It rejects with a `ToolError`. A request that is cancelled is still answered by the other side. */
  async ask<Method extends keyof Theirs>(
    method: Method,
    params: Parameters<Theirs[Method]>[0],
    signal?: AbortSignal,
  ): Promise<Awaited<ReturnType<Theirs[Method]>>> {
    if (this.ended) throw this.ended;
    if (signal?.aborted) throw new ToolError('Cancelled', 'the call was cancelled before it started.');
    const id = this.asked++;
    try {
      this.send({ id, kind: 'ask', method, params });
    } catch {
      throw invalid('an argument is not plain data. Pass text, numbers, booleans, lists and objects of them.');
    }
    // Node prints a warning when many requests listen to one signal.
    const own = AbortSignal.any(signal ? [signal] : []);
    const cancel = (): void => this.send({ id, kind: 'cancel' });
    own.addEventListener('abort', cancel);
    try {
      return await new Promise<never>((resolve, reject) => this.waiting.set(id, { resolve, reject }));
    } finally {
      this.waiting.delete(id);
      own.removeEventListener('abort', cancel);
    }
  }

  /** What is not a message is ignored, since a plugin's libraries may use `process.send` too. */
  receive(message: Message | null): void {
    if (message?.kind === 'ask') void this.answer(message);
    else if (message?.kind === 'cancel') this.running.get(message.id)?.abort();
    else if (message?.kind === 'answer') this.waiting.get(message.id)?.resolve(message.result);
    else if (message?.kind === 'refusal')
      this.waiting.get(message.id)?.reject(new ToolError(message.code, message.message));
  }

  /** The other side is gone. */
  end(why: ToolError): void {
    this.ended ??= why;
    for (const request of this.waiting.values()) request.reject(this.ended);
    for (const work of this.running.values()) work.abort();
  }

  private async answer({ id, method, params }: Message & { kind: 'ask' }): Promise<void> {
    const work = new AbortController();
    this.running.set(id, work);
    try {
      this.send({ id, kind: 'answer', result: await this.handlers[method]?.(params, work.signal) });
    } catch (error) {
      const { code, message } = error instanceof ToolError ? error : { code: 'InternalError', message: String(error) };
      this.send({ id, kind: 'refusal', code, message });
    } finally {
      this.running.delete(id);
    }
  }
}
