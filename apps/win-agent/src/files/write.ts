import { mkdir, open, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Fault, type Params, type Result } from '@deskwire/protocol/model';
import { canonical, entryAt, tidy } from '@deskwire/protocol/transfer/disk';
import { occupied, renamePatiently, stagingName } from '@deskwire/protocol/transfer/placing';
import iconv from 'iconv-lite';
import { detectEncoding, encodeExactly, encodingNamed, readAt } from './encodings.ts';

const REPLACE_TRIES = 6;

export interface WriteParts {
  pages: { ansi: number; oem: number };
  replaceFile(path: string, replacement: string, backup: string): void;
}

type Written = Pick<Result<'file.write'>, 'written' | 'size' | 'encoding' | 'matches'>;

/** The file's own encoding and line ends are kept. What was there is never rewritten. */
async function append(params: Params<'file.write'>, { pages }: WriteParts, signal: AbortSignal): Promise<Written> {
  const { path } = params;
  const stated = params.encoding === undefined ? undefined : encodingNamed(params.encoding, pages).name;
  const file = await open(path, 'r+');
  try {
    const encoding = await detectEncoding(file, {
      stated,
      legacy: encodingNamed('ansi', pages).name,
      thorough: signal,
    });
    if (!encoding) throw new Fault('binaryFile', { path, size: (await file.stat()).size });
    const lineEnd = /\r\n|\n|\r(?!$)/.exec(iconv.decode(await readAt(file, 0), encoding.name))?.[0];
    const text = lineEnd === undefined ? params.content : params.content.replace(/\r\n?|\n/g, lineEnd);
    const bytes = encodeExactly(text, encoding.name, path);
    const { size } = await file.stat();
    // Append mode puts the bytes at the end even if another program has written since.
    await writeFile(path, bytes, { flag: 'a' }).catch(async (error: unknown) => {
      const partial = await readAt(file, size, bytes.length + 1);
      if (partial.equals(bytes.subarray(0, partial.length))) await file.truncate(size);
      throw error;
    });
    const now = (await file.stat()).size;
    const matches = (await readAt(file, size, Math.max(0, now - size))).includes(bytes);
    return { written: bytes.length, size: now, encoding: encoding.name, matches };
  } finally {
    await file.close();
  }
}

/** ReplaceFile shares the new file with nobody, and a virus scanner or the indexer may still be reading it. */
async function patiently(attempt: () => void): Promise<void> {
  for (let tries = 1; ; tries += 1) {
    try {
      return attempt();
    } catch (error) {
      if (tries === REPLACE_TRIES || Fault.from(error).reason !== 'fileBusy') throw error;
      await sleep(10 * 2 ** tries);
    }
  }
}

async function replace(params: Params<'file.write'>, parts: WriteParts, existed: boolean): Promise<Written> {
  const { path, content } = params;
  const { name, marked } = encodingNamed(params.encoding ?? 'utf-8', parts.pages);
  const bytes = encodeExactly(marked ? `\ufeff${content.replace(/^\ufeff/, '')}` : content, name, path);
  const [fresh, backup] = [join(dirname(path), stagingName()), join(dirname(path), stagingName())];
  if (!(await entryAt(dirname(path)))) await mkdir(dirname(path), { recursive: true });
  try {
    await writeFile(fresh, bytes, { flag: 'wx', flush: true });
    if (existed) await patiently(() => parts.replaceFile(path, fresh, backup));
    else await renamePatiently(fresh, path);
  } finally {
    // ReplaceFile can fail halfway, with the old file under the backup's name.
    if ((await entryAt(backup)) && !(await entryAt(path))) await renamePatiently(backup, path);
    await Promise.all([tidy(fresh), tidy(backup)]);
  }
  return { written: bytes.length, size: bytes.length, encoding: name, matches: bytes.equals(await readFile(path)) };
}

/** A link is written through, and stays a link. */
export async function writeText(
  given: Params<'file.write'>,
  parts: WriteParts,
  signal: AbortSignal,
): Promise<Result<'file.write'>> {
  const params = { ...given, path: await canonical(given.path) };
  const existed = await occupied(params.path, false);
  const appends = params.append && Boolean((await entryAt(params.path))?.size);
  const written = await (appends ? append(params, parts, signal) : replace(params, parts, existed));
  return { path: params.path, existed, ...written };
}
