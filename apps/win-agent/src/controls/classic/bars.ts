// Tab strips, toolbars, status bars and column headers.
import { win } from '../../native/declarations/constants.ts';
import { HDITEMW, TBBUTTON, TCITEMW } from '../../native/declarations/controls.ts';
import { TEXT_CHARACTERS } from '../../native/remote-memory.ts';
import type { Element } from '../../model/element.ts';
import { askItem, type Behaviour, type Host, range, withoutMnemonic } from './host.ts';
import { ask, postClick } from './messages.ts';
import { MAX_COLUMNS } from '../../model/control-types.ts';

const MAX_ITEMS = 256;

function strip(count: () => number, at: (index: number) => Element | undefined): Behaviour {
  return {
    children: () => ({ items: range(0, Math.min(count(), MAX_ITEMS)).flatMap((index) => at(index) ?? []) }),
    item: ([index = -1]) => (index >= 0 && index < count() ? at(index) : undefined),
  };
}

/** Reads a text through a message that takes no buffer size, so the caller must have asked for its length. */
function unboundedText(host: Host, length: number, message: number, wParam: number): string {
  if (length <= 0 || length >= TEXT_CHARACTERS / 2) return '';
  host.askWith(message, wParam, Buffer.alloc(0));
  const memory = host.memory();
  return memory.text(memory.address, length);
}

/** Clicks near the item's left edge, which avoids the arrow of a split button. */
function clickItem(host: Host, rectMessage: number, index: number): void {
  const rect = host.askRect(rectMessage, index);
  if (rect) postClick(host.handle, { x: rect.left + 4, y: (rect.top + rect.bottom) >> 1 });
}

export function tabControl(host: Host): Behaviour {
  const tabs = strip(
    () => host.ask(win.TCM_GETITEMCOUNT),
    (index) => {
      const tab = askItem(host, TCITEMW, { message: win.TCM_GETITEMW, index }, { mask: win.TCIF_TEXT });
      // Unlike TCM_SETCURSEL, TCM_SETCURFOCUS notifies the program. But it selects no tab that looks like a button.
      const select = (): void =>
        host.style & win.TCS_BUTTONS
          ? clickItem(host, win.TCM_GETITEMRECT, index)
          : host.tell(win.TCM_SETCURFOCUS, index);
      return host.item([index], 'TabItem', withoutMnemonic(tab?.text ?? ''), {
        again: () => tabs.item?.([index]),
        state: () => ({
          ...host.place(host.askRect(win.TCM_GETITEMRECT, index)),
          selected: host.ask(win.TCM_GETCURSEL) === index,
        }),
        abilities: () => ({ select }),
      });
    },
  );
  return tabs;
}

export function toolbar(host: Host): Behaviour {
  const buttons = strip(
    () => host.ask(win.TB_BUTTONCOUNT),
    (index) => {
      const layout = TBBUTTON[host.memory().bits];
      if (!host.askWith(win.TB_GETBUTTON, index, layout.make())) return undefined;
      const { idCommand: id, fsState, fsStyle } = layout.read(host.memory().read(layout.size));
      if (fsStyle & win.BTNS_SEP || fsState & win.TBSTATE_HIDDEN) return undefined;
      const checked = (fsState & win.TBSTATE_CHECKED) !== 0;
      // A drop-down button sends no command, and only the toolbar knows what else is in a button's group.
      const byClick = (fsStyle & (win.BTNS_DROPDOWN | win.BTNS_WHOLEDROPDOWN | win.BTNS_GROUP)) !== 0;
      const invoke = (): void =>
        byClick ? clickItem(host, win.TB_GETITEMRECT, index) : host.notify(win.BN_CLICKED, id);
      function toggle(): void {
        if (!byClick) host.tell(win.TB_CHECKBUTTON, id, Number(!checked));
        invoke();
      }
      const text = unboundedText(host, host.ask(win.TB_GETBUTTONTEXTW, id), win.TB_GETBUTTONTEXTW, id);
      const name = fsStyle & win.BTNS_NOPREFIX ? text : withoutMnemonic(text);
      const item = host.item([index], 'Button', name || host.spokenName(index), {
        again: () => buttons.item?.([index]),
        abilities: () => (fsStyle & win.BTNS_CHECK ? { toggle } : { invoke }),
        state: () => ({
          ...host.place(host.askRect(win.TB_GETITEMRECT, index)),
          enabled: host.enabled && (fsState & win.TBSTATE_ENABLED) !== 0,
          toggle: fsStyle & win.BTNS_CHECK ? (checked ? 'on' : 'off') : undefined,
        }),
      });
      return { ...item, automationId: `Item ${id}` };
    },
  );
  return buttons;
}

export function statusBar(host: Host): Behaviour {
  const parts = strip(
    () => host.ask(win.SB_GETPARTS),
    (index) => {
      const answer = host.ask(win.SB_GETTEXTLENGTHW, index);
      const name =
        (answer >>> 16) & win.SBT_OWNERDRAW ? '' : unboundedText(host, answer & 0xffff, win.SB_GETTEXTW, index);
      const state = (): ReturnType<Host['place']> => host.place(host.askRect(win.SB_GETRECT, index));
      return name === '' ? undefined : host.item([index], 'Text', name, { again: () => parts.item?.([index]), state });
    },
  );
  return parts;
}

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
