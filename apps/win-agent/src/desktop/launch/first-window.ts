// Finds a launched program's window. Many programs start another and exit, or ask a running copy to open a window.
import { win32 } from 'node:path';
import { FIRST_CRASH_CODE, type WindowInfo } from '@deskwire/protocol/model';
import type { Running } from '../../model/programs.ts';
import { fold, isOrdinary, programName } from '../../model/windows.ts';
import type { Action } from '../action.ts';
import type { DesktopState } from '../effects/desktop-state.ts';

/** How long a window may still come after the program and all that it started have exited. */
const HAND_OFF_MS = 3000;

const CONSOLE_HOST = /^(cmd|conhost|openconsole|windowsterminal)\.exe$/i;

export interface Launch {
  program: string;
  running: Running | undefined;
  before: DesktopState & { processes: ReadonlyMap<number, number> };
  waitMs: number;
}

export async function firstWindow(
  action: Action,
  { program, running, before, waitMs }: Launch,
): Promise<WindowInfo | undefined> {
  const { desktop, clock } = action;
  const known = new Set(before.windows.map(({ handle }) => handle));
  const family = new Set(running ? [running.pid] : []);
  const name = programName(win32.basename(program).replace(/\.(lnk|msi)$/i, ''));
  const named = (window: WindowInfo): boolean =>
    programName(window.process) === name || fold(window.title).includes(name);
  const started = clock.now();
  let lastAlive = started;

  const look = (): WindowInfo | 'none' | undefined => {
    const parents = desktop.processParents();
    for (const [pid, parent] of parents) {
      // Windows reuses ids at once, so an older process's parent may have had the id that the program has now.
      if (before.processes.get(pid) === parent) continue;
      // An intermediate process may start and exit between two polls, which leaves its child without a parent.
      if (family.has(parent) || !parents.has(parent)) family.add(pid);
    }
    const exitCode = running?.exitCode();
    const alive = [...family].some((pid) => (pid === running?.pid ? exitCode === undefined : parents.has(pid)));
    if (alive) lastAlive = clock.now();

    const windows = desktop.windows.all().filter(isOrdinary);
    // A script's console counts only once it has outlasted the start of whatever the script runs.
    const early = /\.(bat|cmd)$/i.test(program) && clock.now() - started < HAND_OFF_MS;
    const fresh = windows.filter(({ handle, process }) => !known.has(handle) && !(early && CONSOLE_HOST.test(process)));
    const inFront = windows.find(({ handle }) => handle === desktop.windows.foreground());
    // A console program's window may belong to a terminal, so a living program's window is also known by name.
    const own = fresh.find(({ pid }) => family.has(pid)) ?? fresh.find(named);
    if (own || alive) return own;
    // Explorer hands off and exits with 1, so only a crash is final.
    if (exitCode !== undefined && exitCode >= FIRST_CRASH_CODE) return 'none';
    if (inFront && (fresh.includes(inFront) || (named(inFront) && inFront.handle !== before.foreground?.handle)))
      return inFront;
    if (clock.now() - lastAlive < HAND_OFF_MS) return undefined;
    if (inFront && named(inFront)) return inFront;
    return running ? 'none' : undefined;
  };
  const found = await action.until(waitMs, look, 40);
  return found === 'none' ? undefined : found;
}
