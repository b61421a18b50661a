// The checks that every request passes before it is routed. A web page can reach a server on its visitor's machine,
// either openly, which shows in Origin, or by pointing its own name at that machine, which shows in Host.
import type { X509Certificate } from 'node:crypto';
import { isIP } from 'node:net';
import cors from 'cors';
import type { RequestHandler } from 'express';
import { hostNameOf, inRanges, isLoopback, machineNames } from '../../config/addresses.ts';
import type { HttpSettings } from '../../config/http-settings.ts';
import { quote } from '../../replies/text.ts';
import { addressOf, HttpError, originOf } from './app.ts';

export function checkAddress({ ipAllowlist }: HttpSettings): RequestHandler {
  return (request, _response, next) => {
    const address = addressOf(request);
    if (ipAllowlist.length === 0 || inRanges(address, ipAllowlist)) return next();
    throw new HttpError(403, `The address ${address} is not allowed. Add it to the server's --ip-allowlist.`);
  };
}

export function checkHost(http: HttpSettings, exposed: boolean, certificate?: X509Certificate): RequestHandler {
  const names = new Set([hostNameOf(http.host), ...http.allowedHosts, ...(exposed ? machineNames() : [])]);
  // No page can point an IP address elsewhere, and a forwarded port arrives under one that is not this machine's.
  const isOurs = (name: string): boolean =>
    names.has(name) || isLoopback(name) || (isIP(name) === 0 ? certificate?.checkHost(name) !== undefined : exposed);
  return ({ headers: { host = '' } }, _response, next) => {
    const name = hostNameOf(host);
    if (name !== undefined && isOurs(name)) return next();
    throw new HttpError(403, `The host name ${quote(host)} is not allowed. Add it to the server's --allowed-hosts.`);
  };
}

/** Adds CORS headers for a listed origin, and refuses other pages. CORS alone would only hide the response from them. */
export function checkOrigin({ corsOrigins }: HttpSettings): RequestHandler {
  const addCorsHeaders = cors({
    origin: true,
    methods: 'GET, POST, DELETE',
    exposedHeaders: 'Mcp-Session-Id, WWW-Authenticate, Retry-After',
    maxAge: 600,
    preflightContinue: true,
  });
  return (request, response, next) => {
    const { origin, 'sec-fetch-mode': mode, 'sec-fetch-site': site } = request.headers;
    // A browser fetches an image or a script with no Origin.
    if (origin === undefined && mode === 'no-cors' && site?.endsWith('-site'))
      throw new HttpError(403, 'A web page may not embed this server. Connect with an MCP client.');
    if (origin !== undefined && corsOrigins.includes(origin.toLowerCase()))
      return addCorsHeaders(request, response, next);
    if (origin === undefined || origin === originOf(request)) return next();
    throw new HttpError(403, `The origin ${quote(origin)} is not allowed. Add it to the server's --cors-origins.`);
  };
}
