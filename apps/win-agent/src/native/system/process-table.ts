import { Fault } from '@deskwire/protocol/model';
import type { ProcessRow, ProcessTable } from '../../model/programs.ts';
import { win } from '../declarations/constants.ts';
import { SYSTEM_PROCESS_INFORMATION } from '../declarations/structs.ts';
import { kernel32, ntdll } from '../declarations/system.ts';
import { user32 } from '../declarations/user32.ts';
import { addressOf } from '../ffi.ts';
import { styleOf, topLevelWindows } from '../hwnd.ts';
import { hasEnded, openProcess, startTimeOf } from '../processes.ts';
import { isShell, pidBehind } from '../windows.ts';
import { milliseconds } from './files.ts';

/** This one call has times and memory for every process, those that a user may not open included. */
function snapshot(): Buffer {
  const needed = Buffer.alloc(4);
  for (let buffer = Buffer.alloc(512 * 1024); ; buffer = Buffer.alloc(2 * needed.readUInt32LE())) {
    const status = ntdll.NtQuerySystemInformation(win.SystemProcessInformation, buffer, buffer.length, needed);
    if (status >= 0) return buffer;
    if (needed.readUInt32LE() <= buffer.length)
      throw new Fault('systemCall', { call: 'NtQuerySystemInformation', error: status, detail: '' });
  }
}

/** Ending a critical process stops Windows. A system without IsProcessCritical has no such processes. */
function isCritical(handle: number): boolean {
  if (!kernel32.GetProcAddress(kernel32.GetModuleHandleW('kernel32.dll'), 'IsProcessCritical')) return false;
  const critical = Buffer.alloc(4);
  return kernel32.IsProcessCritical(handle, critical) !== 0 && critical.readUInt32LE() !== 0;
}

export const processTable: ProcessTable = {
  rows() {
    const buffer = snapshot();
    const rows: ProcessRow[] = [];
    for (let at = 0, step = -1; step !== 0; at += step) {
      const entry = SYSTEM_PROCESS_INFORMATION.read(buffer.subarray(at));
      const nameAt = entry.ImageName.Buffer - addressOf(buffer);
      step = entry.NextEntryOffset;
      // Process 0 only accounts for idle time, and one with no thread has ended.
      if (entry.UniqueProcessId === 0 || entry.NumberOfThreads === 0) continue;
      rows.push({
        pid: entry.UniqueProcessId,
        parent: entry.InheritedFromUniqueProcessId,
        name: entry.ImageName.Buffer ? buffer.toString('utf16le', nameAt, nameAt + entry.ImageName.Length) : '',
        started: milliseconds(entry.CreateTime),
        cpuMs: milliseconds(entry.UserTime) + milliseconds(entry.KernelTime),
        memory: entry.VirtualMemoryCounters.WorkingSetSize,
      });
    }
    return rows;
  },
  open({ pid, started }) {
    const handle = openProcess(pid, win.PROCESS_TERMINATE | win.SYNCHRONIZE);
    if (!handle.value) return kernel32.GetLastError() === win.ERROR_ACCESS_DENIED ? 'denied' : 'gone';
    // The id may have gone to another process since it was listed.
    if (Math.abs(startTimeOf(handle.value) - Math.floor(started)) > 1) {
      handle[Symbol.dispose]();
      return 'gone';
    }
    return {
      critical: isCritical(handle.value),
      ended: () => hasEnded(handle.value),
      terminate: () => void kernel32.TerminateProcess(handle.value, 1),
      closeWindows() {
        const windows = topLevelWindows().filter(
          (window) => styleOf(window) & win.WS_VISIBLE && pidBehind(window) === pid,
        );
        // A disabled window is waiting for its dialog, and a person could not close it either.
        for (const window of windows)
          if (!(styleOf(window) & win.WS_DISABLED) && !isShell(window)) user32.PostMessageW(window, win.WM_CLOSE, 0, 0);
        return windows.length > 0;
      },
      [Symbol.dispose]: () => handle[Symbol.dispose](),
    };
  },
};
