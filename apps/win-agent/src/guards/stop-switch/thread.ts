// The stop switch's user interface: two hotkeys and an indicator. They live on a thread of their own, which sleeps in
// GetMessage and needs neither the desktop process nor the agent's event loop to stay responsive.
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Call } from '@deskwire/protocol';
import type { Log } from '@deskwire/runtime/log';
import {
  ENDING,
  type Hotkey,
  type IndicatorState,
  type Role,
  THREAD_ID,
  type ThreadData,
  type ThreadMessage,
} from '../../model/stop-switch-thread.ts';
import { sanitize } from '../audit/audit-log.ts';
import type { Hotkeys } from './hotkeys.ts';
import type { StopSwitch, StopSwitchUi } from './stop-switch.ts';

/** The indicator stays up this long after a call, since a model that is thinking is still in control. */
const LINGER_MS = 15_000;
const STEP_ASIDE_MS = 1000;
/** Screenshots come in bursts, and the indicator should not flicker through them. */
const RETURN_MS = 300;
const LONGEST_NAME = 40;

export interface ThreadParts {
  stopSwitch: StopSwitch;
  hotkeys: Hotkeys;
  log: Log;
  wakeThread(id: number): void;
}

export class StopSwitchThread implements StopSwitchUi {
  private readonly shared = new Int32Array(new SharedArrayBuffer(8));
  private readonly worker: Worker;
  private readonly registered: Partial<Record<Role, boolean>> = {};
  private readonly unanswered: (() => void)[] = [];
  private failure: string | undefined;
  private user: string | undefined;
  private linger: NodeJS.Timeout | undefined;
  private comeBack: NodeJS.Timeout | undefined;
  private inScreenshots = true;
  private captures = 0;
  private indicator: IndicatorState = { paused: false, text: undefined };
  private shown = Promise.resolve();

  constructor(private readonly parts: ThreadParts) {
    const { hotkeys, log } = parts;
    for (const problem of hotkeys.problems) log.error(problem);
    const workerData: ThreadData = { hotkeys, shared: this.shared };
    this.worker = new Worker(join(import.meta.dirname, 'stop-switch-thread.js'), {
      workerData,
      execArgv: [],
      // With room for 2 GB, V8 would also give the thread its own copy of the built-in code.
      resourceLimits: { maxYoungGenerationSizeMb: 1, maxOldGenerationSizeMb: 64 },
    });
    this.worker.on('message', (message: ThreadMessage) => this.receive(message));
    this.worker.on('error', (error) => {
      this.failure = `The hotkeys and the indicator have failed (${String(error)}). Restart the agent.`;
      log.error(this.failure);
      for (const answer of this.unanswered.splice(0)) answer();
    });
    this.worker.unref();
    // Node waits for its threads as it exits, and cannot interrupt one that is in a native call.
    process.once('exit', () => {
      Atomics.store(this.shared, ENDING, 1);
      this.wake();
    });
  }

  get pauseHotkey(): Hotkey | undefined {
    return this.registered.pause === false ? undefined : this.parts.hotkeys.pause;
  }

  /** Describes the hotkeys for `deskwire-agent status`. */
  describe(): string {
    const state = (role: Role): string => {
      const { name } = this.parts.hotkeys[role];
      if (this.registered[role] === undefined) return `${name} is being set up.`;
      return this.registered[role] ? `${name} ${role}s.` : this.taken(role);
    };
    return this.failure ?? [state('pause'), state('resume'), ...this.parts.hotkeys.problems].join(' ');
  }

  update(user?: Call): void {
    clearTimeout(this.linger);
    const paused = this.parts.stopSwitch.paused !== undefined;
    if (user) this.user = sanitize(user.who ?? user.key, LONGEST_NAME);
    if (paused) this.user = undefined;
    if (!user) {
      this.linger = setTimeout(() => {
        this.user = undefined;
        this.show();
      }, LINGER_MS).unref();
    }
    this.show();
  }

  async withIndicatorHidden<T>(capture: () => Promise<T>): Promise<T> {
    if (!this.inScreenshots) return capture();
    this.captures += 1;
    try {
      this.show();
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, STEP_ASIDE_MS);
        void this.shown.then(resolve).finally(() => clearTimeout(timer));
      });
      return await capture();
    } finally {
      this.captures -= 1;
      clearTimeout(this.comeBack);
      this.comeBack = setTimeout(() => this.show(), RETURN_MS).unref();
    }
  }

  private taken(role: Role): string {
    return `${this.parts.hotkeys[role].name} is taken by another program: set ${role}_hotkey in agent.toml, and restart the agent.`;
  }

  private text(paused: boolean): string | undefined {
    const how = (role: Role): string =>
      this.registered[role] === false ? `"deskwire-agent ${role}"` : this.parts.hotkeys[role].name;
    if (paused) return `Deskwire is paused  ·  ${how('resume')} resumes`;
    return this.user && `Deskwire: ${this.user} is in control  ·  ${how('pause')} pauses`;
  }

  private show(): void {
    const paused = this.parts.stopSwitch.paused !== undefined;
    const text = this.captures > 0 ? undefined : this.text(paused);
    if (this.failure || (paused === this.indicator.paused && text === this.indicator.text)) return;
    this.indicator = { paused, text };
    this.shown = new Promise((resolve) => this.unanswered.push(resolve));
    this.worker.postMessage(this.indicator, []);
    this.wake();
  }

  private wake(): void {
    const id = Atomics.load(this.shared, THREAD_ID);
    if (id !== 0) this.parts.wakeThread(id);
  }

  private receive(message: ThreadMessage): void {
    const { stopSwitch, log } = this.parts;
    if (message.t === 'shown') {
      this.inScreenshots = message.inScreenshots;
      this.unanswered.shift()?.();
    } else if (message.t === 'registered') {
      if (!message.ok && this.registered[message.role] !== false) log.error(this.taken(message.role));
      this.registered[message.role] = message.ok;
      this.show();
    } else if (message.role === 'pause') void stopSwitch.pause('hotkey');
    else stopSwitch.resume('hotkey', message.ageMs).catch(() => log.info('The resume hotkey came too soon to count.'));
  }
}
