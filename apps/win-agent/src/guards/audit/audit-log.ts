import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import type { AuditEntry } from '@deskwire/protocol/model';
import { LineFile, rotatedFiles } from '@deskwire/runtime/line-file';
import type { Log } from '@deskwire/runtime/log';
import type { AgentHome } from '../guard.ts';

const FILE_BYTES = 5 * 1024 * 1024;
const KEPT_FILES = 10;
const LONGEST_FIELD = 128;
const LONGEST_TARGET = 600;

export type AuditEvent = Omit<AuditEntry, 'version' | 'time' | 'id'> & { id?: string };

export function newEntryId(): string {
  return randomBytes(9).toString('base64url');
}

/** Shortens a text, and replaces the characters that break a line, steer a terminal or reorder text. */
export function sanitize(text: string, longest = LONGEST_FIELD): string {
  const cut = text.length > longest ? `${text.slice(0, longest)}…` : text;
  return cut.toWellFormed().replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu, '\ufffd');
}

export class AuditLog {
  readonly file: string;
  private readonly lines: LineFile;

  constructor({ home, log }: { home: AgentHome; log: Pick<Log, 'error' | 'warn'> }) {
    this.file = join(home.folder, 'logs', 'audit.jsonl');
    this.lines = new LineFile({
      file: this.file,
      maxBytes: FILE_BYTES,
      keptFiles: KEPT_FILES,
      onFailure: (cause) => log.error(`${this.file} cannot be written (${cause}). Changes are refused until it can.`),
      onRecovery: (lost) => {
        log.warn(`${this.file} can be written again.`);
        void this.record({ method: 'audit.gap', target: `lines lost: ${lost}`, outcome: 'ok' });
      },
    });
  }

  /** Returns the cause if the line was not written. */
  record({ id = newEntryId(), ...rest }: AuditEvent): Promise<string | undefined> {
    const entry = { version: 1, time: new Date().toISOString(), id, ...rest };
    return this.lines.append(
      JSON.stringify(entry, (name, value: unknown) =>
        typeof value === 'string' ? sanitize(value, name === 'target' ? LONGEST_TARGET : LONGEST_FIELD) : value,
      ),
    );
  }

  /** Returns the log's files, newest first, once they hold everything recorded so far. */
  async files(): Promise<string[]> {
    await this.lines.settled();
    return rotatedFiles(this.file, KEPT_FILES);
  }
}
