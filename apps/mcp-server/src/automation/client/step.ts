// Runs a call of the typed client as a trusted step.
import type { Effect } from '@deskwire/protocol';
import { isSeveral } from '../../hosts/hosts.ts';
import { effectsLine } from '../../replies/effects.ts';
import { invalid } from '../../replies/reply.ts';
import { joinLines } from '../../replies/text.ts';
import type { StepContext } from '../../session/context.ts';
import { type StepResult, StepRunner } from '../../session/step-runner.ts';
import { findTool } from '../../session/tool.ts';
import { isMapping } from '../flows/template.ts';
import type { Answer, Request } from './desktop.ts';

function contextFor({ tool, args }: Request, context: StepContext): StepContext {
  if (typeof tool !== 'string' || !isMapping(args))
    throw invalid('a tool takes one object of arguments, as in act({ target: "Save" }).');
  const { host } = args;
  if (typeof host !== 'string' || host === '' || findTool(context.toolbox.all, tool)?.ownsHost) return context;
  if (isSeveral(host)) throw invalid('a call of this client goes to one host. Make one call for each.');
  return context.on(host);
}

function toAnswer({ text, value, status, images, late, effects, code, verdict }: StepResult): Answer {
  const whole = joinLines([text, effectsLine('Meanwhile', late), effectsLine('Effects', effects)]);
  return {
    code,
    reply: { text: whole, value, status, images, verdict, unverified: verdict === 'unverified' },
  };
}

/** Throws a `ToolError` for a request that cannot start. `effects` holds only those on the host of `context`. */
export async function runRequest(
  request: Request,
  context: StepContext,
  { signal, recorded }: { signal: AbortSignal; recorded: boolean },
): Promise<{ answer: Answer; effects: Effect[] }> {
  using runner = new StepRunner(contextFor(request, context), { trusted: true, recorded, kind: 'single' });
  const result = await runner.run(runner.tool(request.tool), request.args, { signal });
  return {
    answer: toAnswer(result),
    effects: runner.context === context ? [...result.late, ...result.effects] : [],
  };
}
