import type { Com, ComInterface, Method } from './com.ts';
import { IUnknown, oleaut32, SAFEARRAY, VARIANT } from './declarations/automation.ts';
import { uia } from './declarations/automation-constants.ts';
import { addressOf, memoryAt, POINTER_SIZE, pointerAt } from './ffi.ts';
import { checked, type Owned, owned } from './resources.ts';

const VALUE_OFFSET = 8;
const ARGUMENT_ALIGNMENT = 16;

export type Plain = string | number | boolean | number[];

export function bstr(text: string): Owned {
  return owned(checked('SysAllocStringLen', oleaut32.SysAllocStringLen(text, text.length)), (value) =>
    oleaut32.SysFreeString(value),
  );
}

function readBstr(address: number): string {
  const length = address === 0 ? 0 : oleaut32.SysStringLen(address);
  return length === 0
    ? ''
    : memoryAt(address, 2 * length)
        .toString('utf16le')
        .toWellFormed();
}

/** Runs a call that hands out a BSTR, and frees it. A null BSTR is empty; a failure gives `undefined`. */
export function receiveBstr(call: (out: Buffer) => number): string | undefined {
  const out = Buffer.alloc(POINTER_SIZE);
  if (call(out) < 0) return undefined;
  using text = owned(pointerAt(out), (value) => oleaut32.SysFreeString(value));
  return readBstr(text.value);
}

/** Reads a SAFEARRAY of 32-bit integers or of doubles. */
function readVector(address: number): number[] {
  if (address === 0) return [];
  const { cbElements, pvData, rgsabound } = SAFEARRAY.read(address);
  if (rgsabound.cElements === 0) return [];
  const data = memoryAt(pvData, cbElements * rgsabound.cElements);
  return Array.from({ length: rgsabound.cElements }, (_, index) =>
    cbElements === 8 ? data.readDoubleLE(8 * index) : data.readInt32LE(4 * index),
  );
}

export function receiveVector(call: (out: Buffer) => number): number[] {
  const out = Buffer.alloc(POINTER_SIZE);
  if (call(out) < 0) return [];
  using vector = owned(pointerAt(out), (value) => oleaut32.SafeArrayDestroy(value));
  return readVector(vector.value);
}

/** Owns what a VARIANT points to. */
export class Variant implements Disposable {
  constructor(readonly bytes: Buffer = Buffer.alloc(VARIANT.size)) {}

  static of(value: Plain): Variant {
    const variant = new Variant();
    const set = (type: number, content: number): void => {
      variant.bytes.writeUInt16LE(type);
      variant.bytes.writeBigInt64LE(BigInt(content), VALUE_OFFSET);
    };
    if (typeof value === 'number') set(uia.VT_I4, value);
    else if (typeof value === 'boolean') set(uia.VT_BOOL, value ? 0xffff : 0);
    else if (typeof value === 'string') set(uia.VT_BSTR, bstr(value).value);
    else {
      const vector = checked('SafeArrayCreateVector', oleaut32.SafeArrayCreateVector(uia.VT_I4, 0, value.length));
      if (value.length > 0)
        memoryAt(SAFEARRAY.read(vector).pvData, 4 * value.length).set(new Uint8Array(new Int32Array(value).buffer));
      set(uia.VT_ARRAY | uia.VT_I4, vector);
    }
    return variant;
  }

  /** Returns a copy to pass by value, since the callee may overwrite it. It is aligned, or the callee's loads may fault. */
  byValue(): Buffer {
    const room = Buffer.alloc(VARIANT.size + ARGUMENT_ALIGNMENT);
    const aligned = room.subarray(ARGUMENT_ALIGNMENT - (addressOf(room) % ARGUMENT_ALIGNMENT));
    aligned.set(this.bytes);
    return aligned;
  }

  /** Returns undefined for an object, such as UI Automation's marker for "not supported". */
  plain(): Plain | undefined {
    const type = this.bytes.readUInt16LE();
    if (type === uia.VT_I4) return this.bytes.readInt32LE(VALUE_OFFSET);
    if (type === uia.VT_BOOL) return this.bytes.readInt16LE(VALUE_OFFSET) !== 0;
    if (type === uia.VT_R8) return this.bytes.readDoubleLE(VALUE_OFFSET);
    if (type === uia.VT_BSTR) return readBstr(this.pointer);
    return type === (uia.VT_ARRAY | uia.VT_I4) || type === (uia.VT_ARRAY | uia.VT_R8)
      ? readVector(this.pointer)
      : undefined;
  }

  /** Returns a new reference to the object inside, if it has that interface. */
  object<M extends Record<string, Method>>(wanted: ComInterface<M>): Com<M> | undefined {
    const type = this.bytes.readUInt16LE();
    if ((type !== uia.VT_UNKNOWN && type !== uia.VT_DISPATCH) || this.pointer === 0) return undefined;
    const unknown = IUnknown.borrow(this.pointer);
    return wanted.receive((out) => unknown.QueryInterface(wanted.iid, out));
  }

  [Symbol.dispose](): void {
    const type = this.bytes.readUInt16LE();
    if (type !== 0 && type !== uia.VT_I4 && type !== uia.VT_BOOL && type !== uia.VT_R8)
      oleaut32.VariantClear(this.bytes);
  }

  private get pointer(): number {
    return Number(this.bytes.readBigUInt64LE(VALUE_OFFSET));
  }
}

/** Runs a call that fills a VARIANT. A failure gives `undefined`. */
export function receivePlain(call: (out: Buffer) => number): Plain | undefined {
  using variant = new Variant();
  return call(variant.bytes) < 0 ? undefined : variant.plain();
}

export function receiveInt(call: (out: Buffer) => number): number | undefined {
  const out = Buffer.alloc(4);
  return call(out) < 0 ? undefined : out.readInt32LE();
}
