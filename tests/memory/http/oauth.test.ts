import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { LIMITS } from '@deskwire/mcp-server/serve/http/limits';
import { McpClient } from '@deskwire/testing/testbed/client';
import {
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  SSEClientTransport,
  type StoredOAuthTokens,
  StreamableHTTPClientTransport,
  UnauthorizedError,
} from '@modelcontextprotocol/client';
import { expect } from 'vitest';
import { bearer, type Options, type Served, test, toolCall } from './harness.ts';

const CLIENT = { client_id: 'my client', client_secret: 'a+secret/with:100% signs' };
const OAUTH = { oauthClientId: CLIENT.client_id, oauthClientSecret: CLIENT.client_secret };
const STATELESS = { ...OAUTH, statelessHttp: true };
/** Only ever read from a Location header: nothing connects to it. */
const REDIRECT = 'http://127.0.0.1:1/callback?app=1';
const VERIFIER = 'v'.repeat(43);

async function authorize(served: Served, changes: Record<string, string> = {}, options?: Options) {
  const query = new URLSearchParams({
    response_type: 'code',
    client_id: CLIENT.client_id,
    redirect_uri: REDIRECT,
    code_challenge: createHash('sha256').update(VERIFIER).digest('base64url'),
    code_challenge_method: 'S256',
    ...changes,
  });
  const { status, headers } = await served.send(undefined, {
    path: `/oauth/authorize?${query.toString()}`,
    ...options,
  });
  return { status, sentBack: headers.location && Object.fromEntries(new URL(headers.location).searchParams) };
}

async function newCode(served: Served, options?: Options) {
  return ((await authorize(served, {}, options)).sentBack as { code: string }).code;
}

async function token(served: Served, fields: Record<string, string>, headers = {}) {
  const form = {
    grant_type: 'authorization_code',
    redirect_uri: REDIRECT,
    code_verifier: VERIFIER,
    ...CLIENT,
    ...fields,
  };
  const { status, text } = await served.send(new URLSearchParams(form).toString(), {
    path: '/oauth/token',
    headers: { 'content-type': 'application/x-www-form-urlencoded', authorization: undefined, ...headers },
  });
  return { status, ...JSON.parse(text) };
}

const signIn = async (served: Served) => token(served, { code: await newCode(served) });
const refresh = (served: Served, { refresh_token }: { refresh_token: string }) =>
  token(served, { grant_type: 'refresh_token', refresh_token });
const INVALID_GRANT = { status: 400, error: 'invalid_grant', error_description: expect.any(String) };

test.for(['streamable-http', 'sse'] as const)(
  'over %s, an independent client discovers, authorizes, and refreshes within its session',
  async (transport, { serve, desktop }) => {
    const served = await serve({ ...OAUTH, transport, authKey: undefined });
    const issued: StoredOAuthTokens[] = [];
    const callbacks: URLSearchParams[] = [];
    let verifier = '';
    let discovered: OAuthDiscoveryState | undefined;
    const authProvider: OAuthClientProvider = {
      redirectUrl: REDIRECT,
      clientMetadata: { redirect_uris: [REDIRECT] },
      clientInformation: () => CLIENT,
      tokens: () => issued.at(-1),
      saveTokens: (tokens) => void issued.push(tokens),
      saveCodeVerifier: (made) => void (verifier = made),
      codeVerifier: () => verifier,
      saveDiscoveryState: (state) => void (discovered = state),
      discoveryState: () => discovered,
      async redirectToAuthorization(url) {
        const { headers } = await fetch(url, { redirect: 'manual' });
        callbacks.push(new URL(headers.get('location')!).searchParams);
      },
    };
    const Transport = transport === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport;
    const first = new Transport(new URL(served.url), { authProvider });
    await using stranger = new McpClient();
    await expect(stranger.mcp.connect(first)).rejects.toThrow(UnauthorizedError);
    await first.finishAuth(callbacks[0]!);

    await using client = new McpClient();
    await client.mcp.connect(new Transport(new URL(served.url), { authProvider }));
    await client.ok('Type', { text: 'a' });
    desktop.open('Terminal');
    served.time += LIMITS.accessMs + 1;
    await client.ok('Type', { text: 'b' });
    expect(served.typed).toBe('ab');
    expect([callbacks.length, new Set(issued.map(({ access_token }) => access_token)).size]).toEqual([1, 2]);
  },
);

test('a replayed code fails, and takes back what it gave', async ({ serve }) => {
  const served = await serve(STATELESS);
  const code = await newCode(served);
  const tokens = await token(served, { code });
  await served.expectTyping(200, bearer(tokens.access_token));
  expect(await token(served, { code })).toEqual(INVALID_GRANT);
  await served.expectTyping(401, bearer(tokens.access_token));
  expect(await refresh(served, tokens)).toEqual(INVALID_GRANT);
});

test('a wrong verifier or redirect fails and spends the code, and a late code fails', async ({ serve }) => {
  const served = await serve(STATELESS);
  for (const wrong of [{ code_verifier: 'w'.repeat(43) }, { redirect_uri: 'http://127.0.0.1:2/callback?app=1' }]) {
    const code = await newCode(served);
    expect(await token(served, { code, ...wrong } as Record<string, string>)).toEqual(INVALID_GRANT);
    expect(await token(served, { code })).toEqual(INVALID_GRANT);
    await served.expectTyping(401, bearer(code));
  }
  const code = await newCode(served);
  served.time += LIMITS.codeMs + 1;
  expect(await token(served, { code })).toEqual(INVALID_GRANT);
});

test("a code is worth nothing without the client's secret, and guesses at that are bounded", async ({ serve }) => {
  const served = await serve(STATELESS, { failures: 3 });
  const code = await newCode(served);
  for (const wrong of [{ client_secret: '' }, { client_id: 'other' }])
    expect(await token(served, { code, ...wrong } as Record<string, string>)).toMatchObject({
      status: 401,
      error: 'invalid_client',
    });
  const basic = btoa(Object.values(CLIENT).map(encodeURIComponent).join(':'));
  const tokens = await token(served, { code, client_secret: '' }, { authorization: `Basic ${basic}` });
  expect((await token(served, { client_secret: 'third' })).status).toBe(401);
  expect((await refresh(served, tokens)).status).toBe(429);
  await served.expectTyping(200, bearer(tokens.access_token));
});

test('codes go only to loopback, and only with PKCE', async ({ serve }) => {
  const served = await serve(OAUTH);
  for (const redirect_uri of [
    'https://other.example/',
    'http://localhost.other.example/',
    'http://localhost@other.example/',
    'http://127.0.0.1/#part',
    'app://localhost/',
    '',
  ])
    expect(await authorize(served, { redirect_uri })).toEqual({ status: 400 });
  expect(await authorize(served, { client_id: 'other' })).toEqual({ status: 400 });
  const back = { app: '1', state: 'a&b=c é', iss: new URL(served.url).origin };
  for (const [name, value, error] of [
    ['code_challenge', '', 'invalid_request'],
    ['code_challenge_method', 'plain', 'invalid_request'],
    ['response_type', 'token', 'unsupported_response_type'],
    ['resource', 'https://other.example/mcp', 'invalid_target'],
  ] as const) {
    const { sentBack } = await authorize(served, { [name]: value, state: back.state });
    expect(sentBack).toEqual({ ...back, error, error_description: expect.any(String) });
  }
  for (const redirect_uri of ['http://localhost:1/', 'http://[::1]:1/'])
    expect((await authorize(served, { redirect_uri })).sentBack).toHaveProperty('code');
});

test('there is no registration, no other grant, and no CORS on the token route', async ({ serve }) => {
  const served = await serve(OAUTH);
  expect((await served.send({ redirect_uris: [REDIRECT] }, { path: '/oauth/register' })).status).toBe(403);
  expect((await token(served, { grant_type: 'client_credentials' })).error).toBe('unsupported_grant_type');
  expect((await token(served, { code: 'x'.repeat(LIMITS.formBytes) })).status).toBe(413);
  const page = await served.send('', { path: '/oauth/token', headers: { origin: 'https://other.example' } });
  expect([page.status, page.headers['access-control-allow-origin']]).toEqual([403, undefined]);
});

test('behind a proxy, discovery names the address that the client used', async ({ serve }) => {
  const served = await serve({ ...OAUTH, allowedHosts: 'desk.example.com' });
  const headers = { host: 'desk.example.com', 'x-forwarded-proto': 'https', authorization: undefined };
  const read = async (path: string) => JSON.parse((await served.send(undefined, { path, headers })).text);
  const path = '/.well-known/oauth-protected-resource/mcp';
  const issuer = 'https://desk.example.com';
  expect((await served.expectTyping(401, { headers })).headers['www-authenticate']).toContain(
    `resource_metadata="${issuer}${path}"`,
  );
  expect(await read(path)).toMatchObject({ resource: `${issuer}/mcp`, authorization_servers: [issuer] });
  const server = await read('/.well-known/oauth-authorization-server');
  expect(server).toMatchObject({ issuer, code_challenge_methods_supported: ['S256'] });
  expect(server).not.toHaveProperty('registration_endpoint');
});

test('tokens expire, and a refresh token works once and for nothing else', async ({ serve }) => {
  const served = await serve(STATELESS);
  const first = await signIn(served);
  await served.expectTyping(401, bearer(first.refresh_token));
  served.time += LIMITS.accessMs + 1;
  await served.expectTyping(401, bearer(first.access_token));
  const second = await refresh(served, first);
  await served.expectTyping(200, bearer(second.access_token));
  expect(await refresh(served, first)).toEqual(INVALID_GRANT);
  served.time += LIMITS.refreshMs + 1;
  expect(await refresh(served, second)).toEqual(INVALID_GRANT);
});

test("codes and tokens are bounded, and one address cannot push out another's code", async ({ serve }) => {
  const served = await serve(STATELESS, { codes: 4, codesPerAddress: 2, grants: 1, accessTokens: 1 });
  const code = await newCode(served);
  const flood: string[] = [];
  for (let index = 0; index < 6; index += 1) flood.push(await newCode(served, { localAddress: '127.0.0.2' }));
  expect(await token(served, { code: flood[3]! })).toEqual(INVALID_GRANT);
  const older = await token(served, { code });
  await served.expectTyping(200, bearer(older.access_token));
  await served.expectTyping(200, bearer((await token(served, { code: flood[4]! })).access_token));
  await served.expectTyping(401, bearer(older.access_token));
  expect(await refresh(served, older)).toEqual(INVALID_GRANT);
});

test('a session belongs to the credential that opened it', async ({ serve }) => {
  const served = await serve(OAUTH);
  const [owner, other] = [await signIn(served), await signIn(served)];
  const session = await served.session(bearer(owner.access_token));
  const { authorization: _owner, ...withKey } = session.headers;
  for (const headers of [withKey, { ...withKey, ...bearer(other.access_token).headers }]) {
    await served.expectTyping(404, { headers });
    for (const method of ['GET', 'DELETE'])
      expect((await served.send(undefined, { method, headers })).status).toBe(404);
  }
  await served.expectTyping(200, session);

  const sse = await serve({ ...OAUTH, transport: 'sse' });
  const [event] = await once(await sse.open(undefined, bearer((await signIn(sse)).access_token)), 'data');
  await sse.expectTyping(404, { path: /data: (\S+)/.exec(String(event))![1] });
});

test('with no sessions, each credential has its own working window, through a refresh', async ({ serve, desktop }) => {
  const served = await serve(STATELESS);
  const tokens = await signIn(served);
  await served.expectTyping(200, bearer(tokens.access_token));
  desktop.open('Terminal');
  expect((await served.send(toolCall('Type', { text: 'y' }))).text).toContain('into \\"Terminal');
  await served.expectTyping(200, bearer((await refresh(served, tokens)).access_token));
});
