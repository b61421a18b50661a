import type { StartMenuEntry } from '../model/programs.ts';
import type { Instance } from './com.ts';
import { win } from './declarations/constants.ts';
import {
  BHID_SFObject,
  FOLDERID_CommonPrograms,
  FOLDERID_Programs,
  IEnumIDList,
  IShellFolder,
  IShellItem,
  ole32,
  shell32,
} from './declarations/shell.ts';
import { POINTER_SIZE, pointerAt } from './ffi.ts';
import { owned } from './resources.ts';
import { enterApartment, knownFolder, receiveString } from './shell.ts';

type ShellItem = Instance<typeof IShellItem>;

const APPS_FOLDER = 'shell:AppsFolder';
const DEEPEST_FOLDER = 6;

function nameOf(item: ShellItem, form: number): string | undefined {
  return receiveString((out) => item.GetDisplayName(form, out));
}

function* itemsIn(path: string): Generator<ShellItem> {
  using parent = IShellItem.receive((out) => shell32.SHCreateItemFromParsingName(path, null, IShellItem.iid, out));
  using folder =
    parent && IShellFolder.receive((out) => parent.BindToHandler(null, BHID_SFObject, IShellFolder.iid, out));
  using children =
    folder && IEnumIDList.receive((out) => folder.EnumObjects(0, win.SHCONTF_FOLDERS | win.SHCONTF_NONFOLDERS, out));
  const next = Buffer.alloc(POINTER_SIZE);
  if (!folder || !children) return;
  while (children.Next(1, next, Buffer.alloc(4)) === win.S_OK) {
    using id = owned(pointerAt(next), (memory) => ole32.CoTaskMemFree(memory));
    using item = IShellItem.receive((out) => shell32.SHCreateShellItem(null, folder.pointer, id.value, out));
    if (item) yield item;
  }
}

function* installedApps(): Generator<StartMenuEntry> {
  for (const item of itemsIn(APPS_FOLDER)) {
    const name = nameOf(item, win.SIGDN_NORMALDISPLAY);
    const id = nameOf(item, win.SIGDN_PARENTRELATIVEPARSING);
    if (name && id) yield { name, target: `${APPS_FOLDER}\\${id}` };
  }
}

function* shortcutsIn(folder: string, depth = 0): Generator<StartMenuEntry> {
  for (const item of itemsIn(folder)) {
    const name = nameOf(item, win.SIGDN_NORMALDISPLAY);
    const target = nameOf(item, win.SIGDN_FILESYSPATH);
    if (!name || !target) continue;
    const attributes = Buffer.alloc(4);
    item.GetAttributes(win.SFGAO_FOLDER, attributes);
    const shortcut = /\.(lnk|appref-ms)$/i;
    if (shortcut.test(target)) yield { name: name.replace(shortcut, ''), target };
    else if (attributes.readUInt32LE() & win.SFGAO_FOLDER && depth < DEEPEST_FOLDER)
      yield* shortcutsIn(target, depth + 1);
  }
}

/** Returns the shortcuts under their localised names, then everything that Start lists, Store apps included. */
export function listStartMenu(): StartMenuEntry[] {
  enterApartment();
  const folders = [FOLDERID_Programs, FOLDERID_CommonPrograms].flatMap((id) => knownFolder(id) ?? []);
  return [...folders.flatMap((folder) => [...shortcutsIn(folder)]), ...installedApps()];
}
