// Checks every step of a flow, or of a profile's tool, before the first one runs.
import { ToolError } from '../../replies/reply.ts';
import type { StepContext } from '../../session/context.ts';
import { aboutStep, StepError, StepRunner } from '../../session/step-runner.ts';
import { allSteps, type Script } from './flow.ts';
import { rehearseStep, type RunState, toolOf } from './run-step.ts';
import { Secrets } from './secrets.ts';
import { namesUsed, traitsOf } from './steps.ts';
import { fill, type Values } from './template.ts';

export function runStateFor(runner: StepRunner, script: Script, params: Values): RunState {
  const window = script.window === undefined ? undefined : fill(script.window, params);
  if (window === '') throw new ToolError('InvalidArgument', 'window is empty. Give its parameter a value.');
  return {
    runner,
    values: new Map(params),
    window,
    timeoutMs: script.timeoutMs,
    signal: runner.context.signal,
    hasWorkingWindow: false,
    handlesDialogs: script.dialogs.length > 0,
    baselines: new Map(),
  };
}

export function secretParams({ params }: Script, values: Values): Map<string, string> {
  return new Map(params.filter(({ secret }) => secret).map(({ name }) => [name, values.get(name) ?? '']));
}

export function secretsOf(script: Script, { values, runner }: RunState): Secrets {
  const runsOthers = allSteps(script).some(({ tool }) => traitsOf(tool).composite);
  const others = runsOthers ? runner.context.toolbox.all.flatMap((tool) => tool.secrets()) : [];
  return new Secrets([...secretParams(script, values).values(), ...others]);
}

export async function rehearse(state: RunState, script: Script): Promise<void> {
  const saved = new Set<string>();
  const inHandlers = new Set(script.dialogs.flatMap(({ steps }) => steps));
  for (const step of allSteps(script)) {
    try {
      // A step that uses a saved value is checked when its turn comes, since that value is not known yet.
      if (namesUsed(step, []).some((name) => saved.has(name))) toolOf(step, state.runner);
      else await rehearseStep(inHandlers.has(step) ? { ...state, window: 'the dialog' } : state, step);
    } catch (error) {
      const about = aboutStep(step.at, error);
      if (!(about instanceof StepError)) throw about;
      throw new StepError(about.code, about.where, secretsOf(script, state).hide(about.problem));
    }
    if (step.save !== undefined) saved.add(step.save);
  }
}

/** Throws a `ToolError` that names the line of a step which cannot work as it is written. It calls no host. */
export async function rehearseScript(
  script: Script,
  params: Values,
  context: StepContext,
  trusted: boolean,
): Promise<void> {
  using runner = new StepRunner(context, { trusted, recorded: false, kind: 'single' });
  await rehearse(runStateFor(runner, script, params), script);
}
