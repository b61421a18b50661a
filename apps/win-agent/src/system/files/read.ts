import { type FileHandle, open } from 'node:fs/promises';
import { Fault, type Params, type Result, SYSTEM_LIMITS } from '@deskwire/protocol/model';
import { chunkDecoder } from '@deskwire/runtime/code-pages';
import { type Encoding, encodingNamed, encodingOfFile, readAt } from './encodings.ts';

type Page = Pick<Result<'file.read'>, 'lines' | 'cut' | 'totalLines'>;
type Range = Pick<Params<'file.read'>, 'offset' | 'limit'>;

/** Yields the file as pieces of text, with every line end as `\n`. */
async function* textOf(file: FileHandle, { name, mark }: Encoding, signal: AbortSignal): AsyncGenerator<string> {
  const decoder = chunkDecoder(name);
  let afterReturn = false;
  for (let at = mark, more = true; more; ) {
    signal.throwIfAborted();
    const bytes = await readAt(file, at);
    at += bytes.length;
    more = bytes.length > 0;
    const text = more ? decoder.write(bytes) : (decoder.end() ?? '');
    yield (afterReturn && text.startsWith('\n') ? text.slice(1) : text).replace(/\r\n?/g, '\n');
    afterReturn = text.endsWith('\r');
  }
}

async function page(pieces: AsyncIterable<string>, { offset, limit = Infinity }: Range): Promise<Page> {
  const lines: string[] = [];
  let room: number = SYSTEM_LIMITS.pageCharacters;
  let [number, line, begun] = [1, '', false];
  for await (const text of pieces) {
    for (let at = 0; at < text.length; ) {
      if (lines.length >= limit) return { lines, cut: false };
      const end = text.indexOf('\n', at);
      if (number >= offset) line += text.slice(at, end < 0 ? undefined : end);
      if (line.length > room)
        return lines.length > 0 ? { lines, cut: false } : { lines: [line.slice(0, room).toWellFormed()], cut: true };
      begun = end < 0;
      if (begun) break;
      if (number >= offset) {
        lines.push(line);
        room -= line.length + 1;
      }
      [number, line, at] = [number + 1, '', end + 1];
    }
  }
  if (begun && number >= offset) lines.push(line);
  return { lines, cut: false, totalLines: begun ? number : number - 1 };
}

export async function readText(
  params: Params<'file.read'>,
  pages: { ansi: number; oem: number },
  signal: AbortSignal,
): Promise<Result<'file.read'>> {
  const { path } = params;
  const stated = params.encoding === undefined ? undefined : encodingNamed(params.encoding, pages).name;
  const hints = { stated, legacy: encodingNamed('ansi', pages).name };
  const file = await open(path, 'r');
  try {
    const stats = await file.stat();
    if (!stats.isFile()) throw new Fault('wrongKind', { path, found: stats.isDirectory() ? 'folder' : 'special' });
    const attempt = async (thorough?: AbortSignal): Promise<Result<'file.read'>> => {
      const encoding = await encodingOfFile(file, { ...hints, thorough });
      if (!encoding) throw new Fault('binaryFile', { path, size: stats.size });
      const text = await page(textOf(file, encoding, signal), params);
      return { path, size: stats.size, encoding: encoding.name, guessed: encoding.guessed, ...text };
    };
    const first = await attempt();
    return first.lines.some((line) => line.includes('\ufffd')) ? await attempt(signal) : first;
  } finally {
    await file.close();
  }
}
