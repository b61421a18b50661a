// Windows carries buffers between processes only for the messages of its oldest controls. For the others, the buffer
// must be inside the program that is asked.
import { win } from './declarations/constants.ts';
import { kernel32 } from './declarations/system.ts';
import { openProcess } from './processes.ts';
import { checked, fromWide, type Owned } from './resources.ts';

const PAGE_BYTES = 4096;
const STRUCT_BYTES = 256;
export const TEXT_CHARACTERS = 4096;

/** One block in another process: a struct, then room for text. */
export class RemoteMemory implements Disposable {
  readonly address: number;
  readonly textAddress: number;
  readonly bits: 32 | 64;
  /** Set while the program may still write to the block. Freeing it then would crash that program. */
  inUse = false;
  private readonly process: Owned;

  constructor(pid: number) {
    this.process = openProcess(pid, win.PROCESS_VM_OPERATION | win.PROCESS_VM_READ | win.PROCESS_VM_WRITE);
    const handle = checked('OpenProcess', this.process.value);
    // IsWow64Process would miss a 32-bit program on Arm.
    const guestMachine = Buffer.alloc(2);
    kernel32.IsWow64Process2(handle, guestMachine, null);
    this.bits = guestMachine.readUInt16LE() ? 32 : 64;
    this.address = kernel32.VirtualAllocEx(
      handle,
      null,
      STRUCT_BYTES + 2 * TEXT_CHARACTERS,
      win.MEM_COMMIT | win.MEM_RESERVE,
      win.PAGE_READWRITE,
    );
    if (this.address === 0) this.process[Symbol.dispose]();
    this.textAddress = checked('VirtualAllocEx', this.address) + STRUCT_BYTES;
  }

  /** Sends a message that uses the block. With no answer the program may still handle it, so the block is never freed. */
  whileInUse<T>(ask: () => T): T {
    this.inUse = true;
    const answer = ask();
    this.inUse = answer === undefined;
    return answer;
  }

  /** Writes the struct, and the text after it, which is empty unless given. */
  write(struct: Buffer, text = ''): void {
    const bytes = Buffer.concat([
      struct,
      Buffer.alloc(STRUCT_BYTES - struct.length),
      Buffer.from(`${text.slice(0, TEXT_CHARACTERS - 1)}\0`, 'utf16le'),
    ]);
    kernel32.WriteProcessMemory(this.process.value, this.address, bytes, bytes.length, null);
  }

  read(length: number, address = this.address): Buffer {
    const bytes = Buffer.alloc(length);
    kernel32.ReadProcessMemory(this.process.value, address, bytes, length, null);
    return bytes;
  }

  /** Reads a page at a time, since a read that reaches past the text into a missing page gives nothing at all. */
  text(address = this.textAddress, characters = TEXT_CHARACTERS): string {
    if (address <= 0) return '';
    let bytes = Buffer.alloc(0);
    while (bytes.length < 2 * characters && !bytes.toString('utf16le').includes('\0')) {
      const at = address + bytes.length;
      const length = Math.min(2 * characters - bytes.length, PAGE_BYTES - (at % PAGE_BYTES));
      bytes = Buffer.concat([bytes, this.read(length, at)]);
    }
    return fromWide(bytes).toWellFormed();
  }

  [Symbol.dispose](): void {
    if (!this.inUse) kernel32.VirtualFreeEx(this.process.value, this.address, 0, win.MEM_RELEASE);
    this.process[Symbol.dispose]();
  }
}
