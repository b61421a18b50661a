import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { Fault, within } from '@deskwire/protocol';
import { utf8Or } from '@deskwire/runtime/encoding';
import { decodeBuffer } from 'encoding-sniffer';
import { z } from 'zod';
import { ToolError } from '../../replies/reply.ts';
import { systemNetwork } from './addresses.ts';
import { type Fetched, fetchPage } from './fetch-page.ts';

const CONVERT_MS = 20_000;
const CONVERT_MEGABYTES = 512;
const PAGES_AT_ONCE = 4;

const Converted = z.object({ title: z.string(), markdown: z.string() });

export interface Page extends z.infer<typeof Converted> {
  url: string;
  /** Only the start of the page was read. */
  cut: boolean;
}

/** As in a browser, a byte-order mark decides the encoding, then the header, then the page's own declaration. */
function decodePage({ bytes, charset, cut }: Fetched): string {
  const defaultEncoding = utf8Or('windows-1252', bytes, cut);
  return decodeBuffer(bytes, { transportLayerEncodingLabel: charset, defaultEncoding, maxBytes: 4096 });
}

/** Converts a page in a thread that can be stopped, since a hostile page can keep any extractor busy for ever. */
async function convert(html: string, url: string, signal: AbortSignal): Promise<z.infer<typeof Converted>> {
  const worker = new Worker(join(import.meta.dirname, 'page-worker.js'), {
    workerData: { html, url },
    resourceLimits: { maxOldGenerationSizeMb: CONVERT_MEGABYTES },
    // Whatever a library prints must not reach the MCP stream.
    stdout: true,
    stderr: true,
  });
  const tooMuch = new ToolError(
    'LimitExceeded',
    'the page is too complex to turn into text. Open it in a browser and pass use_dom=true.',
  );
  const converted = new Promise((resolve, reject) => {
    worker
      .once('message', resolve)
      .on('error', (error) => reject(/memory|stack/i.test(error.message) ? tooMuch : error));
  });
  try {
    return Converted.parse(await within(converted, CONVERT_MS, signal, () => tooMuch));
  } finally {
    void worker.terminate();
  }
}

let loading = 0;

export async function loadPage(address: string, signal: AbortSignal): Promise<Page> {
  if (loading >= PAGES_AT_ONCE) throw new Fault('limit', { what: 'pages loading at once', limit: PAGES_AT_ONCE });
  loading += 1;
  try {
    const fetched = await fetchPage(address, systemNetwork, signal);
    const { url, type, cut } = fetched;
    const text = decodePage(fetched);
    if (text.includes('\0') && type === '')
      throw new ToolError(
        'Unsupported',
        'that address holds binary data, not a page. Download it with PowerShell instead.',
      );
    const isHtml = type === '' ? text.trimStart().startsWith('<') : type.includes('html');
    return {
      url,
      cut,
      ...(isHtml ? await convert(text, url, signal) : { title: '', markdown: text.replace(/\r\n?/g, '\n') }),
    };
  } finally {
    loading -= 1;
  }
}
