// While a run of steps holds the desktop, every other action on it waits, the same client's too.
import type { Call, Handlers, MethodName, Result } from '@deskwire/protocol';
import { Fault, HOLD_MS, isAction } from '@deskwire/protocol/model';
import { neverStarted } from '../desktop/queue.ts';
import type { Gate, Guard, GuardParts } from './guard.ts';
import { keepHandsOff, mayHold } from './hands-off.ts';

/** An action gives up waiting while it would still have had time to run. */
const LONGEST_WAIT_MS = 15_000;
const LOOK_AGAIN_MS = 250;
const REMEMBERED_LOSSES = 256;

interface Hold {
  readonly id: string;
  readonly key: string;
  readonly who: string | undefined;
  running: number;
  ends: number;
}

function usesDesktop(method: MethodName): boolean {
  return isAction(method) || method === 'clipboard.set';
}

function idOf(client: string, hold: string): string {
  return JSON.stringify([client, hold]);
}

export class Holds implements Guard {
  private held: Hold | undefined;
  private readonly lost = new Set<string>();
  private readonly waiting = new Set<() => void>();

  readonly handlers: Handlers = {
    'hold.renew': ({ hold }, { client }) => {
      if (this.held?.id === idOf(client, hold)) this.held.ends = this.parts.clock.now() + HOLD_MS;
      return {};
    },
    'hold.release': ({ hold }, { client }) => {
      if (this.held?.id === idOf(client, hold)) this.release();
      return {};
    },
  };

  readonly gate: Gate = async (method, _params, call, next) => {
    const id = call.hold === undefined || !mayHold(call) ? undefined : idOf(call.client, call.hold);
    if (id === undefined && !usesDesktop(method)) {
      if (this.current()) keepHandsOff(call);
      return next(call);
    }
    if (id !== undefined && this.lost.has(id)) throw new Fault('holdLost', {});
    const giveUp = performance.now() + Math.min(LONGEST_WAIT_MS, 0.75 * (call.deadline - performance.now()));
    for (let other = this.current(); other && other.id !== id; other = this.current()) {
      if (performance.now() >= giveUp) throw new Fault('inUse', { key: other.key, who: other.who });
      await this.news(call, Math.min(LOOK_AGAIN_MS, giveUp - performance.now()));
    }
    if (this.held && this.held.id !== id) this.takeOver(this.held);
    if (id === undefined) return next(call);
    const hold = (this.held ??= { id, key: call.key, who: call.who, running: 0, ends: 0 });
    hold.running += 1;
    try {
      return await next(call);
    } finally {
      hold.running -= 1;
      hold.ends = this.parts.clock.now() + HOLD_MS;
    }
  };

  constructor(private readonly parts: GuardParts) {}

  status(): Pick<Result<'host.status'>, 'working'> {
    const held = this.current();
    return held ? { working: { key: held.key, who: held.who } } : {};
  }

  /** One that has lapsed stays until somebody else acts, so a run outlasts a link that was only down. */
  private current(): Hold | undefined {
    const { held } = this;
    return held && (held.running > 0 || this.parts.clock.now() < held.ends) ? held : undefined;
  }

  private takeOver({ id }: Hold): void {
    const [oldest] = this.lost.add(id);
    if (oldest !== undefined && this.lost.size > REMEMBERED_LOSSES) this.lost.delete(oldest);
    this.release();
  }

  private release(): void {
    this.held = undefined;
    for (const wake of this.waiting) wake();
  }

  private async news({ signal }: Call, ms: number): Promise<void> {
    await new Promise<void>((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        signal.removeEventListener('abort', wake);
        this.waiting.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, Math.max(1, ms));
      signal.addEventListener('abort', wake);
      this.waiting.add(wake);
    });
    if (signal.aborted) throw neverStarted(signal);
  }
}
