import type { ProgramFiles, Running } from '../model/programs.ts';
import { startProgram } from './create-process.ts';
import { win } from './declarations/constants.ts';
import { advapi32, kernel32 } from './declarations/system.ts';
import { exitCodeOf, openProcess } from './processes.ts';
import { dword, fromWide, type Owned, owned } from './resources.ts';

const APP_PATHS = 'Software\\Microsoft\\Windows\\CurrentVersion\\App Paths\\';

function running(pid: number, handle: Owned): Running {
  return { pid, exitCode: () => exitCodeOf(handle.value), [Symbol.dispose]: () => handle[Symbol.dispose]() };
}

export const programFiles: ProgramFiles = {
  // fs.stat would fail on the app execution aliases through which Store apps are on the PATH.
  kindOf(path) {
    const attributes = kernel32.GetFileAttributesW(path);
    if (attributes === win.INVALID_FILE_ATTRIBUTES) return undefined;
    return attributes & win.FILE_ATTRIBUTE_DIRECTORY ? 'folder' : 'file';
  },
  registeredPath(name) {
    for (const hive of [win.HKEY_CURRENT_USER, win.HKEY_LOCAL_MACHINE]) {
      const path = Buffer.alloc(4096);
      if (advapi32.RegGetValueW(hive, APP_PATHS + name, null, win.RRF_RT_REG_SZ, null, path, dword(path.length)) === 0)
        return fromWide(path);
    }
    return undefined;
  },
  create(path, commandLine, cwd) {
    const flags = win.CREATE_NEW_CONSOLE | win.CREATE_DEFAULT_ERROR_MODE;
    const { hProcess, hThread, dwProcessId } = startProgram({ path, commandLine, cwd }, { flags });
    kernel32.CloseHandle(hThread);
    return running(dwProcessId, owned(hProcess));
  },
  watch: (pid) => running(pid, openProcess(pid, win.SYNCHRONIZE)),
};
