// One step of a flow, with its waiting. A look is repeated until it shows what is wanted. An action is tried again only
// when it was refused before any input went out.
import { setTimeout as sleep } from 'node:timers/promises';
import { type ErrorCode, Fault } from '@deskwire/protocol';
import { place } from '../replies/describe.ts';
import { invalid, ToolError } from '../replies/reply.ts';
import { quote } from '../replies/text.ts';
import type { Outcome, Stepper } from '../steps/stepper.ts';
import { tools as builtIn } from '../tools/index.ts';
import type { Tool } from '../tools/tool.ts';
import { asksForText, controlFault, outputFault, STATES, toPattern, wantedState } from './assertions.ts';
import { locate, lookingUp, NotLocated, type Standins, toWanted, withStandins } from './selectors.ts';
import { type Check, isScript, type Step } from './steps.ts';
import { fill, isMapping, mapFields, mapTexts, variablesIn } from './template.ts';

const FIRST_PAUSE_MS = 25;
const LONGEST_PAUSE_MS = 1000;
/** An optional step is mostly for a dialog that does not come. */
export const OPTIONAL_TIMEOUT_MS = 2000;

/** What an app that is still starting, working or redrawing can cause. */
const PASSING: readonly (ErrorCode | undefined)[] = [
  'ElementNotFound',
  'AmbiguousTarget',
  'StaleTarget',
  'NotEnabledError',
  'OccludedError',
  'AppNotResponding',
];

/** What the steps of one run share. */
export interface Scene {
  readonly stepper: Stepper;
  readonly values: Map<string, string>;
  readonly window: string | undefined;
  readonly timeoutMs: number;
  signal: AbortSignal;
  /** Whether a step has had a window, which is then where keys go. */
  aimed: boolean;
}

interface Attempt {
  outcome: Outcome;
  again: boolean;
}

const UNSEEN: Standins = { ref: async () => 0, pixel: async () => [0, 0] };

function textArgument(args: Record<string, unknown>, name: string): string | undefined {
  const value = args[name];
  return typeof value === 'string' && value !== '' ? value : undefined;
}

/** The argument that the flow's window goes into, when the step gives none. */
function windowArgument({ name }: Tool, args: Record<string, unknown>, aimed: boolean): string | undefined {
  const has = (key: string, pattern: RegExp): boolean => pattern.test(textArgument(args, key) ?? '');
  if (['Find', 'Read', 'Snapshot'].includes(name)) return 'target' in args ? undefined : 'window';
  if (name === 'App') return has('mode', /^(?!launch|list)./i) && !('handle' in args) ? 'name' : undefined;
  if (name === 'WaitFor')
    return has('condition', /^host/i) || (has('condition', /window/i) && 'text' in args) ? undefined : 'window_name';
  const placed = 'label' in args || 'loc' in args || has('shortcut', /\b(r?win|alt\+tab)\b/i);
  return (name === 'Type' || name === 'Shortcut') && !aimed && !placed ? 'window' : undefined;
}

async function argumentsFor(
  scene: Scene,
  tool: Tool,
  written: Record<string, unknown>,
  standins: Standins,
): Promise<Record<string, unknown>> {
  const args = mapFields(written, (text) => fill(text, scene.values));
  if (isScript({ tool: tool.name })) return { ...args, command: written.command };
  if (!builtIn.includes(tool)) return args;
  const named = textArgument(args, 'window');
  // An empty parameter must not turn into "whichever window".
  for (const key of ['window', 'window_name'])
    if (args[key] === '' && written[key] !== '') throw invalid(`${key} is empty. Give its parameter a value.`);
  const argument = windowArgument(tool, args, scene.aimed);
  const replaced = await withStandins(args, named ?? scene.window, standins);
  // The window has been used to find the control, which may lie in one of its dialogs.
  if (tool.name === 'Type' && 'label' in args) delete replaced.window;
  return argument === undefined || scene.window === undefined
    ? replaced
    : { ...replaced, [argument]: args[argument] ?? scene.window };
}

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
  if (!step.check) return scene.stepper.rehearse(tool, await argumentsFor(scene, tool, step.args, UNSEEN));
  wantedBy(step.check, scene);
  for (const state of STATES) wantedState(step.check, state, scene.values);
}

function plain(text: string, value = text): Outcome {
  return { text, value, late: [], effects: [], images: [] };
}

function checkFailed(outcome: Outcome, fault: string): Outcome {
  return { ...outcome, code: 'CheckFailed', text: [`CheckFailed: ${fault}.`, outcome.text].filter(Boolean).join('\n') };
}

function notYet(scene: Scene, error: unknown): Attempt {
  const outcome = scene.stepper.failed(error);
  return { outcome, again: (error instanceof NotLocated || error instanceof Fault) && PASSING.includes(outcome.code) };
}

async function attemptCheck(scene: Scene, step: Step, check: Check): Promise<Attempt> {
  const { stepper, values, signal } = scene;
  const tool = toolOf(step, stepper);
  const wanted = wantedBy(check, scene);
  try {
    const found = await locate(stepper.within({ tool: tool.name, signal }), wanted, tool.name === 'Read');
    const fault = controlFault(check, found, values);
    if (fault) return { outcome: checkFailed(plain(''), fault), again: true };
    const holds = found.text === undefined ? '' : ` It holds ${quote(found.text, 60)}.`;
    return {
      outcome: plain(`Verified: ${place(found.window, found.node)} is as expected.${holds}`, found.text ?? ''),
      again: false,
    };
  } catch (error) {
    const attempt = notYet(scene, error);
    if (attempt.outcome.code !== 'ElementNotFound' || wantedState(check, 'exists', values) !== false) return attempt;
    return {
      outcome: { ...plain('Verified: there is no such control.', ''), late: attempt.outcome.late },
      again: false,
    };
  }
}

async function attemptTool(scene: Scene, step: Step, written: Record<string, unknown>): Promise<Attempt> {
  const { stepper, values, signal } = scene;
  const tool = toolOf(step, stepper);
  const used = isScript(step) ? variablesIn(textArgument(written, 'command') ?? '', values.keys()) : [];
  const variables =
    used.length > 0 ? Object.fromEntries(used.map((name) => [name, values.get(name) ?? ''])) : undefined;
  let looks = false;
  const { outcome, again } = await argumentsFor(
    scene,
    tool,
    written,
    lookingUp(stepper.within({ tool: tool.name, signal })),
  ).then(
    async (args): Promise<Attempt> => {
      looks = tool.looks(args);
      const ran = await stepper.run(tool, args, { signal, variables });
      // A look waits longer than its own limit only where the step asks for that.
      const patient = looks && step.timeout !== undefined && (ran.code === 'Timeout' || ran.code === 'NotFound');
      const untouched = looks || (ran.refused === true && builtIn.includes(tool));
      return { outcome: ran, again: patient || (untouched && PASSING.includes(ran.code)) };
    },
    (error: unknown) => notYet(scene, error),
  );
  if (outcome.code && outcome.code.toLowerCase() !== step.expect?.error?.toLowerCase()) return { outcome, again };
  if (outcome.unverified) return { outcome: { ...outcome, code: 'CheckFailed' }, again: false };
  const fault = outputFault(step.expect, outcome, values);
  return fault
    ? { outcome: checkFailed(outcome, fault), again: looks }
    : { outcome: { ...outcome, code: undefined }, again: false };
}

function aims(step: Step): boolean {
  if (step.check) return true;
  return (
    /^(act|app|click|type|shortcut|scroll|multiedit|multiselect|find|read|snapshot)$/i.test(step.tool) &&
    !/^list$/i.test(textArgument(step.args, 'mode') ?? '')
  );
}

/** Never throws. The outcome has a code if the step failed. */
export async function runStep(scene: Scene, step: Step): Promise<Outcome> {
  const started = performance.now();
  const timeoutMs = step.timeout ?? (step.optional ? Math.min(OPTIONAL_TIMEOUT_MS, scene.timeoutMs) : scene.timeoutMs);
  const late: Outcome['late'] = [];
  for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(LONGEST_PAUSE_MS, 1.3 * pauseMs)) {
    const attempt = step.check ? attemptCheck(scene, step, step.check) : attemptTool(scene, step, step.args);
    const { outcome, again } = await attempt.catch((error: unknown) => ({
      outcome: scene.stepper.failed(error),
      again: false,
    }));
    const leftMs = started + timeoutMs - performance.now();
    if (!again || leftMs <= 0) {
      scene.aimed ||= !outcome.code && aims(step);
      const waited = again && timeoutMs > 0 ? `\nIt was tried for ${timeoutMs / 1000} s.` : '';
      return { ...outcome, text: outcome.text + waited, late: [...late, ...outcome.late] };
    }
    late.push(...outcome.late, ...outcome.effects);
    late.splice(0, late.length - 100);
    if (!(await sleep(Math.min(pauseMs, leftMs), true, { signal: scene.signal }).catch(() => false)))
      return scene.stepper.failed(new ToolError('Cancelled', 'the run was cancelled while this step waited.'));
  }
}

/** A few words by which a reader knows the step. Parameters keep their names, so no secret is among them. */
export function titleOf(step: Step): string {
  if (step.title !== undefined) return step.title;
  const args: Record<string, unknown> = step.check ?? step.args;
  const subject = [
    args.target,
    args.label,
    args.loc,
    args.shortcut,
    args.name,
    args.executable,
    args.path,
    args.remote,
    args.condition && args.text,
    args.url,
  ]
    .map((given) => (isMapping(given) ? (given.name ?? given.id ?? given.type) : given))
    .find((given) => typeof given === 'string');
  const verb = [args.action, args.mode, args.condition].find((word) => typeof word === 'string' && /^\w+$/.test(word));
  return [step.tool ?? 'check', verb, typeof subject === 'string' && quote(subject, 60)].filter(Boolean).join(' ');
}
