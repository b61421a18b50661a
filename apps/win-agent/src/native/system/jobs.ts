// A console program in a job object of its own. Node's spawn would also put it in a job that ends with this process,
// and take along every program that a script means to leave running.
import { type Command, type Started, startProgram } from '../create-process.ts';
import { win } from '../declarations/constants.ts';
import { JOBOBJECT_EXTENDED_LIMIT_INFORMATION, SECURITY_ATTRIBUTES, STARTUPINFOW } from '../declarations/structs.ts';
import { kernel32 } from '../declarations/system.ts';
import { exitCodeOf } from '../processes.ts';
import { checked, type Owned, owned } from '../resources.ts';

export interface JobRequest extends Command {
  /** A named pipe. The program's stdout and stderr each connect to it, and start with the byte 1 or 2. */
  pipe: string;
}

/** Disposing of this ends the whole process tree, unless `release` was called. */
export interface JobProcess extends Disposable {
  exitCode(): number | undefined;
  terminate(): void;
  release(): void;
}

function inheritable(path: string, access: number, greeting?: number): Owned {
  const security = SECURITY_ATTRIBUTES.make({ nLength: SECURITY_ATTRIBUTES.size, bInheritHandle: 1 });
  const sharing = win.FILE_SHARE_READ | win.FILE_SHARE_WRITE;
  const handle = kernel32.CreateFileW(path, access >>> 0, sharing, security, win.OPEN_EXISTING, 0, 0);
  checked('CreateFileW', Number(handle !== win.INVALID_HANDLE_VALUE));
  if (greeting !== undefined) kernel32.WriteFile(handle, Buffer.of(greeting), 1, Buffer.alloc(4), null);
  return owned(handle);
}

function setLimits(job: number, flags: number): void {
  const limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION.make({
    BasicLimitInformation: { LimitFlags: flags | win.JOB_OBJECT_LIMIT_BREAKAWAY_OK },
  });
  const set = kernel32.SetInformationJobObject(job, win.JobObjectExtendedLimitInformation, limits, limits.length);
  checked('SetInformationJobObject', set);
}

function createSuspended({ pipe, ...command }: JobRequest): Started {
  using input = inheritable('NUL', win.GENERIC_READ);
  using output = inheritable(pipe, win.GENERIC_WRITE | win.FILE_READ_ATTRIBUTES, 1);
  using errors = inheritable(pipe, win.GENERIC_WRITE | win.FILE_READ_ATTRIBUTES, 2);
  const startup = STARTUPINFOW.make({
    cb: STARTUPINFOW.size,
    dwFlags: win.STARTF_USESTDHANDLES,
    hStdInput: input.value,
    hStdOutput: output.value,
    hStdError: errors.value,
  });
  return startProgram(command, { flags: win.CREATE_SUSPENDED | win.CREATE_NO_WINDOW, startup, inheritHandles: true });
}

export function startInJob(request: JobRequest): JobProcess {
  const { hProcess, hThread } = createSuspended(request);
  using thread = owned(hThread);
  const job = kernel32.CreateJobObjectW(null, null);
  let handles = [owned(job), owned(hProcess)];
  const close = (): void => {
    for (const handle of handles) handle[Symbol.dispose]();
    handles = [];
  };
  try {
    setLimits(checked('CreateJobObjectW', job), win.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE);
    checked('AssignProcessToJobObject', kernel32.AssignProcessToJobObject(job, hProcess));
  } catch (error) {
    kernel32.TerminateProcess(hProcess, 1);
    close();
    throw error;
  }
  kernel32.ResumeThread(thread.value);
  return {
    exitCode() {
      const code = exitCodeOf(hProcess);
      // PowerShell reports exit codes as signed numbers.
      return code === undefined ? undefined : code | 0;
    },
    terminate: () => void kernel32.TerminateJobObject(job, 1),
    release: () => setLimits(job, 0),
    [Symbol.dispose]: close,
  };
}
