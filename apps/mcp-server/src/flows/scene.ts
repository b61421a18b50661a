import type { Stepper } from '../steps/stepper.ts';

/** What the steps of one run share. */
export interface Scene {
  readonly stepper: Stepper;
  readonly values: Map<string, string>;
  readonly window: string | undefined;
  readonly timeoutMs: number;
  signal: AbortSignal;
  /** Whether a step has had a window, which is then where keys go. */
  aimed: boolean;
}
