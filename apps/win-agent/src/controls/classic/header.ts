import { win } from '../../native/declarations/constants.ts';
import { HDITEMW } from '../../native/declarations/controls.ts';
import type { Element } from '../../model/element.ts';
import { MAX_COLUMNS } from '../../model/rows.ts';
import { askItem } from './ask-item.ts';
import { type Behaviour, type Host, range } from './host.ts';
import { ask } from './messages.ts';

export function headerNames(host: Host, handle: number): string[] {
  const count = handle === 0 ? 0 : (ask(handle, win.HDM_GETITEMCOUNT) ?? 0) | 0;
  return range(0, Math.min(count, MAX_COLUMNS)).map(
    (index) => askItem(host, HDITEMW, { handle, message: win.HDM_GETITEMW, index }, { mask: win.HDI_TEXT })?.text ?? '',
  );
}

export function header(host: Host): Behaviour {
  const items = (): Element[] =>
    headerNames(host, host.handle).map((name, index) =>
      host.item([index], 'HeaderItem', name, {
        again: () => items()[index],
        state: () => host.place(host.askRect(win.HDM_GETITEMRECT, index)),
      }),
    );
  return { children: () => ({ items: items() }), item: ([index = -1]) => items()[index] };
}
