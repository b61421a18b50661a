// A look can have a side effect: a virtual list may scroll in order to make the rows that are asked for.
// The marks are properties of the call, so that the copy which a guard passes on has them too.
import type { Call } from '@deskwire/protocol';

const HANDS_OFF = Symbol('hands off');
const BARRED = Symbol('barred from holding');

/** For a look by a client that could not make a change now. */
export function keepHandsOff(call: Call): void {
  Object.assign(call, { [HANDS_OFF]: true });
}

export function isHandsOff(call: Call): boolean {
  return HANDS_OFF in call;
}

/** For a call by a key that has no tool to act on the desktop with. */
export function barFromHolding(call: Call): void {
  Object.assign(call, { [BARRED]: true });
}

/** Whoever could not act at the moment cannot keep others from acting. */
export function mayHold(call: Call): boolean {
  return !isHandsOff(call) && !(BARRED in call);
}
