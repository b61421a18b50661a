// An append-only file of lines that rotates by size, and takes up writing again once a full disk has room.
import { type FileHandle, mkdir, open, rename } from 'node:fs/promises';
import { dirname, format, parse } from 'node:path';
import pLimit from 'p-limit';
import { errorCode } from './text-file.ts';

const MOST_WAITING_CHARACTERS = 4 * 1024 * 1024;
/** An open file that someone deletes keeps its space, and swallows what is written to it. */
const CLOSE_AFTER_MS = 1000;

export interface LineFileOptions {
  file: string;
  maxBytes: number;
  /** The number of files to keep, counting the one being written. */
  keptFiles: number;
  /** Called when writing starts to fail, not for every line. */
  onFailure(cause: string): void;
  onRecovery(lostLines: number): void;
}

/** Returns the file names newest first: `a.log`, `a1.log`, `a2.log`. */
export function rotatedFiles(file: string, count: number): string[] {
  const { dir, name, ext } = parse(file);
  return Array.from({ length: count }, (_, age) => format({ dir, name: `${name}${age || ''}`, ext }));
}

function describe(error: unknown): string {
  const code = errorCode(error) ?? String(error);
  return code === 'ENOSPC' || code === 'EDQUOT' ? `the disk is full, ${code}` : code;
}

export class LineFile {
  private waiting: { lines: string[]; written: Promise<string | undefined> } | undefined;
  private characters = 0;
  private readonly oneAtATime = pLimit(1);
  private handle: FileHandle | undefined;
  private size = 0;
  private lost = 0;
  private closer: NodeJS.Timeout | undefined;

  constructor(private readonly options: LineFileOptions) {}

  /** This never rejects. It returns the cause if the line was not written. */
  append(line: string): Promise<string | undefined> {
    if (this.characters > MOST_WAITING_CHARACTERS) return Promise.resolve(this.lose(1, 'the disk does not keep up'));
    if (!this.waiting) {
      const lines: string[] = [];
      this.waiting = { lines, written: this.oneAtATime(() => this.write(lines)) };
    }
    this.waiting.lines.push(line);
    this.characters += line.length;
    return this.waiting.written;
  }

  /** Resolves once every line so far is written or lost. */
  async settled(): Promise<void> {
    await this.oneAtATime(() => undefined);
  }

  private lose(lines: number, cause: string): string {
    const first = this.lost === 0;
    this.lost += lines;
    if (first) this.options.onFailure(cause);
    return cause;
  }

  private async write(lines: string[]): Promise<string | undefined> {
    this.waiting = undefined;
    this.characters = 0;
    try {
      let handle = this.handle ?? (await this.open());
      if (this.size >= this.options.maxBytes) handle = await this.rotate();
      const bytes = Buffer.from(`${lines.join('\n')}\n`);
      await handle.appendFile(bytes);
      this.size += bytes.length;
    } catch (error) {
      await this.close();
      return this.lose(lines.length, describe(error));
    }
    this.closer ??= setTimeout(() => void this.oneAtATime(() => this.close()), CLOSE_AFTER_MS).unref();
    const { lost } = this;
    this.lost = 0;
    if (lost > 0) this.options.onRecovery(lost);
    return undefined;
  }

  private async open(): Promise<FileHandle> {
    const { file } = this.options;
    await mkdir(dirname(file), { recursive: true, mode: 0o700 });
    const handle = await open(file, 'a+', 0o600);
    this.handle = handle;
    this.size = (await handle.stat()).size;
    // A line that a crash or a full disk cut short must not swallow the next one.
    const end = Buffer.from('\n');
    if (this.size > 0) await handle.read(end, 0, 1, this.size - 1);
    if (end.toString() !== '\n') await handle.appendFile('\n');
    return handle;
  }

  private async rotate(): Promise<FileHandle> {
    const { file, keptFiles, maxBytes } = this.options;
    await this.close();
    const current = await this.open();
    // Another process that shares the file may have rotated it.
    if (this.size < maxBytes) return current;
    await this.close();
    // On Windows a reader can block a rename. Finding that out first keeps each retry from pushing out an old file.
    const aside = `${file}.rotating`;
    const moved = (from: string, to: string): Promise<boolean> =>
      rename(from, to).then(
        () => true,
        (error: unknown) => errorCode(error) === 'ENOENT',
      );
    if (await moved(file, aside)) {
      const chain = [aside, ...rotatedFiles(file, keptFiles).slice(1)].toReversed();
      for (const [index, to] of chain.entries()) {
        const from = chain[index + 1];
        if (from === undefined || (await moved(from, to))) continue;
        await rename(aside, file);
        break;
      }
    }
    return this.open();
  }

  private async close(): Promise<void> {
    const { handle } = this;
    clearTimeout(this.closer);
    this.closer = undefined;
    this.handle = undefined;
    await handle?.close().catch(() => undefined);
  }
}
