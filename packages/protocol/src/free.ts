import { MessageChannel, type MessagePort } from 'node:worker_threads';

/** Anything smaller may share its memory with other buffers, and is not worth the trouble. */
const SMALLEST = 256 * 1024;

let nowhere: MessagePort | undefined;

/**
 * Frees the whole of the memory that some bytes lie in, if it is large. The collector would let dozens of megabytes of
 * pictures or of a transfer's frames pile up, and then make a full collection.
 */
export function free({ buffer, length }: Uint8Array): void {
  if (length < SMALLEST || !(buffer instanceof ArrayBuffer)) return;
  if (!nowhere) (nowhere = new MessageChannel().port1).close();
  nowhere.postMessage(undefined, [buffer]);
}
