// A console program in a job object of its own. Node's spawn would also put it in a job that ends with this process,
// and take along every program that a script means to leave running.
import { type Command, type Started, startProgram } from '../create-process.ts';
import { win } from '../declarations/constants.ts';
import { STARTUPINFOW } from '../declarations/structs.ts';
import {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
  kernel,
  SECURITY_ATTRIBUTES,
  sys,
} from '../declarations/system-tools.ts';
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
  const sharing = sys.FILE_SHARE_READ | sys.FILE_SHARE_WRITE;
  const handle = kernel.CreateFileW(path, access >>> 0, sharing, security, sys.OPEN_EXISTING, 0, 0);
  checked('CreateFileW', Number(handle !== win.INVALID_HANDLE_VALUE));
  if (greeting !== undefined) kernel.WriteFile(handle, Buffer.of(greeting), 1, Buffer.alloc(4), null);
  return owned(handle);
}

function setLimits(job: number, flags: number): void {
  const limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION.make({
    BasicLimitInformation: { LimitFlags: flags | sys.JOB_OBJECT_LIMIT_BREAKAWAY_OK },
  });
  const set = kernel.SetInformationJobObject(job, sys.JobObjectExtendedLimitInformation, limits, limits.length);
  checked('SetInformationJobObject', set);
}

function createSuspended({ pipe, ...command }: JobRequest): Started {
  using input = inheritable('NUL', sys.GENERIC_READ);
  using output = inheritable(pipe, sys.GENERIC_WRITE | sys.FILE_READ_ATTRIBUTES, 1);
  using errors = inheritable(pipe, sys.GENERIC_WRITE | sys.FILE_READ_ATTRIBUTES, 2);
  const startup = STARTUPINFOW.make({
    cb: STARTUPINFOW.size,
    dwFlags: sys.STARTF_USESTDHANDLES,
    hStdInput: input.value,
    hStdOutput: output.value,
    hStdError: errors.value,
  });
  return startProgram(command, { flags: sys.CREATE_SUSPENDED | sys.CREATE_NO_WINDOW, startup, inheritHandles: true });
}

export function startInJob(request: JobRequest): JobProcess {
  const { hProcess, hThread } = createSuspended(request);
  using thread = owned(hThread);
  const job = kernel.CreateJobObjectW(null, null);
  let handles = [owned(job), owned(hProcess)];
  const close = (): void => {
    for (const handle of handles) handle[Symbol.dispose]();
    handles = [];
  };
  try {
    setLimits(checked('CreateJobObjectW', job), sys.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE);
    checked('AssignProcessToJobObject', kernel.AssignProcessToJobObject(job, hProcess));
  } catch (error) {
    kernel.TerminateProcess(hProcess, 1);
    close();
    throw error;
  }
  kernel.ResumeThread(thread.value);
  return {
    exitCode() {
      const code = exitCodeOf(hProcess);
      // PowerShell reports exit codes as signed numbers.
      return code === undefined ? undefined : code | 0;
    },
    terminate: () => void kernel.TerminateJobObject(job, 1),
    release: () => setLimits(job, 0),
    [Symbol.dispose]: close,
  };
}
