import type { Call, MethodName } from '@deskwire/protocol';
import { Fault, isAction, type Paused } from '@deskwire/protocol/model';
import type { CallContext } from '../../model/call.ts';
import { type Hotkey } from '../../model/stop-switch-thread.ts';
import type { AuditLog } from '../audit/audit-log.ts';
import { changesHost, type Gate, type Guard, type GuardParts } from '../guard.ts';
import { presses } from './hotkeys.ts';
import { PauseFile } from './pause-file.ts';

/** For this long after a change, resuming is refused, since that change may have pressed the hotkey or run the command. */
const QUIET_MS = 2000;

/** The stop switch's hotkeys and indicator. */
export interface StopSwitchUi {
  readonly pauseHotkey: Hotkey | undefined;
  /** Called when the pause changes, or the call that is changing the host does. */
  update(user?: Call): void;
  withIndicatorHidden<T>(capture: () => Promise<T>): Promise<T>;
}

/** A desktop action that got its turn reports effects, even when it fails. */
function mayHaveStarted(method: MethodName, fault: Fault): boolean {
  return fault.effects !== undefined || !isAction(method);
}

export class StopSwitch implements Guard {
  private state: Paused | undefined;
  /** The changes under way. A change is `admitted` once it has passed every guard. */
  private readonly changes = new Map<CallContext, { running?: Promise<unknown>; admitted?: true }>();
  private lastChange = -Infinity;
  private ui: StopSwitchUi | undefined;
  private readonly file: PauseFile;

  readonly gate: Gate = async (call, next) => {
    const { method, params } = call;
    call.readOnly ||= this.state !== undefined;
    if (!changesHost(call.traits)) return next();
    if (this.state) throw new Fault('paused', { ...this.state, interrupted: false });
    const hotkey = this.ui?.pauseHotkey;
    if (hotkey && 'chords' in params && params.chords.some((chord) => presses(chord, hotkey)))
      throw new Fault('reservedChord', { hotkey: hotkey.name });
    const change: { running?: Promise<unknown> } = {};
    this.changes.set(call, change);
    const running = next();
    change.running = running;
    try {
      return await running;
    } catch (error) {
      const fault = Fault.from(error);
      const cause: unknown = call.signal.reason;
      // A process that ignored the pause and was replaced reports a timeout.
      if (!(cause instanceof Fault && 'interrupted' in cause.facts) || !/^(paused|timeout)$/.test(fault.reason))
        throw error;
      const paused = new Fault('paused', { ...cause.facts, interrupted: mayHaveStarted(method, fault) });
      throw Object.assign(paused, { sent: fault.sent, effects: fault.effects });
    } finally {
      this.changes.delete(call);
      this.lastChange = this.parts.clock.now();
      this.announce();
    }
  };

  /** This gate comes last, so that the indicator shows only calls that no lease has refused and no hold delays. */
  readonly indicator: Guard = {
    gate: (call, next) => {
      const change = this.changes.get(call);
      if (change) {
        change.admitted = true;
        setImmediate(() => this.announce());
      }
      return next();
    },
  };

  constructor(
    private readonly parts: GuardParts,
    private readonly auditLog: AuditLog,
  ) {
    this.file = new PauseFile(parts.home, parts.log);
    this.state = this.file.read();
  }

  get paused(): Paused | undefined {
    return this.state;
  }

  status(): { paused?: Paused } {
    return this.state ? { paused: this.state } : {};
  }

  attach(ui: StopSwitchUi): void {
    this.ui = ui;
    this.announce();
  }

  /** Takes a picture that does not show the indicator. */
  withIndicatorHidden<T>(capture: () => Promise<T>): Promise<T> {
    return this.ui ? this.ui.withIndicatorHidden(capture) : capture();
  }

  /** The pause takes effect at once. The promise resolves when the changes that were running have ended. */
  async pause(how: Paused['how'], by?: string): Promise<void> {
    const paused = this.state ?? { how, by, since: Date.now() };
    for (const call of this.changes.keys()) call.abort(new Fault('paused', { ...paused, interrupted: true }));
    if (!this.state) this.turn(paused, how);
    await Promise.allSettled([...[...this.changes.values()].map(({ running }) => running), this.file.write(paused)]);
  }

  /** `ageMs` is how long ago the hotkey was pressed, or the command started. */
  async resume(how: Paused['how'], ageMs = 0): Promise<void> {
    if (!this.state) return;
    const tooSoon = how !== 'link' && this.parts.clock.now() - ageMs < this.lastChange + QUIET_MS;
    if (this.changes.size > 0 || tooSoon) {
      this.record('control.resume', how, { outcome: 'HostPaused', reason: 'stillStopping' });
      throw new Fault('stillStopping', {});
    }
    this.turn(undefined, how);
    await this.file.write(undefined);
  }

  private turn(state: Paused | undefined, how: Paused['how']): void {
    this.state = state;
    this.parts.log.info(`${state ? 'Paused' : 'Resumed'} (${how}).`);
    this.record(state ? 'control.pause' : 'control.resume', how, { outcome: 'ok' });
    this.announce();
  }

  /** A request over a link is not recorded here, since the audit guard has done that. */
  private record(method: string, how: Paused['how'], ending: { outcome: string; reason?: string }): void {
    if (how !== 'link') void this.auditLog.record({ who: `(${how})`, method, ...ending });
  }

  private announce(): void {
    const [oldest] = [...this.changes].find(([, { admitted }]) => admitted) ?? [];
    this.ui?.update(oldest);
  }
}
