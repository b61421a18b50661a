// Fresh memory costs a page fault for every 4 KiB, and a transfer would ask for a gigabyte of it. Large frames are
// therefore built in buffers that go round, and that the collector may take back once the transfer is over.
const SMALLEST = 256 * 1024;
const STEP = 64 * 1024;
const KEPT = 8;

const spare: WeakRef<ArrayBufferLike>[] = [];

export function borrow(length: number): Buffer {
  if (length < SMALLEST) return Buffer.allocUnsafe(length);
  const memory = spare.pop()?.deref();
  const fits = memory !== undefined && memory.byteLength >= length;
  return Buffer.from(fits ? memory : new ArrayBuffer(length + STEP), 0, length);
}

/** Nothing may use the buffer afterwards. */
export function giveBack({ buffer, length }: Buffer): void {
  if (length >= SMALLEST && spare.length < KEPT) spare.push(new WeakRef(buffer));
}
