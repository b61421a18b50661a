// What `changed` in a check compares with: the text of its control just before the last step that acted.
import type { Step } from './steps.ts';

export type CheckStep = Extract<Step, { check: object }>;

/** `text` is undefined for a control that was not there. */
export type Baselines = Map<Step, { text: string | undefined }>;

export function asksForChange(step: Step): step is CheckStep {
  return step.check?.changed !== undefined;
}

/** For each step that acts, the checks for which it may be the last one that did. An optional step may be skipped. */
export function checksAfterActions(steps: readonly Step[], acts: (step: Step) => boolean): Map<Step, CheckStep[]> {
  const found = new Map<Step, CheckStep[]>();
  let later: CheckStep[] = [];
  for (const step of steps.toReversed()) {
    if (asksForChange(step)) later = [step, ...later];
    else if (later.length > 0 && acts(step)) {
      found.set(step, later);
      if (!step.optional) later = [];
    }
  }
  return found;
}
