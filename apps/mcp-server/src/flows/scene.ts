import type { StepRunner } from '../steps/stepper.ts';
import type { Baselines } from './baselines.ts';

/** What the steps of one run share. */
export interface RunState {
  readonly runner: StepRunner;
  readonly values: Map<string, string>;
  readonly window: string | undefined;
  readonly timeoutMs: number;
  signal: AbortSignal;
  /** Whether a step has had a window, which is then where keys go. */
  hasWorkingWindow: boolean;
  /** Handlers get a turn between the attempts of a step, so no attempt may wait for long. */
  readonly handlesDialogs: boolean;
  readonly baselines: Baselines;
}
