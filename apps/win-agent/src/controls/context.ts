import type { Address, Arena, Element, SourceTraits } from '../model/element.ts';
import { disposeWithoutWaiting } from '../native/com-release.ts';
import { pidOf } from '../native/hwnd.ts';
import { openProcess, startTimeOf } from '../native/processes.ts';
import { RemoteMemory } from '../native/remote-memory.ts';
import type { WindowElement } from './window/element.ts';

/** What the elements of one call share. */
export class Context implements Disposable {
  private readonly blocks = new Map<number, RemoteMemory>();
  private readonly starts = new Map<number, number>();

  constructor(readonly arena: Arena) {}

  memoryOf(window: number): RemoteMemory {
    const pid = pidOf(window);
    const known = this.blocks.get(pid);
    const block = known && !known.inUse ? known : this.arena.keep(new RemoteMemory(pid));
    this.blocks.set(pid, block);
    return block;
  }

  /** Returns the start time in milliseconds, or 0 for a process that cannot be opened. */
  processStarted(pid: number): number {
    const known = this.starts.get(pid);
    if (known !== undefined) return known;
    using process = openProcess(pid);
    const started = startTimeOf(process.value);
    this.starts.set(pid, started);
    return started;
  }

  [Symbol.dispose](): void {
    disposeWithoutWaiting(this.arena);
  }
}

/** A source reads controls through one API. Each has a folder, and an entry in `SOURCES` under the name in its addresses. */
export interface ControlSource extends SourceTraits {
  /** Returns the element that is now at one of this source's addresses. `window` is the address's host. */
  recall(address: Address, window: WindowElement, context: Context): Element | undefined;
}
