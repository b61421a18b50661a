import type { SessionFacts } from '../model/desktop.ts';
import { win } from './declarations/constants.ts';
import { POINT, USEROBJECTFLAGS, WTSINFOEXW } from './declarations/structs.ts';
import { kernel32, wtsapi32 } from './declarations/system.ts';
import { user32 } from './declarations/user32.ts';
import { memoryAt, POINTER_SIZE, pointerAt } from './ffi.ts';
import { fromWide, owned } from './resources.ts';

function objectInformation(handle: number, index: number, size: number): Buffer | undefined {
  const buffer = Buffer.alloc(size);
  return user32.GetUserObjectInformationW(handle, index, buffer, size, null) ? buffer : undefined;
}

function desktopName(handle: number): string | undefined {
  const name = objectInformation(handle, win.UOI_NAME, 520);
  return name && fromWide(name).toLowerCase();
}

function querySession(what: number, size: number): Buffer | undefined {
  const out = Buffer.alloc(POINTER_SIZE);
  const length = Buffer.alloc(4);
  if (!wtsapi32.WTSQuerySessionInformationW(0, win.WTS_CURRENT_SESSION, what, out, length)) return undefined;
  using answer = owned(pointerAt(out), (memory) => wtsapi32.WTSFreeMemory(memory));
  return length.readUInt32LE() >= size ? Buffer.from(memoryAt(answer.value, size)) : undefined;
}

export function sessionFacts(): SessionFacts {
  const station = objectInformation(user32.GetProcessWindowStation(), win.UOI_FLAGS, USEROBJECTFLAGS.size);
  const extended = querySession(win.WTSSessionInfoEx, WTSINFOEXW.size);
  // The secure desktop cannot be opened at all.
  using input = owned(user32.OpenInputDesktop(0, 0, win.DESKTOP_READOBJECTS), (desktop) =>
    user32.CloseDesktop(desktop),
  );
  const own = desktopName(user32.GetThreadDesktop(kernel32.GetCurrentThreadId()));
  return {
    interactive: !station || (USEROBJECTFLAGS.read(station).dwFlags & win.WSF_VISIBLE) !== 0,
    disconnected: querySession(win.WTSConnectState, 4)?.readInt32LE() === win.WTSDisconnected,
    locked: extended !== undefined && WTSINFOEXW.read(extended).Data.SessionFlags === win.WTS_SESSIONSTATE_LOCK,
    onInputDesktop: input.value !== 0 && desktopName(input.value) === own,
    remote: user32.GetSystemMetrics(win.SM_REMOTESESSION) !== 0,
    cursorReadable: user32.GetCursorPos(POINT.make()) !== 0,
  };
}
