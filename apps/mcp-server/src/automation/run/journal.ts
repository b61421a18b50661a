// The journal records which rows have run, as JSON lines that are flushed before the run goes on. A last line that a
// crash cut short is dropped. That is safe: a row starts only after `started` is written, and is in doubt until it
// ends.
import { createCipheriv, createDecipheriv, createHmac, randomBytes } from 'node:crypto';
import { closeSync, existsSync, fsyncSync, openSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { replaceFile } from '@deskwire/runtime/private-file';
import { errorCode, SetupError } from '@deskwire/runtime/text-file';
import { z } from 'zod';
import { parseJson } from '../../tools/arguments.ts';
import { JournalLock } from './journal-lock.ts';

const Header = z.object({ journal: z.literal('deskwire run'), version: z.number(), salt: z.string() });

/** The start of a run of one flow. `columns` are the parameters that tell its rows apart. */
const Began = z.object({
  flow: z.string(),
  columns: z.array(z.string()),
  allHosts: z.boolean(),
  steps: z.string(),
  params: z.string(),
  /** When the CSV was last written. */
  saved: z.number().optional(),
  /** How many rows have each digest that is repeated. */
  copies: z.record(z.string(), z.number()).optional(),
  at: z.string(),
});

/** An `untouched` row failed before any input. A `gone` row has left the CSV, and the user has accepted that. */
const Mark = z.object({
  flow: z.string(),
  row: z.string(),
  line: z.number(),
  state: z.enum(['started', 'done', 'failed', 'untouched']),
  host: z.string().optional(),
  step: z.string().optional(),
  /** Why the row failed. A reply may quote the row, so this is encrypted with a key made from its cells. */
  reason: z.string().optional(),
  gone: z.boolean().optional(),
  at: z.string(),
});

const Entry = z.union([Mark, Began]);
export type Began = z.infer<typeof Began>;
export type Mark = z.infer<typeof Mark>;
export type Entry = z.infer<typeof Entry>;

export interface History {
  name: string;
  /** The entry for the flow's last start. */
  before: Began | undefined;
  /** The latest mark of each row that sent any input. */
  ran: Mark[];
}

/** Returns what the entries say about the flow with this name. */
export function historyOf(entries: readonly Entry[], name: string): History {
  const own = entries.filter((entry) => entry.flow === name);
  const last = new Map(own.filter((entry) => 'row' in entry).map((mark) => [mark.row, mark]));
  return {
    name,
    before: own.findLast((entry) => 'columns' in entry),
    ran: [...last.values()].filter(({ state }) => state !== 'untouched'),
  };
}

function flush(path: string, flags: string, text?: string): void {
  const descriptor = openSync(path, flags);
  try {
    if (text !== undefined) writeFileSync(descriptor, text);
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

export interface Contents {
  salt: string;
  entries: Entry[];
}

export function parseJournal(file: string, text: string): Contents {
  const [first = '', ...lines] = text.replace(/^\ufeff/, '').split('\n');
  const header = Header.safeParse(parseJson(first)).data;
  if (!header) throw new SetupError(`${file} is not a journal of deskwire run. Give --journal another file.`);
  if (header.version !== 1)
    throw new SetupError(`${file} has version ${header.version}, and this release reads 1. Upgrade Deskwire.`);
  const entries = lines.flatMap((line, index) => {
    const entry = Entry.safeParse(parseJson(line)).data;
    if (entry || line.trim() === '' || index === lines.length - 1) return entry ?? [];
    throw new SetupError(
      `${file}:${index + 2}: this line is damaged, so it is not known which rows have run. Restore the file, or delete it and take the finished rows out of the CSV.`,
    );
  });
  return { salt: header.salt, entries };
}

export function digestOf(salt: string, value: unknown): string {
  return createHmac('sha256', salt).update(JSON.stringify(value)).digest('base64url').slice(0, 22);
}

/** A row's key is the digest of its cells, and its place among equal rows. */
export const digestIn = (key: string): string => key.slice(0, key.lastIndexOf('.'));

export class Journal implements Disposable {
  readonly salt: string = randomBytes(16).toString('base64url');
  /** The entries as they were when the journal was opened. */
  readonly entries: Entry[] = [];
  private readonly lock: JournalLock;

  constructor(readonly file: string) {
    this.lock = this.onDisk(() => new JournalLock(existsSync(file) ? realpathSync.native(file) : file));
    try {
      const text = existsSync(file) ? this.onDisk(() => readFileSync(file, 'utf8')) : '';
      if (text !== '') ({ salt: this.salt, entries: this.entries } = parseJournal(file, text));
    } catch (error) {
      this[Symbol.dispose]();
      throw error;
    }
  }

  replace(entries: readonly Entry[]): void {
    const lines = [{ journal: 'deskwire run', version: 1, salt: this.salt }, ...entries];
    replaceFile(this.file, lines.map((line) => `${JSON.stringify(line)}\n`).join(''), 0o666);
    try {
      flush(dirname(this.file), 'r');
    } catch {
      // Windows, and some network file systems, cannot flush a folder.
    }
  }

  /** Throws a `SetupError` unless the mark is on the disk and the journal is still this run's. */
  append(mark: Mark): void {
    const requireHeld = (): void => {
      if (!this.lock.held || !existsSync(this.file))
        throw new SetupError(
          `${this.file} was removed, or taken over by another run. See to that, then pass --resume.`,
        );
    };
    requireHeld();
    this.onDisk(() => flush(this.file, 'a', `${JSON.stringify(mark)}\n`));
    requireHeld();
  }

  [Symbol.dispose](): void {
    this.lock[Symbol.dispose]();
  }

  private onDisk<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      if (errorCode(error) === undefined) throw error;
      throw new SetupError(
        `the journal ${this.file} cannot be kept (${errorCode(error)}). Check its folder and the free space, or name another with --journal.`,
      );
    }
  }
}

// A journal holds none of a row's data. A text that may quote a row is therefore encrypted with a key made from that
// row's cells, so that only a run which has the row can read it.
const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

export function seal(text: string, key: Buffer): string {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, key, nonce);
  return Buffer.concat([nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]).toString('base64url');
}

/** Returns undefined for a text that is damaged, or that was sealed with another key. */
export function unseal(sealed: string, key: Buffer): string | undefined {
  const bytes = Buffer.from(sealed, 'base64url');
  try {
    const decipher = createDecipheriv(CIPHER, key, bytes.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
    decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
    return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
  } catch {
    return undefined;
  }
}
