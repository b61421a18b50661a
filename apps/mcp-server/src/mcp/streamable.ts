import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { isInitializeRequest, SUPPORTED_PROTOCOL_VERSIONS } from '@modelcontextprotocol/sdk/types.js';
import { Clients } from '../http/clients.ts';
import { type Exchange, Refusal, readJson } from '../http/exchange.ts';
import { newSecret } from '../http/secrets.ts';
import type { Session } from '../session.ts';
import { Calls } from './calls.ts';
import { type Endpoint, type EndpointNeeds, noSuchSession } from './endpoint.ts';
import { remoteOffers } from './offers.ts';
import { createServer } from './server.ts';

const path = '/mcp';

class Client {
  readonly calls = new Calls();

  constructor(readonly session: Session) {}

  close(): void {
    this.calls.close();
    this.session.close();
  }
}

class SessionClient extends Client {
  readonly transport: StreamableHTTPServerTransport;
  /** Its open streams for what the server says between calls. */
  streams = 0;

  constructor(session: Session, id: string) {
    super(session);
    this.transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => id });
  }

  override close(): void {
    super.close();
    void this.transport.close();
  }
}

export function streamableEndpoint({ newSession, bounds, log }: EndpointNeeds): Endpoint {
  const clients = new Clients<SessionClient>(bounds);

  function sessionOf({ request, response }: Exchange, credential: string): { id: string; client: SessionClient } {
    const id = request.headers['mcp-session-id'];
    if (typeof id !== 'string')
      throw new Refusal(
        400,
        'There is no Mcp-Session-Id header. Send initialize first, or start the server with --stateless-http.',
      );
    const version = request.headers['mcp-protocol-version'];
    if (version !== undefined && !SUPPORTED_PROTOCOL_VERSIONS.includes(String(version)))
      throw new Refusal(
        400,
        `MCP-Protocol-Version is none of ${SUPPORTED_PROTOCOL_VERSIONS.join(', ')}. Send the one that was agreed.`,
      );
    return { id, client: clients.use(id, credential, response) ?? noSuchSession() };
  }

  async function begin(exchange: Exchange, credential: string, body: unknown): Promise<void> {
    const id = newSecret();
    const client = clients.add(id, credential, exchange.response, () => new SessionClient(newSession(), id));
    await createServer(client.session, log, remoteOffers(exchange.address), () => client.streams > 0).connect(
      client.transport,
    );
    await client.calls.post(client.transport, exchange, body);
    if (client.transport.sessionId === undefined) clients.remove(id);
  }

  async function post(exchange: Exchange, credential: string): Promise<void> {
    const body = await readJson(exchange.request, bounds.bodyBytes);
    // Some clients start afresh with the id of the session that they lost.
    if (isInitializeRequest(body)) return begin(exchange, credential, body);
    const { calls, transport } = sessionOf(exchange, credential).client;
    await calls.post(transport, exchange, body);
  }

  function listen(exchange: Exchange, credential: string): Promise<void> {
    const { request, response } = exchange;
    const { client } = sessionOf(exchange, credential);
    if (!request.headers.accept?.includes('text/event-stream'))
      throw new Refusal(406, 'A GET here opens a stream. Send "Accept: text/event-stream".');
    // The SDK refuses a second stream, which would leave deaf a client whose first has died unnoticed.
    client.transport.closeStandaloneSSEStream();
    client.streams += 1;
    response.once('close', () => (client.streams -= 1));
    return client.transport.handleRequest(request, response);
  }

  function end(exchange: Exchange, credential: string): void {
    clients.remove(sessionOf(exchange, credential).id);
    exchange.response.end();
  }

  return {
    path,
    clients,
    routes: [
      { method: 'POST', path, access: 'authenticated', handle: post },
      { method: 'GET', path, access: 'authenticated', handle: listen },
      { method: 'DELETE', path, access: 'authenticated', handle: end },
    ],
  };
}

/** With no session the client is the credential, so its refs and working window last from call to call. */
export function statelessEndpoint({ newSession, bounds, log }: EndpointNeeds): Endpoint {
  const clients = new Clients<Client>(bounds);

  async function post(exchange: Exchange, credential: string): Promise<void> {
    const { request, response } = exchange;
    const body = await readJson(request, bounds.bodyBytes);
    const { session, calls } =
      clients.use(credential, credential, response) ??
      clients.add(credential, credential, response, () => new Client(newSession()));
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    response.once('close', () => void transport.close());
    await createServer(session, log, remoteOffers(exchange.address)).connect(transport);
    await calls.post(transport, exchange, body);
  }

  return { path, clients, routes: [{ method: 'POST', path, access: 'authenticated', handle: post }] };
}
