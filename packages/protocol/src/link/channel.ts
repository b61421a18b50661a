import { EventEmitter } from 'node:events';
import type { WebSocket } from 'ws';
import { decodeFrame, encodeFrame } from './codec.ts';
import type { Frame } from './frames.ts';
import { LIMITS, type Timing } from './limits.ts';

export const SOCKET_OPTIONS = { maxPayload: LIMITS.frameBytes, perMessageDeflate: false } as const;

/** A peer that reads nothing is dropped before it can make this side hold more than this for it. */
const MAX_UNSENT_BYTES = 32 * 1024 * 1024;

/** Validated frames over one authenticated WebSocket, with heartbeats. Anything malformed ends it. */
export class Channel extends EventEmitter<{ frame: [Frame]; close: [reason: string] }> {
  open = true;
  /** The peer closed the socket, as a system does for a process that has died. A failed network is silent instead. */
  closedByPeer = false;
  private missed = 0;
  private readonly heartbeat: NodeJS.Timeout;

  constructor(
    private readonly socket: WebSocket,
    timing: Timing,
  ) {
    super();
    socket.on('message', (data, binary) => this.receive(binary && Buffer.isBuffer(data) ? data : undefined));
    socket.on('error', (error) => this.close(error.message));
    socket.on('close', () => this.close('closed by the peer', true));
    // Counting beats rather than time keeps a pause of this process from being blamed on the peer.
    this.heartbeat = setInterval(() => {
      this.missed += 1;
      if (this.missed > timing.missedHeartbeats) this.close('no heartbeat');
      else this.send({ t: 'ping', sent: performance.now() });
    }, timing.heartbeatMs).unref();
  }

  send(frame: Frame): void {
    void this.write(frame);
  }

  /** Resolves once the frame has left, or never can. */
  write(frame: Frame): Promise<void> {
    const bytes = encodeFrame(frame, borrow);
    if (this.socket.bufferedAmount > MAX_UNSENT_BYTES) this.close('the peer is not reading');
    return new Promise((resolve) => {
      if (!this.open) return resolve();
      this.socket.send(bytes, (error) => {
        if (!error) giveBack(bytes);
        resolve();
      });
    });
  }

  close(reason: string, byPeer = false): void {
    if (!this.open) return;
    this.open = false;
    this.closedByPeer = byPeer;
    clearInterval(this.heartbeat);
    this.socket.terminate();
    this.emit('close', reason);
  }

  private receive(bytes: Buffer | undefined): void {
    if (!this.open) return;
    this.missed = 0;
    let frame: Frame | undefined;
    try {
      if (!bytes) throw new Error('text instead of msgpack');
      frame = decodeFrame(bytes);
    } catch (error) {
      this.close(`bad frame: ${String(error).slice(0, 200)}`);
      return;
    }
    if (frame?.t === 'ping') this.send({ t: 'pong', sent: frame.sent, clock: performance.now() });
    else if (frame) this.emit('frame', frame);
  }
}

// Fresh memory costs a page fault for every 4 KiB, and a transfer would ask for a gigabyte of it. Large frames are
// therefore built in buffers that go round, and that the collector may take back once the transfer is over.
const SMALLEST = 256 * 1024;
const STEP = 64 * 1024;
const KEPT = 8;

const spare: WeakRef<ArrayBufferLike>[] = [];

export function borrow(length: number): Buffer {
  if (length < SMALLEST) return Buffer.allocUnsafe(length);
  const memory = spare.pop()?.deref();
  const fits = memory !== undefined && memory.byteLength >= length;
  return Buffer.from(fits ? memory : new ArrayBuffer(length + STEP), 0, length);
}

/** Nothing may use the buffer afterwards. */
export function giveBack({ buffer, length }: Buffer): void {
  if (length >= SMALLEST && spare.length < KEPT) spare.push(new WeakRef(buffer));
}
