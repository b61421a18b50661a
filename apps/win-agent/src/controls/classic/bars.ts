// Tab strips, toolbars, status bars and column headers.

import { MAX_COLUMNS } from '../../model/control-types.ts';
import type { Element } from '../../model/element.ts';
import { win } from '../../native/declarations/constants.ts';
import { HDITEMW, TBBUTTON, TCITEMW } from '../../native/declarations/controls.ts';
import { TEXT_CHARACTERS } from '../../native/remote-memory.ts';
import { askItem, type ClassicControl, type ControlProxy, range, withoutMnemonic } from './classic-control.ts';
import { ask, postClick } from './messages.ts';

const MAX_ITEMS = 256;

function strip(count: () => number, at: (index: number) => Element | undefined): ControlProxy {
  return {
    children: () => ({ items: range(0, Math.min(count(), MAX_ITEMS)).flatMap((index) => at(index) ?? []) }),
    item: ([index = -1]) => (index >= 0 && index < count() ? at(index) : undefined),
  };
}

/** Reads a text through a message that takes no buffer size, so the caller must have asked for its length. */
function unboundedText(control: ClassicControl, length: number, message: number, wParam: number): string {
  if (length <= 0 || length >= TEXT_CHARACTERS / 2) return '';
  control.askWith(message, wParam, Buffer.alloc(0));
  const memory = control.memory();
  return memory.text(memory.address, length);
}

/** Clicks near the item's left edge, which avoids the arrow of a split button. */
function clickItem(control: ClassicControl, rectMessage: number, index: number): void {
  const rect = control.askRect(rectMessage, index);
  if (rect) postClick(control.handle, { x: rect.left + 4, y: (rect.top + rect.bottom) >> 1 });
}

export function tabControl(control: ClassicControl): ControlProxy {
  const tabs = strip(
    () => control.ask(win.TCM_GETITEMCOUNT),
    (index) => {
      const tab = askItem(control, TCITEMW, { message: win.TCM_GETITEMW, index }, { mask: win.TCIF_TEXT });
      // Unlike TCM_SETCURSEL, TCM_SETCURFOCUS notifies the program. But it selects no tab that looks like a button.
      const select = (): void =>
        control.style & win.TCS_BUTTONS
          ? clickItem(control, win.TCM_GETITEMRECT, index)
          : control.tell(win.TCM_SETCURFOCUS, index);
      return control.item([index], 'TabItem', withoutMnemonic(tab?.text ?? ''), {
        again: () => tabs.item?.([index]),
        state: () => ({
          ...control.place(control.askRect(win.TCM_GETITEMRECT, index)),
          selected: control.ask(win.TCM_GETCURSEL) === index,
        }),
        abilities: () => ({ select }),
      });
    },
  );
  return tabs;
}

export function toolbar(control: ClassicControl): ControlProxy {
  const buttons = strip(
    () => control.ask(win.TB_BUTTONCOUNT),
    (index) => {
      const layout = TBBUTTON[control.memory().bits];
      if (!control.askWith(win.TB_GETBUTTON, index, layout.make())) return undefined;
      const { idCommand: id, fsState, fsStyle } = layout.read(control.memory().read(layout.size));
      if (fsStyle & win.BTNS_SEP || fsState & win.TBSTATE_HIDDEN) return undefined;
      const checked = (fsState & win.TBSTATE_CHECKED) !== 0;
      // A drop-down button sends no command, and only the toolbar knows what else is in a button's group.
      const byClick = (fsStyle & (win.BTNS_DROPDOWN | win.BTNS_WHOLEDROPDOWN | win.BTNS_GROUP)) !== 0;
      const invoke = (): void =>
        byClick ? clickItem(control, win.TB_GETITEMRECT, index) : control.notify(win.BN_CLICKED, id);
      function toggle(): void {
        if (!byClick) control.tell(win.TB_CHECKBUTTON, id, Number(!checked));
        invoke();
      }
      const text = unboundedText(control, control.ask(win.TB_GETBUTTONTEXTW, id), win.TB_GETBUTTONTEXTW, id);
      const name = fsStyle & win.BTNS_NOPREFIX ? text : withoutMnemonic(text);
      const item = control.item([index], 'Button', name || control.accessibleName(index), {
        again: () => buttons.item?.([index]),
        abilities: () => (fsStyle & win.BTNS_CHECK ? { toggle } : { invoke }),
        state: () => ({
          ...control.place(control.askRect(win.TB_GETITEMRECT, index)),
          enabled: control.enabled && (fsState & win.TBSTATE_ENABLED) !== 0,
          toggle: fsStyle & win.BTNS_CHECK ? (checked ? 'on' : 'off') : undefined,
        }),
      });
      return { ...item, automationId: `Item ${id}` };
    },
  );
  return buttons;
}

export function statusBar(control: ClassicControl): ControlProxy {
  const parts = strip(
    () => control.ask(win.SB_GETPARTS),
    (index) => {
      const answer = control.ask(win.SB_GETTEXTLENGTHW, index);
      const name =
        (answer >>> 16) & win.SBT_OWNERDRAW ? '' : unboundedText(control, answer & 0xffff, win.SB_GETTEXTW, index);
      const state = (): ReturnType<ClassicControl['place']> => control.place(control.askRect(win.SB_GETRECT, index));
      return name === ''
        ? undefined
        : control.item([index], 'Text', name, { again: () => parts.item?.([index]), state });
    },
  );
  return parts;
}

export function headerNames(control: ClassicControl, handle: number): string[] {
  const count = handle === 0 ? 0 : (ask(handle, win.HDM_GETITEMCOUNT) ?? 0) | 0;
  return range(0, Math.min(count, MAX_COLUMNS)).map(
    (index) =>
      askItem(control, HDITEMW, { handle, message: win.HDM_GETITEMW, index }, { mask: win.HDI_TEXT })?.text ?? '',
  );
}

export function header(control: ClassicControl): ControlProxy {
  const items = (): Element[] =>
    headerNames(control, control.handle).map((name, index) =>
      control.item([index], 'HeaderItem', name, {
        again: () => items()[index],
        state: () => control.place(control.askRect(win.HDM_GETITEMRECT, index)),
      }),
    );
  return { children: () => ({ items: items() }), item: ([index = -1]) => items()[index] };
}
