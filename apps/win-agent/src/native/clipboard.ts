// The clipboard, through a hidden window that can own it. Reading a format may block on the program that copied it,
// and an owner must keep answering messages, so this runs in a helper process.
import { Fault, type Result } from '@deskwire/protocol/model';
import type { ClipboardOwner, SavedFormat } from '../model/clipboard.ts';
import { win } from './declarations/constants.ts';
import { gdi32 } from './declarations/graphics.ts';
import { WNDCLASSW } from './declarations/structs.ts';
import { kernel32 } from './declarations/system.ts';
import { user32, WNDPROC } from './declarations/user32.ts';
import { memoryAt } from './ffi.ts';
import { pidOf, pumpMessages } from './hwnd.ts';
import { processName } from './processes.ts';
import { checked, dword, owned, Strings, wide } from './resources.ts';

const CLASS_NAME = 'DeskwireClipboard';
const PUMP_MS = 2;
const MAX_SAVED_BYTES = 256 * 1024 * 1024;
/** These formats keep text that is only being pasted out of the clipboard's history, the cloud and clipboard managers. */
const PRIVACY_FORMATS = [
  'ExcludeClipboardContentFromMonitorProcessing',
  'CanIncludeInClipboardHistory',
  'CanUploadToCloudClipboard',
];
/** A password manager may set these formats with no data. They must be restored along with what it copied. */
const MARKERS = [...PRIVACY_FORMATS, 'Clipboard Viewer Ignore'];
/** These formats point at objects in the program that copied, which are released once the clipboard is emptied. */
const OLE_FORMATS = ['DataObject', 'Ole Private Data'];

function isAmong(names: readonly string[], format: number): boolean {
  return names.some((name) => user32.RegisterClipboardFormatW(name) === format);
}

/** Windows makes bitmaps, palettes and old metafiles again from the DIB and the enhanced metafile that are saved. */
function canBeSaved(format: number): boolean {
  if (format === win.CF_BITMAP || format === win.CF_PALETTE || format === win.CF_METAFILEPICT) return false;
  if (format >= win.CF_OWNERDISPLAY && format <= win.CF_GDIOBJLAST) return false;
  return !isAmong(OLE_FORMATS, format);
}

function read(format: number, room: number): Buffer | undefined {
  const handle = user32.GetClipboardData(format);
  if (handle === 0) return undefined;
  const metafile = format === win.CF_ENHMETAFILE;
  const size = metafile ? gdi32.GetEnhMetaFileBits(handle, 0, null) : kernel32.GlobalSize(handle);
  if (size > room)
    throw new Fault('limit', { what: 'bytes on the clipboard to put back after a paste', limit: MAX_SAVED_BYTES });
  if (metafile) {
    const bytes = Buffer.alloc(size);
    return gdi32.GetEnhMetaFileBits(handle, size, bytes) ? bytes : undefined;
  }
  using memory = owned(kernel32.GlobalLock(handle), () => kernel32.GlobalUnlock(handle));
  return memory.value && size > 0 ? Buffer.from(memoryAt(memory.value, size)) : undefined;
}

function allocate(bytes: Uint8Array): number {
  const handle = checked('GlobalAlloc', kernel32.GlobalAlloc(win.GMEM_MOVEABLE, bytes.length));
  using memory = owned(checked('GlobalLock', kernel32.GlobalLock(handle)), () => kernel32.GlobalUnlock(handle));
  memoryAt(memory.value, bytes.length).set(bytes);
  return handle;
}

/** The system owns the data once it has accepted it. */
function write({ format, bytes }: SavedFormat): boolean {
  const metafile = format === win.CF_ENHMETAFILE;
  const handle = metafile ? gdi32.SetEnhMetaFileBits(bytes.length, bytes) : allocate(bytes);
  if (handle === 0) return false;
  if (user32.SetClipboardData(format, handle)) return true;
  if (metafile) gdi32.DeleteEnhMetaFile(handle);
  else kernel32.GlobalFree(handle);
  return false;
}

let render: (() => void) | undefined;
let registered = false;

function registerClass(instance: number): void {
  if (registered) return;
  using strings = new Strings();
  const procedure = WNDPROC((window = 0, message = 0, wParam = 0, lParam = 0) => {
    if (message !== win.WM_RENDERFORMAT) return user32.DefWindowProcW(window, message, wParam, lParam);
    render?.();
    return 0;
  });
  const description = WNDCLASSW.make({
    lpfnWndProc: procedure,
    hInstance: instance,
    lpszClassName: strings.add(CLASS_NAME),
  });
  checked('RegisterClassW', user32.RegisterClassW(description));
  registered = true;
}

export class ClipboardWindow implements ClipboardOwner {
  private readonly handle: number;
  private readonly pump: Disposable;

  constructor() {
    const instance = kernel32.GetModuleHandleW(null);
    registerClass(instance);
    const handle = user32.CreateWindowExW(0, CLASS_NAME, null, 0, 0, 0, 0, 0, win.HWND_MESSAGE, 0, instance, null);
    this.handle = checked('CreateWindowExW', handle);
    this.pump = pumpMessages(PUMP_MS);
  }

  open(): Disposable | undefined {
    return user32.OpenClipboard(this.handle) ? owned(1, () => user32.CloseClipboard()) : undefined;
  }

  holder(): string | undefined {
    const window = user32.GetOpenClipboardWindow();
    return window ? processName(pidOf(window)) : undefined;
  }

  isOwner(): boolean {
    return user32.GetClipboardOwner() === this.handle;
  }

  save(): SavedFormat[] {
    const saved: SavedFormat[] = [];
    let room = MAX_SAVED_BYTES;
    for (let format = user32.EnumClipboardFormats(0); format !== 0; format = user32.EnumClipboardFormats(format)) {
      if (!canBeSaved(format)) continue;
      const bytes = read(format, room) ?? (isAmong(MARKERS, format) ? dword() : undefined);
      if (bytes) saved.push({ format, bytes });
      room -= bytes?.length ?? 0;
    }
    return saved;
  }

  offer(text: string, onRead: () => void): void {
    checked('EmptyClipboard', user32.EmptyClipboard());
    render = () => {
      write({ format: win.CF_UNICODETEXT, bytes: wide(text) });
      onRead();
    };
    // With no data, Windows asks for the text at the moment a program reads it.
    user32.SetClipboardData(win.CF_UNICODETEXT, 0);
    for (const name of PRIVACY_FORMATS) write({ format: user32.RegisterClipboardFormatW(name), bytes: dword() });
  }

  /** Returns at most `longest` characters of text. */
  content(longest: number): Result<'clipboard.get'> {
    const holds: Result<'clipboard.get'>['holds'] = [];
    if (user32.IsClipboardFormatAvailable(win.CF_DIB)) holds.push('image');
    if (user32.IsClipboardFormatAvailable(win.CF_HDROP)) holds.push('files');
    const handle = user32.GetClipboardData(win.CF_UNICODETEXT);
    using memory = owned(handle && kernel32.GlobalLock(handle), () => kernel32.GlobalUnlock(handle));
    if (!memory.value)
      return { length: 0, holds: holds.length > 0 || !user32.CountClipboardFormats() ? holds : ['other'] };
    const bytes = memoryAt(memory.value, kernel32.GlobalSize(handle));
    const units = new Uint16Array(bytes.buffer, 0, bytes.length >> 1);
    const length = units.includes(0) ? units.indexOf(0) : units.length;
    return { text: bytes.toString('utf16le', 0, 2 * Math.min(length, longest)).toWellFormed(), length, holds };
  }

  setText(text: string): void {
    checked('EmptyClipboard', user32.EmptyClipboard());
    if (text !== '') checked('SetClipboardData', Number(write({ format: win.CF_UNICODETEXT, bytes: wide(text) })));
  }

  restore(saved: readonly SavedFormat[]): boolean {
    return user32.EmptyClipboard() !== 0 && saved.map(write).every(Boolean);
  }

  [Symbol.dispose](): void {
    render = undefined;
    this.pump[Symbol.dispose]();
    user32.DestroyWindow(this.handle);
  }
}
