import type { ToolOutput } from '../../replies/reply.ts';
import { count } from '../../replies/text.ts';
import { stepsReply } from '../../session/step-replies.ts';
import { type RunReport, stepLabel, stepName } from './report.ts';

/** With more steps than this, a reply has a line only for the last ones and for those that did not pass. */
const MOST_LISTED = 100;

/** Returns the reply of a tool that ran steps. `what` names the tool, as in `flow "login"`. */
export function runReply(what: string, { steps, failure, returned }: RunReport): ToolOutput {
  const ran = steps.filter(({ status }) => status !== 'not run');
  const shown = ran.filter(({ status }, index) => status === 'failed' || index >= ran.length - MOST_LISTED);
  const summaries = shown.map((step) => {
    const label = `${stepLabel(step)}.${step.kind === 'handler' && step.status === 'passed' ? ` ${step.title}:` : ''}`;
    const effects = step.quiet && step.code === undefined ? [] : step.effects;
    if (step.status !== 'skipped') return { ...step, label, effects };
    return { ...step, label: `${label} Skipped, being optional:`, effects, reply: step.reply.split('\n', 1).join('') };
  });
  const earlier = shown.length < ran.length ? ` The first ${ran.length - shown.length} are not listed.` : '';
  if (failure) {
    const failed = failure.code ?? 'CheckFailed';
    const left = steps.length - ran.length;
    const rest = left > 0 ? ` ${count(left, 'later step')} did not run.` : '';
    return { ...stepsReply(`${failed}: ${what} failed in ${stepName(failure)}.${rest}${earlier}`, summaries), failed };
  }
  const output: ToolOutput = {
    ...stepsReply(`${what} passed, in ${count(ran.filter(({ kind }) => !kind).length, 'step')}.${earlier}`, summaries),
    verdict: 'result',
  };
  if (returned === undefined) return output;
  return {
    ...output,
    lines: [returned || '(empty)', ...summaries.flatMap(({ effects }) => effects).slice(-5)],
    verbatim: true,
    value: returned,
  };
}
