// What a run of a flow, or of a profile's tool, comes to. No secret is in any of its texts.
import type { ErrorCode } from '@deskwire/protocol';
import type { Image } from '../../replies/reply.ts';
import type { Verdict } from '../../replies/verdict.ts';
import type { Phase } from './flow.ts';

export interface StepReport {
  phase: Phase;
  /** Set for what is not one of the phase's own steps: a step of a dialog's handler, or the check at the phase's end. */
  kind?: 'handler' | 'review' | undefined;
  /** From 1 in each phase, and among the handlers. */
  number: number;
  title: string;
  at: string;
  line: number;
  /** An optional step that did not work is `skipped`. */
  status: 'passed' | 'failed' | 'skipped' | 'not run';
  code?: ErrorCode | undefined;
  verdict?: Verdict | undefined;
  reply: string;
  /** As in `StepResult`. */
  brief?: string | undefined;
  effects: string[];
  /** Its effects are only that the focus moved. */
  quiet?: boolean | undefined;
  images: Image[];
  ms: number;
}

/** The desktop just after a failure. `missing` says why a part is not there. */
export interface Evidence {
  screenshot?: Image | undefined;
  tree?: string | undefined;
  missing: string[];
}

export interface RunReport {
  steps: StepReport[];
  /** The first step that failed. */
  failure: StepReport | undefined;
  evidence: Evidence | undefined;
  /** Its setup or steps sent input, or may have changed something else. */
  touched: boolean;
  /** What keeps the program from taking input after the teardown. */
  blocked?: string | undefined;
  returned: string | undefined;
  ms: number;
}

/** Such as `4`, `setup 1` or `dialog 2`. */
export function stepLabel({ phase, kind, number }: StepReport): string {
  if (kind === 'handler') return `dialog ${number}`;
  return `${phase === 'steps' ? '' : `${phase} `}${kind === 'review' ? 'end' : number}`;
}

/** Such as `step 4 (Act "Save") at form.yaml:12`. */
export function stepName({ phase, kind, number, title, at }: StepReport): string {
  if (kind === 'review') return `the check after the last ${phase === 'teardown' ? 'teardown ' : ''}step at ${at}`;
  const which =
    kind === 'handler' ? `dialog handler ${number}` : `${phase === 'steps' ? '' : `${phase} `}step ${number}`;
  return `${which} (${title}) at ${at}`;
}
