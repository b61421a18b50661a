export interface Running extends Disposable {
  readonly pid: number;
  /** Returns undefined while the process runs. */
  exitCode(): number | undefined;
}

export interface ProgramFiles {
  kindOf(path: string): 'file' | 'folder' | undefined;
  /** Looks a program up under the registry's App Paths key. */
  registeredPath(name: string): string | undefined;
  /** Starts a program with no shell, in a console of its own if it needs one. It outlives the agent. */
  create(path: string, commandLine: string, cwd: string): Running;
  watch(pid: number): Running;
}

export interface StartMenuEntry {
  name: string;
  /** The path to pass to ShellExecute. */
  target: string;
}

export interface ShellRequest {
  target: string;
  parameters?: string;
  cwd?: string;
}

export interface Programs {
  readonly files: ProgramFiles;
  /** Looks up an environment variable, in any case. */
  variable(name: string): string | undefined;
  startMenu(signal: AbortSignal): Promise<StartMenuEntry[]>;
  /** Returns the new process's id, when there is one. */
  open(request: ShellRequest, signal: AbortSignal): Promise<number | undefined>;
}

export interface ProcessRow {
  pid: number;
  parent: number;
  name: string;
  started: number;
  cpuMs: number;
  memory: number;
}

interface OpenProcess extends Disposable {
  critical: boolean;
  ended(): boolean;
  terminate(): void;
  /** Posts WM_CLOSE to the process's visible windows. Returns false if it has none. */
  closeWindows(): boolean;
}

export interface ProcessTable {
  rows(): ProcessRow[];
  open(row: ProcessRow): OpenProcess | 'denied' | 'gone';
}
