// Judges one attempt at a case on one host.
import type { RunReport, StepReport } from '../flows/report.ts';

/** After these errors the step's outcome is unknown, or something outside the flow stopped it. */
const CUT_OFF = ['HostUnreachable', 'OutcomeUnknown', 'Cancelled', 'AuthFailed', 'HostBusy', 'HostPaused'];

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

async function hasDied(failed: readonly StepReport[], after: HostAfterRun): Promise<boolean> {
  const had = (...codes: string[]): boolean => failed.some(({ code }) => codes.includes(code ?? ''));
  // An agent that is shutting down cancels the calls that it has.
  if (had('HostUnreachable', 'AuthFailed', 'HostBusy') || (had('Cancelled') && !after.interrupted)) return true;
  if (had('OutcomeUnknown') && after.linkDropped) return true;
  return had('OutcomeUnknown', 'Timeout') && !(await after.answers());
}

export async function judge({ steps, failure, touched }: RunReport, after: HostAfterRun): Promise<CaseVerdict> {
  const own = steps.filter(({ phase, status }) => phase !== 'teardown' && status !== 'not run');
  const finished = !failure || failure.phase === 'teardown';
  const died = await hasDied(
    steps.filter(({ status }) => status === 'failed'),
    after,
  );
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
