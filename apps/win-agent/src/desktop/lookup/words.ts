import type { Locator } from '@deskwire/protocol/model';
import type { Element, Word } from '../../model/element.ts';

export const MAX_WORDS = 300;

/** A word of a text control, as something to click. It stays itself for as long as it has its place among those on screen. */
export function asElement(holder: Element, { text, rect }: Word, index: number): Element {
  const word = { index, text };
  return {
    address: { ...holder.address, word },
    source: holder.source,
    type: 'Text',
    name: text,
    automationId: '',
    state: () => ({ rect, enabled: holder.state().enabled }),
    again() {
      const fresh = holder.again();
      return fresh && wordElement(fresh, word);
    },
    abilities: () => ({}),
    parent: () => holder,
  };
}

export function wordElement(holder: Element, { index, text }: NonNullable<Locator['word']>): Element | undefined {
  const word = holder.words?.(index + 1)[index];
  return word?.text === text ? asElement(holder, word, index) : undefined;
}
