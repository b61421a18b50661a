import { parentPort } from 'node:worker_threads';
import { type Message, Peer } from './peer.ts';
import { sessionHandlers } from './session-thread.ts';

// oxlint-disable-next-line unicorn/require-post-message-target-origin -- a worker has no origin
const peer = new Peer((message) => parentPort?.postMessage(message), sessionHandlers());
parentPort?.on('message', (message: Message) => peer.receive(message));
