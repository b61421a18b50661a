import type { ValueChange } from '@deskwire/protocol';
import { z } from 'zod';
import { invalid, ToolError, type ToolOutput } from '../replies/reply.ts';
import { bare, count } from '../replies/text.ts';
import { type Verdict, weakest } from '../replies/verdict.ts';
import { stepRange, stepsReply, type StepSummary, summaryOf } from '../session/step-replies.ts';
import {
  aboutStep,
  BRIEF_WAIT_MS,
  changedAfterwards,
  review,
  type StepResult,
  StepRunner,
} from '../session/step-runner.ts';
import type { Fields, Tool } from '../session/tool.ts';
import { fromJson } from './arguments.ts';
import { defineSessionTool } from './define-tool.ts';
import { COMPOSITE_STEP, NOT_RECORDED, OPERATES } from './traits.ts';

export const MAX_BATCH_STEPS = 100;

const Arguments = z.record(z.string(), z.unknown());

function readStep(given: unknown, runner: StepRunner): { tool: Tool; args: Fields } {
  const { tool: name, args: raw, ...strays } = Arguments.safeParse(fromJson(given)).data ?? {};
  const args = Arguments.safeParse(raw === '' ? {} : (fromJson(raw) ?? {})).data;
  const [stray] = Object.keys(strays);
  if (typeof name !== 'string' || !args || stray !== undefined)
    throw invalid(
      `${stray === undefined ? '' : `${bare(stray)} is no part of a step. `}Write it like {"tool":"Act","args":{"target":"Save"}}.`,
    );
  const tool = runner.tool(name);
  if (!tool.step.allowed) throw invalid(`${tool.name} cannot be a step. List its steps here instead.`);
  return { tool, args };
}

function trouble({ code, verdict, status }: StepResult): string | undefined {
  if (code) return 'failed';
  return verdict === 'unverified' ? 'was NOT verified' : status ? `ended with status ${status}` : undefined;
}

/** A later step, or the program itself, may have changed a value since its step verified it. So each is read again. */
async function conclude(runner: StepRunner, summaries: readonly StepSummary[], verdict: Verdict): Promise<ToolOutput> {
  const { activity } = runner.context;
  const ran = `${count(summaries.length, 'step')} ran`;
  if (summaries.length === 1 || !activity.verifiedValue) return { ...stepsReply(`${ran}.`, summaries), verdict };
  const context = runner.within({ tool: batch.name });
  let changed: ValueChange[] | undefined;
  let doubt = '';
  try {
    changed = (await review(context, { values: true, waitMs: BRIEF_WAIT_MS }))?.changed;
  } catch (error) {
    doubt = ` What they verified could not be read again at the end (${context.explain(error).code}).`;
  }
  if (changed?.length) {
    const { code, message } = changedAfterwards(changed, 'Set it again, or go on with what the program has.');
    context.mark({ outcome: 'failed', code });
    return { ...stepsReply(`${code}: all ${ran}, but ${message}`, summaries), failed: code };
  }
  const holds = changed !== undefined && activity.changed.length === 0;
  return { ...stepsReply(`${ran}.${doubt}`, summaries), verdict: holds ? verdict : 'result' };
}

export const batch: Tool = defineSessionTool({
  name: 'Batch',
  description:
    'Runs up to 100 tool calls in order, stopping at the first error or NOT verified. Use it whenever you know the next steps.',
  safety: OPERATES,
  input: {
    steps: z.array(z.unknown()).meta({
      description: '[{"tool":"Act","args":{"target":"Save"}}, …]',
      items: { type: 'object', properties: { tool: { type: 'string' }, args: { type: 'object' } }, required: ['tool'] },
    }),
  },
  fanOut: 'writes',
  step: { ...COMPOSITE_STEP, allowed: false },
  // Its steps are recorded one by one.
  recording: NOT_RECORDED,
  async run({ steps: given }, context) {
    if (given.length === 0) throw invalid('steps is empty. Pass at least one, like {"tool":"Snapshot"}.');
    if (given.length > MAX_BATCH_STEPS)
      throw new ToolError('LimitExceeded', `a Batch takes ${MAX_BATCH_STEPS} steps, not ${given.length}. Split it.`);
    using runner = new StepRunner(context, { trusted: false, recorded: true, kind: 'batch' });
    const steps = [];
    for (const [index, step] of given.entries()) {
      try {
        const { tool, args } = readStep(step, runner);
        await runner.rehearse(tool, args);
        steps.push({ tool, args });
      } catch (error) {
        throw aboutStep(`step ${index + 1}`, error);
      }
    }
    if (context.rehearsal) return { lines: [] };
    if (steps.some(({ tool, args }) => !tool.isReadOnly(args))) runner.holdDesktop();
    const summaries: StepSummary[] = [];
    const verdicts: (Verdict | undefined)[] = [];
    for (const [index, { tool, args }] of steps.entries()) {
      const result = await runner.run(tool, args);
      const number = index + 1;
      summaries.push(summaryOf(`${number}.`, result));
      verdicts.push(result.verdict);
      const why = trouble(result);
      if (why) {
        const failed = result.code ?? 'CheckFailed';
        const before = index > 0 ? ` Before it, ${stepRange(1, index)} ran.` : '';
        const rest = number < steps.length ? ` After it, ${stepRange(number + 1, steps.length)} did not run.` : '';
        const heading = `${failed}: step ${number} of ${steps.length} (${tool.name}) ${why}.${before}${rest}`;
        return { ...stepsReply(heading, summaries), failed };
      }
      context.progress({ done: number, total: steps.length });
    }
    return conclude(runner, summaries, weakest(verdicts));
  },
});
