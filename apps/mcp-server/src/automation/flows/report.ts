// The report of one run of a flow or of a profile's tool. None of its texts contains a secret.
import type { ErrorCode } from '@deskwire/protocol';
import type { Image } from '../../replies/reply.ts';
import type { Verdict } from '../../replies/verdict.ts';
import type { Phase } from './flow.ts';

export interface StepReport {
  phase: Phase;
  /** Is set for a step of a dialog's handler, and for the review at the end of a phase. */
  kind?: 'handler' | 'review' | undefined;
  /** Steps count from 1 in each phase, and so do handlers. */
  number: number;
  title: string;
  at: string;
  line: number;
  /** An optional step that did not work is `skipped`. */
  status: 'passed' | 'failed' | 'skipped' | 'not run';
  code?: ErrorCode | undefined;
  verdict?: Verdict | undefined;
  reply: string;
  /** The reply on one line, for an action that worked. */
  brief?: string | undefined;
  effects: string[];
  /** Is true when the step's only effects are that the focus moved. */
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
  failure: StepReport | undefined;
  evidence: Evidence | undefined;
  /** Whether the setup or the steps sent input, or may have changed something else. */
  touched: boolean;
  /** What keeps the program from taking input after the teardown. */
  blocked?: string | undefined;
  returned: string | undefined;
  ms: number;
}

/** Returns a short label, such as `4`, `setup 1` or `dialog 2`. */
export function stepLabel({ phase, kind, number }: StepReport): string {
  if (kind === 'handler') return `dialog ${number}`;
  return `${phase === 'steps' ? '' : `${phase} `}${kind === 'review' ? 'end' : number}`;
}

/** Returns a full name, such as `step 4 (Act "Save") at form.yaml:12`. */
export function stepName({ phase, kind, number, title, at }: StepReport): string {
  if (kind === 'review') return `the check after the last ${phase === 'teardown' ? 'teardown ' : ''}step at ${at}`;
  const which =
    kind === 'handler' ? `dialog handler ${number}` : `${phase === 'steps' ? '' : `${phase} `}step ${number}`;
  return `${which} (${title}) at ${at}`;
}
