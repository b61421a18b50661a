// A task is the part of a method that can block on another program. On Windows it runs in the desktop process.
import type { ActionName, MethodName, Params, Result } from '@deskwire/protocol/model';
import type { ActionOptions } from './action.ts';

/** A method's result, before the agent adds what it knows itself. */
export type Outcome<M extends MethodName> = Omit<
  Result<M>,
  M extends ActionName ? 'effects' : 'windows' | 'foreground' | 'elapsedMs'
>;

export interface Performer {
  perform<M extends MethodName>(method: M, params: Params<M>, options: ActionOptions): Promise<Outcome<M>>;
}
