import type { Result } from '@deskwire/protocol/model';

export type LoanEnd = NonNullable<Result<'keys.type'>['clipboard']>;

export interface SavedFormat {
  format: number;
  bytes: Buffer;
}

/** A window that can own the clipboard. `save`, `offer` and `restore` need it open. */
export interface ClipboardOwner extends Disposable {
  open(): Disposable | undefined;
  /** The program that has it open, when Windows knows. */
  holder(): string | undefined;
  isOwner(): boolean;
  save(): SavedFormat[];
  offer(text: string, onRead: () => void): void;
  restore(saved: readonly SavedFormat[]): boolean;
}

export interface ClipboardLender {
  lend(text: string, signal: AbortSignal): Promise<void>;
  /** Reads from now on are the paste. Throws if something else has been copied since the text was lent. */
  expectRead(): Promise<void>;
  wasRead(): Promise<boolean>;
  /** While the target may still paste, the loan goes on in the background and the answer is `pending`. */
  end(mayStillPaste: boolean): Promise<LoanEnd>;
}

export interface TextClipboard extends ClipboardOwner {
  /** Gives at most `longest` characters. */
  content(longest: number): Result<'clipboard.get'>;
  setText(text: string): void;
}
