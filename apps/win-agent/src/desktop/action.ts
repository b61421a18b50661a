import type { StepOf } from '@deskwire/protocol';
import {
  type ActionName,
  Fault,
  type MethodName,
  type Params,
  type Result,
  type Sent,
  type WindowInfo,
} from '@deskwire/protocol/model';
import { requireShown } from './windows/restricted-desktop.ts';
import type { Ui } from '../model/element.ts';
import { type VerifiedValue, VerifiedValues } from './actions/verified-values.ts';
import type { Clock } from '../model/clock.ts';
import type { Desktop, InputEvent, WindowList } from '../model/desktop.ts';

/** The run of steps that a call belongs to. */
export interface Run extends StepOf {
  /** The windows that its steps have worked in, the latest last. */
  windows: WindowInfo[];
  openAtStart: number[];
}

/** What the agent knows about the client that an action is for. */
export interface ClientState {
  /** The window that the client is working in. */
  working?: WindowInfo;
  /** That window once it has closed, or what the client failed to launch or switch to, until it names another. */
  lost?: WindowInfo | string;
  run?: Run;
  /** The dialogs that may take its input, by their handles. */
  known?: readonly number[];
  /** The dialog whose text field its last action typed into. */
  typedInto?: number;
  verified?: readonly VerifiedValue[];
  /** The windows as the client last saw them, front to back. */
  view: WindowInfo[];
  /** For a call that only looks: the windows as its turn came, which spares listing them again. */
  open?: WindowInfo[];
  /** The look may not even make a list scroll. */
  readOnly?: boolean;
  /** The programs that its key may neither read nor operate. */
  hidden?: readonly string[];
}

/** What an action tells the agent as it goes, so that it is known even if the desktop process is then lost. */
export type Note =
  | { target: WindowInfo }
  | { launched: number }
  | { sent: Sent }
  /** The caller has named this window, or a control in it. */
  | { named: number }
  | { typedInto: number }
  | { verified: VerifiedValue[] };

export interface ActionOptions {
  clientState: ClientState;
  signal: AbortSignal;
  timeoutMs: number;
  note: (note: Note) => void;
}

/** One action under way: its desktop, client, deadline and cancellation. All of its input goes through `send`. */
export class Action implements Disposable {
  readonly clientState: ClientState;
  readonly signal: AbortSignal;
  readonly note: (note: Note) => void;
  readonly verified: VerifiedValues;
  private readonly known: Set<number>;
  private readonly deadline: number;
  private opened: Ui | undefined;

  constructor(
    readonly desktop: Desktop,
    readonly clock: Clock,
    options: ActionOptions,
  ) {
    this.clientState = options.clientState;
    this.signal = options.signal;
    // Every action names its target before it touches it.
    this.note = (news) => {
      if ('target' in news) requireShown(desktop, news.target);
      if ('named' in news) this.known.add(news.named);
      options.note(news);
    };
    this.known = new Set(options.clientState.known);
    this.verified = new VerifiedValues(this);
    this.deadline = clock.now() + options.timeoutMs;
  }

  /** The controls. Their elements last until the action ends. */
  get ui(): Ui {
    this.opened ??= this.desktop.openUi(this.clientState.readOnly);
    return this.opened;
  }

  /** The windows among which to look one up. */
  get listing(): WindowList {
    const { open } = this.clientState;
    const { windows } = this.desktop;
    if (!open) return windows;
    return {
      all: () => open,
      get: (handle) => windows.get(handle),
      foreground: () => windows.foreground(),
      at: (point) => windows.at(point),
    };
  }

  /** Whether the caller knows of this window, should it be a dialog. */
  knows(handle: number): boolean {
    return this.known.has(handle);
  }

  [Symbol.dispose](): void {
    this.verified.save();
    this.opened?.[Symbol.dispose]();
  }

  /** Waits, and throws when the action has been cancelled or has run out of time. */
  async pause(ms = 0): Promise<void> {
    await this.clock.sleep(ms, this.signal);
    this.signal.throwIfAborted();
    if (this.clock.now() >= this.deadline) throw new Fault('timeout', { stage: 'running' });
  }

  /** Checks until `check` gives something, for at most `ms`. */
  async until<T>(ms: number, check: () => T | undefined | false, everyMs = 5): Promise<T | undefined> {
    const end = this.clock.now() + ms;
    for (;;) {
      const found = check();
      if (found) return found;
      if (this.clock.now() >= end) return undefined;
      await this.pause(everyMs);
    }
  }

  /** `lastCheck` runs with nothing between it and the input. */
  async send(events: readonly InputEvent[], lastCheck?: () => void): Promise<void> {
    await this.pause();
    lastCheck?.();
    this.desktop.input.send(events);
  }
}

// A task is the part of a method that can block on another program. On Windows it runs in the desktop process.

/** A method's result, before the agent adds what it knows itself. */
export type TaskResult<M extends MethodName> = Omit<
  Result<M>,
  M extends ActionName ? 'effects' : 'windows' | 'foreground' | 'elapsedMs'
>;

export interface TaskRunner {
  perform<M extends MethodName>(method: M, params: Params<M>, options: ActionOptions): Promise<TaskResult<M>>;
}
