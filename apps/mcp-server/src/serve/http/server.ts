import type { Log } from '@deskwire/runtime/log';
import { SetupError } from '@deskwire/runtime/text-file';
import { isLoopback } from '../../config/addresses.ts';
import { type HttpSettings, mcpPathOf, mcpUrl } from '../../config/http-settings.ts';
import type { Hosts } from '../../hosts/hosts.ts';
import type { Session } from '../../session/session.ts';
import { sseEndpoint } from '../mcp/sse.ts';
import { statelessEndpoint, streamableEndpoint } from '../mcp/streamable.ts';
import { allowMethods, createApp, type HttpError, newRouter } from './app.ts';
import { bearerAuth, FailedAttempts } from './authentication.ts';
import { checkAddress, checkHost, checkOrigin } from './guards.ts';
import { type Limits, LIMITS } from './limits.ts';
import { bindAddresses, HttpListener } from './listener.ts';
import { health, metrics } from './monitoring.ts';
import { Grants } from './oauth/grants.ts';
import { oauthRouter } from './oauth/routes.ts';
import { type Identity, readIdentity } from './tls.ts';

const SWEEP_MS = 60_000;
const SHORT_SECRET = 16;

export interface HttpServer {
  /** This is the MCP endpoint's URL, with the port that is really in use. */
  url: string;
  port: number;
  /** Cancels the calls that are under way. */
  close(): Promise<void>;
}

function risks(http: HttpSettings, exposed: boolean, identity: Identity | undefined): string[] {
  const secrets = [http.authKey, http.oauth?.secret].filter((secret) => secret !== undefined);
  const expired = identity && Date.parse(identity.certificate.validTo) < Date.now();
  return [
    secrets.length === 0 &&
      `There is no authentication: ${exposed || http.allowedHosts.length > 0 ? 'anyone who reaches this port' : 'every user of this machine'} can operate the desktop. "deskwire auth" makes a key.`,
    secrets.some(({ length }) => length < SHORT_SECRET) &&
      `A key or secret of under ${SHORT_SECRET} characters can be guessed. Use a longer one.`,
    exposed && !identity && 'Traffic crosses the network unencrypted. "deskwire auth --with-tls" sets up TLS.',
    expired && `The TLS certificate expired on ${identity.certificate.validTo}. Clients will refuse it: renew it.`,
  ].filter((risk) => typeof risk === 'string');
}

/** OAuth's error codes are words and JSON-RPC's are numbers, and each has its own form of body. */
function errorBody(message: string, code: HttpError['code']): object {
  if (typeof code === 'string') return { error: code, error_description: message };
  return { jsonrpc: '2.0', id: null, error: { code, message } };
}

export async function startHttp(
  http: HttpSettings,
  hosts: Hosts,
  openSession: () => Session,
  log: Log,
  limits: Limits = { ...LIMITS, now: Date.now },
): Promise<HttpServer> {
  const addresses = await bindAddresses(http.host);
  const exposed = !addresses.every(isLoopback);
  if (exposed && http.authKey === undefined && !http.oauth && !http.allowInsecureRemote)
    throw new SetupError(
      `Refusing to listen on ${http.host} without authentication: anyone on the network could operate the desktop. ` +
        'Run "deskwire auth", or give --auth-key or an OAuth client. --allow-insecure-remote accepts the risk.',
    );
  const identity = http.tls && readIdentity(http.tls);

  const mcpPath = mcpPathOf(http);
  const attempts = new FailedAttempts(limits);
  const oauth = http.oauth && { client: http.oauth, grants: new Grants(limits), attempts, mcpPath, limits };
  const authenticate = bearerAuth({ key: http.authKey, grants: oauth?.grants, attempts, mcpPath });
  const monitor = metrics(hosts, (): number => mcp.clients.size);
  const newSession = (): Session => openSession().on('call', (call) => monitor.record(call));
  const streamable = http.stateless ? statelessEndpoint : streamableEndpoint;
  const endpoint = http.transport === 'sse' ? sseEndpoint : streamable;
  const mcp = endpoint({ path: mcpPath, authenticate, newSession, limits, log });

  const router = newRouter().use(checkAddress(http));
  // A load balancer sends any Host header or none, so the health check comes before that guard.
  router.get('/healthz', health);
  router.use(checkHost(http, exposed, identity?.certificate), checkOrigin(http), mcp.router);
  router.all('/healthz', allowMethods('GET', 'HEAD'));
  router.all('/metrics', allowMethods('GET'), authenticate, monitor.serve);
  if (oauth) router.use(oauthRouter(oauth));
  const hint = `This server speaks MCP over ${http.transport} at ${mcpPath}.`;
  const app = createApp(router, { hint, errorBody, limits, log });

  const listener = new HttpListener({ app, identity, limits, log });
  const port = await listener.listen(addresses, http.port);
  for (const risk of risks(http, exposed, identity)) log.warn(risk);
  const sweeper = setInterval(() => mcp.clients.sweep(), SWEEP_MS).unref();
  return {
    url: mcpUrl({ ...http, port }),
    port,
    async close() {
      clearInterval(sweeper);
      mcp.clients.close();
      await listener.close();
    },
  };
}
