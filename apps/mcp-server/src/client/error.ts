import type { ErrorCode, Reply } from './api.ts';

export class DeskwireError extends Error {
  override readonly name: string = 'DeskwireError';
  declare readonly reply: Reply | undefined;

  constructor(
    readonly code: ErrorCode,
    message: string,
    reply?: Reply,
  ) {
    super(message);
    // A test runner prints an error's properties, and an image is a great many numbers.
    Object.defineProperty(this, 'reply', { value: reply });
  }
}
