import { Fault } from '@deskwire/protocol/model';
import { win } from './declarations/constants.ts';
import { PROCESS_INFORMATION, STARTUPINFOW } from './declarations/structs.ts';
import { kernel32 } from './declarations/system.ts';
import { lastError, wide } from './resources.ts';

export interface Command {
  path: string;
  commandLine: string;
  cwd: string;
  /** `NAME=value` lines, sorted by name. Without them, the program gets this process's. */
  environment?: readonly string[];
}

export interface Creation {
  flags: number;
  startup?: Buffer;
  inheritHandles?: boolean;
}

/** The caller must close both the process handle and the thread handle. */
export type Started = ReturnType<typeof PROCESS_INFORMATION.read>;

/** Returns undefined on failure, and GetLastError then says why. */
export function createProcess({ path, commandLine, cwd, environment }: Command, how: Creation): Started | undefined {
  const { startup = STARTUPINFOW.make({ cb: STARTUPINFOW.size }), inheritHandles = false } = how;
  const flags = how.flags | win.CREATE_UNICODE_ENVIRONMENT;
  const block = environment ? wide(`${environment.join('\0')}\0`) : null;
  const started = PROCESS_INFORMATION.make();
  // biome-ignore format: one call
  const created = kernel32.CreateProcessW(path, wide(commandLine), null, null, Number(inheritHandles), flags, block, cwd, startup, started);
  return created ? PROCESS_INFORMATION.read(started) : undefined;
}

/** Node starts a detached process with Ctrl+C ignored, and every console program below it would inherit that. */
export function passOnCtrlC(): void {
  kernel32.SetConsoleCtrlHandler(0, 0);
}

/** Starts a program of the user's. It leaves the agent's job, so as to outlive it, unless that job forbids it. */
export function startProgram(command: Command, how: Creation): Started {
  passOnCtrlC();
  const started =
    createProcess(command, { ...how, flags: how.flags | win.CREATE_BREAKAWAY_FROM_JOB }) ??
    (kernel32.GetLastError() === win.ERROR_ACCESS_DENIED ? createProcess(command, how) : undefined);
  if (started) return started;
  const [{ path }, cause] = [command, lastError()];
  if (cause.error === win.ERROR_ELEVATION_REQUIRED) throw new Fault('needsElevation', { path, prompted: false });
  throw new Fault('launchFailed', { path, ...cause });
}
