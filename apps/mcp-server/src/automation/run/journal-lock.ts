// Locks a journal for one run. Each run creates its own lock file and only then looks for others, so of two that start
// together at most one goes on. The file is touched regularly, to show runs on other machines that it is alive.
import { createHash, randomBytes } from 'node:crypto';
import { existsSync, readdirSync, rmSync, statSync, utimes, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { isRunning } from '@deskwire/runtime/in-use';
import { SetupError } from '@deskwire/runtime/text-file';

const TOUCH_MS = 5000;
const STALE_MS = 60_000;
const MACHINE = createHash('sha256').update(hostname()).digest('hex').slice(0, 8);

export class JournalInUse extends SetupError {}

export class JournalLock implements Disposable {
  private readonly own: string;
  private readonly timer: NodeJS.Timeout;

  constructor(journal: string) {
    this.own = `${journal}.${MACHINE}-${process.pid}-${randomBytes(4).toString('hex')}.lock`;
    writeFileSync(this.own, '', { flag: 'wx' });
    this.timer = setInterval(() => utimes(this.own, new Date(), new Date(), () => undefined), TOUCH_MS).unref();
    try {
      this.clearOthers(journal);
    } catch (error) {
      this[Symbol.dispose]();
      throw error;
    }
  }

  /** Is false if this process was suspended for so long that another run took the journal over. */
  get held(): boolean {
    return existsSync(this.own);
  }

  [Symbol.dispose](): void {
    clearInterval(this.timer);
    rmSync(this.own, { force: true });
  }

  private clearOthers(journal: string): void {
    for (const name of readdirSync(dirname(journal))) {
      const [, of, machine, pid] = /^(.*)\.([0-9a-f]{8})-(\d+)-[0-9a-f]{8}\.lock$/s.exec(name) ?? [];
      const file = join(dirname(journal), name);
      // On Windows and macOS, names that differ in case are one journal.
      if (of?.toLowerCase() !== basename(journal).toLowerCase() || name === basename(this.own)) continue;
      const fresh = Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) < STALE_MS;
      if (fresh && (machine !== MACHINE || isRunning(Number(pid))))
        throw new JournalInUse(
          `another run is using ${journal} (process ${pid}${machine === MACHINE ? '' : ' on another machine'}). Let it end. If it was killed, try again in a minute.`,
        );
      rmSync(file, { force: true });
    }
  }
}
