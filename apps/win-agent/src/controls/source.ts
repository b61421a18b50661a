import type { Address, Element, SourceTraits } from '../model/element.ts';
import type { Context } from './context.ts';
import type { WindowElement } from './window/element.ts';

/** One way of learning about controls. Each has a folder, and an entry in `SOURCES` under the name in its addresses. */
export interface ControlSource extends SourceTraits {
  /** Gives the element that one of its addresses stands for now. `window` is the address's host. */
  recall(address: Address, window: WindowElement, context: Context): Element | undefined;
}
