// Entry point of the thread that turns one page into Markdown.
import { parentPort, workerData } from 'node:worker_threads';
import { Defuddle } from 'defuddle/node';
import { parseHTML } from 'linkedom';
import { z } from 'zod';

const { html, url } = z.object({ html: z.string(), url: z.string() }).parse(workerData);

/** HTML may leave out its html and body tags, but this parser does not put them back. */
function withBody(source: string): string {
  if (/<body[\s>]/i.test(source)) return /<html[\s>]/i.test(source) ? source : `<html>${source}</html>`;
  const title = /<title>[^<]*<\/title>/i.exec(source)?.[0] ?? '';
  const body = source.replace(title, '').replace(/<\/?(!doctype|html|head)(\s[^<>]*)?>/gi, '');
  return `<html><head>${title}</head><body>${body}</body></html>`;
}

/** The extractor drops joiners, which emoji and Indic scripts need, so a non-character stands in for them meanwhile. */
const JOINER = '\ufdd0';
const source = withBody(html).replace(/\u200d|&(zwj|#8205|#x200d);/gi, JOINER);
const restore = (text: string): string => text.replaceAll(JOINER, '\u200d');

// With useAsync, some extractors would call outside services.
const page = await Defuddle(parseHTML(source).document, url, { markdown: true, useAsync: false });
const markdown = page.content.replace(/\(data:[^)\s]*\)/g, '()');
// oxlint-disable-next-line unicorn/require-post-message-target-origin -- a thread's port has no origin
parentPort?.postMessage({ title: restore(page.title), markdown: restore(markdown) });
