// Requests that can be cancelled, in both directions between two threads or processes of one build.
import type { ChildProcess } from 'node:child_process';

/** A handler may send notes while it works, which reach the asker's `onNote` in order. */
export type Handlers = Record<string, (params: never, signal: AbortSignal, note: (note: unknown) => void) => unknown>;

export type Message = { id: number } & (
  | { kind: 'ask'; method: string; params: never }
  | { kind: 'cancel' | 'note' | 'answer' | 'refusal'; data: never }
);

/** How one program's errors cross to the other side. */
export interface Errors {
  encode(error: unknown): unknown;
  decode(data: never): Error;
  /** Returns the error for a request that was cancelled before it was sent. */
  neverSent(signal: AbortSignal): Error;
  /** Returns the error for a request whose parameters could not be cloned. */
  unsendable(cause: unknown): Error;
}

export interface AskOptions {
  signal?: AbortSignal | undefined;
  onNote?: ((note: never) => void) | undefined;
}

export class Peer<Theirs extends Handlers> {
  private readonly waiting = new Map<
    number,
    AskOptions & { resolve(result: never): void; reject(error: Error): void }
  >();
  private readonly running = new Map<number, { work: AbortController; done: Promise<void> }>();
  private asked = 0;
  private ended: Error | undefined;

  constructor(
    private readonly send: (message: object) => void,
    private readonly handlers: Handlers,
    private readonly errors: Errors,
  ) {}

  get idle(): boolean {
    return this.waiting.size === 0;
  }

  /** A request that is cancelled is still answered by the other side. */
  async ask<Method extends keyof Theirs>(
    method: Method,
    params: Parameters<Theirs[Method]>[0],
    { signal, onNote }: AskOptions = {},
  ): Promise<Awaited<ReturnType<Theirs[Method]>>> {
    if (this.ended) throw this.ended;
    if (signal?.aborted) throw this.errors.neverSent(signal);
    const id = this.asked++;
    try {
      this.send({ id, kind: 'ask', method, params });
    } catch (error) {
      throw this.errors.unsendable(error);
    }
    // Node prints a warning when many requests listen to one signal.
    const own = AbortSignal.any(signal ? [signal] : []);
    const cancel = (): void => this.send({ id, kind: 'cancel', data: this.errors.encode(own.reason) });
    own.addEventListener('abort', cancel);
    try {
      return await new Promise<never>((resolve, reject) => this.waiting.set(id, { resolve, reject, onNote }));
    } finally {
      this.waiting.delete(id);
      own.removeEventListener('abort', cancel);
    }
  }

  /** Anything that is not a message is ignored, since a plugin's libraries may use `process.send` too. */
  receive(message: Message | null): void {
    if (message?.kind === 'ask') {
      const work = new AbortController();
      const done = this.answer(message, work.signal).finally(() => this.running.delete(message.id));
      this.running.set(message.id, { work, done });
    } else if (message?.kind === 'cancel') this.running.get(message.id)?.work.abort(this.errors.decode(message.data));
    else if (message?.kind === 'note') this.waiting.get(message.id)?.onNote?.(message.data);
    else if (message?.kind === 'answer') this.waiting.get(message.id)?.resolve(message.data);
    else if (message?.kind === 'refusal') this.waiting.get(message.id)?.reject(this.errors.decode(message.data));
  }

  /** Called when the other side has gone. It resolves once the handlers that were running have ended. */
  async end(why: Error): Promise<void> {
    this.ended ??= why;
    for (const request of this.waiting.values()) request.reject(this.ended);
    for (const { work } of this.running.values()) work.abort(this.ended);
    await Promise.all([...this.running.values()].map(({ done }) => done));
  }

  private async answer({ id, method, params }: Message & { kind: 'ask' }, signal: AbortSignal): Promise<void> {
    const note = (data: unknown): void => this.send({ id, kind: 'note', data });
    try {
      this.send({ id, kind: 'answer', data: await this.handlers[method]?.(params, signal, note) });
    } catch (error) {
      this.send({ id, kind: 'refusal', data: this.errors.encode(error) });
    }
  }
}

/** Makes the peer for either end of a child process's IPC channel. */
export function processPeer<Theirs extends Handlers>(
  channel: ChildProcess | NodeJS.Process,
  handlers: Handlers,
  errors: Errors,
): Peer<Theirs> {
  // With a callback, a channel that has closed raises no error. Its owner learns of that from its own events.
  const peer = new Peer<Theirs>((message) => channel.send?.(message, undefined, {}, () => undefined), handlers, errors);
  channel.on('message', (message: Message) => peer.receive(message));
  return peer;
}

/** A child process that answers requests, and is ended when it is stuck. */
export class SupervisedChild<Theirs extends Handlers> {
  readonly peer: Peer<Theirs>;
  /** Why `kill` was called, if it was. */
  killedFor: string | undefined;
  /** The child has exited, or is about to. */
  ended = false;

  /** `onExit` is called once, with how the process ended. It gives the error with which its open requests fail. */
  constructor(
    readonly process: ChildProcess,
    handlers: Handlers,
    errors: Errors,
    onExit: (how: string) => Error | Promise<Error>,
  ) {
    this.peer = processPeer(process, handlers, errors);
    void new Promise<string>((resolve) => {
      process.on('error', (error) => resolve(error.message));
      process.once('exit', (status, signal) => resolve(signal ?? `status ${status}`));
    }).then(async (how) => {
      this.ended = true;
      return this.peer.end(await onExit(how));
    });
  }

  kill(why: string): void {
    this.killedFor ??= why;
    this.ended = true;
    // The child's exit is what fails its open requests, so this process must stay to see it.
    this.process.ref();
    this.process.kill('SIGKILL');
  }

  /** Kills the process unless the result is disposed of in time. */
  killAfter(ms: number, why: string): Disposable {
    const timer = setTimeout(() => this.kill(why), ms);
    return { [Symbol.dispose]: () => clearTimeout(timer) };
  }
}
