// A look can have a side effect: a virtual list may scroll in order to make the rows that are asked for.
import type { Call } from '@deskwire/protocol';

const marked = new WeakSet<Call>();

/** For a look by a client that could not make a change now. */
export function keepHandsOff(call: Call): void {
  marked.add(call);
}

export function isHandsOff(call: Call): boolean {
  return marked.has(call);
}

const barred = new WeakSet<Call>();

/** For a call by a key that has no tool to act on the desktop with. */
export function barFromHolding(call: Call): void {
  barred.add(call);
}

/** Whoever could not act at the moment cannot keep others from acting. */
export function mayHold(call: Call): boolean {
  return !marked.has(call) && !barred.has(call);
}
