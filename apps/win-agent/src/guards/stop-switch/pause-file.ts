import { readFileSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Paused } from '@deskwire/protocol/model';
import type { Log } from '@deskwire/runtime/log';
import { errorCode } from '@deskwire/runtime/text-file';
import type { AgentHome } from '../guard.ts';

/** The agent is paused whenever this file exists, even if a full disk or a power cut has left it empty. */
export class PauseFile {
  private readonly file: string;
  private last = Promise.resolve(true);

  constructor(
    home: AgentHome,
    private readonly log: Pick<Log, 'error'>,
  ) {
    this.file = join(home.folder, 'paused.json');
  }

  read(): Paused | undefined {
    try {
      return Paused.parse(JSON.parse(readFileSync(this.file, 'utf8')));
    } catch (error) {
      return errorCode(error) === 'ENOENT' ? undefined : { how: 'command', since: Date.now() };
    }
  }

  /** Writes land in the order of the calls. A failure is logged, and gives false. */
  write(paused: Paused | undefined): Promise<boolean> {
    this.last = this.last.then(async () => {
      try {
        await mkdir(dirname(this.file), { recursive: true, mode: 0o700 });
        if (paused) await writeFile(this.file, JSON.stringify({ version: 1, ...paused }), { flush: true });
        else await rm(this.file, { force: true });
        return true;
      } catch (error) {
        this.log.error(`${this.file} cannot be written (${errorCode(error)}). Check the pause after the next restart.`);
        return false;
      }
    });
    return this.last;
  }
}
