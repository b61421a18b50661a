// The session lives in a thread of its own. That thread holds the process only while a call is under way, and a test's
// fake timers and mocks do not reach the link's heartbeats and deadlines.
import { join } from 'node:path';
import { SHARE_ENV, Worker } from 'node:worker_threads';
import { ToolError } from '../../replies/reply.ts';
import type { Client, ConnectOptions } from './api.ts';
import { createDesktop, TOOL_ERRORS, toPublic } from './desktop.ts';
import { type Message, Peer } from '@deskwire/runtime/rpc';
import type { SessionHandlers } from './session-thread.ts';

export async function connect(options: ConnectOptions = {}): Promise<Client> {
  const worker = new Worker(join(import.meta.dirname, 'client-worker.js'), { env: SHARE_ENV, execArgv: [] });
  // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a worker has no origin
  const peer = new Peer<SessionHandlers>((message) => worker.postMessage(message), {}, TOOL_ERRORS);
  const lost = (why: string): void =>
    void peer.end(new ToolError('InternalError', `the client ended (${why}). Connect again.`));
  worker.on('message', (message: Message) => peer.receive(message));
  worker.on('error', (error) => lost(String(error))).on('exit', (status) => lost(`status ${status}`));

  async function awake<T>(work: Promise<T>): Promise<T> {
    worker.ref();
    try {
      return await work;
    } finally {
      if (peer.idle && !closing) worker.unref();
    }
  }

  let closing: Promise<void> | undefined;
  async function end(): Promise<void> {
    await awake(peer.ask('close', undefined)).catch(() => undefined);
    await worker.terminate();
  }
  const close = (): Promise<void> => (closing ??= end());

  try {
    const { signal, ...where } = typeof options === 'string' ? { host: options, signal: undefined } : options;
    const desktop = createDesktop(await awake(peer.ask('open', where, { signal })), (request, signal) => {
      if (closing) throw new ToolError('Cancelled', 'this client has been closed. Connect again.');
      return awake(peer.ask('run', request, { signal }));
    });
    return { ...desktop, close, [Symbol.asyncDispose]: close };
  } catch (error) {
    await close();
    throw toPublic(error);
  }
}
