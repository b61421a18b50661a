// Edits another program's file, and leaves everything but the edit as it was saved.
import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  lstatSync,
  readFileSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs';
import { decode, encode } from '@deskwire/runtime/code-pages';
import { detectEncoding, utf8Or } from '@deskwire/runtime/encoding';
import { replaceFile } from '@deskwire/runtime/private-file';
import { errorCode, SetupError } from '@deskwire/runtime/text-file';
import { diffArrays } from 'diff';

/** Claude Code keeps each project's history in its file. */
const MAX_MIB = 64;
const BOM = '\ufeff';

function linesOf(text: string): string[] {
  return text.split(/(?<=\n|\r(?!\n))/);
}

function read(path: string): { bytes: Buffer; stats: Stats } | undefined {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new SetupError(`${path} is not a file. Name the client's config with --file.`);
    if (stats.size > MAX_MIB * 1024 * 1024)
      throw new SetupError(`${path} is larger than the limit of ${MAX_MIB} MiB. Check that it is the right file.`);
    return { bytes: readFileSync(path), stats };
  } catch (error) {
    if (error instanceof SetupError) throw error;
    if (errorCode(error) === 'ENOENT') return undefined;
    throw new SetupError(`${path} cannot be read (${errorCode(error)}). Check the path and its permissions.`);
  }
}

export class SavedFile {
  /** `latin1` stands for any legacy code page, because it gives every byte back as it was. */
  readonly encoding: string;
  readonly marked: boolean;
  /** The text has no byte-order mark and every line ending as `\n`. It is empty when there is no file. */
  readonly text: string;
  private readonly raw: string;
  private readonly found: ReturnType<typeof read>;

  constructor(readonly path: string) {
    this.found = read(path);
    const bytes = this.found?.bytes ?? Buffer.alloc(0);
    // An odd number of bytes would lose its last one as UTF-16.
    this.encoding = bytes.length % 2 === 0 ? detectEncoding(bytes, 'latin1') : utf8Or('latin1', bytes);
    const whole = decode(bytes, this.encoding);
    this.marked = whole.startsWith(BOM);
    this.raw = whole.slice(Number(this.marked));
    this.text = this.raw.replace(/\r\n?/g, '\n');
  }

  /** Returns the path of the backup, if there was a file. */
  save(text: string): string | undefined {
    const { path, found } = this;
    const bytes = encode((this.marked ? BOM : '') + this.withLineEnds(text), this.encoding);
    try {
      if (found) accessSync(path, constants.W_OK);
      const backup = found && this.backUp(found.bytes);
      const mode = found ? found.stats.mode & 0o7777 : 0o600;
      if (this.mustStayInPlace()) writeFileSync(path, bytes, { mode });
      else replaceFile(path, bytes, mode);
      // The umask may have taken bits away.
      if (found && (statSync(path).mode & 0o7777) !== mode) chmodSync(path, mode);
      return backup;
    } catch (error) {
      if (error instanceof SetupError) throw error;
      throw new SetupError(
        `${path} cannot be written (${errorCode(error)}). Check its permissions and the free space, or add what --print shows by hand.`,
      );
    }
  }

  /** Replacing the file would lose a hard link, another user's ownership, or a link to a file that does not exist yet. */
  private mustStayInPlace(): boolean {
    const stats = this.found?.stats;
    if (!stats) return lstatSync(this.path, { throwIfNoEntry: false }) !== undefined;
    return stats.nlink > 1 || stats.uid !== (process.getuid?.() ?? stats.uid);
  }

  private backUp(bytes: Buffer): string {
    for (let number = 1; ; number += 1) {
      const backup = `${this.path}.before-deskwire${number === 1 ? '' : `-${number}`}`;
      // The backup is private, since these files hold other servers' secrets.
      if (!existsSync(backup)) writeFileSync(backup, bytes, { flag: 'wx', mode: 0o600 });
      if (readFileSync(backup).equals(bytes)) return backup;
    }
  }

  /** Lines that were there keep their own endings, and new ones end as the first does. */
  private withLineEnds(text: string): string {
    if (this.raw === this.text) return text;
    const ending = /\r\n?|\n/.exec(this.raw)?.[0] ?? '\n';
    const saved = linesOf(this.raw);
    let at = 0;
    const parts = diffArrays(linesOf(this.text), linesOf(text)).map(({ added, removed, value }) => {
      if (added) return value.join('').replaceAll('\n', ending);
      at += value.length;
      return removed ? '' : saved.slice(at - value.length, at).join('');
    });
    return parts.join('');
  }
}
