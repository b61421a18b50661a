import { createHash } from 'node:crypto';
import { decodeText } from '@deskwire/runtime/encoding';
import { SetupError } from '@deskwire/runtime/text-file';
import { EnvHttpProxyAgent, fetch } from 'undici';

export interface Release {
  /** The folder that holds both files, ending in a slash. */
  base: string;
  file: string;
  /** The maker's list of SHA-256 digests. */
  checksums: string;
}

const MAX_MEBIBYTES = 256;
const DOWNLOAD_MS = 15 * 60_000;
const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

async function fetchBytes(url: string, advice: string): Promise<Buffer> {
  let proxy: EnvHttpProxyAgent | undefined;
  try {
    proxy = LOOPBACK.test(new URL(url).hostname) ? undefined : new EnvHttpProxyAgent();
    const response = await fetch(url, { dispatcher: proxy, signal: AbortSignal.timeout(DOWNLOAD_MS) });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    const chunks: Uint8Array[] = [];
    const announced = Number(response.headers.get('content-length'));
    let length = 0;
    for await (const chunk of response.body ?? []) {
      length += chunk.length;
      if (Math.max(length, announced) > MAX_MEBIBYTES * 2 ** 20) throw new Error(`it is over ${MAX_MEBIBYTES} MiB`);
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  } catch (error) {
    const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
    throw new SetupError(`${url} could not be downloaded (${String(cause)}). Check the network, or ${advice}.`);
  } finally {
    await proxy?.destroy();
  }
}

/** Downloads a file and checks it against the published digest. `advice` tells the user what to do if that fails. */
export async function download({ base, file, checksums }: Release, advice: string): Promise<Buffer> {
  // PowerShell's list is UTF-16.
  const entries = decodeText(await fetchBytes(base + checksums, advice))
    .split('\n')
    .map((line) => line.trim().split(/\s+\*?/));
  const expected = entries.find(([, name]) => name === file)?.[0]?.toLowerCase();
  if (expected === undefined)
    throw new SetupError(
      `${base}${checksums} does not list ${file}, so it cannot be verified. Try later, or ${advice}.`,
    );
  const bytes = await fetchBytes(base + file, advice);
  const found = createHash('sha256').update(bytes).digest('hex');
  if (found !== expected)
    throw new SetupError(`${base}${file} has the SHA-256 ${found}, not ${expected}. It was not kept. Run this again.`);
  return bytes;
}
