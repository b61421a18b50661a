// Some calls into another program have no time limit. One returns only when that program's long handler has ended, or when
// the dialog that it brought up has been answered, and until then every client waits. This ends such a call early.
import { Fault, type WindowInfo } from '@deskwire/protocol/model';
import { waitingForDialog } from '../../desktop/windows/readiness.ts';
import { restricted } from '../../desktop/windows/restricted-desktop.ts';
import type { Desktop } from '../../model/desktop.ts';

const INTERVAL_MS = 250;
/** The desktop process beats twice a second unless it is blocked. */
const SILENT_MS = 1500;
/** This is longer than any call with a time limit of its own may take. */
const BUSY_MS = 4500;
const PING_MS = 20;

export class Watchdog implements Disposable {
  /** Why the call was ended. */
  fault: Fault | undefined;
  private target: WindowInfo | undefined;
  private heard = performance.now();
  private answered = 0;
  private readonly timer = setInterval(() => this.look(), INTERVAL_MS);

  constructor(
    private readonly desktop: Desktop,
    private readonly hidden: readonly string[],
    private readonly abandon: () => void,
  ) {}

  hear(target: WindowInfo | undefined): void {
    this.heard = performance.now();
    this.target = target ?? this.target;
  }

  [Symbol.dispose](): void {
    clearInterval(this.timer);
  }

  private look(): void {
    const { desktop, target, heard } = this;
    const now = performance.now();
    const window = target && now - heard > SILENT_MS && !this.fault ? desktop.windows.get(target.handle) : undefined;
    if (!target || !window) return;
    if (target.enabled && !window.enabled) this.fault = waitingForDialog(restricted(desktop, this.hidden), target);
    else if (desktop.commands.responds(target.handle, PING_MS)) this.answered = now;
    else if (now - Math.max(heard, this.answered) > BUSY_MS)
      this.fault = new Fault('notResponding', { window: target });
    if (this.fault) this.abandon();
  }
}
