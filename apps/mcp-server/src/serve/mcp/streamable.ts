import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { isInitializeRequest, SUPPORTED_PROTOCOL_VERSIONS } from '@modelcontextprotocol/sdk/types.js';
import type { Request } from 'express';
import type { Session } from '../../session/session.ts';
import { addressOf, allowMethods, HttpError, jsonOf, newRouter, textBody } from '../http/app.ts';
import { type AuthenticatedResponse, newSecret } from '../http/authentication.ts';
import { Clients, type Endpoint, type EndpointOptions, noSuchSession } from '../http/clients.ts';
import { Calls } from './calls.ts';
import { httpFeatures } from './client-features.ts';
import { createServer } from './server.ts';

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
  /** This counts the open GET streams, which carry what the server says between calls. */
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

export function streamableEndpoint({ path, authenticate, newSession, limits, log }: EndpointOptions): Endpoint {
  const clients = new Clients<SessionClient>(limits);

  function sessionOf(request: Request, response: AuthenticatedResponse): { id: string; client: SessionClient } {
    const id = request.headers['mcp-session-id'];
    if (typeof id !== 'string')
      throw new HttpError(
        400,
        'There is no Mcp-Session-Id header. Send initialize first, or start the server with --stateless-http.',
      );
    const version = request.headers['mcp-protocol-version'];
    if (version !== undefined && !SUPPORTED_PROTOCOL_VERSIONS.includes(String(version)))
      throw new HttpError(
        400,
        `MCP-Protocol-Version is none of ${SUPPORTED_PROTOCOL_VERSIONS.join(', ')}. Send the one that was agreed.`,
      );
    return { id, client: clients.use(id, response) ?? noSuchSession() };
  }

  async function begin(request: Request, response: AuthenticatedResponse, body: unknown): Promise<void> {
    const id = newSecret();
    const client = clients.add(id, response, () => new SessionClient(newSession(), id));
    await createServer(client.session, log, httpFeatures(addressOf(request)), () => client.streams > 0).connect(
      client.transport,
    );
    await client.calls.post(client.transport, response, body);
    if (client.transport.sessionId === undefined) clients.remove(id);
  }

  async function post(request: Request, response: AuthenticatedResponse): Promise<void> {
    const body = jsonOf(request);
    // Some clients start afresh with the id of the session that they lost.
    if (isInitializeRequest(body)) return begin(request, response, body);
    const { calls, transport } = sessionOf(request, response).client;
    await calls.post(transport, response, body);
  }

  function listen(request: Request, response: AuthenticatedResponse): Promise<void> {
    const { client } = sessionOf(request, response);
    if (!request.headers.accept?.includes('text/event-stream'))
      throw new HttpError(406, 'A GET here opens a stream. Send "Accept: text/event-stream".');
    // The SDK refuses a second stream, which would leave deaf a client whose first has died unnoticed.
    client.transport.closeStandaloneSSEStream();
    client.streams += 1;
    response.once('close', () => (client.streams -= 1));
    return client.transport.handleRequest(request, response);
  }

  function end(request: Request, response: AuthenticatedResponse): void {
    clients.remove(sessionOf(request, response).id);
    response.end();
  }

  const router = newRouter().all(path, allowMethods('POST', 'GET', 'DELETE'), authenticate);
  router.route(path).post(textBody(limits.bodyBytes), post).get(listen).delete(end);
  return { router, clients };
}

/** With no session the client is the credential, so its refs and working window last from call to call. */
export function statelessEndpoint({ path, authenticate, newSession, limits, log }: EndpointOptions): Endpoint {
  const clients = new Clients<Client>(limits);

  async function post(request: Request, response: AuthenticatedResponse): Promise<void> {
    const { credential } = response.locals;
    const body = jsonOf(request);
    const { session, calls } =
      clients.use(credential, response) ?? clients.add(credential, response, () => new Client(newSession()));
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    response.once('close', () => void transport.close());
    await createServer(session, log, httpFeatures(addressOf(request))).connect(transport);
    await calls.post(transport, response, body);
  }

  const router = newRouter().all(path, allowMethods('POST'), authenticate, textBody(limits.bodyBytes), post);
  return { router, clients };
}
