// A whole flow, or a profile's tool: everything is rehearsed, then setup and steps run to the first failure, then the
// teardown runs whatever happened.
import type { ErrorCode } from '@deskwire/protocol';
import { effectsLine } from '../replies/effects.ts';
import { type Image, invalid, ToolError } from '../replies/reply.ts';
import type { Verdict } from '../replies/verdict.ts';
import { aboutStep, type Outcome, Stepper } from '../steps/stepper.ts';
import { tools as builtIn } from '../tools/index.ts';
import type { ToolContext } from '../tools/tool.ts';
import { PHASES, type Phase, type Script } from './flow.ts';
import { rehearseStep, runStep, toolOf } from './run-step.ts';
import type { Scene } from './scene.ts';
import { Secrets, secretsOfTools } from './secrets.ts';
import { namesUsed, type Step, titleOf } from './steps.ts';
import { fill, type Values } from './template.ts';

const EVIDENCE_MS = 20_000;

/** After these nothing is known of the step, or nothing more can be done, so even an optional one ends the run. */
const GRAVE: readonly (ErrorCode | undefined)[] = [
  'HostUnreachable',
  'OutcomeUnknown',
  'AuthFailed',
  'HostBusy',
  'HostPaused',
  'Cancelled',
  'PolicyDenied',
  'InternalError',
];

/** How often each client's runs have put a secret where it may show, so that a run learns it of those inside its steps. */
const exposures = new WeakMap<ToolContext['seats'], number>();

/** No secret is in any of its texts. */
export interface StepReport {
  phase: Phase;
  /** From 1 in each phase. */
  number: number;
  title: string;
  at: string;
  line: number;
  /** An optional step that did not work is `skipped`. */
  status: 'passed' | 'failed' | 'skipped' | 'not run';
  code?: ErrorCode | undefined;
  /** It failed before any input went out. */
  refused?: boolean | undefined;
  verdict?: Verdict | undefined;
  reply: string;
  /** As in `Outcome`. */
  brief?: string | undefined;
  effects: string[];
  images: Image[];
  ms: number;
}

export interface RunReport {
  steps: StepReport[];
  /** The first step that failed. */
  failure: StepReport | undefined;
  /** The desktop just after that, before the teardown. `missing` says why a part is not there. */
  evidence: { screenshot?: Image | undefined; tree?: string | undefined; missing: string[] } | undefined;
  returned: string | undefined;
  ms: number;
}

export interface RunManner {
  /** See `Toolbox.admit`. */
  trusted: boolean;
  evidence: boolean;
  /** The context's signal stops the steps. This one stops the teardown. */
  teardownSignal?: AbortSignal;
  onStep?(step: StepReport, done: number, total: number): void;
}

function sceneFor(stepper: Stepper, script: Script, params: Values): Scene {
  const window = script.window === undefined ? undefined : fill(script.window, params);
  if (window === '') throw new ToolError('InvalidArgument', 'window is empty. Give its parameter a value.');
  return {
    stepper,
    values: new Map(params),
    window,
    timeoutMs: script.timeoutMs,
    signal: stepper.context.signal,
    aimed: false,
  };
}

/** Such a step may use any tool, and its reply does not say where a value went. */
function hasOwnSteps({ tool }: Step): boolean {
  const name = tool?.trim().toLowerCase();
  if (name === undefined) return false;
  return name === 'batch' || name === 'flow' || !builtIn.some((each) => each.name.toLowerCase() === name);
}

function secretsOf(script: Script, { values, stepper }: Scene): Secrets {
  const own = script.params.flatMap(({ name, secret }) => (secret ? (values.get(name) ?? []) : []));
  const nests = PHASES.some((phase) => script[phase].some(hasOwnSteps));
  return new Secrets(nests ? [...own, ...secretsOfTools(stepper.context.toolbox.all)] : own);
}

async function rehearse(scene: Scene, script: Script): Promise<void> {
  const saved = new Set<string>();
  for (const step of PHASES.flatMap((phase) => script[phase])) {
    try {
      // What is saved is not known yet, so such a step's arguments are checked when its turn comes.
      if (namesUsed(step, []).some((name) => saved.has(name))) toolOf(step, scene.stepper);
      else await rehearseStep(scene, step);
    } catch (error) {
      const secrets = secretsOf(script, scene);
      throw aboutStep(
        step.at,
        error instanceof ToolError ? new ToolError(error.code, secrets.hide(error.message)) : error,
      );
    }
    if (step.save !== undefined) saved.add(step.save);
  }
}

/** Throws a `ToolError` that names the line of a step which cannot work as it is written. It calls no host. */
export async function rehearseScript(
  script: Script,
  params: Values,
  context: ToolContext,
  trusted: boolean,
): Promise<void> {
  using stepper = new Stepper(context, { trusted, recorded: false });
  await rehearse(sceneFor(stepper, script, params), script);
}

class Run {
  readonly report: RunReport = { steps: [], failure: undefined, evidence: undefined, returned: undefined, ms: 0 };
  private readonly secrets: Secrets;
  private readonly secretNames: Set<string>;
  /** A secret has gone where it may be on the screen. */
  private exposed = false;
  private readonly unsaved = new Set<string>();

  constructor(
    private readonly scene: Scene,
    private readonly script: Script,
    private readonly manner: RunManner,
  ) {
    this.secretNames = new Set(script.params.filter(({ secret }) => secret).map(({ name }) => name));
    this.secrets = secretsOf(script, scene);
  }

  async all(): Promise<RunReport> {
    const { scene, script, report, manner } = this;
    const started = performance.now();
    for (const phase of ['setup', 'steps'] as const)
      for (const [index, step] of script[phase].entries())
        await this.one(phase, index, step, report.failure === undefined);
    if (report.failure && manner.evidence) await this.gatherEvidence(report.failure);
    scene.signal = manner.teardownSignal ?? new AbortController().signal;
    if (report.failure?.code === 'HostBusy') scene.stepper.holdAfresh();
    let reachable = true;
    for (const [index, step] of script.teardown.entries()) {
      const { code }: StepReport = await this.one('teardown', index, step, reachable);
      reachable &&= code !== 'HostUnreachable' && code !== 'Cancelled';
    }
    if (report.failure?.phase === 'teardown' && manner.evidence) await this.gatherEvidence(report.failure);
    const returned = script.returns === undefined || report.failure ? undefined : fill(script.returns, scene.values);
    return { ...report, returned: returned && this.secrets.hide(returned), ms: performance.now() - started };
  }

  private async one(phase: Phase, index: number, step: Step, runs: boolean): Promise<StepReport> {
    const { scene, report, script } = this;
    const started = performance.now();
    const { seats } = scene.stepper.context;
    const exposedBefore = exposures.get(seats);
    const outcome = runs ? await this.attempt(phase, step) : undefined;
    this.exposed ||= hasOwnSteps(step) && exposures.get(seats) !== exposedBefore;
    const code = outcome?.code;
    const failed = code && (!step.optional || outcome.open || GRAVE.includes(code));
    if (step.save !== undefined && outcome && !code) scene.values.set(step.save, outcome.value);
    else if (step.save !== undefined && !scene.values.has(step.save)) this.unsaved.add(step.save);
    const told: StepReport = {
      phase,
      number: index + 1,
      title: titleOf(step),
      at: step.at,
      line: step.line,
      status: !outcome ? 'not run' : failed ? 'failed' : code ? 'skipped' : 'passed',
      code,
      verdict: outcome?.verdict,
      refused: outcome?.refused,
      ...(outcome ? this.shown(step, outcome) : { reply: '', effects: [], images: [] }),
      ms: performance.now() - started,
    };
    report.steps.push(told);
    if (failed) report.failure ??= told;
    const total = PHASES.reduce((sum, each) => sum + script[each].length, 0);
    this.manner.onStep?.(told, report.steps.length, total);
    return told;
  }

  /** A path with nothing in the place of a name is its whole folder, so a step never runs on a value that is missing. */
  private async attempt(phase: Phase, step: Step): Promise<Outcome | undefined> {
    const { scene, unsaved } = this;
    const missing = namesUsed(step, unsaved).find((name) => unsaved.has(name) && !scene.values.has(name));
    if (missing === undefined) return runStep(scene, step);
    if (phase === 'teardown') return undefined;
    return scene.stepper.failed(
      invalid(
        `${missing} has no value, since the step that saves it was skipped. Make this one optional too, or give ${missing} a default under params.`,
      ),
    );
  }

  private shown(
    step: Step,
    { text, brief, code, late, effects, images, refused }: Outcome,
  ): Pick<StepReport, 'reply' | 'brief' | 'effects' | 'images'> {
    const { secrets, secretNames } = this;
    const usesSecret = namesUsed(step, secretNames).some((name) => secretNames.has(name));
    const types = /^(act|type|multiedit|clipboard|notification)$/i.test(step.tool ?? '');
    const plainly = types && !refused && !/^(Result: \w+ the text into password |\w+: .* has no )/.test(text);
    if (usesSecret && (plainly || hasOwnSteps(step))) {
      const { seats } = this.scene.stepper.context;
      this.exposed = true;
      exposures.set(seats, (exposures.get(seats) ?? 0) + 1);
    }
    // What is found instead of a secret is most of it.
    const reply = usesSecret ? text.replace(/([Ee]xpected )…?".*/g, '$1a secret, and found something else.') : text;
    const lines = [effectsLine('Meanwhile', late), effectsLine('Effects', effects)];
    return {
      reply: secrets.hide(reply),
      brief: code ? undefined : brief && secrets.hide(brief),
      effects: lines.flatMap((line) => (line ? secrets.hide(line) : [])),
      images: this.exposed ? [] : images,
    };
  }

  private async gatherEvidence({ code }: StepReport): Promise<void> {
    if (code === 'HostUnreachable' || code === 'AuthFailed' || code === 'Cancelled') return;
    const { stepper, window } = this.scene;
    const missing: string[] = [];
    const signal = AbortSignal.timeout(EVIDENCE_MS);
    const look = async (name: string, input: Record<string, unknown>): Promise<Outcome> => {
      try {
        return await stepper.run(stepper.tool(name), input, { signal });
      } catch (error) {
        return stepper.failed(error);
      }
    };
    const named = window === undefined ? undefined : await look('Snapshot', { window });
    const tree = named && !named.code ? named : await look('Snapshot', {});
    const exposed = this.exposed || this.secrets.isIn(tree.text);
    const picture = exposed ? undefined : await look('Screenshot', {});
    if (exposed) missing.push('No screenshot was taken, since a secret may be on the screen.');
    if (picture?.code) missing.push(`No screenshot: ${this.secrets.hide(picture.text)}`);
    if (tree.code) missing.push(`No tree: ${this.secrets.hide(tree.text)}`);
    this.report.evidence = {
      screenshot: picture?.images[0],
      tree: tree.code ? undefined : this.secrets.hide(tree.text),
      missing,
    };
  }
}

/** It throws only before the first step. `params` come from `bindParams`. */
export async function runScript(
  script: Script,
  params: Values,
  context: ToolContext,
  manner: RunManner,
): Promise<RunReport> {
  using stepper = new Stepper(context, { trusted: manner.trusted, recorded: false });
  const scene = sceneFor(stepper, script, params);
  await rehearse(scene, script);
  const steps = PHASES.flatMap((phase) => script[phase]);
  if (steps.some((step) => !step.check && !toolOf(step, stepper).looks(step.args))) stepper.holdDesktop();
  // Choosing the host now lets the teardown finish even when the server is stopping.
  context.host();
  return await context.finishFirst(new Run(scene, script, manner).all());
}
