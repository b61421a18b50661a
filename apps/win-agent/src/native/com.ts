/* oxlint-disable typescript/no-unsafe-type-assertion -- the FFI edge */
import { Fault } from '@deskwire/protocol/model';
import { type CType, declared, guid, type Signature } from './declarations/registry.ts';
import { type Arguments, indirect, POINTER_SIZE, pointerAt } from './ffi.ts';

/** A vtable slot and the parameters after `this`. The result is an HRESULT. */
export type Method = readonly [slot: number, ...parameters: CType[]];

export type Com<M extends Record<string, Method>> = Disposable & { readonly pointer: number } & {
  [N in keyof M]: M[N] extends readonly [number, ...infer Parameters]
    ? (...values: Arguments<Parameters>) => number
    : never;
};

export interface ComInterface<M extends Record<string, Method>> {
  readonly iid: Buffer;
  /** Runs a call that hands out one reference, and owns it. A failure or a null pointer gives `undefined`. */
  receive(call: (out: Buffer) => number): Com<M> | undefined;
  /** Wraps a pointer that something else owns, and never releases it. */
  borrow(pointer: number): Omit<Com<M>, typeof Symbol.dispose>;
}

export type Instance<I> = I extends ComInterface<infer M> ? Com<M> : never;

function virtual(
  owner: string,
  name: string,
  slot: number,
  signature: Signature,
): (self: number, ...values: unknown[]) => number {
  declared.methods.push({ owner, name, slot, signature });
  const call = indirect(signature);
  return (self, ...values) => call(pointerAt(pointerAt(self) + slot * POINTER_SIZE), self, ...values);
}

const release = virtual('IUnknown', 'Release', 2, ['ULONG', 'IUnknown*']);

let deferred: number[] | undefined;

/** Runs `work`, and returns the pointers that it would have released, for the caller to release. */
export function deferringReleases(work: () => void): number[] {
  const pointers: number[] = [];
  deferred = pointers;
  try {
    work();
  } finally {
    deferred = undefined;
  }
  return pointers;
}

class Reference implements Disposable {
  constructor(public pointer: number) {}

  [Symbol.dispose](): void {
    if (this.pointer !== 0 && deferred) deferred.push(this.pointer);
    else if (this.pointer !== 0) release(this.pointer);
    this.pointer = 0;
  }
}

export function comInterface<const M extends Record<string, Method>>(
  owner: string,
  iid: string,
  methods: M,
): ComInterface<M> {
  class Typed extends Reference {}
  for (const [name, [slot, ...parameters]] of Object.entries(methods)) {
    const call = virtual(owner, name, slot, ['HRESULT', `${owner}*`, ...parameters]);
    Object.defineProperty(Typed.prototype, name, {
      value(this: Reference, ...values: unknown[]): number {
        if (this.pointer === 0) throw new Error(`${owner}::${name} was called after its release`);
        return call(this.pointer, ...values);
      },
    });
  }
  return {
    iid: guid(`IID_${owner}`, iid),
    borrow: (pointer) => new Typed(pointer) as unknown as Com<M>,
    receive(call) {
      const out = Buffer.alloc(POINTER_SIZE);
      const pointer = call(out) < 0 ? 0 : pointerAt(out);
      return pointer === 0 ? undefined : (new Typed(pointer) as unknown as Com<M>);
    },
  };
}

/** Throws if the HRESULT of a request to another program is a failure. */
export function requireDone(result: number): void {
  if (result < 0) throw new Fault('providerFailed', { how: 'error', error: result >>> 0 });
}
