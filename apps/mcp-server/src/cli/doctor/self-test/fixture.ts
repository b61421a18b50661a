// Starts the test windows on the host, reads their record of events, and closes them.
import { randomBytes } from 'node:crypto';
import { win32 } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Caller, Fault, type MethodName, type Params, type Result } from '@deskwire/protocol';
import { START_SECONDS, supervisorScript, WINDOWS_SCRIPT } from './scripts.ts';

const CALL_MS = 20_000;
const POLL_MS = 50;
/** The time that the supervisor script needs to start, and to clean up after its time limit. */
const MARGIN_MS = 45_000;

export interface Ending {
  timedOut: boolean;
  removed: boolean;
  /** What PowerShell printed on stderr. It may contain paths. */
  errors: string;
  fault?: Fault;
}

export class Fixture {
  private readonly id = randomBytes(4).toString('hex');
  readonly titles = { forms: `Deskwire self-test WinForms ${this.id}`, wpf: `Deskwire self-test WPF ${this.id}` };
  readonly dialogTitle = `Deskwire self-test dialog ${this.id}`;
  readonly record: string[] = [];
  /** Is set once the test windows have closed. */
  ending: Ending | undefined;
  private folder: string | undefined;
  private kept: Promise<Ending> | undefined;
  private rounds = 0;

  constructor(
    private readonly caller: Caller,
    private readonly signal: AbortSignal,
  ) {}

  call<M extends MethodName>(method: M, params: Params<M>): Promise<Result<M>> {
    return this.caller.call(method, params, { timeoutMs: CALL_MS });
  }

  async open(seconds: number, patterns: boolean): Promise<void> {
    const { path } = await this.write(`%TEMP%\\deskwire-self-test-${this.id}\\windows.ps1`, WINDOWS_SCRIPT);
    this.folder = win32.dirname(path);
    const timeoutMs = 1000 * (START_SECONDS + seconds) + MARGIN_MS;
    const command = supervisorScript(this.folder, seconds, patterns);
    this.kept = this.caller
      .call('shell.run', { command, timeoutMs }, { timeoutMs: timeoutMs + MARGIN_MS })
      .then(
        ({ stdout: { head }, stderr }) => ({
          timedOut: head.includes('time limit'),
          removed: head.includes('removed'),
          errors: stderr.head,
        }),
        (error: unknown) => ({ timedOut: false, removed: false, errors: '', fault: Fault.from(error) }),
      )
      .then((ending) => (this.ending = ending));
  }

  /** Makes the test windows reset every control, and choose a new word and colour for the checks to read. */
  async reset(): Promise<void> {
    await this.write(`${this.folder}\\round-${this.rounds++}`, '');
  }

  /** Reads the new lines of the record, and returns the total number of lines. */
  async catchUp(): Promise<number> {
    const path = `${this.folder}\\record.txt`;
    try {
      const { lines } = await this.call('file.read', { path, encoding: 'utf-8', offset: this.record.length + 1 });
      this.record.push(...lines);
      return lines.length > 0 ? await this.catchUp() : this.record.length;
    } catch (error) {
      // There is no record before the windows start, or after they end.
      if (Fault.from(error).code === 'HostUnreachable') throw error;
      return this.record.length;
    }
  }

  /** Waits for a recorded line from index `from` on that `wanted` accepts, unless the windows close first. */
  async find(wanted: (line: string) => boolean, from: number, ms: number): Promise<string | undefined> {
    for (const end = performance.now() + ms; ; await sleep(POLL_MS)) {
      await this.catchUp();
      const found = this.record.slice(from).find(wanted);
      if (found !== undefined || this.ending || this.signal.aborted || performance.now() > end) return found;
    }
  }

  /** Deleting the windows' script tells the supervisor to finish. Returns whether nothing is left on the host. */
  async close(): Promise<boolean> {
    const { folder } = this;
    if (folder === undefined) return true;
    const remove = (path: string): Promise<boolean> =>
      this.call('file.delete', { path, recursive: true }).then(
        () => true,
        (error: unknown) => Fault.from(error).code === 'NotFound',
      );
    if (!this.ending && !(await remove(`${folder}\\windows.ps1`))) return false;
    return (await this.kept)?.removed || remove(folder);
  }

  private write(path: string, content: string): Promise<Result<'file.write'>> {
    return this.call('file.write', { path, content, append: false });
  }
}
