// The transport of protocol version 2024-11-05. A session lasts as long as its event stream.
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { JSONRPCMessageSchema } from '@modelcontextprotocol/sdk/types.js';
import type { Request } from 'express';
import type { Session } from '../../session/session.ts';
import { addressOf, allowMethods, HttpError, jsonOf, newRouter, queryOf, textBody } from '../http/app.ts';
import type { AuthenticatedResponse } from '../http/authentication.ts';
import { Clients, type Endpoint, type EndpointOptions, noSuchSession } from '../http/clients.ts';
import { httpFeatures } from './client-features.ts';
import { createServer } from './server.ts';

/** Proxies and Node's own fetch drop a stream that stays silent. */
const KEEP_ALIVE_MS = 15_000;

export function sseEndpoint({ path, authenticate, newSession, limits, log }: EndpointOptions): Endpoint {
  const clients = new Clients<{ transport: SSEServerTransport; session: Session; close(): void }>(limits);

  async function open(request: Request, response: AuthenticatedResponse): Promise<void> {
    const transport = new SSEServerTransport('/messages/', response);
    const { session } = clients.add(transport.sessionId, response, () => {
      const beat = setInterval(() => response.write(': keepalive\n\n'), KEEP_ALIVE_MS);
      return {
        transport,
        session: newSession(),
        close() {
          clearInterval(beat);
          void transport.close();
          this.session.close();
        },
      };
    });
    response.setHeader('x-accel-buffering', 'no').once('close', () => clients.remove(transport.sessionId));
    await createServer(session, log, httpFeatures(addressOf(request)), () => true).connect(transport);
  }

  async function post(request: Request, response: AuthenticatedResponse): Promise<void> {
    const message = JSONRPCMessageSchema.safeParse(jsonOf(request)).data;
    const { transport } = clients.use(queryOf(request).get('sessionId') ?? '', response) ?? noSuchSession();
    if (!message) throw new HttpError(400, 'The body is not a JSON-RPC 2.0 message. Send one at a time.');
    await transport.handleMessage(message);
    response.writeHead(202).end();
  }

  const router = newRouter()
    .all(path, allowMethods('GET'), authenticate, open)
    .all('/messages', allowMethods('POST'), authenticate, textBody(limits.bodyBytes), post);
  return { router, clients };
}
