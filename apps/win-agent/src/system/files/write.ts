import { type FileHandle, mkdir, open, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Fault, type Params, type Result } from '@deskwire/protocol/model';
import { canonical, entryAt, removeQuietly } from '@deskwire/protocol/transfer/disk';
import { occupied, renameWithRetry, retryWhileLocked, stagingName } from '@deskwire/protocol/transfer/placing';
import { decode } from '@deskwire/runtime/code-pages';
import { encodeExactly, encodingNamed, encodingOfFile, readAt } from './encodings.ts';

export interface WriteParts {
  pages: { ansi: number; oem: number };
  replaceFile(path: string, replacement: string, backup: string): void;
}

type Written = Pick<Result<'file.write'>, 'written' | 'size' | 'encoding' | 'matches'>;

/** Returns the text with the line end that is commonest among the file's first lines. */
async function withLineEndsOf(file: FileHandle, encoding: string, text: string): Promise<string> {
  let ends: string[] = [];
  for (let at = 0, length = 1; ends.length === 0 && length > 0; at += length) {
    const sample = await readAt(file, at);
    [ends, length] = [decode(sample, encoding).match(/\r\n?|\n/g) ?? [], sample.length];
  }
  const uses = (end: string): number => ends.filter((found) => found === end).length;
  const [commonest = ''] = ['\r\n', '\n', '\r'].toSorted((a, b) => uses(b) - uses(a));
  return ends.length === 0 ? text : text.replace(/\r\n?|\n/g, commonest);
}

/** The file's own encoding and line ends are kept. What was there is never rewritten. */
async function append(params: Params<'file.write'>, { pages }: WriteParts, signal: AbortSignal): Promise<Written> {
  const { path } = params;
  const stated = params.encoding === undefined ? undefined : encodingNamed(params.encoding, pages).name;
  const file = await open(path, 'r+');
  try {
    const encoding = await encodingOfFile(file, {
      stated,
      legacy: encodingNamed('ansi', pages).name,
      thorough: signal,
    });
    if (!encoding) throw new Fault('binaryFile', { path, size: (await file.stat()).size });
    const bytes = encodeExactly(await withLineEndsOf(file, encoding.name, params.content), encoding.name, path);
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

interface Form {
  name: string;
  marked: boolean;
  content: string;
}

/** Returns the content in the encoding and line ends of the file that it replaces, or undefined for a binary file. */
async function formKept(
  { path, content }: Params<'file.write'>,
  { pages }: WriteParts,
  signal: AbortSignal,
): Promise<Form | undefined> {
  const file = await retryWhileLocked(() => open(path, 'r'), { from: path, to: path, signal });
  try {
    const legacy = encodingNamed('ansi', pages).name;
    const found = await encodingOfFile(file, { stated: undefined, legacy, thorough: signal });
    return (
      found && { name: found.name, marked: found.mark > 0, content: await withLineEndsOf(file, found.name, content) }
    );
  } finally {
    await file.close();
  }
}

async function replace(
  params: Params<'file.write'>,
  parts: WriteParts,
  existed: boolean,
  signal: AbortSignal,
): Promise<Written> {
  const { path, encoding } = params;
  const kept = existed && encoding === undefined ? await formKept(params, parts, signal) : undefined;
  const { name, marked, content } = kept ?? {
    ...encodingNamed(encoding ?? 'utf-8', parts.pages),
    content: params.content,
  };
  const bytes = encodeExactly(marked ? `\ufeff${content.replace(/^\ufeff/, '')}` : content, name, path);
  const [fresh, backup] = [join(dirname(path), stagingName()), join(dirname(path), stagingName())];
  if (!(await entryAt(dirname(path)))) await mkdir(dirname(path), { recursive: true });
  try {
    await writeFile(fresh, bytes, { flag: 'wx', flush: true });
    if (existed)
      await retryWhileLocked(() => parts.replaceFile(path, fresh, backup), { from: fresh, to: path, signal });
    else await renameWithRetry(fresh, path, signal);
  } finally {
    // ReplaceFile can fail halfway, with the old file under the backup's name.
    if ((await entryAt(backup)) && !(await entryAt(path))) await renameWithRetry(backup, path);
    await Promise.all([removeQuietly(fresh), removeQuietly(backup)]);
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
  if (existed && given.onlyNew) throw new Fault('fileExists', { path: params.path });
  const appends = params.append && Boolean((await entryAt(params.path))?.size);
  const written = await (appends ? append(params, parts, signal) : replace(params, parts, existed, signal));
  return { path: params.path, existed, ...written };
}
