import { parentPort } from 'node:worker_threads';
import { type Message, Peer } from '@deskwire/runtime/rpc';
import { sessionHandlers } from './session-thread.ts';
import { TOOL_ERRORS } from './desktop.ts';

// oxlint-disable-next-line unicorn/require-post-message-target-origin -- a worker has no origin
const peer = new Peer((message) => parentPort?.postMessage(message), sessionHandlers(), TOOL_ERRORS);
parentPort?.on('message', (message: Message) => peer.receive(message));
