import { Fault } from '@deskwire/protocol/model';
import { win } from './declarations/constants.ts';
import { kernel32 } from './declarations/system.ts';
import { addressOf } from './ffi.ts';

export interface Owned extends Disposable {
  readonly value: number;
}

/** Frees a handle or an allocation when its `using` block ends, unless it is null. */
export function owned(
  value: number,
  free: (value: number) => unknown = (handle) => kernel32.CloseHandle(handle),
): Owned {
  return {
    value,
    [Symbol.dispose]: () => {
      if (value !== 0) free(value);
    },
  };
}

export function dword(value = 0): Buffer {
  const buffer = Buffer.alloc(4);
  buffer.writeUInt32LE(value);
  return buffer;
}

export function wide(text: string): Buffer {
  return Buffer.from(`${text}\0`, 'utf16le');
}

export function fromWide(buffer: Buffer): string {
  return buffer.toString('utf16le').split('\0', 1)[0] ?? '';
}

/** Keeps strings whose addresses are stored in a struct alive until its `using` block ends. */
export class Strings implements Disposable {
  private readonly buffers: Buffer[] = [];

  add(text: string | undefined): number {
    if (text === undefined) return 0;
    const buffer = wide(text);
    this.buffers.push(buffer);
    return addressOf(buffer);
  }

  [Symbol.dispose](): void {
    this.buffers.length = 0;
  }
}

export function lastError(): { error: number; detail: string } {
  const error = kernel32.GetLastError();
  const text = Buffer.alloc(1024);
  const flags = win.FORMAT_MESSAGE_FROM_SYSTEM | win.FORMAT_MESSAGE_IGNORE_INSERTS;
  kernel32.FormatMessageW(flags, null, error, 0, text, text.length / 2, null);
  return { error, detail: fromWide(text).trim() };
}

/** Passes on the result of a call that reports failure as zero. */
export function checked(call: string, result: number): number {
  if (result === 0) throw new Fault('systemCall', { call, ...lastError() });
  return result;
}
