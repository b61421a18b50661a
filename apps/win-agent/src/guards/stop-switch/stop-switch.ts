import type { Call, Handlers, MethodName } from '@deskwire/protocol';
import { Fault, isAction, type Paused } from '@deskwire/protocol/model';
import type { Trail } from '../audit/audit-log.ts';
import { changesHost, type Gate, type Guard, type GuardParts } from '../guard.ts';
import { keepHandsOff } from '../hands-off.ts';
import { presses } from './hotkeys.ts';
import { type Hotkey } from '../../model/panel.ts';
import { PauseFile } from './pause-file.ts';

/** For this long after a change, a hotkey or a command may be that change's doing, and so cannot resume. */
const QUIET_MS = 2000;

/** The switch's presence on the desktop. */
export interface Panel {
  readonly pauseHotkey: Hotkey | undefined;
  /** The pause has changed, or who is changing the host has. */
  update(user?: Call): void;
  outOfPicture<T>(capture: () => Promise<T>): Promise<T>;
}

/** A desktop action that got its turn reports effects, even when it fails. */
function mayHaveStarted(method: MethodName, fault: Fault): boolean {
  return fault.effects !== undefined || !isAction(method);
}

export class StopSwitch implements Guard {
  private state: Paused | undefined;
  private readonly changes = new Map<AbortController, { call: Call; running: Promise<unknown> }>();
  private readonly admitted = new WeakSet<AbortSignal>();
  private lastChange = -Infinity;
  private panel: Panel | undefined;
  private readonly file: PauseFile;

  readonly handlers: Handlers = {
    'control.pause': async (_, { key, who }) => {
      await this.pause('link', who ? `${who} (key ${key})` : `key ${key}`);
      return {};
    },
    'control.resume': async () => {
      await this.resume('link');
      return {};
    },
  };

  readonly gate: Gate = async (method, params, call, next) => {
    if (this.state) keepHandsOff(call);
    if (!changesHost(method)) return next(call);
    if (this.state) throw new Fault('paused', { ...this.state, interrupted: false });
    const hotkey = this.panel?.pauseHotkey;
    if (hotkey && 'chords' in params && params.chords.some((chord) => presses(chord, hotkey)))
      throw new Fault('reservedChord', { hotkey: hotkey.name });
    const stop = new AbortController();
    const relay = (): void => stop.abort(call.signal.reason);
    if (call.signal.aborted) relay();
    call.signal.addEventListener('abort', relay);
    const inner = { ...call, signal: stop.signal };
    const running = next(inner);
    this.changes.set(stop, { call: inner, running });
    try {
      return await running;
    } catch (error) {
      const fault = Fault.from(error);
      const cause: unknown = stop.signal.reason;
      // A process that ignored the pause and was replaced reports a timeout.
      if (!(cause instanceof Fault && 'interrupted' in cause.facts) || !/^(paused|timeout)$/.test(fault.reason))
        throw error;
      const paused = new Fault('paused', { ...cause.facts, interrupted: mayHaveStarted(method, fault) });
      throw Object.assign(paused, { sent: fault.sent, effects: fault.effects });
    } finally {
      call.signal.removeEventListener('abort', relay);
      call.memo = inner.memo;
      this.changes.delete(stop);
      this.lastChange = this.parts.clock.now();
      this.announce();
    }
  };

  /** The last gate. The indicator is about calls that no lease has refused, and that wait for no hold. */
  readonly indicator: Guard = {
    gate: (method, _params, call, next) => {
      if (method === 'screen.capture' && this.panel) return this.panel.outOfPicture(() => next(call));
      if (!changesHost(method)) return next(call);
      this.admitted.add(call.signal);
      setImmediate(() => this.announce());
      return next(call);
    },
  };

  constructor(
    private readonly parts: GuardParts,
    private readonly trail: Trail,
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

  attach(panel: Panel): void {
    this.panel = panel;
    this.announce();
  }

  /** It holds from the moment of the call, and resolves once what was running has ended. */
  async pause(how: Paused['how'], by?: string): Promise<void> {
    const paused = this.state ?? { how, by, since: Date.now() };
    for (const stop of this.changes.keys()) stop.abort(new Fault('paused', { ...paused, interrupted: true }));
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

  /** What comes over a link has passed the audit log's own gate. */
  private record(method: string, how: Paused['how'], ending: { outcome: string; reason?: string }): void {
    if (how !== 'link') void this.trail.record({ who: `(${how})`, method, ...ending });
  }

  private announce(): void {
    const oldest = [...this.changes.values()].find(({ call }) => this.admitted.has(call.signal));
    this.panel?.update(oldest?.call);
  }
}
