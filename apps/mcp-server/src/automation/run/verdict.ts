// Judges one attempt at a case on one host.
import { quote } from '../../replies/text.ts';
import type { RunReport, StepReport } from '../flows/report.ts';
import type { Case } from './plan.ts';

/** After these errors the step's outcome is unknown, or something outside the flow stopped it. */
const CUT_OFF = ['HostUnreachable', 'OutcomeUnknown', 'Cancelled', 'AuthFailed', 'HostBusy', 'HostPaused'];

/** The limit keeps a flow that crashes its host from going through the whole fleet. */
export const MOST_ATTEMPTS = 3;

export interface CaseVerdict {
  status: 'passed' | 'failed' | 'unknown' | 'stopped';
  /** The setup and the steps passed, whatever became of the teardown. */
  finished: boolean;
  /** The setup or the steps may have changed something. */
  touched: boolean;
  /** The host died during the attempt, or another client took it. */
  died: boolean;
  /** Not even the first step reached the host. */
  neverStarted: boolean;
}

export interface HostAfterRun {
  interrupted: boolean;
  linkDropped: boolean;
  answers(): Promise<boolean>;
}

async function hasDied(steps: readonly StepReport[], after: HostAfterRun): Promise<boolean> {
  const failed = steps.filter(({ status }) => status === 'failed');
  const had = (...codes: string[]): boolean => failed.some(({ code }) => codes.includes(code ?? ''));
  // An agent that is shutting down cancels the calls that it has.
  if (had('HostUnreachable', 'AuthFailed', 'HostBusy') || (had('Cancelled') && !after.interrupted)) return true;
  if (had('OutcomeUnknown') && after.linkDropped) return true;
  return had('OutcomeUnknown', 'Timeout') && !(await after.answers());
}

export async function judge({ steps, failure, touched }: RunReport, after: HostAfterRun): Promise<CaseVerdict> {
  const own = steps.filter(({ phase, status }) => phase !== 'teardown' && status !== 'not run');
  const finished = !failure || failure.phase === 'teardown';
  const died = await hasDied(steps, after);
  const code = failure?.code ?? '';
  const cutOff = !finished && (CUT_OFF.includes(code) || (died && code === 'Timeout'));
  const stopped = code === 'HostPaused' || (code === 'Cancelled' && after.interrupted);
  const status = !failure ? 'passed' : stopped ? 'stopped' : cutOff ? 'unknown' : 'failed';
  return {
    status,
    finished,
    touched,
    died,
    neverStarted: died && status === 'unknown' && !touched && own.length === 1,
  };
}

/** Returns a note on what an attempt that did not simply pass means for its case. */
export function explainAttempt(
  { flow, row }: Case,
  host: string,
  verdict: CaseVerdict,
  again: boolean,
): string | undefined {
  const lost = `Host ${quote(host)} was lost`;
  if (verdict.neverStarted) return `${lost} before the flow began there.`;
  if (again) return `${lost} under it. It is repeatable, so it starts again from the top on another host.`;
  if (verdict.status === 'passed') return undefined;
  if (verdict.finished) return `Its steps passed${row ? ', so the row counts as finished' : ''}. Its teardown did not.`;
  if (verdict.status === 'unknown' && verdict.died)
    return `${lost} under it, so its outcome is unknown. It does not start again, ${flow.repeatable ? `having lost ${MOST_ATTEMPTS} hosts` : 'since it is not marked repeatable'}.`;
  if (!row || flow.repeatable) return undefined;
  return verdict.touched
    ? `It may have been submitted. Look in the app, then resume with --redo ${row.line} or --mark-done ${row.line}.`
    : 'Its steps had changed nothing, so --resume runs it again.';
}
