// Runs a whole flow, or a profile's tool. Every step is rehearsed, then setup and steps run to the first failure, and
// the teardown runs in any case. After the steps and after the teardown, the agent reviews the program's state.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Dialog, ErrorCode, ValueChange } from '@deskwire/protocol';
import { dialogName, handleOf, windowName, windowRef } from '../../replies/describe.ts';
import { effectsLine } from '../../replies/effects.ts';
import { invalid, ToolError } from '../../replies/reply.ts';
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
import { snapshot } from '../../tools/snapshot.ts';
import { type Baselines, checksAfterActions, type CheckStep } from './assertions.ts';
import { gatherEvidence } from './evidence.ts';
import { allSteps, ownSteps, type Phase, type Script } from './flow.ts';
import { type Handler, isFor, MAX_ANSWERS, namesDialog } from './handlers.ts';
import { rehearse, runStateFor, secretParams, secretsOf } from './rehearse.ts';
import type { RunReport, StepReport } from './report.ts';
import { acts, readBaseline, type RunState, runStep } from './run-step.ts';
import { type Screen, SecretGuard } from './secret-guard.ts';
import type { Secrets } from './secrets.ts';
import { namesUsed, type Step, titleOf, traitsOf } from './steps.ts';
import { fill, type Values } from './template.ts';
import { flowTool } from './tool.ts';

const CLOSING_POLL_MS = 50;

/** After these errors the host cannot be reached, or the run has been told not to wait for it. */
const OUT_OF_REACH: readonly (ErrorCode | undefined)[] = ['HostUnreachable', 'AuthFailed', 'Cancelled'];
/** After these errors the step's outcome is unknown or nothing more can be done, so even an optional step fails. */
const FATAL = [...OUT_OF_REACH, 'OutcomeUnknown', 'HostBusy', 'HostPaused', 'PolicyDenied', 'InternalError'];

export interface ScriptOptions {
  /** Nobody watches a flow as it runs, so unlike a profile's tool it fails if it leaves an unexpected dialog open. */
  kind: 'flow' | 'profile';
  evidence: boolean;
  /** A run of many cases passes the secrets of all of them, and what is known about this host's screen. */
  shared?: { secrets: Secrets; screen: Screen };
  /** The context's signal stops the steps. This one stops the teardown. */
  teardownSignal?: AbortSignal;
  onStep?(step: StepReport, done: number, total: number): void;
}

/** The fields that identify a step in the report. */
type Heading = Pick<StepReport, 'phase' | 'kind' | 'number' | 'title' | 'at' | 'line'>;

const identity = ({ window, content }: Dialog): string => JSON.stringify([window.handle, window.title, content?.text]);

class Run {
  private readonly report: RunReport = {
    steps: [],
    failure: undefined,
    evidence: undefined,
    touched: false,
    returned: undefined,
    ms: 0,
  };
  private readonly guard: SecretGuard;
  private readonly activity: CallActivity;
  private readonly checksAfter: Map<Step, CheckStep[]>;
  private readonly savedNames: readonly string[];
  /** The dialogs that stayed open after their handlers ran. Those handlers are not run a second time. */
  private readonly unanswerable = new Set<string>();
  private answers = 0;

  constructor(
    private readonly state: RunState,
    private readonly script: Script,
    private readonly options: ScriptOptions,
  ) {
    const { secrets = secretsOf(script, state), screen = {} } = options.shared ?? {};
    this.guard = new SecretGuard(secrets, secretParams(script, state.values), screen);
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
    report.touched = this.activity.touched;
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
    return { ...report, returned, ms: performance.now() - started };
  }

  private returned(template: string): string {
    return fill(template, this.state.values, (value) => this.guard.secrets.hideValue(value));
  }

  private own(phase: Phase, index: number, step: Step, runs: boolean): Promise<StepReport> {
    const heading = { phase, number: index + 1, title: titleOf(step), at: step.at, line: step.line };
    return runs ? this.perform(heading, step, this.state) : this.record(heading, undefined, performance.now());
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
    return this.record(heading, result, started, { raw, optional: step.optional });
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
      if (state.handlesDialogs) await this.answerDialogs(phase, () => this.look(context), step);
      if (phase !== 'teardown' && this.report.failure) return false;
      for (const check of this.checksAfter.get(step) ?? []) before.set(check, await readBaseline(state, check));
      return true;
    });
    if (!result || !acts(step, state.runner) || (result.code && !activity.touched)) return result;
    for (const [check, text] of before) state.baselines.set(check, text);
    return result;
  }

  private look(context: StepContext): Promise<Review | undefined> {
    return review(context, { window: this.state.window, values: false, waitMs: 0 });
  }

  /** Runs handlers for as long as `look` finds a dialog that has one, and returns the last review. */
  private async answerDialogs(
    phase: Phase,
    look: () => Promise<Review | undefined>,
    next?: Step,
  ): Promise<Review | undefined> {
    const { values } = this.state;
    for (;;) {
      const found = await look();
      if (phase !== 'teardown' && this.report.failure) return found;
      const [match] = (found?.dialogs ?? []).flatMap((dialog) => {
        if (!dialog.window.enabled || this.unanswerable.has(identity(dialog))) return [];
        if (next && namesDialog(next, dialog, found?.blocked?.window, values)) return [];
        const handler = this.script.dialogs.find((each) => isFor(each, dialog, values));
        return handler ? { handler, dialog } : [];
      });
      if (!match) return found;
      if (!(await this.answer(phase, match.handler, match.dialog))) this.unanswerable.add(identity(match.dialog));
    }
  }

  private async answer(phase: Phase, handler: Handler, dialog: Dialog): Promise<boolean> {
    const { at, line } = handler;
    const { secrets } = this.guard;
    const name = dialogName(dialog.window, dialog.content);
    const number = this.script.dialogs.indexOf(handler) + 1;
    const heading = {
      phase,
      kind: 'handler',
      number,
      title: secrets.hide(windowName(dialog.window)),
      at,
      line,
    } as const;
    const fail = async (code: ErrorCode, message: string): Promise<false> => {
      await this.record(heading, this.state.runner.failed(new ToolError(code, message)), performance.now());
      return false;
    };
    if (++this.answers > MAX_ANSWERS)
      return fail(
        'LimitExceeded',
        `handlers have answered ${MAX_ANSWERS} dialogs in this run, and now ${name} is open. See why it keeps coming, or answer it with steps.`,
      );
    // The evidence is gathered while the dialog is still on the screen.
    if (handler.fail) await fail('CheckFailed', `${name} came up, which its handler counts as a failure.`);
    const state = { ...this.state, window: handleOf(dialog.window), hasWorkingWindow: false, handlesDialogs: false };
    for (const step of handler.steps) {
      const title = `${titleOf(step)} in ${secrets.hide(name)}`;
      const { status } = await this.perform({ ...heading, title, at: step.at, line: step.line }, step, state);
      if (status === 'failed') return false;
    }
    if (await this.closes(dialog)) return true;
    return fail(
      'UnexpectedDialog',
      `${name} is still open after its handler has run. Give the handler steps that close it.`,
    );
  }

  /** Waits for a dialog to close. One that is now disabled behind another dialog counts as answered too. */
  private async closes(dialog: Dialog): Promise<boolean> {
    const { runner, signal, timeoutMs } = this.state;
    const end = performance.now() + Math.max(timeoutMs, BRIEF_WAIT_MS);
    for (;;) {
      const { dialogs = [] } = (await this.look(runner.within({ tool: flowTool.name, signal }))) ?? {};
      if (!dialogs.some((each) => each.window.enabled && identity(each) === identity(dialog))) return true;
      if (performance.now() >= end) return false;
      await sleep(CLOSING_POLL_MS);
    }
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
      const found = await this.answerDialogs(phase, async () => {
        const now = await review(context, { window: state.window, values: values && changed.length === 0, waitMs });
        changed.push(...(now?.changed ?? []));
        return now;
      });
      const obstacle = isFlow && found ? obstacleIn(found, waitMs) : undefined;
      report.blocked = obstacle && this.guard.secrets.hide(obstacle.words);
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
      await this.record(
        { phase, kind: 'review', number: 0, title: 'How the program was left', at, line },
        result,
        started,
      );
    }
  }

  private async record(
    heading: Heading,
    result: StepResult | undefined,
    started: number,
    { raw = false, optional = false } = {},
  ): Promise<StepReport> {
    const { report, options, script } = this;
    const code = result?.code;
    const failed = code && (!optional || result.open || FATAL.includes(code));
    const entry: StepReport = {
      ...heading,
      status: !result ? 'not run' : failed ? 'failed' : code ? 'skipped' : 'passed',
      code,
      verdict: result?.verdict,
      ms: performance.now() - started,
      ...(result ? await this.shown(result, raw) : { reply: '', effects: [], images: [] }),
    };
    report.steps.push(entry);
    if (failed && !report.failure) {
      report.failure = entry;
      if (options.evidence && !OUT_OF_REACH.includes(code))
        report.evidence = await gatherEvidence(this.state, this.guard);
    }
    options.onStep?.(entry, report.steps.filter(({ kind }) => !kind).length, ownSteps(script).length);
    return entry;
  }

  private async shown(
    { text, brief, code, late, effects, images }: StepResult,
    raw: boolean,
  ): Promise<Pick<StepReport, 'reply' | 'brief' | 'effects' | 'quiet' | 'images'>> {
    const { guard, state } = this;
    const { secrets } = guard;
    const aside = (): StepContext => state.runner.within({ tool: snapshot.name, signal: state.signal, aside: true });
    const whyWithheld = images.length > 0 ? await guard.whyWithheld(aside()) : undefined;
    const note = whyWithheld === undefined ? '' : `\nIts picture is left out, since ${whyWithheld}.`;
    const lines = [effectsLine('Meanwhile', late), effectsLine('Effects', effects)];
    return {
      reply: secrets.hide(text, raw) + note,
      brief: code || note ? undefined : brief && secrets.hide(brief, raw),
      effects: lines.flatMap((line) => (line ? secrets.hide(line) : [])),
      quiet: [...late, ...effects].every(({ kind }) => kind === 'focus'),
      images: note ? [] : images,
    };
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
