import type { Result } from '@deskwire/protocol/model';

export type RestoreOutcome = NonNullable<Result<'keys.type'>['clipboard']>;

export interface SavedFormat {
  format: number;
  bytes: Buffer;
}

/** A window that can own the clipboard. `save`, `offer` and `restore` need the clipboard to be open. */
export interface ClipboardOwner extends Disposable {
  open(): Disposable | undefined;
  /** Returns the program that has the clipboard open, if Windows knows it. */
  holder(): string | undefined;
  isOwner(): boolean;
  save(): SavedFormat[];
  offer(text: string, onRead: () => void): void;
  restore(saved: readonly SavedFormat[]): boolean;
}

export interface PasteClipboard {
  put(text: string, signal: AbortSignal): Promise<void>;
  /** Counts the next read as the paste. Throws if something else has been copied since `put`. */
  expectRead(): Promise<void>;
  wasRead(): Promise<boolean>;
  /** Restores the clipboard. If the target may still paste, that happens later, and the result is `pending`. */
  end(mayStillPaste: boolean): Promise<RestoreOutcome>;
}
