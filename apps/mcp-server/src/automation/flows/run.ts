// Runs a whole flow, or a profile's tool. Every step is rehearsed, then setup and steps run to the first failure, and
// the teardown runs in any case. After the steps and after the teardown, the agent reviews the program's state.
import type { ValueChange } from '@deskwire/protocol';
import { dialogName, windowName, windowRef } from '../../replies/describe.ts';
import { invalid, ToolError, type ToolOutput } from '../../replies/reply.ts';
import { CallActivity } from '../../session/activity.ts';
import type { StepContext } from '../../session/context.ts';
import {
  BRIEF_WAIT_MS,
  changedAfterwards,
  type Review,
  review,
  type StepResult,
  StepRunner,
} from '../../session/step-runner.ts';
import { DialogAnswerer } from './answer-dialogs.ts';
import { type Baselines, checksAfterActions, type CheckStep } from './assertions.ts';
import { allSteps, ownSteps, type Phase, type Script } from './flow.ts';
import { rehearse, rehearseScript, runStateFor, secretParams, secretsOf } from './rehearse.ts';
import { runReply } from './reply.ts';
import { type Heading, OUT_OF_REACH, ReportBuilder, type ReportOptions } from './report-builder.ts';
import type { RunReport, StepReport } from './report.ts';
import { acts, readBaseline, type RunState, runStep } from './run-step.ts';
import { type Screen, SecretGuard } from './secret-guard.ts';
import type { Secrets } from './secrets.ts';
import { namesUsed, type Step, titleOf, traitsOf } from './steps.ts';
import { fill, type Values } from './template.ts';
import { flowTool } from './tool.ts';

export interface ScriptOptions extends ReportOptions {
  /** Nobody watches a flow as it runs, so unlike a profile's tool it fails if it leaves an unexpected dialog open. */
  kind: 'flow' | 'profile';

  /** A run of many cases passes the secrets of all of them, and what is known about this host's screen. */
  shared?: { secrets: Secrets; screen: Screen };
  /** The context's signal stops the steps. This one stops the teardown. */
  teardownSignal?: AbortSignal;
}

class Run {
  private readonly guard: SecretGuard;
  private readonly report: ReportBuilder;
  private readonly dialogs: DialogAnswerer;
  private readonly activity: CallActivity;
  private readonly checksAfter: Map<Step, CheckStep[]>;
  private readonly savedNames: readonly string[];

  constructor(
    private readonly state: RunState,
    private readonly script: Script,
    private readonly options: ScriptOptions,
  ) {
    const { secrets = secretsOf(script, state), screen = {} } = options.shared ?? {};
    this.guard = new SecretGuard(secrets, secretParams(script, state.values), screen);
    this.report = new ReportBuilder(state, this.guard, ownSteps(script).length, options);
    this.dialogs = new DialogAnswerer(state, script.dialogs, this.report, this.perform.bind(this));
    this.activity = state.runner.context.activity;
    this.savedNames = allSteps(script).flatMap(({ save }) => save ?? []);
    this.checksAfter = checksAfterActions(ownSteps(script), (step) => acts(step, state.runner));
  }

  async all(): Promise<RunReport> {
    const { state, script, report, options } = this;
    const started = performance.now();
    for (const phase of ['setup', 'steps'] as const)
      for (const [index, step] of script[phase].entries()) await this.own(phase, index, step, !report.failure);
    const reviewed = !report.failure;
    if (reviewed) await this.conclude('steps');
    const { touched } = this.activity;
    state.signal = options.teardownSignal ?? new AbortController().signal;
    if (report.failure?.code === 'HostBusy') state.runner.holdAfresh();
    let reachable = true;
    for (const [index, step] of script.teardown.entries()) {
      const { code }: StepReport = await this.own('teardown', index, step, reachable);
      reachable &&= code !== 'HostUnreachable' && code !== 'Cancelled';
    }
    reachable &&= !OUT_OF_REACH.includes(report.failure?.code);
    if (reachable && (script.teardown.length > 0 || !reviewed)) await this.conclude('teardown');
    const returned = script.returns === undefined || report.failure ? undefined : this.returned(script.returns);
    const { steps, failure, evidence, blocked } = report;
    return { steps, failure, evidence, blocked, touched, returned, ms: performance.now() - started };
  }

  private returned(template: string): string {
    return fill(template, this.state.values, (value) => this.guard.secrets.hideValue(value));
  }

  private own(phase: Phase, index: number, step: Step, runs: boolean): Promise<StepReport> {
    const heading = { phase, number: index + 1, title: titleOf(step), at: step.at, line: step.line };
    return runs ? this.perform(heading, step, this.state) : this.report.record(heading, undefined);
  }

  private async perform(heading: Heading, step: Step, state: RunState): Promise<StepReport> {
    const started = performance.now();
    const activity = new CallActivity(this.activity);
    const ended = this.guard.follow(activity, namesUsed(step, this.guard.names));
    const result = await this.attempt(heading, step, state, activity);
    const raw = ended() || traitsOf(step.tool).composite;
    if (step.save !== undefined && result && !result.code) {
      state.values.set(step.save, result.value);
      this.guard.saved(step.save, result.value);
    }
    return this.report.record(heading, result, started, { raw, optional: step.optional });
  }

  /** A step never runs with a saved value missing, since a path without its file name would mean the whole folder. */
  private async attempt(
    { phase, kind }: Heading,
    step: Step,
    state: RunState,
    activity: CallActivity,
  ): Promise<StepResult | undefined> {
    const missing = namesUsed(step, this.savedNames).find((name) => !state.values.has(name));
    if (missing !== undefined) {
      if (phase === 'teardown') return undefined;
      return state.runner.failed(
        invalid(
          `${missing} has no value, since the step that saves it was skipped. Make this one optional too, or give ${missing} a default under params.`,
        ),
      );
    }
    const before: Baselines = new Map();
    const result = await runStep(state, step, activity, async (context) => {
      if (kind === 'handler') return true;
      if (state.handlesDialogs) await this.dialogs.beforeStep(phase, context, step);
      if (phase !== 'teardown' && this.report.failure) return false;
      for (const check of this.checksAfter.get(step) ?? []) before.set(check, await readBaseline(state, check));
      return true;
    });
    if (!result || !acts(step, state.runner) || (result.code && !activity.touched)) return result;
    for (const [check, text] of before) state.baselines.set(check, text);
    return result;
  }

  /** Lets the program finish, answers the dialogs that have handlers, and fails the run for what is then wrong. */
  private async conclude(phase: 'steps' | 'teardown'): Promise<void> {
    const { state, script, report, activity } = this;
    const isFlow = this.options.kind === 'flow';
    const values = phase === 'steps' && activity.acted;
    if (!activity.usedDesktop || activity.hostGone || !(isFlow || values || state.handlesDialogs)) return;
    const started = performance.now();
    const own = new CallActivity(activity);
    this.guard.follow(own, []);
    const context = state.runner.within({ tool: flowTool.name, signal: state.signal, activity: own });
    const waitMs = isFlow ? state.timeoutMs : BRIEF_WAIT_MS;
    const changed: ValueChange[] = [];
    try {
      const found = await this.dialogs.answerAll(phase, async () => {
        const now = await review(context, { window: state.window, values: values && changed.length === 0, waitMs });
        changed.push(...(now?.changed ?? []));
        return now;
      });
      const obstacle = isFlow && found ? obstacleIn(found, waitMs) : undefined;
      report.blocked = obstacle && report.secrets.hide(obstacle.words);
      if (obstacle?.error) throw obstacle.error;
      if (changed.length > 0)
        throw changedAfterwards(
          changed,
          'Correct the value, or give the step that changes it "accept:" with the name of that control.',
        );
    } catch (error) {
      if (report.failure) return;
      const result = state.runner.failed(error);
      context.mark({ outcome: 'failed', code: result.code });
      const { at, line } = script[phase].at(-1) ?? { at: '', line: 0 };
      await this.report.record(
        { phase, kind: 'review', number: 0, title: 'How the program was left', at, line },
        result,
        started,
      );
    }
  }
}

/** Returns what keeps the program from taking more input. It has an `error` unless a step expected that dialog. */
function obstacleIn({ dialogs, blocked }: Review, waitMs: number): { words: string; error?: ToolError } | undefined {
  const stray = dialogs.find(({ expected }) => !expected);
  if (stray) {
    const words = `${dialogName(stray.window, stray.content)} is open`;
    const next = 'Answer it with a step, or with a handler under "dialogs:".';
    return { words, error: new ToolError('UnexpectedDialog', `${words}, and no step expected it. ${next}`) };
  }
  if (!blocked) return undefined;
  const [dialog] = dialogs;
  if (!blocked.busy)
    return {
      words: `${windowName(blocked.window)} is waiting for ${dialog ? dialogName(dialog.window, dialog.content) : 'a dialog'}`,
    };
  const words = `${windowRef(blocked.window)} is still busy after ${waitMs / 1000} s`;
  const next = 'End the flow with a check that waits for the result, or give it a longer timeout.';
  return {
    words,
    error: new ToolError('AppNotResponding', `${words}, so what came of the last step is not known. ${next}`),
  };
}

/** It throws only before the first step. `params` come from `bindParams`. */
export async function runScript(
  script: Script,
  params: Values,
  context: StepContext,
  options: ScriptOptions,
): Promise<RunReport> {
  const { kind } = options;
  using runner = new StepRunner(context, { trusted: kind === 'profile', recorded: false, kind });
  const state = runStateFor(runner, script, params);
  await rehearse(state, script);
  if (allSteps(script).some((step) => acts(step, runner))) runner.holdDesktop();
  // Choosing the host now lets the teardown finish even when the server is stopping.
  context.host();
  return await context.keepLinkOpen(new Run(state, script, options).all());
}

/** Runs a script as the body of a tool, which `what` names in the reply. In a rehearsal it only checks the steps. */
export async function runAsTool(
  what: string,
  script: Script,
  params: Values,
  context: StepContext,
  kind: ScriptOptions['kind'],
): Promise<ToolOutput> {
  if (context.rehearsal) return rehearseScript(script, params, context, kind === 'profile').then(() => ({ lines: [] }));
  const onStep = (_: unknown, done: number, total: number): void => context.progress({ done, total });
  return runReply(what, await runScript(script, params, context, { kind, evidence: false, onStep }));
}
