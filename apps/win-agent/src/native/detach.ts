// Starts a program that outlives this one. MCP clients, Node, WSL and sshd put their children in jobs that end them
// all together, and not every such job lets a process leave. A process takes its job and its token from its parent, so
// where leaving fails, or this process is elevated and the program should not be, the user's shell stands as its parent.
import { Fault } from '@deskwire/protocol/model';
import type { Running } from '../model/programs.ts';
import { type Command, createProcess, type Started } from './create-process.ts';
import { win } from './declarations/constants.ts';
import { STARTUPINFOEXW } from './declarations/structs.ts';
import { kernel32 } from './declarations/system.ts';
import { addressOf, POINTER_SIZE } from './ffi.ts';
import { shellProcess } from './identity.ts';
import { openProcess } from './processes.ts';
import { programFiles } from './programs.ts';
import { checked, lastError, owned } from './resources.ts';
import { isElevated, userOf } from './token.ts';

export interface DetachedCommand extends Command {
  keepElevation: boolean;
}

function create(request: DetachedCommand, extraFlags: number, startup?: Buffer): Started | undefined {
  return createProcess(request, { flags: win.CREATE_SUSPENDED | win.DETACHED_PROCESS | extraFlags, startup });
}

function createUnder(parentPid: number, request: DetachedCommand): Started | undefined {
  using parent = openProcess(parentPid, win.PROCESS_CREATE_PROCESS);
  if (!parent.value) return undefined;
  const size = Buffer.alloc(POINTER_SIZE);
  kernel32.InitializeProcThreadAttributeList(null, 1, 0, size);
  // The list points at the handle, so the two share one buffer.
  const memory = Buffer.alloc(POINTER_SIZE + size.readUInt32LE());
  const list = memory.subarray(POINTER_SIZE);
  memory.writeBigInt64LE(BigInt(parent.value));
  checked('InitializeProcThreadAttributeList', kernel32.InitializeProcThreadAttributeList(list, 1, 0, size));
  using attributes = owned(addressOf(list), () => kernel32.DeleteProcThreadAttributeList(list));
  const attribute = win.PROC_THREAD_ATTRIBUTE_PARENT_PROCESS;
  checked(
    'UpdateProcThreadAttribute',
    kernel32.UpdateProcThreadAttribute(list, 0, attribute, memory, POINTER_SIZE, null, null),
  );
  const startup = STARTUPINFOEXW.make({ StartupInfo: { cb: STARTUPINFOEXW.size }, lpAttributeList: attributes.value });
  return create(request, win.EXTENDED_STARTUPINFO_PRESENT, startup);
}

/** With nested jobs, leaving succeeds even when an outer one keeps the process. */
function createFree(request: DetachedCommand): Started | undefined {
  const started = create(request, win.CREATE_BREAKAWAY_FROM_JOB);
  const inJob = Buffer.alloc(4);
  if (!started || !kernel32.IsProcessInJob(started.hProcess, 0, inJob) || inJob.readInt32LE() === 0) return started;
  kernel32.TerminateProcess(started.hProcess, 1);
  kernel32.CloseHandle(started.hThread);
  kernel32.CloseHandle(started.hProcess);
  return undefined;
}

/** The new process has no console, and inherits no handle. */
export function startDetached(request: DetachedCommand): Running {
  const shell = shellProcess();
  const parent =
    shell !== undefined && !request.keepElevation && userOf(shell) === userOf(process.pid) ? shell : undefined;
  const lowers = parent !== undefined && isElevated(process.pid) && !isElevated(parent);
  const started =
    (lowers ? undefined : createFree(request)) ??
    (parent === undefined ? undefined : createUnder(parent, request)) ??
    create(request, win.CREATE_BREAKAWAY_FROM_JOB) ??
    create(request, 0);
  if (!started) throw new Fault('launchFailed', { path: request.path, ...lastError() });
  using _process = owned(started.hProcess);
  using thread = owned(started.hThread);
  kernel32.ResumeThread(thread.value);
  return programFiles.watch(started.dwProcessId);
}
