// One step of a flow, with its waiting. A look is repeated until it shows what is wanted. An action is tried again only
// when it was refused before any input went out.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type ErrorCode, Fault } from '@deskwire/protocol';
import { place } from '../replies/describe.ts';
import { ToolError } from '../replies/reply.ts';
import { quote } from '../replies/text.ts';
import { verified, worded } from '../replies/verdict.ts';
import type { Outcome, Stepper } from '../steps/stepper.ts';
import { tools as builtIn } from '../tools/index.ts';
import type { Tool } from '../tools/tool.ts';
import { asksForText, controlFault, outputFault, STATES, toPattern, wantedState } from './assertions.ts';
import type { Scene } from './scene.ts';
import { isWindow, locate, lookingUp, NotLocated, type Standins, toWanted } from './selectors.ts';
import { argumentsFor, textArgument, timeoutOf } from './step-arguments.ts';
import { type Check, isScript, type Step } from './steps.ts';
import { fill, mapTexts, variablesIn } from './template.ts';

const FIRST_PAUSE_MS = 25;
const LONGEST_PAUSE_MS = 1000;

/** What an app that is still starting, working or redrawing can cause. */
const PASSING: readonly (ErrorCode | undefined)[] = [
  'ElementNotFound',
  'AmbiguousTarget',
  'StaleTarget',
  'NotEnabledError',
  'OccludedError',
  'AppNotResponding',
];

interface Attempt {
  outcome: Outcome;
  again: boolean;
}

const UNSEEN: Standins = { ref: async () => 0, pixel: async () => [0, 0] };

function wantedBy({ target, window }: Check, { values, window: usual }: Scene): ReturnType<typeof toWanted> {
  const filled = mapTexts(target, (text) => fill(text, values));
  return toWanted(filled, { window: window === undefined ? usual : fill(window, values) });
}

/** The tool that a step is carried out by, as far as the server's settings go. */
export function toolOf(step: Step, stepper: Stepper): Tool {
  return stepper.tool(step.tool ?? (asksForText(step.check) || step.save !== undefined ? 'Read' : 'Find'));
}

/** Throws for a step that cannot work as it is written. */
export async function rehearseStep(scene: Scene, step: Step): Promise<void> {
  const tool = toolOf(step, scene.stepper);
  const pattern = (step.check ?? step.expect)?.matches;
  if (pattern !== undefined) toPattern(pattern, scene.values);
  if (!step.check)
    return scene.stepper.rehearse(tool, await argumentsFor({ ...scene, aimed: true }, step, tool, UNSEEN));
  wantedBy(step.check, scene);
  for (const state of STATES) wantedState(step.check, state, scene.values);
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

async function attemptCheck(scene: Scene, step: Step, check: Check, id: string): Promise<Attempt> {
  const { stepper, values, signal } = scene;
  const tool = toolOf(step, stepper);
  const wanted = wantedBy(check, scene);
  try {
    const found = await locate(stepper.within({ tool: tool.name, signal, id }), wanted, tool.name === 'Read');
    scene.aimed = true;
    const fault = controlFault(check, found, values);
    if (fault) return { outcome: checkFailed(NOTHING, fault), again: true };
    const holds = found.text === undefined ? '' : ` It holds ${quote(found.text, 60)}.`;
    return {
      outcome: passed(`${place(found.window, found.node)} is as expected.${holds}`, found.text ?? ''),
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

async function attemptTool(scene: Scene, step: Step & { args: Record<string, unknown> }, id: string): Promise<Attempt> {
  const { stepper, values, signal } = scene;
  const tool = toolOf(step, stepper);
  const used = isScript(step) ? variablesIn(textArgument(step.args, 'command') ?? '', values.keys()) : [];
  const variables =
    used.length > 0 ? Object.fromEntries(used.map((name) => [name, values.get(name) ?? ''])) : undefined;
  let looks = false;
  const { outcome, again } = await argumentsFor(
    scene,
    step,
    tool,
    lookingUp(stepper.within({ tool: tool.name, signal, id })),
  ).then(
    async (args): Promise<Attempt> => {
      looks = tool.looks(args);
      const ran = await stepper.run(tool, args, { signal, variables, id });
      // A look waits longer than its own limit only where the step asks for that.
      const asked = step.timeout !== undefined || (tool.name === 'WaitFor' && !('timeout' in step.args));
      const patient = looks && asked && (ran.code === 'Timeout' || ran.code === 'NotFound');
      const untouched = looks || (ran.refused === true && builtIn.includes(tool) && !launches(tool, args));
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

function launches({ name }: Tool, args: Record<string, unknown>): boolean {
  return name === 'App' && /^launch/i.test(textArgument(args, 'mode') ?? 'launch');
}

/** Whether keys now go to a window that the run has had, after a step that worked. */
function isAimed({ aimed }: Scene, step: Step, { verdict }: Outcome): boolean {
  if (step.check) return aimed;
  const mode = textArgument(step.args, 'mode')?.toLowerCase();
  // A program that has shown no window yet has not taken the keys over.
  if (/^app$/i.test(step.tool) && mode !== 'list') return mode !== 'close' && verdict === 'verified';
  return aimed || /^(act|click|type|shortcut|scroll|multiedit|multiselect|find|read|snapshot)$/i.test(step.tool);
}

/** Never throws. The outcome has a code if the step failed. */
export async function runStep(scene: Scene, step: Step): Promise<Outcome> {
  const started = performance.now();
  const timeoutMs = timeoutOf(step, scene);
  const late: Outcome['late'] = [];
  const id = randomUUID();
  const wall = scene.stepper.within({ tool: step.tool ?? 'check', id });
  for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(LONGEST_PAUSE_MS, 1.3 * pauseMs)) {
    const attempt = step.check ? attemptCheck(scene, step, step.check, id) : attemptTool(scene, step, id);
    const { outcome, again } = await attempt.catch((error: unknown) => ({
      outcome: scene.stepper.failed(error),
      again: false,
    }));
    const leftMs = started + timeoutMs - performance.now();
    if (!again || leftMs <= 0) {
      if (!outcome.code) scene.aimed = isAimed(scene, step, outcome);
      if (outcome.verdict !== 'unverified')
        wall.mark({ outcome: outcome.code ? 'failed' : 'passed', code: outcome.code });
      const waited = again && timeoutMs > 0 ? `\nIt was tried for ${timeoutMs / 1000} s.` : '';
      return { ...outcome, text: outcome.text + waited, late: [...late, ...outcome.late] };
    }
    wall.mark({ outcome: 'waiting' });
    late.push(...outcome.late, ...outcome.effects);
    late.splice(0, late.length - 100);
    if (!(await sleep(Math.min(pauseMs, leftMs), true, { signal: scene.signal }).catch(() => false)))
      return scene.stepper.failed(new ToolError('Cancelled', 'the run was cancelled while this step waited.'));
  }
}
