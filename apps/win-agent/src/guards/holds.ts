// While a run of steps holds the desktop, every other action on it waits, the same client's too.
import type { Call, Result } from '@deskwire/protocol';
import { Fault, HOLD_MS } from '@deskwire/protocol/model';
import { neverStarted } from '../desktop/queue.ts';
import { Condition } from '../model/clock.ts';
import type { Gate, Guard, GuardParts } from './guard.ts';

/** The longest wait for a hold. An action gives up earlier if it would otherwise have no time left to run. */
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

function idOf(client: string, hold: string): string {
  return JSON.stringify([client, hold]);
}

export class Holds implements Guard {
  private held: Hold | undefined;
  private readonly lost = new Set<string>();
  private readonly released = new Condition();

  readonly gate: Gate = async (call, next) => {
    // A client that may not act at the moment cannot take a hold and keep others from acting.
    const id = call.hold !== undefined && call.mayHold && !call.readOnly ? idOf(call.client, call.hold) : undefined;
    if (id === undefined && call.traits.changes !== 'desktop') {
      call.readOnly ||= this.current() !== undefined;
      return next();
    }
    if (id !== undefined && this.lost.has(id)) throw new Fault('holdLost', {});
    const giveUp = performance.now() + Math.min(LONGEST_WAIT_MS, 0.75 * (call.deadline - performance.now()));
    for (let other = this.current(); other && other.id !== id; other = this.current()) {
      if (performance.now() >= giveUp) throw new Fault('inUse', { key: other.key, who: other.who });
      await this.released.wait(Math.min(LOOK_AGAIN_MS, giveUp - performance.now()), call.signal);
      if (call.signal.aborted) throw neverStarted(call.signal);
    }
    if (this.held && this.held.id !== id) this.takeOver(this.held);
    if (id === undefined) return next();
    const hold = (this.held ??= { id, key: call.key, who: call.who, running: 0, ends: 0 });
    hold.running += 1;
    try {
      return await next();
    } finally {
      hold.running -= 1;
      hold.ends = this.parts.clock.now() + HOLD_MS;
    }
  };

  constructor(private readonly parts: GuardParts) {}

  renew({ client }: Call, hold: string): void {
    if (this.held?.id === idOf(client, hold)) this.held.ends = this.parts.clock.now() + HOLD_MS;
  }

  release({ client }: Call, hold: string): void {
    if (this.held?.id === idOf(client, hold)) this.end();
  }

  status(): Pick<Result<'host.status'>, 'working'> {
    const held = this.current();
    return held ? { working: { key: held.key, who: held.who } } : {};
  }

  /** Returns the hold unless it has lapsed. A lapsed one stays until somebody else acts, so a run survives a dropped link. */
  private current(): Hold | undefined {
    const { held } = this;
    return held && (held.running > 0 || this.parts.clock.now() < held.ends) ? held : undefined;
  }

  private takeOver({ id }: Hold): void {
    const [oldest] = this.lost.add(id);
    if (oldest !== undefined && this.lost.size > REMEMBERED_LOSSES) this.lost.delete(oldest);
    this.end();
  }

  private end(): void {
    this.held = undefined;
    this.released.notifyAll();
  }
}
