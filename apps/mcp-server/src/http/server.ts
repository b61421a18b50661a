import { formatAddress } from '@deskwire/protocol';
import type { Log } from '@deskwire/runtime/log';
import { SetupError } from '@deskwire/runtime/text-file';
import type { HttpSettings } from '../config/http-settings.ts';
import type { Hosts } from '../hosts/hosts.ts';
import { sseEndpoint } from '../mcp/sse.ts';
import { statelessEndpoint, streamableEndpoint } from '../mcp/streamable.ts';
import type { Session } from '../session.ts';
import { isLoopback } from './addresses.ts';
import { Attempts } from './attempts.ts';
import { credentialOf } from './credentials.ts';
import { Gate } from './gate.ts';
import { type Bounds, LIMITS } from './limits.ts';
import { bindAddresses, HttpListener } from './listener.ts';
import { Grants } from './oauth/grants.ts';
import { oauthRoutes } from './oauth/routes.ts';
import { operations } from './operations.ts';
import { router } from './router.ts';
import { type Identity, readIdentity } from './tls.ts';

const SWEEP_MS = 60_000;
const SHORT_SECRET = 16;

export interface HttpServer {
  /** Of the MCP endpoint, with the real port. */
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

export async function startHttp(
  http: HttpSettings,
  hosts: Hosts,
  openSession: () => Session,
  log: Log,
  bounds: Bounds = { ...LIMITS, now: Date.now },
): Promise<HttpServer> {
  const addresses = await bindAddresses(http.host);
  const exposed = !addresses.every(isLoopback);
  if (exposed && http.authKey === undefined && !http.oauth && !http.allowInsecureRemote)
    throw new SetupError(
      `Refusing to listen on ${http.host} without authentication: anyone on the network could operate the desktop. ` +
        'Run "deskwire auth", or give --auth-key or an OAuth client. --allow-insecure-remote accepts the risk.',
    );
  const identity = http.tls && readIdentity(http.tls);

  const monitor = operations(hosts, (): number => mcp.clients.size);
  const newSession = (): Session => openSession().on('call', (call) => monitor.record(call));
  const streamable = http.stateless ? statelessEndpoint : streamableEndpoint;
  const mcp = (http.transport === 'sse' ? sseEndpoint : streamable)({ newSession, bounds, log });
  const endpoint = mcp.path;
  const attempts = new Attempts(bounds);
  const oauth = http.oauth && { client: http.oauth, grants: new Grants(bounds), formBytes: bounds.formBytes };
  const accepted = { key: http.authKey, grants: oauth?.grants, attempts, endpoint };
  const handle = router({
    gate: new Gate(http, exposed, identity?.certificate),
    routes: [...mcp.routes, ...monitor.routes, ...(oauth ? oauthRoutes({ ...oauth, attempts, endpoint }) : [])],
    authenticate: (exchange) => credentialOf(exchange, accepted),
    hint: `This server speaks MCP over ${http.transport} at ${endpoint}.`,
    bounds,
    log,
  });

  const listener = new HttpListener(handle, identity, bounds, log);
  const port = await listener.listen(addresses, http.port);
  for (const risk of risks(http, exposed, identity)) log.warn(risk);
  const sweeper = setInterval(() => mcp.clients.sweep(), SWEEP_MS).unref();
  return {
    url: `${identity ? 'https' : 'http'}://${formatAddress({ host: http.host, port })}${endpoint}`,
    port,
    async close() {
      clearInterval(sweeper);
      mcp.clients.close();
      await listener.close();
    },
  };
}
