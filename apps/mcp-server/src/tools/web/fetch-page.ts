import type { Socket } from 'node:net';
import { Fault, within } from '@deskwire/protocol';
import { VERSION } from '@deskwire/runtime/environment';
import { errorCode } from '@deskwire/runtime/text-file';
import { Agent, buildConnector, fetch, type Response } from 'undici';
import { ToolError } from '../../replies/reply.ts';
import { quote } from '../../replies/text.ts';
import { type Network, parseUrl, publicAddresses } from './addresses.ts';

export const WEB_LIMITS = { bytes: 5 * 1024 * 1024, redirects: 5, fetchMs: 20_000, connectMs: 4000 };

export interface Fetched {
  url: string;
  type: string;
  charset: string | undefined;
  bytes: Buffer;
  /** The body went on beyond the size limit. */
  cut: boolean;
}

const HEADERS = {
  'user-agent': `Mozilla/5.0 (compatible; Deskwire/${VERSION})`,
  accept: 'text/html, application/xhtml+xml, text/*;q=0.9, */*;q=0.5',
};

async function connectToOne(
  addresses: readonly string[],
  port: number,
  network: Network,
  signal: AbortSignal,
): Promise<Socket> {
  let failure: unknown;
  for (const [index, address] of addresses.entries()) {
    signal.throwIfAborted();
    const socket = network.connect(address, port);
    signal.addEventListener('abort', () => socket.destroy(), { once: true });
    const giveUp = (): void => void socket.destroy(new Error('no answer'));
    const timer = index < addresses.length - 1 ? setTimeout(giveUp, WEB_LIMITS.connectMs) : undefined;
    failure = await new Promise((resolve) => socket.once('connect', resolve).on('error', resolve));
    clearTimeout(timer);
    if (failure === undefined) return socket;
  }
  throw failure;
}

/** It connects only to the addresses that were checked, so a name cannot be pointed elsewhere in between. */
function agentFor(url: URL, addresses: readonly string[], network: Network, signal: AbortSignal): Agent {
  const secure = url.protocol === 'https:';
  return new Agent({
    connect(options, done) {
      connectToOne(addresses, Number(url.port) || (secure ? 443 : 80), network, signal).then(
        (httpSocket) => (secure ? buildConnector({})({ ...options, httpSocket }, done) : done(null, httpSocket)),
        (error: unknown) => done(error instanceof Error ? error : new Error(String(error)), null),
      );
    },
  });
}

/** The limit counts decompressed bytes. */
async function readBody(response: Response, url: URL): Promise<Fetched> {
  const header = response.headers.get('content-type') ?? '';
  const type = header.split(';', 1)[0]?.trim().toLowerCase() ?? '';
  if (!response.ok)
    throw new ToolError(
      'FetchFailed',
      `${quote(url.href, 300)} answered with HTTP ${response.status}. Check the address, or open it in a browser and pass use_dom=true.`,
    );
  if (!/^$|^text\/|[/+](xml|json|javascript|yaml)$/.test(type))
    throw new ToolError(
      'Unsupported',
      `${quote(url.href, 300)} is ${quote(type, 60)}, not a page or text. Download it with PowerShell instead.`,
    );
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of response.body ?? []) {
    if (!(chunk instanceof Uint8Array)) continue;
    chunks.push(chunk);
    length += chunk.length;
    if (length > WEB_LIMITS.bytes) break;
  }
  const charset = /charset\s*=\s*"?([\w-]+)/i.exec(header)?.[1];
  const bytes = Buffer.concat(chunks, Math.min(length, WEB_LIMITS.bytes));
  return { url: url.href, type, charset, bytes, cut: length > WEB_LIMITS.bytes };
}

async function follow(start: URL, network: Network, signal: AbortSignal): Promise<Fetched> {
  let url = start;
  for (let redirects = 0; redirects <= WEB_LIMITS.redirects; redirects += 1) {
    const dispatcher = agentFor(url, await publicAddresses(url, network), network, signal);
    try {
      const response = await fetch(url, { dispatcher, signal, headers: HEADERS, redirect: 'manual' });
      const location = [301, 302, 303, 307, 308].includes(response.status) && response.headers.get('location');
      if (!location) return await readBody(response, url);
      url = parseUrl(location, url);
    } finally {
      await dispatcher.destroy();
    }
  }
  throw new ToolError(
    'LimitExceeded',
    `the page redirects more than ${WEB_LIMITS.redirects} times. Open it in a browser and pass use_dom=true.`,
  );
}

export async function fetchPage(
  address: string,
  network: Network,
  outer: AbortSignal,
  timeoutMs = WEB_LIMITS.fetchMs,
): Promise<Fetched> {
  const url = parseUrl(address);
  const stop = new AbortController();

  const late = new ToolError(
    'Timeout',
    `${quote(url.href, 300)} did not finish loading within ${timeoutMs / 1000} s. Try again later.`,
  );
  try {
    // A name lookup cannot be aborted, so a late one is left behind.
    return await within(follow(url, network, stop.signal), timeoutMs, outer, () => late);
  } catch (error) {
    if (error instanceof ToolError || error instanceof Fault) throw error;
    const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
    const detail = errorCode(cause) ?? (cause instanceof Error ? cause.message : String(cause));
    throw new ToolError(
      'FetchFailed',
      `${quote(url.href, 300)} could not be fetched (${quote(detail)}). Check the address and the network.`,
    );
  } finally {
    stop.abort();
  }
}
