import { setTimeout as sleep } from 'node:timers/promises';
import type { Progress } from '@deskwire/protocol';
import { Fault, type Params, type Result, SYSTEM_LIMITS } from '@deskwire/protocol/model';
import type { Native } from '../../native/load.ts';
import { currentEnvironment, environmentLines, findPowerShell } from './environment.ts';
import { Shell } from './shell.ts';

/** The next shell is started only after this time, so that it does not slow a short script down. */
const SPARE_AFTER_MS = 300;
const OUTLAST_POLL_MS = 500;

/** Returns each script a fresh PowerShell, and keeps the next one started. */
export class Shells {
  private spare: { shell: Shell; setting: string } | undefined;
  private running = 0;
  private printing: Shell[] = [];

  constructor(private readonly native: Native) {}

  async run(
    script: Params<'shell.run'>,
    signal: AbortSignal,
    progress: (progress: Progress) => void,
  ): Promise<Result<'shell.run'>> {
    const limit = SYSTEM_LIMITS.shellsAtOnce;
    if (this.running >= limit) throw new Fault('limit', { what: 'PowerShell commands at once', limit });
    using shell = this.ready();
    this.spare = undefined;
    this.running += 1;
    const timer = setTimeout(() => this.startAhead(), SPARE_AFTER_MS);
    try {
      return await shell.run(script, signal, progress);
    } finally {
      this.running -= 1;
      this.printing = [...this.printing, shell].filter((used) => used.hasOpenOutput());
      clearTimeout(timer);
      setTimeout(() => this.startAhead(), 0);
    }
  }

  /** Waits for the programs that scripts left running, which would fail at their next line of output without a reader. */
  async outlastPrograms(isWanted: () => boolean): Promise<void> {
    this.spare?.shell[Symbol.dispose]();
    this.spare = undefined;
    while (this.printing.some((shell) => shell.hasOpenOutput()) && isWanted()) await sleep(OUTLAST_POLL_MS);
  }

  private startAhead(): void {
    try {
      this.ready();
    } catch {
      // The next call meets the same failure, and reports it.
    }
  }

  /** Returns the spare shell, which is replaced first if it has died or the user's variables have changed. */
  private ready(): Shell {
    const variables = currentEnvironment(this.native.userEnvironment(), process.env);
    const setting = environmentLines(variables).join('\0');
    if (this.spare?.setting === setting && !this.spare.shell.ended()) return this.spare.shell;
    this.spare?.shell[Symbol.dispose]();
    this.spare = undefined;
    const path = findPowerShell(variables, this.native.programFiles);
    if (path === undefined) throw new Fault('noPowerShell', {});
    this.spare = { shell: new Shell(this.native, path, variables), setting };
    return this.spare.shell;
  }
}
