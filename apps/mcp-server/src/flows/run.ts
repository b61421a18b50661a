// A whole flow, or a profile's tool: everything is rehearsed, then setup and steps run to the first failure, then the
// teardown runs whatever happened. After the steps and after the teardown, the agent says how the program was left.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Dialog, ErrorCode, ValueChange } from '@deskwire/protocol';
import { dialogName, handleOf, windowName, windowRef } from '../replies/describe.ts';
import { effectsLine } from '../replies/effects.ts';
import { invalid, ToolError } from '../replies/reply.ts';
import type { StepContext } from '../session/context.ts';
import { Footprint } from '../steps/footprint.ts';
import { BRIEF_WAIT_MS, changedAfterwards, type Review, review } from '../steps/review.ts';
import { type Outcome, Stepper } from '../steps/stepper.ts';
import { flowTool } from '../tools/flow.ts';
import { snapshot } from '../tools/snapshot.ts';
import { type Baselines, checksAfterActions, type CheckStep } from './baselines.ts';
import { gatherEvidence } from './evidence.ts';
import { allSteps, ownSteps, type Phase, type Script } from './flow.ts';
import { type Handler, isFor, MAX_ANSWERS, namesDialog } from './handlers.ts';
import { rehearse, sceneFor, secretParams, secretsOf } from './rehearse.ts';
import type { RunReport, StepReport } from './report.ts';
import { acts, readBaseline, runStep } from './run-step.ts';
import type { Scene } from './scene.ts';
import { type Screen, Secrecy } from './secrecy.ts';
import type { Secrets } from './secrets.ts';
import { namesUsed, type Step, titleOf, traitsOf } from './steps.ts';
import { fill, type Values } from './template.ts';

const CLOSING_POLL_MS = 50;

/** After these the host cannot be asked, or the run is not to wait for it. */
const OUT_OF_REACH: readonly (ErrorCode | undefined)[] = ['HostUnreachable', 'AuthFailed', 'Cancelled'];
/** After these nothing is known of the step, or nothing more can be done, so even an optional one ends the run. */
const GRAVE = [...OUT_OF_REACH, 'OutcomeUnknown', 'HostBusy', 'HostPaused', 'PolicyDenied', 'InternalError'];

export interface RunManner {
  /** Nobody sees a flow's effects as it runs, so a flow answers for the dialogs that it leaves open. */
  kind: 'flow' | 'profile';
  evidence: boolean;
  /** For a run of many cases: the secrets of them all, and what is known of this host's screen. */
  shared?: { secrets: Secrets; screen: Screen };
  /** The context's signal stops the steps. This one stops the teardown. */
  teardownSignal?: AbortSignal;
  onStep?(step: StepReport, done: number, total: number): void;
}

/** Where a report stands among the others, and what it is called. */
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
  private readonly secrecy: Secrecy;
  private readonly footprint: Footprint;
  private readonly checksAfter: Map<Step, CheckStep[]>;
  private readonly savedNames: readonly string[];
  /** The dialogs whose handlers did not get rid of them. Input that has gone out is not sent again. */
  private readonly unanswerable = new Set<string>();
  private answers = 0;

  constructor(
    private readonly scene: Scene,
    private readonly script: Script,
    private readonly manner: RunManner,
  ) {
    const { secrets = secretsOf(script, scene), screen = {} } = manner.shared ?? {};
    this.secrecy = new Secrecy(secrets, secretParams(script, scene.values), screen);
    this.footprint = scene.stepper.context.footprint;
    this.savedNames = allSteps(script).flatMap(({ save }) => save ?? []);
    this.checksAfter = checksAfterActions(ownSteps(script), (step) => acts(step, scene.stepper));
  }

  async all(): Promise<RunReport> {
    const { scene, script, report, manner } = this;
    const started = performance.now();
    for (const phase of ['setup', 'steps'] as const)
      for (const [index, step] of script[phase].entries()) await this.own(phase, index, step, !report.failure);
    const reviewed = !report.failure;
    if (reviewed) await this.conclude('steps');
    report.touched = this.footprint.touched;
    scene.signal = manner.teardownSignal ?? new AbortController().signal;
    if (report.failure?.code === 'HostBusy') scene.stepper.holdAfresh();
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
    return fill(template, this.scene.values, (value) => this.secrecy.secrets.hideValue(value));
  }

  private own(phase: Phase, index: number, step: Step, runs: boolean): Promise<StepReport> {
    const heading = { phase, number: index + 1, title: titleOf(step), at: step.at, line: step.line };
    return runs ? this.perform(heading, step, this.scene) : this.record(heading, undefined, performance.now());
  }

  private async perform(heading: Heading, step: Step, scene: Scene): Promise<StepReport> {
    const started = performance.now();
    const footprint = new Footprint(this.footprint);
    const ended = this.secrecy.follow(footprint, namesUsed(step, this.secrecy.names));
    const outcome = await this.attempt(heading, step, scene, footprint);
    const raw = ended() || traitsOf(step.tool).composite;
    if (step.save !== undefined && outcome && !outcome.code) {
      scene.values.set(step.save, outcome.value);
      this.secrecy.saved(step.save, outcome.value);
    }
    return this.record(heading, outcome, started, { raw, optional: step.optional });
  }

  /** A path with nothing in the place of a name is its whole folder, so a step never runs on a value that is missing. */
  private async attempt(
    { phase, kind }: Heading,
    step: Step,
    scene: Scene,
    footprint: Footprint,
  ): Promise<Outcome | undefined> {
    const missing = namesUsed(step, this.savedNames).find((name) => !scene.values.has(name));
    if (missing !== undefined) {
      if (phase === 'teardown') return undefined;
      return scene.stepper.failed(
        invalid(
          `${missing} has no value, since the step that saves it was skipped. Make this one optional too, or give ${missing} a default under params.`,
        ),
      );
    }
    const before: Baselines = new Map();
    const outcome = await runStep(scene, step, footprint, async (context) => {
      if (kind === 'handler') return true;
      if (scene.handlesDialogs) await this.answerDialogs(phase, () => this.look(context), step);
      if (phase !== 'teardown' && this.report.failure) return false;
      for (const check of this.checksAfter.get(step) ?? []) before.set(check, await readBaseline(scene, check));
      return true;
    });
    if (!outcome || !acts(step, scene.stepper) || (outcome.code && !footprint.touched)) return outcome;
    for (const [check, text] of before) scene.baselines.set(check, text);
    return outcome;
  }

  private look(context: StepContext): Promise<Review | undefined> {
    return review(context, { window: this.scene.window, values: false, waitMs: 0 });
  }

  /** Runs handlers for as long as `look` finds a dialog that has one, and gives what it found last. */
  private async answerDialogs(
    phase: Phase,
    look: () => Promise<Review | undefined>,
    next?: Step,
  ): Promise<Review | undefined> {
    const { values } = this.scene;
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

  /** Returns whether the dialog has been dealt with. */
  private async answer(phase: Phase, handler: Handler, dialog: Dialog): Promise<boolean> {
    const { at, line } = handler;
    const { secrets } = this.secrecy;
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
      await this.record(heading, this.scene.stepper.failed(new ToolError(code, message)), performance.now());
      return false;
    };
    if (++this.answers > MAX_ANSWERS)
      return fail(
        'LimitExceeded',
        `handlers have answered ${MAX_ANSWERS} dialogs in this run, and now ${name} is open. See why it keeps coming, or answer it with steps.`,
      );
    // The evidence is gathered while the dialog is still on the screen.
    if (handler.fail) await fail('CheckFailed', `${name} came up, which its handler counts as a failure.`);
    const scene = { ...this.scene, window: handleOf(dialog.window), aimed: false, handlesDialogs: false };
    for (const step of handler.steps) {
      const title = `${titleOf(step)} in ${secrets.hide(name)}`;
      const { status } = await this.perform({ ...heading, title, at: step.at, line: step.line }, step, scene);
      if (status === 'failed') return false;
    }
    if (await this.closes(dialog)) return true;
    return fail(
      'UnexpectedDialog',
      `${name} is still open after its handler has run. Give the handler steps that close it.`,
    );
  }

  /** A dialog that now waits for another has had its answer too. */
  private async closes(dialog: Dialog): Promise<boolean> {
    const { stepper, signal, timeoutMs } = this.scene;
    const end = performance.now() + Math.max(timeoutMs, BRIEF_WAIT_MS);
    for (;;) {
      const { dialogs = [] } = (await this.look(stepper.within({ tool: flowTool.name, signal }))) ?? {};
      if (!dialogs.some((each) => each.window.enabled && identity(each) === identity(dialog))) return true;
      if (performance.now() >= end) return false;
      await sleep(CLOSING_POLL_MS);
    }
  }

  /** Lets the program finish, answers the dialogs that have handlers, and fails the run for what is then wrong. */
  private async conclude(phase: 'steps' | 'teardown'): Promise<void> {
    const { scene, script, report, footprint } = this;
    const isFlow = this.manner.kind === 'flow';
    const values = phase === 'steps' && footprint.acted;
    if (!footprint.usedDesktop || footprint.hostGone || !(isFlow || values || scene.handlesDialogs)) return;
    const started = performance.now();
    const own = new Footprint(footprint);
    this.secrecy.follow(own, []);
    const context = scene.stepper.within({ tool: flowTool.name, signal: scene.signal, footprint: own });
    const waitMs = isFlow ? scene.timeoutMs : BRIEF_WAIT_MS;
    const changed: ValueChange[] = [];
    try {
      const found = await this.answerDialogs(phase, async () => {
        const now = await review(context, { window: scene.window, values: values && changed.length === 0, waitMs });
        changed.push(...(now?.changed ?? []));
        return now;
      });
      const obstacle = isFlow && found ? obstacleIn(found, waitMs) : undefined;
      report.blocked = obstacle && this.secrecy.secrets.hide(obstacle.words);
      if (obstacle?.error) throw obstacle.error;
      if (changed.length > 0)
        throw changedAfterwards(
          changed,
          'Correct the value, or give the step that changes it "accept:" with the name of that control.',
        );
    } catch (error) {
      if (report.failure) return;
      const outcome = scene.stepper.failed(error);
      context.mark({ outcome: 'failed', code: outcome.code });
      const { at, line } = script[phase].at(-1) ?? { at: '', line: 0 };
      await this.record(
        { phase, kind: 'review', number: 0, title: 'How the program was left', at, line },
        outcome,
        started,
      );
    }
  }

  private async record(
    heading: Heading,
    outcome: Outcome | undefined,
    started: number,
    { raw = false, optional = false } = {},
  ): Promise<StepReport> {
    const { report, manner, script } = this;
    const code = outcome?.code;
    const failed = code && (!optional || outcome.open || GRAVE.includes(code));
    const told: StepReport = {
      ...heading,
      status: !outcome ? 'not run' : failed ? 'failed' : code ? 'skipped' : 'passed',
      code,
      verdict: outcome?.verdict,
      ms: performance.now() - started,
      ...(outcome ? await this.shown(outcome, raw) : { reply: '', effects: [], images: [] }),
    };
    report.steps.push(told);
    if (failed && !report.failure) {
      report.failure = told;
      if (manner.evidence && !OUT_OF_REACH.includes(code))
        report.evidence = await gatherEvidence(this.scene, this.secrecy);
    }
    manner.onStep?.(told, report.steps.filter(({ kind }) => !kind).length, ownSteps(script).length);
    return told;
  }

  private async shown(
    { text, brief, code, late, effects, images }: Outcome,
    raw: boolean,
  ): Promise<Pick<StepReport, 'reply' | 'brief' | 'effects' | 'quiet' | 'images'>> {
    const { secrecy, scene } = this;
    const { secrets } = secrecy;
    const aside = (): StepContext => scene.stepper.within({ tool: snapshot.name, signal: scene.signal, aside: true });
    const objection = images.length > 0 ? await secrecy.objection(aside()) : undefined;
    const note = objection === undefined ? '' : `\nIts picture is left out, since ${objection}.`;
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

/** What keeps a program from taking the next flow's input. It is an `error` unless a step has asked for it. */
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
  manner: RunManner,
): Promise<RunReport> {
  const { kind } = manner;
  using stepper = new Stepper(context, { trusted: kind === 'profile', recorded: false, kind });
  const scene = sceneFor(stepper, script, params);
  await rehearse(scene, script);
  if (allSteps(script).some((step) => acts(step, stepper))) stepper.holdDesktop();
  // Choosing the host now lets the teardown finish even when the server is stopping.
  context.host();
  return await context.finishFirst(new Run(scene, script, manner).all());
}
