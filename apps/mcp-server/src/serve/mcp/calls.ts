// The requests that one client has under way over Streamable HTTP. The SDK lets a request run on when its connection
// drops, keeps the stream of a cancelled one open for ever, and with no session cannot match a cancellation at all.
import type { ServerResponse } from 'node:http';
import type { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { ErrorCode, type RequestId } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';

const CANCELLED = 'notifications/cancelled';
const Id = z.union([z.string(), z.number()]);
const Envelope = z.object({
  method: z.string(),
  id: Id.optional(),
  params: z.object({ requestId: z.unknown().optional() }).optional(),
});

interface Post {
  transport: StreamableHTTPServerTransport;
  ids: RequestId[];
}

function stop({ transport }: Post, id: RequestId, why: string): void {
  transport.onmessage?.({ jsonrpc: '2.0', method: CANCELLED, params: { requestId: id } });
  // Only an answer makes the transport forget the request, whether or not anyone is left to read it.
  const error = { code: ErrorCode.ConnectionClosed, message: `${why} It may have been carried out in part.` };
  transport.send({ jsonrpc: '2.0', id, error }).catch(() => undefined);
}

export class Calls {
  private readonly posts = new Set<Post>();

  async post(transport: StreamableHTTPServerTransport, response: ServerResponse, body: unknown): Promise<void> {
    if (response.closed) return;
    const messages = [body].flat().flatMap((message) => Envelope.safeParse(message).data ?? []);
    for (const { method, params } of messages) if (method === CANCELLED) this.cancel(params?.requestId);
    const post = { transport, ids: messages.flatMap(({ id }) => id ?? []) };
    this.posts.add(post);
    response.once('close', () => {
      this.posts.delete(post);
      // Streams cannot be resumed, so nobody would ever learn what the call did.
      if (!response.writableEnded) for (const id of post.ids) stop(post, id, 'The connection dropped.');
    });
    await transport.handleRequest(response.req, response, body);
  }

  /** Answers each one, so that no client is left waiting. */
  close(): void {
    for (const post of this.posts) for (const id of post.ids) stop(post, id, 'The session ended during the call.');
  }

  private cancel(wanted: unknown): void {
    for (const post of this.posts) {
      const id = post.ids.find((candidate) => candidate === wanted);
      if (id === undefined) continue;
      // A cancelled request gets no answer. With no session, though, the id may also be that of another program.
      if (post.transport.sessionId !== undefined && post.ids.length === 1) post.transport.closeSSEStream(id);
      stop(post, id, 'The call was cancelled.');
    }
  }
}
