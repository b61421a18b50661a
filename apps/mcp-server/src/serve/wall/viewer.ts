// One open page. It has a pump for each picture that it shows, and a pump asks its agent for the next picture only
// when the page has drawn the last. So a slow page skips pictures, and holds up nobody else.
import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Fault, type FrameSize } from '@deskwire/protocol';
import type { Log } from '@deskwire/runtime/log';
import type { RawData, WebSocket } from 'ws';
import { z } from 'zod';
import { parseJson } from '../../tools/arguments.ts';
import type { Audience, Board } from './board.ts';
import { CLOSED, type FromPage, type ToPage, WALL_LIMITS } from './messages.ts';
import type { Monitor } from './monitor.ts';

const WAIT_MS = 20_000;
const POLL_TIMEOUT_MS = WAIT_MS + 15_000;
const SWITCH_TIMEOUT_MS = 15_000;
const RETRY_MS = 1000;
/** Lets a burst of calls arrive as one message. */
const GATHER_MS = 100;
const UNSENT_BYTES = 32 * 1024 * 1024;

const host = z.string().max(128);
const Message: z.ZodType<FromPage> = z.discriminatedUnion('t', [
  z.object({
    t: z.literal('view'),
    tiles: z.array(host).max(WALL_LIMITS.tiles),
    open: host.optional(),
    visible: z.boolean(),
  }),
  z.object({ t: z.literal('shown'), host }),
  z.object({ t: z.literal('switch'), host, pause: z.boolean() }),
]);

type Kind = FrameSize | 'entries';

function parse(data: RawData): FromPage | undefined {
  return Buffer.isBuffer(data) ? Message.safeParse(parseJson(data.toString())).data : undefined;
}

export class Viewer implements Audience {
  private wanted = new Map<string, Kind[]>();
  private readonly pumps = new Map<string, { monitor: Monitor; kind: Kind; stop: AbortController }>();
  private readonly drawn = new EventEmitter();
  private rate = { since: 0, messages: 0 };

  constructor(
    private readonly socket: WebSocket,
    private readonly board: Board,
    private readonly log: Log,
  ) {}

  start(): void {
    const { socket, board } = this;
    socket.on('message', (data) => this.receive(parse(data)));
    socket.once('close', () => {
      this.wanted.clear();
      this.arrangePumps();
      board.leave(this);
    });
    board.join(this);
  }

  shows(name: string): boolean {
    return this.wanted.has(name);
  }

  tell(message: ToPage): void {
    this.send(message);
    if (message.t !== 'host' || this.shows(message.host.name)) this.arrangePumps();
  }

  private send(message: ToPage | Buffer): void {
    if (this.socket.bufferedAmount > UNSENT_BYTES) this.socket.terminate();
    else this.socket.send(Buffer.isBuffer(message) ? message : JSON.stringify(message));
  }

  private receive(message: FromPage | undefined): void {
    if (this.socket.readyState !== this.socket.OPEN) return;
    if (performance.now() - this.rate.since > 1000) this.rate = { since: performance.now(), messages: 0 };
    if (++this.rate.messages > WALL_LIMITS.messagesPerSecond)
      return this.socket.close(CLOSED.badMessage, `More than ${WALL_LIMITS.messagesPerSecond} messages in a second.`);
    if (!message) return this.socket.close(CLOSED.badMessage, 'That is not a message of the wall.');
    if (message.t === 'view') this.show(message);
    else if (message.t === 'shown') this.drawn.emit(`shown ${message.host}`);
    else void this.flip(message.host, message.pause);
  }

  private show({ tiles, open, visible }: Extract<FromPage, { t: 'view' }>): void {
    const before = this.wanted;
    this.wanted = new Map(visible ? tiles.map((name) => [name, ['tile']]) : []);
    if (open !== undefined) this.wanted.set(open, visible ? ['full', 'entries'] : ['entries']);
    for (const name of this.wanted.keys()) if (!before.has(name)) this.board.monitors.get(name)?.wake();
    this.arrangePumps();
  }

  private async flip(name: string, pause: boolean): Promise<void> {
    const monitor = this.board.monitors.get(name);
    let problem = monitor ? undefined : 'That host is no longer in the config.';
    try {
      await monitor?.caller.call(pause ? 'control.pause' : 'control.resume', {}, { timeoutMs: SWITCH_TIMEOUT_MS });
      await monitor?.refresh();
    } catch (error) {
      problem = monitor?.explain(error);
    }
    if (problem === undefined) this.log.info(`${pause ? 'Paused' : 'Resumed'} ${name} from the wall.`);
    this.send({ t: 'switched', host: name, pause, problem });
  }

  private needs({ name, view: { state } }: Monitor, kind: Kind): boolean {
    const possible = kind === 'entries' ? state !== 'offline' && state !== 'connecting' : state === 'usable';
    return possible && (this.wanted.get(name)?.includes(kind) ?? false);
  }

  private arrangePumps(): void {
    const { monitors } = this.board;
    for (const [id, { monitor, kind, stop }] of this.pumps) {
      if (monitors.get(monitor.name) === monitor && this.needs(monitor, kind)) continue;
      stop.abort();
      this.pumps.delete(id);
    }
    for (const [name, kinds] of this.wanted) {
      const monitor = monitors.get(name);
      for (const kind of kinds) {
        if (!monitor || !this.needs(monitor, kind) || this.pumps.has(`${kind} ${name}`)) continue;
        const stop = new AbortController();
        this.pumps.set(`${kind} ${name}`, { monitor, kind, stop });
        void this.pump(monitor, kind, stop.signal);
      }
    }
  }

  private async pump(monitor: Monitor, kind: Kind, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      try {
        await (kind === 'entries' ? this.entries(monitor, signal) : this.pictures(monitor, kind, signal));
      } catch (error) {
        if (signal.aborted) return;
        const what = kind === 'entries' ? kind : 'picture';
        // These errors show in the host's state, so the page needs no message for them.
        if (['HostUnreachable', 'DesktopUnavailable', 'Timeout'].includes(Fault.from(error).code)) monitor.wake();
        else this.send({ t: 'withheld', host: monitor.name, what, problem: monitor.explain(error) });
        await sleep(RETRY_MS, undefined, { signal }).catch(() => undefined);
      }
    }
  }

  private async pictures({ name, caller }: Monitor, size: FrameSize, signal: AbortSignal): Promise<never> {
    const options = { timeoutMs: POLL_TIMEOUT_MS, signal };
    for (let seen: string | undefined; ; ) {
      const { picture, bytes } = await caller.call('watch.frame', { size, seen, waitMs: WAIT_MS }, options);
      signal.throwIfAborted();
      seen = picture;
      if (!bytes) continue;
      this.send(Buffer.concat([Buffer.from(`${name}\0`), bytes]));
      await once(this.drawn, `shown ${name}`, { signal });
    }
  }

  private async entries({ name, caller }: Monitor, signal: AbortSignal): Promise<never> {
    const options = { timeoutMs: POLL_TIMEOUT_MS, signal };
    for (let cursor: string | undefined; ; ) {
      const { entries, fresh, ...next } = await caller.call('watch.entries', { cursor, waitMs: WAIT_MS }, options);
      signal.throwIfAborted();
      cursor = next.cursor;
      if (fresh || entries.length > 0) this.send({ t: 'entries', host: name, entries, fresh });
      await sleep(GATHER_MS, undefined, { signal });
    }
  }
}
