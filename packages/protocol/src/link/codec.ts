// Frames as msgpack. msgpackr sets no limit on nesting or counts and runs extension decoders on whatever it is given,
// so the bytes are walked first, without building anything, and only plain data within the limits is decoded.
// oxlint-disable-next-line typescript/triple-slash-reference -- this entry of msgpackr ships without types
/// <reference path="./msgpackr.d.ts" />
import { Packr, RESET_BUFFER_MODE } from 'msgpackr/index-no-eval';
import { Fault } from '../model/faults.ts';
import { type Frame, validateFrame } from './frames.ts';
import { LIMITS } from './limits.ts';

const packr = new Packr({
  useRecords: false,
  structuredClone: false,
  mapsAsObjects: true,
  int64AsType: 'number',
  variableMapSize: true,
});

function withoutUndefined(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || value instanceof Uint8Array) return value;
  if (Array.isArray(value)) return value.map(withoutUndefined);
  const kept: Record<string, unknown> = {};
  for (const key of Object.keys(value)) {
    const item: unknown = Reflect.get(value, key);
    if (item !== undefined && key !== '__proto__') kept[key] = withoutUndefined(item);
  }
  return kept;
}

/** `allocate` gives a buffer of that length for the result. */
export function encodeFrame(frame: Frame, allocate = (length: number): Buffer => Buffer.allocUnsafe(length)): Buffer {
  const bytes = packr.pack(withoutUndefined(frame), RESET_BUFFER_MODE);
  if (bytes.length > LIMITS.frameBytes)
    throw new Fault('limit', { what: 'bytes in one message', limit: LIMITS.frameBytes });
  const own = allocate(bytes.length);
  bytes.copy(own);
  return own;
}

/** Returns what follows a msgpack type byte: `skip` bytes, and then `values` nested values. */
function extentAt(bytes: Buffer, at: number): { skip: number; values: number } {
  const marker = bytes.readUInt8(at);
  const count = (width: number): number => bytes.readUIntBE(at + 1, width);
  const blob = (width: number): number => width + count(width);
  const flat = (skip: number): { skip: number; values: number } => ({ skip, values: 0 });
  if (marker < 0x80 || marker >= 0xe0 || marker === 0xc0 || marker === 0xc2 || marker === 0xc3) return flat(0);
  if (marker < 0x90) return { skip: 0, values: 2 * (marker - 0x80) };
  if (marker < 0xa0) return { skip: 0, values: marker - 0x90 };
  if (marker < 0xc0) return flat(marker - 0xa0);
  if (marker >= 0xc4 && marker <= 0xc6) return flat(blob(1 << (marker - 0xc4)));
  if (marker === 0xca || marker === 0xcb) return flat(4 << (marker - 0xca));
  if (marker >= 0xcc && marker <= 0xd3) return flat(1 << (marker & 3));
  if (marker >= 0xd9 && marker <= 0xdb) return flat(blob(1 << (marker - 0xd9)));
  if (marker < 0xdc) throw new Error('msgpack extensions are not allowed');
  const width = marker & 1 ? 4 : 2;
  return { skip: width, values: count(width) * (marker >= 0xde ? 2 : 1) };
}

function checkShape(bytes: Buffer): void {
  const outer: number[] = [];
  let remaining = 1;
  let total = 1;
  let at = 0;
  while (remaining > 0) {
    const { skip, values } = extentAt(bytes, at);
    at += 1 + skip;
    remaining -= 1;
    total += values;
    if (total > LIMITS.frameValues) throw new Error(`more than ${LIMITS.frameValues} values in a frame`);
    if (values > 0) {
      if (outer.push(remaining) > LIMITS.frameDepth) throw new Error(`a frame nested deeper than ${LIMITS.frameDepth}`);
      remaining = values;
    }
    while (remaining === 0 && outer.length > 0) remaining = outer.pop() ?? 0;
  }
  if (at !== bytes.length) throw new Error('a frame must hold exactly one value');
}

export function decodeFrame(bytes: Buffer): Frame | undefined {
  checkShape(bytes);
  return validateFrame(packr.unpack(bytes));
}
