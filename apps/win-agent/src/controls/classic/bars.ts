// Tab strips, toolbars and status bars.
import { ctl } from '../../native/declarations/control-constants.ts';
import { TBBUTTON, TCITEMW } from '../../native/declarations/controls.ts';
import { TEXT_CHARACTERS } from '../../native/remote-memory.ts';
import type { Element } from '../../model/element.ts';
import { askItem } from './ask-item.ts';
import { type Behaviour, type Host, range, withoutMnemonic } from './host.ts';
import { postClick } from './messages.ts';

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
    () => host.ask(ctl.TCM_GETITEMCOUNT),
    (index) => {
      const tab = askItem(host, TCITEMW, { message: ctl.TCM_GETITEMW, index }, { mask: ctl.TCIF_TEXT });
      // Unlike TCM_SETCURSEL, TCM_SETCURFOCUS notifies the program. But it selects no tab that looks like a button.
      const select = (): void =>
        host.style & ctl.TCS_BUTTONS
          ? clickItem(host, ctl.TCM_GETITEMRECT, index)
          : host.tell(ctl.TCM_SETCURFOCUS, index);
      return host.item([index], 'TabItem', withoutMnemonic(tab?.text ?? ''), {
        again: () => tabs.item?.([index]),
        state: () => ({
          ...host.place(host.askRect(ctl.TCM_GETITEMRECT, index)),
          selected: host.ask(ctl.TCM_GETCURSEL) === index,
        }),
        abilities: () => ({ select }),
      });
    },
  );
  return tabs;
}

export function toolbar(host: Host): Behaviour {
  const buttons = strip(
    () => host.ask(ctl.TB_BUTTONCOUNT),
    (index) => {
      const layout = TBBUTTON[host.memory().bits];
      if (!host.askWith(ctl.TB_GETBUTTON, index, layout.make())) return undefined;
      const { idCommand: id, fsState, fsStyle } = layout.read(host.memory().read(layout.size));
      if (fsStyle & ctl.BTNS_SEP || fsState & ctl.TBSTATE_HIDDEN) return undefined;
      const checked = (fsState & ctl.TBSTATE_CHECKED) !== 0;
      // A drop-down button sends no command, and only the toolbar knows what else is in a button's group.
      const byClick = (fsStyle & (ctl.BTNS_DROPDOWN | ctl.BTNS_WHOLEDROPDOWN | ctl.BTNS_GROUP)) !== 0;
      const invoke = (): void =>
        byClick ? clickItem(host, ctl.TB_GETITEMRECT, index) : host.notify(ctl.BN_CLICKED, id);
      function toggle(): void {
        if (!byClick) host.tell(ctl.TB_CHECKBUTTON, id, Number(!checked));
        invoke();
      }
      const text = unboundedText(host, host.ask(ctl.TB_GETBUTTONTEXTW, id), ctl.TB_GETBUTTONTEXTW, id);
      const name = fsStyle & ctl.BTNS_NOPREFIX ? text : withoutMnemonic(text);
      const item = host.item([index], 'Button', name || host.spokenName(index), {
        again: () => buttons.item?.([index]),
        abilities: () => (fsStyle & ctl.BTNS_CHECK ? { toggle } : { invoke }),
        state: () => ({
          ...host.place(host.askRect(ctl.TB_GETITEMRECT, index)),
          enabled: host.enabled && (fsState & ctl.TBSTATE_ENABLED) !== 0,
          toggle: fsStyle & ctl.BTNS_CHECK ? (checked ? 'on' : 'off') : undefined,
        }),
      });
      return { ...item, automationId: `Item ${id}` };
    },
  );
  return buttons;
}

export function statusBar(host: Host): Behaviour {
  const parts = strip(
    () => host.ask(ctl.SB_GETPARTS),
    (index) => {
      const answer = host.ask(ctl.SB_GETTEXTLENGTHW, index);
      const name =
        (answer >>> 16) & ctl.SBT_OWNERDRAW ? '' : unboundedText(host, answer & 0xffff, ctl.SB_GETTEXTW, index);
      const state = (): ReturnType<Host['place']> => host.place(host.askRect(ctl.SB_GETRECT, index));
      return name === '' ? undefined : host.item([index], 'Text', name, { again: () => parts.item?.([index]), state });
    },
  );
  return parts;
}
