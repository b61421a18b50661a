// The transport of protocol version 2024-11-05. A session lasts as long as its event stream.
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { JSONRPCMessageSchema } from '@modelcontextprotocol/sdk/types.js';
import { Clients } from '../http/clients.ts';
import { type Exchange, Refusal, readJson } from '../http/exchange.ts';
import type { Session } from '../session.ts';
import { type Endpoint, type EndpointNeeds, noSuchSession } from './endpoint.ts';
import { remoteOffers } from './offers.ts';
import { createServer } from './server.ts';

/** Proxies and Node's own fetch drop a stream that stays silent. */
const KEEP_ALIVE_MS = 15_000;

export function sseEndpoint({ newSession, bounds, log }: EndpointNeeds): Endpoint {
  const clients = new Clients<{ transport: SSEServerTransport; session: Session; close(): void }>(bounds);

  async function open({ response, address }: Exchange, credential: string): Promise<void> {
    const transport = new SSEServerTransport('/messages/', response);
    const { session } = clients.add(transport.sessionId, credential, response, () => {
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
    await createServer(session, log, remoteOffers(address), () => true).connect(transport);
  }

  async function post({ request, response, query }: Exchange, credential: string): Promise<void> {
    const message = JSONRPCMessageSchema.safeParse(await readJson(request, bounds.bodyBytes)).data;
    const { transport } = clients.use(query.get('sessionId') ?? '', credential, response) ?? noSuchSession();
    if (!message) throw new Refusal(400, 'The body is not a JSON-RPC 2.0 message. Send one at a time.');
    await transport.handleMessage(message);
    response.writeHead(202).end();
  }

  return {
    path: '/sse',
    clients,
    routes: [
      { method: 'GET', path: '/sse', access: 'authenticated', handle: open },
      { method: 'POST', path: '/messages', access: 'authenticated', handle: post },
    ],
  };
}
