// OAuth 2.1 for one preconfigured client. There is no consent page, because there are no users to tell apart: a code
// is worth nothing without the client's secret. @node-oauth/oauth2-server does not fit, because it treats a client that
// uses PKCE as one that needs no secret, and has no discovery, resource indicators or revocation on a replayed code.
import { unescape } from 'node:querystring';
import type { Request, Response, Router } from 'express';
import { z } from 'zod';
import { hostNameOf, isLoopback } from '../../../config/addresses.ts';
import { addressOf, allowMethods, isJson, jsonOf, newRouter, originOf, queryOf, textBody } from '../app.ts';
import { type FailedAttempts, RESOURCE_METADATA, sameSecret } from '../authentication.ts';
import type { Limits } from '../limits.ts';
import { type Grants, OAuthError, type Tokens } from './grants.ts';

interface OAuthOptions {
  client: { id: string; secret: string };
  grants: Grants;
  attempts: FailedAttempts;
  mcpPath: string;
  limits: Limits;
}

function required(params: URLSearchParams, name: string): string {
  const [value, again] = params.getAll(name);
  if (value && again === undefined) return value;
  throw new OAuthError('invalid_request', `Send ${name} exactly once.`);
}

function checkResource(params: URLSearchParams, origin: string, mcpPath: string): void {
  const ours = (resource: string): boolean =>
    URL.canParse(resource) && [origin, origin + mcpPath].includes(new URL(resource).href.replace(/\/$/, ''));
  if (!params.getAll('resource').every(ours))
    throw new OAuthError('invalid_target', `This server gives tokens for itself only. Use ${origin}${mcpPath}.`);
}

function loopbackUrl(text: string): URL {
  const url = URL.canParse(text) && !text.includes('#') ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password && isLoopback(hostNameOf(url.host) ?? ''))
    return url;
  throw new OAuthError(
    'invalid_request',
    'redirect_uri must be an http or https URL on localhost, 127.0.0.1 or [::1].',
  );
}

function authorize(request: Request, response: Response, { client, grants, mcpPath }: OAuthOptions): void {
  const [query, address, origin] = [queryOf(request), addressOf(request), originOf(request)];
  if (required(query, 'client_id') !== client.id)
    throw new OAuthError('invalid_client', "client_id is unknown. Use the server's --oauth-client-id.");
  const redirect = required(query, 'redirect_uri');
  const target = loopbackUrl(redirect);
  // Only now is it safe to send errors to the client's own address.
  try {
    if (required(query, 'response_type') !== 'code')
      throw new OAuthError('unsupported_response_type', 'Use response_type=code.');
    const challenge = required(query, 'code_challenge');
    if (query.get('code_challenge_method') !== 'S256' || !/^[\w-]{43}$/.test(challenge))
      throw new OAuthError('invalid_request', 'Use PKCE with code_challenge_method=S256.');
    checkResource(query, origin, mcpPath);
    target.searchParams.set('code', grants.newCode({ address, challenge, redirect }));
  } catch (error) {
    if (!(error instanceof OAuthError)) throw error;
    target.searchParams.set('error', String(error.code));
    target.searchParams.set('error_description', error.message);
  }
  const state = query.get('state');
  if (state !== null) target.searchParams.set('state', state);
  target.searchParams.set('iss', origin);
  response.writeHead(302, { location: target.href }).end();
}

function formOf(request: Request): URLSearchParams {
  if (!isJson(request)) return new URLSearchParams(request.body);
  const fields = z.record(z.string(), z.string()).safeParse(jsonOf(request)).data;
  if (fields) return new URLSearchParams(fields);
  throw new OAuthError('invalid_request', 'Send a form, or a JSON object of strings.');
}

function authenticate(request: Request, form: URLSearchParams, { client, attempts }: OAuthOptions): void {
  const basic = /^Basic +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
  const given = basic
    ? Buffer.from(basic, 'base64').toString()
    : `${form.get('client_id') ?? ''}:${form.get('client_secret') ?? ''}`;
  // The two halves of Basic should be form-encoded, but many clients leave them as they are.
  const readings = basic ? [given, unescape(given.replaceAll('+', ' '))] : [given];
  const isRight = (): boolean => readings.some((reading) => sameSecret(reading, `${client.id}:${client.secret}`));
  if (attempts.check(addressOf(request), given, isRight)) return;
  throw new OAuthError('invalid_client', "The client's id or secret is wrong. Use those of the server.", 401, {
    'www-authenticate': 'Basic realm="deskwire"',
  });
}

function token(request: Request, options: OAuthOptions): Tokens {
  const { grants, mcpPath } = options;
  const form = formOf(request);
  authenticate(request, form, options);
  checkResource(form, originOf(request), mcpPath);
  const kind = required(form, 'grant_type');
  if (kind === 'refresh_token') return grants.refresh(required(form, 'refresh_token'));
  if (kind !== 'authorization_code')
    throw new OAuthError('unsupported_grant_type', 'Use authorization_code or refresh_token.');
  return grants.redeem(required(form, 'code'), required(form, 'code_verifier'), required(form, 'redirect_uri'));
}

export function oauthRouter(options: OAuthOptions): Router {
  const router = newRouter();
  const publish = (path: string, describe: (origin: string) => object): void =>
    void router.all(path, allowMethods('GET'), (request, response) => response.json(describe(originOf(request))));
  for (const path of ['', options.mcpPath])
    publish(RESOURCE_METADATA + path, (origin) => ({
      resource: origin + path,
      resource_name: 'Deskwire',
      authorization_servers: [origin],
      bearer_methods_supported: ['header'],
    }));
  publish('/.well-known/oauth-authorization-server', (origin) => ({
    issuer: origin,
    authorization_endpoint: `${origin}/oauth/authorize`,
    token_endpoint: `${origin}/oauth/token`,
    response_types_supported: ['code'],
    grant_types_supported: ['authorization_code', 'refresh_token'],
    code_challenge_methods_supported: ['S256'],
    token_endpoint_auth_methods_supported: ['client_secret_post', 'client_secret_basic'],
    authorization_response_iss_parameter_supported: true,
  }));
  router.all('/oauth/authorize', allowMethods('GET'), (request, response) => authorize(request, response, options));
  router.all('/oauth/token', allowMethods('POST'), textBody(options.limits.formBytes), (request, response) =>
    response.json(token(request, options)),
  );
  return router.all('/oauth/register', allowMethods('POST'), () => {
    throw new OAuthError('access_denied', "Registration is closed. Give the client the server's id and secret.", 403);
  });
}
