// One step of a flow, with its waiting. A look is repeated until it shows what is wanted. An action is tried again only
// when it was refused before any input went out.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type ErrorCode, Fault, type Params } from '@deskwire/protocol';
import { place } from '../replies/describe.ts';
import { invalid, ToolError } from '../replies/reply.ts';
import { quote } from '../replies/text.ts';
import { verified, worded } from '../replies/verdict.ts';
import type { StepContext } from '../session/context.ts';
import type { Fields, Tool } from '../session/tool.ts';
import type { Footprint } from '../steps/footprint.ts';
import type { Outcome, Stepper, StepTerms } from '../steps/stepper.ts';
import { find, read } from '../tools/find.ts';
import { textArgument } from '../tools/step-traits.ts';
import { asksForText, controlFault, outputFault, STATES, textOf, toPattern, wantedState } from './assertions.ts';
import { asksForChange, type CheckStep } from './baselines.ts';
import type { Scene } from './scene.ts';
import { isWindow, locate, lookingUp, NotLocated, type Standins, toWanted, UNSEEN, withStandins } from './selectors.ts';
import { type Check, scriptArgument, type Step, traitsOf, variablesOf } from './steps.ts';
import { fill, mapFields, mapTexts, namesIn } from './template.ts';

/** An optional step is mostly for a dialog that does not come, so it does not wait for long. */
const OPTIONAL_TIMEOUT_MS = 2000;
const FIRST_PAUSE_MS = 25;
const LONGEST_PAUSE_MS = 1000;
/** How long a WaitFor goes on before the handlers of dialogs get a turn. */
const SLICE_SECONDS = 0.5;

/** What an app that is still starting, working or redrawing can cause. */
const PASSING: readonly (ErrorCode | undefined)[] = [
  'ElementNotFound',
  'AmbiguousTarget',
  'StaleTarget',
  'NotEnabledError',
  'OccludedError',
  'AppNotResponding',
  'UnexpectedDialog',
];

interface Attempt {
  outcome: Outcome;
  again: boolean;
}

function timeoutOf({ timeout, optional }: Step, { timeoutMs }: Scene): number {
  return timeout ?? (optional ? Math.min(OPTIONAL_TIMEOUT_MS, timeoutMs) : timeoutMs);
}

/** Turns the arguments of a step as they are written into those that its tool is given. */
async function argumentsFor(
  scene: Scene,
  step: Step & { args: Fields },
  tool: Tool,
  standins: Standins,
): Promise<Fields> {
  const args = { ...mapFields(step.args, (text) => fill(text, scene.values)), ...scriptArgument(step) };
  if (!tool.builtIn) return args;
  // To a tool an empty option is one that was left out, and an empty parameter must not mean "whichever window".
  for (const key of ['window', 'window_name', 'name', 'handle'])
    if (args[key] === '' && step.args[key] !== '') throw invalid(`${key} is empty. Give its parameter a value.`);
  return tool.step.withDefaults(await withStandins(args, textArgument(args, 'window') ?? scene.window, standins), {
    window: scene.window,
    hasWorkingWindow: scene.aimed,
    timeoutMs: timeoutOf(step, scene),
    ownTimeoutMs: step.timeout,
    usesValue: step.expect !== undefined || step.save !== undefined,
  });
}

function wantedBy({ target, window }: Check, { values, window: usual }: Scene): ReturnType<typeof toWanted> {
  const filled = mapTexts(target, (text) => fill(text, values));
  return toWanted(filled, { window: window === undefined ? usual : fill(window, values) });
}

/** The tool that a step is carried out by, as far as the server's settings go. */
export function toolOf(step: Step, stepper: Stepper): Tool {
  return stepper.tool(step.tool ?? (asksForText(step.check) || step.save !== undefined ? read : find).name);
}

export function acts(step: Step, stepper: Stepper): boolean {
  return !step.check && !toolOf(step, stepper).isReadOnly(step.args);
}

/** Throws for a step that cannot work as it is written. */
export async function rehearseStep(scene: Scene, step: Step): Promise<void> {
  const tool = toolOf(step, scene.stepper);
  const pattern = (step.check ?? step.expect)?.matches;
  if (pattern !== undefined) toPattern(pattern, scene.values);
  if (!step.check)
    return scene.stepper.rehearse(tool, await argumentsFor({ ...scene, aimed: true }, step, tool, UNSEEN));
  wantedBy(step.check, scene);
  for (const state of [...STATES, 'changed'] as const) wantedState(step.check, state, scene.values);
}

const NOTHING: Outcome = { text: '', value: '', late: [], effects: [], images: [] };

function passed(text: string, value: string): Outcome {
  const reply = worded(verified(text));
  return { ...NOTHING, verdict: 'verified', text: reply, brief: reply, value };
}

function checkFailed(outcome: Outcome, fault: string): Outcome {
  return {
    ...outcome,
    code: 'CheckFailed',
    verdict: undefined,
    text: [`CheckFailed: ${fault}.`, outcome.text].filter(Boolean).join('\n'),
  };
}

/** The lookup failed, so nothing was sent. */
function notYet(scene: Scene, error: unknown): Attempt {
  const outcome = { ...scene.stepper.failed(error), refused: true };
  return { outcome, again: (error instanceof NotLocated || error instanceof Fault) && PASSING.includes(outcome.code) };
}

/** The text of a check's control, for `changed` to compare with later. Throws when that cannot be known. */
export async function readBaseline(scene: Scene, { check, at }: CheckStep): Promise<{ text: string | undefined }> {
  const { stepper, values, signal } = scene;
  const unknown = namesIn([check.target, check.window]).find((name) => !values.has(name));
  if (unknown !== undefined)
    throw invalid(
      `the check at ${at} needs its control's text from before this step, when ${unknown} has no value yet. Save it earlier.`,
    );
  try {
    return {
      text: textOf(
        await locate(stepper.within({ tool: read.name, signal, aside: true }), wantedBy(check, scene), true),
      ),
    };
  } catch (error) {
    if ((error instanceof NotLocated || error instanceof Fault) && error.code === 'ElementNotFound')
      return { text: undefined };
    throw error;
  }
}

async function attemptCheck(scene: Scene, step: Step, check: Check, terms: StepTerms): Promise<Attempt> {
  const { stepper, values } = scene;
  const before = scene.baselines.get(step);
  if (asksForChange(step) && !before)
    throw invalid(
      'no step has acted before this check, so changed has nothing to compare with. Put it after the step that acts.',
    );
  const tool = toolOf(step, stepper);
  const wanted = wantedBy(check, scene);
  try {
    const found = await locate(stepper.within({ ...terms, tool: tool.name }), wanted, tool === read);
    scene.aimed = true;
    const fault = controlFault(check, found, values, before?.text);
    if (fault) return { outcome: checkFailed(NOTHING, fault), again: true };
    const text = tool === read && !found.node.password ? textOf(found) : undefined;
    const holds = text === undefined ? '' : ` It holds ${quote(text, 60)}.`;
    return {
      outcome: passed(`${place(found.window, found.node)} is as expected.${holds}`, text ?? ''),
      again: false,
    };
  } catch (error) {
    const attempt = notYet(scene, error);
    // A control whose whole window is missing may have gone down with its program.
    const absent = attempt.outcome.code === 'ElementNotFound' && (error instanceof NotLocated || isWindow(wanted));
    if (!absent || wantedState(check, 'exists', values) !== false) return attempt;
    return {
      outcome: { ...passed('there is no such control.', ''), late: attempt.outcome.late },
      again: false,
    };
  }
}

async function attemptTool(
  scene: Scene,
  step: Step & { args: Record<string, unknown> },
  terms: StepTerms,
): Promise<Attempt> {
  const { stepper, values } = scene;
  const tool = toolOf(step, stepper);
  const used = variablesOf(step, values.keys());
  const variables =
    used.length > 0 ? Object.fromEntries(used.map((name) => [name, values.get(name) ?? ''])) : undefined;
  let looks = false;
  const { outcome, again } = await argumentsFor(
    scene,
    step,
    tool,
    lookingUp(stepper.within({ ...terms, tool: tool.name })),
  ).then(
    async (args): Promise<Attempt> => {
      looks = tool.isReadOnly(args);
      const sliced = isSliced(scene, step);
      const timeout = Math.min(SLICE_SECONDS, Number(args.timeout));
      const ran = await stepper.run(tool, sliced ? { ...args, timeout } : args, { ...terms, variables });
      // A look waits longer than its own limit only where the step asks for that.
      const asked = sliced || step.timeout !== undefined || (tool.step.waitsFor(args) && !('timeout' in step.args));
      const patient = looks && asked && (ran.code === 'Timeout' || ran.code === 'NotFound');
      const untouched = looks || (ran.refused === true && tool.step.retriable(args));
      const open = !looks && (ran.code === 'Timeout' || (ran.code === 'FocusLostError' && !ran.refused));
      return { outcome: { ...ran, open }, again: patient || (untouched && PASSING.includes(ran.code)) };
    },
    (error: unknown) => notYet(scene, error),
  );
  if (outcome.code && outcome.code.toLowerCase() !== step.expect?.error?.toLowerCase()) return { outcome, again };
  if (outcome.verdict === 'unverified') return { outcome: { ...outcome, code: 'CheckFailed' }, again: false };
  const fault = outputFault(step.expect, outcome, values);
  return fault
    ? { outcome: checkFailed(outcome, fault), again: looks }
    : { outcome: { ...outcome, code: undefined }, again: false };
}

/** A WaitFor is cut into slices where a dialog with a handler may be what it is waiting behind. */
function isSliced({ handlesDialogs }: Scene, step: Step): boolean {
  if (!handlesDialogs || step.check || step.expect?.error !== undefined) return false;
  return traitsOf(step.tool).waitsFor(step.args) === 'desktop';
}

function patienceMs(scene: Scene, step: Step): number {
  const own = !step.check && isSliced(scene, step) ? textArgument(step.args, 'timeout') : undefined;
  return own === undefined ? timeoutOf(step, scene) : 1000 * Number(fill(own, scene.values)) || 0;
}

function markOf({ code }: Outcome, { optional }: Step): Params<'watch.mark'> {
  return { outcome: code ? (optional ? 'skipped' : 'failed') : 'passed', code };
}

/**
 * Never throws. The outcome has a code if the step failed. `prepare` runs before each attempt, and there is no outcome
 * if it returns false.
 */
export async function runStep(
  scene: Scene,
  step: Step,
  footprint: Footprint,
  prepare: (context: StepContext) => Promise<boolean>,
): Promise<Outcome | undefined> {
  const { stepper, signal } = scene;
  const started = performance.now();
  const timeoutMs = patienceMs(scene, step);
  const late: Outcome['late'] = [];
  const terms = { signal, footprint, id: randomUUID(), accept: step.accept?.map((name) => fill(name, scene.values)) };
  const context = stepper.within({ ...terms, tool: step.tool ?? 'check' });
  let marked = false;

  async function attempt(): Promise<Attempt | undefined> {
    try {
      if (!(await prepare(context))) return undefined;
    } catch (error) {
      return notYet(scene, error);
    }
    const made = step.check ? attemptCheck(scene, step, step.check, terms) : attemptTool(scene, step, terms);
    return made.catch((error: unknown) => ({ outcome: stepper.failed(error), again: false }));
  }

  function end(outcome: Outcome, more = ''): Outcome {
    // The wall shows a plain action that worked at once correctly by itself.
    const isNews = marked || outcome.code !== undefined || step.check !== undefined || step.expect !== undefined;
    if (isNews) context.mark(outcome.verdict === 'unverified' ? { outcome: 'unverified' } : markOf(outcome, step));
    if (!outcome.code && !step.check)
      scene.aimed = traitsOf(step.tool).setsWindow(step.args, outcome.verdict) ?? scene.aimed;
    return { ...outcome, text: outcome.text + more, late: [...late, ...outcome.late] };
  }

  for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(LONGEST_PAUSE_MS, 1.3 * pauseMs)) {
    const { outcome, again } = (await attempt()) ?? {};
    if (!outcome) {
      if (marked) context.mark({ outcome: 'skipped' });
      return undefined;
    }
    const leftMs = started + timeoutMs - performance.now();
    if (!again || leftMs <= 0)
      return end(outcome, again && timeoutMs > 0 ? `\nIt was tried for ${timeoutMs / 1000} s.` : '');
    context.mark({ outcome: 'waiting' });
    marked = true;
    late.push(...outcome.late, ...outcome.effects);
    late.splice(0, late.length - 100);
    if (!(await sleep(Math.min(pauseMs, leftMs), true, { signal }).catch(() => false)))
      return end(stepper.failed(new ToolError('Cancelled', 'the run was cancelled while this step waited.')));
  }
}
