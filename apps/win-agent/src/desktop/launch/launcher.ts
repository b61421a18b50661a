import { win32 } from 'node:path';
import { Fault, type Params, type WindowInfo } from '@deskwire/protocol/model';
import { nearest } from '@deskwire/runtime/suggest';
import { sessionState } from '../../model/desktop.ts';
import { textOf } from '../../model/element.ts';
import type { Programs, Running, ShellRequest, StartMenuEntry } from '../../model/programs.ts';
import { fold, isHiddenProgram, refresh } from '../../model/windows.ts';
import { isExecutable, joinArguments } from '../../system/command-line.ts';
import { toWindowsPath } from '../../system/files/paths.ts';
import type { Action, TaskResult } from '../action.ts';
import { desktopState } from '../effects/desktop-state.ts';
import { settle } from '../effects/settle.ts';
import { bringForward } from '../windows/readiness.ts';
import { firstWindow } from './first-window.ts';
import { homeOf, isBareName, locate } from './locate.ts';

const MENU_CACHE_MS = 5 * 60_000;
const LAUNCH_WINDOW_MS = 20_000;
/** A program started by its path may have no window at all, so the reply waits only this long for one. */
const START_WINDOW_MS = 2000;

/** Entries with the same name count once, since a shortcut is also listed among the installed apps. */
function matching(entries: readonly StartMenuEntry[], test: (name: string) => boolean): StartMenuEntry[] {
  const hits = entries.filter(({ name }) => test(fold(name)));
  return hits.filter((entry, index) => hits.findIndex(({ name }) => fold(name) === fold(entry.name)) === index);
}

/** Returns undefined for an empty field, and for one that cannot be read, since the launch itself has worked. */
function focusedTextLength(action: Action, window: WindowInfo): number | undefined {
  try {
    const field = window.hung ? undefined : action.ui.focused(window)?.field?.();
    const state = field && !field.readOnly && !field.password ? field.read() : undefined;
    if (!state) return undefined;
    return (state.paragraphs ? textOf(state).replace(/[\r\n]+$/, '') : textOf(state)).length || undefined;
  } catch (error) {
    if (error instanceof Fault) return undefined;
    throw error;
  }
}

export class Launcher {
  private menu: { entries: StartMenuEntry[]; at: number } | undefined;

  constructor(private readonly programs: Programs) {}

  async launch(action: Action, { name }: Params<'app.launch'>): Promise<TaskResult<'app.launch'>> {
    const cached = this.menu && action.clock.now() - this.menu.at < MENU_CACHE_MS ? this.menu.entries : undefined;
    const direct = !isBareName(name) || isExecutable(name) ? locate(this.programs, name) : undefined;
    // A miss in the cached list may be a program that has just been installed.
    const entry =
      (direct === undefined ? undefined : { name: direct, target: direct }) ??
      (cached && this.choose(cached, name)) ??
      this.choose(await this.readMenu(action), name);
    if (!entry) {
      const near = nearest(name, this.menu?.entries ?? [], (candidate) => candidate.name).map(
        (candidate) => candidate.name,
      );
      throw new Fault('programNotFound', { name, near: [...new Set(near)].slice(0, 5) });
    }
    const cwd = isExecutable(entry.target) ? homeOf(this.programs) : undefined;
    return this.run(action, entry.name, { target: entry.target, cwd }, LAUNCH_WINDOW_MS);
  }

  async start(action: Action, { executable, args, cwd }: Params<'app.start'>): Promise<TaskResult<'app.start'>> {
    const { programs } = this;
    const folder = cwd === undefined ? undefined : win32.resolve(homeOf(programs), toWindowsPath(cwd, programs));
    if (folder !== undefined && programs.files.kindOf(folder) !== 'folder')
      throw new Fault('pathNotFound', { what: 'cwd', path: folder });
    const target = locate(programs, executable, folder);
    if (target === undefined)
      throw new Fault('pathNotFound', { what: 'executable', path: toWindowsPath(executable, programs) });
    const usual = isBareName(executable) ? homeOf(programs) : win32.dirname(target);
    // A shortcut has a working folder of its own.
    const request = {
      target,
      parameters: joinArguments(target, args) || undefined,
      cwd: folder ?? (/\.lnk$/i.test(target) ? undefined : usual),
    };
    return this.run(action, target, request, START_WINDOW_MS);
  }

  private async readMenu(action: Action): Promise<StartMenuEntry[]> {
    this.menu = { entries: await this.programs.startMenu(action.signal), at: action.clock.now() };
    return this.menu.entries;
  }

  /** Prefers an exact Start menu name, then a program on the PATH, then the only name that contains these words. */
  private choose(entries: readonly StartMenuEntry[], given: string): StartMenuEntry | undefined {
    const wanted = fold(given);
    const [exact] = matching(entries, (name) => name === wanted);
    if (exact) return exact;
    const path = locate(this.programs, given);
    if (path !== undefined) return { name: path, target: path };
    const partial = matching(entries, (name) => ` ${name} `.includes(` ${wanted} `) && !/\buninstall\b/.test(name));
    if (partial.length > 1)
      throw new Fault('programAmbiguous', { name: given, matches: partial.slice(0, 8).map(({ name }) => name) });
    return partial[0];
  }

  private async spawn(action: Action, request: ShellRequest): Promise<Running | undefined> {
    const { files } = this.programs;
    const { target, parameters, cwd } = request;
    await action.pause();
    if (isExecutable(target) && cwd !== undefined && win32.isAbsolute(target)) {
      return files.create(target, parameters ? `"${target}" ${parameters}` : `"${target}"`, cwd);
    }
    let opened: { pid: number | undefined } | { error: unknown } | undefined;
    this.programs.open(request, action.signal).then(
      (pid) => (opened = { pid }),
      (error: unknown) => (opened = { error }),
    );
    // The shell does not return while it shows a UAC prompt, which only a person can answer.
    const prompting = (): boolean => sessionState(action.desktop.sessionFacts()) === 'secureDesktop';
    await action.until(Number.POSITIVE_INFINITY, () => opened ?? prompting(), 20);
    if (!opened) throw new Fault('needsElevation', { path: target, prompted: true });
    if ('error' in opened) throw opened.error;
    return opened.pid === undefined ? undefined : files.watch(opened.pid);
  }

  private async run(
    action: Action,
    program: string,
    request: ShellRequest,
    waitMs: number,
  ): Promise<TaskResult<'app.launch'>> {
    const names = [program, request.target].map((path) => win32.basename(path).replace(/\.lnk$/i, ''));
    const hidden = names.find((name) => isHiddenProgram(action.clientState.hidden ?? [], name));
    if (hidden !== undefined) throw new Fault('hiddenProgram', { program: hidden });
    const before = { ...desktopState(action.desktop), processes: action.desktop.processParents() };
    using running = await this.spawn(action, request);
    action.note({ sent: { count: 1, total: 1, unit: 'steps' } });
    if (running) action.note({ launched: running.pid });
    const found = await firstWindow(action, { program, running, before, waitMs });
    if (found) {
      action.note({ target: found });
      if (!(await settle(action, found)) && found.enabled) await bringForward(action, found);
    }
    const window = found && refresh(action.desktop.windows, found);
    const reused = before.windows.some(({ handle }) => handle === window?.handle);
    const textLength = window && focusedTextLength(action, window);
    return { program, pid: running?.pid, exitCode: running?.exitCode(), window, reused, textLength };
  }
}
