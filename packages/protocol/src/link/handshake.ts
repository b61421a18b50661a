import { once } from 'node:events';
import { hostname, release } from 'node:os';
import type { Duplex } from 'node:stream';
import { WebSocket } from 'ws';
import { Fault } from '../model/faults.ts';
import { Channel, SOCKET_OPTIONS } from './channel.ts';
import { Connection } from './connection.ts';
import { type Frame, type ServerProcess, VERSIONS } from './frames.ts';
import type { Timing } from './limits.ts';

export interface HandshakeOptions {
  software: string;
  timing: Timing;
}

function origin(): ServerProcess {
  const windowsMachine = process.platform === 'win32' ? hostname() : undefined;
  // An MCP client may start the server without WSL's variables, but the kernel still names itself.
  const wsl = process.env.WSL_DISTRO_NAME !== undefined || /microsoft/i.test(release());
  return { windowsMachine, pid: process.pid, wsl };
}

/** Opens the WebSocket and agrees on a version, over a stream that is already authenticated. */
export async function handshake(stream: Duplex, { software, timing }: HandshakeOptions): Promise<Connection> {
  // Masking protects proxies from scripts in browsers. Inside TLS none sees a frame, and a zero mask costs nothing.
  const generateMask = (mask: Buffer): void => void mask.fill(0);
  const socket = new WebSocket('ws://deskwire/', { ...SOCKET_OPTIONS, generateMask, createConnection: () => stream });
  await once(socket, 'open');
  const channel = new Channel(socket, timing);
  const asked = performance.now();
  const welcome = await new Promise<Frame>((resolve, reject) => {
    channel.once('frame', resolve).once('close', (reason) => reject(new Error(reason)));
    channel.send({ t: 'hello', versions: [...VERSIONS], software, capabilities: [], origin: origin() });
  });
  if (welcome.t !== 'welcome') throw new Error('the first frame was not welcome');
  if (welcome.version === undefined || !VERSIONS.includes(welcome.version)) {
    throw new Fault('incompatible', { agent: welcome.versions, server: [...VERSIONS] });
  }
  return new Connection(channel, welcome, asked);
}

/** Gives up on `work` with the error from `late` after `ms`, or as `cancelled` when the signal aborts. */
export async function within<T>(work: Promise<T>, ms: number, signal: AbortSignal, late: () => Error): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  try {
    const overdue = new Promise<never>((_, reject) => (timer = setTimeout(() => reject(late()), ms)));
    return await unlessAborted(Promise.race([work, overdue]), signal);
  } finally {
    clearTimeout(timer);
  }
}

export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const cancel = (): void => reject(new Fault('cancelled', {}));
    if (signal?.aborted) cancel();
    signal?.addEventListener('abort', cancel);
    void work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', cancel));
  });
}
