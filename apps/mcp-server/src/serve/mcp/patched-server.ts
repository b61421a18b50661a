// The SDK's server, corrected in two places where it departs from the MCP specification.
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage, RequestId } from '@modelcontextprotocol/sdk/types.js';

export class PatchedServer extends Server {
  /** The SDK ignores the cancellation of a request whose id is 0 or "". */
  private readonly overlooked = new Map<unknown, AbortController>();

  override connect(transport: Transport): Promise<void> {
    // oxlint-disable-next-line unicorn/prefer-add-event-listener -- the SDK has only this property, and calls it first
    transport.onmessage = (message) => this.preview(message);
    return super.connect(transport);
  }

  /** Runs a request's work with a signal that its cancellation does abort. */
  async cancellable<T>(
    { requestId, signal }: { requestId: RequestId; signal: AbortSignal },
    work: (signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    const own = this.overlooked.get(requestId)?.signal;
    const result = await work(own ? AbortSignal.any([signal, own]) : signal);
    // A cancelled request gets no answer.
    return own?.aborted ? new Promise<never>(() => undefined) : result;
  }

  private preview(message: JSONRPCMessage): void {
    if (!('method' in message)) return;
    if ('id' in message) {
      if (!message.id) this.overlooked.set(message.id, new AbortController());
      // A server that offers no tasks must run such a request as a plain one, where the SDK refuses it.
      delete message.params?.task;
    } else if (message.method === 'notifications/cancelled') this.overlooked.get(message.params?.requestId)?.abort();
  }
}
