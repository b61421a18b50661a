import { header, statusBar, tabControl, toolbar } from './bars.ts';
import { comboBox } from './combo-box.ts';
import type { Behaviour, Host } from './host.ts';
import type { Kind } from './kinds.ts';
import { listBox } from './list-box.ts';
import { listView } from './list-view.ts';
import { button, edit, progressBar, trackbar, upDown } from './simple.ts';
import { treeView } from './tree-view.ts';

/** A kind of control that has no entry here, or whose entry returns undefined, is read through UI Automation or MSAA. */
export const BEHAVIOURS: Partial<Record<Kind, (host: Host, type: string) => Behaviour | undefined>> = {
  button,
  static: () => ({}),
  scrollbar: () => ({}),
  edit: (host) => edit(host, false),
  richedit: (host) => edit(host, true),
  combobox: comboBox,
  listbox: listBox,
  syslistview32: listView,
  systreeview32: treeView,
  systabcontrol32: tabControl,
  sysheader32: header,
  toolbarwindow32: toolbar,
  msctls_statusbar32: statusBar,
  msctls_trackbar32: trackbar,
  msctls_updown32: upDown,
  msctls_progress32: progressBar,
};
