import type { Address, Element, SourceTraits } from '../model/element.ts';
import type { Context } from './context.ts';
import type { WindowElement } from './window/element.ts';

/** A source reads controls through one API. Each has a folder, and an entry in `SOURCES` under the name in its addresses. */
export interface ControlSource extends SourceTraits {
  /** Returns the element that is now at one of this source's addresses. `window` is the address's host. */
  recall(address: Address, window: WindowElement, context: Context): Element | undefined;
}
