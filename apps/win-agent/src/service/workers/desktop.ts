import { join } from 'node:path';
import type { Params } from '@deskwire/protocol/model';
import type { Log } from '@deskwire/runtime/log';
import type { ActionOptions, Briefing, Note } from '../../desktop/action.ts';
import type { Outcome, Performer, Task } from '../../desktop/task-runner.ts';
import type { Desktop } from '../../model/desktop.ts';
import type { Job } from './messages.ts';
import { Subprocess } from './subprocess.ts';
import { Watchdog } from './watchdog.ts';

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
    private readonly desktop: Desktop,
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
    using watchdog = new Watchdog(this.desktop, briefing.hidden ?? [], () => this.process.abandon());
    const hear = (news: Note | undefined): void => {
      watchdog.hear(news && 'target' in news ? news.target : undefined);
      if (news) note(news);
    };
    try {
      const input = { method, params, briefing, deadline: Date.now() + timeoutMs };
      // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the pairing of method and result does not cross processes
      return (await this.process.run('perform', input, { signal, note: hear })) as Outcome<M>;
    } catch (error) {
      throw watchdog.fault ?? error;
    }
  }
}
