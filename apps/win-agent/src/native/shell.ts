// The Windows shell. Apart from known folders, it wants a single-threaded apartment and may block, so only a helper
// process uses it.
import { Fault } from '@deskwire/protocol/model';
import type { ShellRequest } from '../model/programs.ts';
import { passOnCtrlC } from './create-process.ts';
import { win } from './declarations/constants.ts';
import { ole32, shell32 } from './declarations/shell.ts';
import { SHELLEXECUTEINFOW } from './declarations/structs.ts';
import { kernel32 } from './declarations/system.ts';
import { POINTER_SIZE, pointerAt, wideStringAt } from './ffi.ts';
import { pumpMessages } from './hwnd.ts';
import { lastError, type Owned, owned, Strings } from './resources.ts';

const PUMP_MS = 50;
let pump: Disposable | undefined;

/** COM and the shell give the thread hidden windows. Unanswered, those would hang any program that broadcasts. */
export function enterApartment(): void {
  if (pump) return;
  ole32.CoInitializeEx(null, win.COINIT_APARTMENTTHREADED | win.COINIT_DISABLE_OLE1DDE);
  pump = pumpMessages(PUMP_MS);
}

/** This handle is held so that the process id stays valid while the desktop process looks it up. */
let lastOpened: Owned | undefined;

/** Opens something as a double click would. Returns the new process's id, when the shell knows of one. */
export function shellOpen({ target, parameters, cwd }: ShellRequest): number | undefined {
  enterApartment();
  passOnCtrlC();
  using strings = new Strings();
  // A target that is not a file, such as a Store app, is opened through its context menu's default verb.
  const byMenu = target.startsWith('shell:') ? win.SEE_MASK_INVOKEIDLIST : 0;
  const request = SHELLEXECUTEINFOW.make({
    cbSize: SHELLEXECUTEINFOW.size,
    fMask: win.SEE_MASK_NOCLOSEPROCESS | win.SEE_MASK_NOASYNC | win.SEE_MASK_FLAG_NO_UI | byMenu,
    lpFile: strings.add(target),
    lpParameters: strings.add(parameters),
    lpDirectory: strings.add(cwd),
    nShow: win.SW_SHOWNORMAL,
  });
  if (!shell32.ShellExecuteExW(request)) {
    const cause = lastError();
    if (cause.error === win.ERROR_CANCELLED) throw new Fault('needsElevation', { path: target, prompted: false });
    throw new Fault('launchFailed', { path: target, ...cause });
  }
  lastOpened?.[Symbol.dispose]();
  lastOpened = owned(SHELLEXECUTEINFOW.read(request).hProcess);
  return (lastOpened.value && kernel32.GetProcessId(lastOpened.value)) || undefined;
}

/** Receives a string that the shell allocates, and frees it even when the call fails. */
export function receiveString(call: (out: Buffer) => number): string | undefined {
  const out = Buffer.alloc(POINTER_SIZE);
  const result = call(out);
  using text = owned(pointerAt(out), (memory) => ole32.CoTaskMemFree(memory));
  return result >= 0 && text.value ? wideStringAt(text.value).toWellFormed() : undefined;
}

/** OneDrive and group policy move known folders. The path is not verified, since it may be on a network share. */
export function knownFolder(id: Buffer): string | undefined {
  return receiveString((out) => shell32.SHGetKnownFolderPath(id, win.KF_FLAG_DONT_VERIFY, 0, out));
}
