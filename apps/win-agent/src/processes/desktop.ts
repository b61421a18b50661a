import { join } from 'node:path';
import { Fault, type Params, type WindowInfo } from '@deskwire/protocol/model';
import type { Log } from '@deskwire/runtime/log';
import type { ActionOptions, Briefing, Note } from '../desktop/action.ts';
import type { Outcome, Performer, Task } from '../desktop/operator.ts';
import type { Desktop } from '../desktop/ports.ts';
import type { Job } from './messages.ts';
import { Subprocess } from './subprocess.ts';

const WATCH_INTERVAL_MS = 250;
const SILENT_MS = 1000;
/** Longer than any call with a time limit of its own may take. MSAA's have none. */
const STUCK_MS = 4500;
const PING_MS = 20;

export type DesktopJobs = {
  perform(
    /** `deadline` is on the wall clock, which the two processes share. */
    input: { method: Task; params: Params<Task>; briefing: Briefing; deadline: number },
    job: Job,
  ): Promise<unknown>;
};

/** The agent's side of the desktop process, which it replaces whenever that is stuck or dies. */
export class DesktopProcess implements Performer {
  readonly process: Subprocess<DesktopJobs>;

  constructor(
    private readonly desktop: Pick<Desktop, 'input' | 'commands' | 'windows'>,
    log: Log,
  ) {
    this.process = new Subprocess({
      script: join(import.meta.dirname, 'desktop-process.js'),
      onLost: ({ midJob, why }) => {
        log.warn(`Replacing the desktop process (${why}).`);
        if (midJob) desktop.input.releaseAll();
        // One that dies while idle is replaced by the next call instead, so that a fault cannot become a loop.
        if (midJob)
          this.process
            .start()
            .catch((error: unknown) => log.error(`The desktop process did not start: ${String(error)}`));
      },
    });
  }

  async perform<M extends Task>(method: M, params: Params<M>, options: ActionOptions): Promise<Outcome<M>> {
    const { briefing, signal, timeoutMs, note } = options;
    const { commands, windows } = this.desktop;
    let target: WindowInfo | undefined;
    let blocker: WindowInfo | undefined;
    let alive = performance.now();
    const hear = (news: Note | undefined): void => {
      alive = performance.now();
      if (news && 'target' in news) target = news.target;
      if (news) note(news);
    };
    // A call into a program that has just turned busy returns only when that is done, and all other clients wait as long.
    let answered = alive;
    const watchdog = setInterval(() => {
      const now = performance.now();
      const waits =
        target && now - alive > SILENT_MS && windows.get(target.handle) && !commands.responds(target.handle, PING_MS);
      if (!waits) answered = Math.max(alive, now - SILENT_MS);
      else if (now - Math.max(alive, answered) > STUCK_MS && !blocker) {
        blocker = target;
        this.process.abandon();
      }
    }, WATCH_INTERVAL_MS);
    try {
      const input = { method, params, briefing, deadline: Date.now() + timeoutMs };
      // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the pairing of method and result does not cross processes
      return (await this.process.run('perform', input, { signal, note: hear })) as Outcome<M>;
    } catch (error) {
      throw blocker ? new Fault('notResponding', { window: blocker }) : error;
    } finally {
      clearInterval(watchdog);
    }
  }
}
