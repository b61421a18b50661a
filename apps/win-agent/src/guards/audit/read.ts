import { readFile } from 'node:fs/promises';
import { setImmediate as yieldTurn } from 'node:timers/promises';
import { Fault, type Params, parseAuditLine, type Result } from '@deskwire/protocol/model';
import { errorCode } from '@deskwire/runtime/text-file';

const LINES_PER_TURN = 1000;
const LINE_FEED = 10;

function contentOf(file: string, signal: AbortSignal): Promise<Buffer> {
  return readFile(file, { signal }).catch((error: unknown) => {
    signal.throwIfAborted();
    if (errorCode(error) === 'ENOENT') return Buffer.alloc(0);
    throw new Fault('auditUnreadable', { file, detail: errorCode(error) ?? String(error) });
  });
}

function* backwards(bytes: Buffer): Generator<string> {
  for (let end = bytes.length; end > 0; ) {
    const start = bytes.lastIndexOf(LINE_FEED, end - 1);
    // Trimming drops the CR and the BOM that an editor may have added.
    const line = bytes.toString('utf8', start + 1, end).trim();
    if (line !== '') yield line;
    end = start;
  }
}

/** `files` are newest first. A page starts at the line with the text `before`, so a rotation does not shift it. */
export async function readAudit(
  files: readonly string[],
  { limit, since, key, before }: Params<'audit.read'>,
  signal: AbortSignal,
): Promise<Result<'audit.read'>> {
  const page: Result<'audit.read'> = { lines: [], damaged: 0 };
  let sought = before;
  let read = 0;
  for (const file of files) {
    const bytes = await contentOf(file, signal);
    const end = sought === undefined ? bytes.length : bytes.indexOf(sought);
    if (end < 0) continue;
    sought = undefined;
    for (const line of backwards(bytes.subarray(0, end))) {
      if (++read % LINES_PER_TURN === 0) await yieldTurn(undefined, { signal });
      const entry = parseAuditLine(line);
      if (!entry) page.damaged += 1;
      if (!entry || (key !== undefined && entry.key !== key)) continue;
      if (since !== undefined && Date.parse(entry.time) < since) continue;
      if (page.lines.push(line) === limit) return page;
    }
  }
  return page;
}
