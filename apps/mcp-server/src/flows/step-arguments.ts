// From the arguments of a step as they are written to those that its tool is given.
import { SYSTEM_LIMITS } from '@deskwire/protocol';
import { invalid } from '../replies/reply.ts';
import { LONGEST_PAGE } from '../tools/find.ts';
import { tools as builtIn } from '../tools/index.ts';
import type { Tool } from '../tools/tool.ts';
import type { Scene } from './scene.ts';
import { type Standins, withStandins } from './selectors.ts';
import type { Step } from './steps.ts';
import { fill, mapFields } from './template.ts';

/** An optional step is mostly for a dialog that does not come. */
const OPTIONAL_TIMEOUT_MS = 2000;
const LONGEST_WAIT_FOR_SECONDS = 600;

export function timeoutOf({ timeout, optional }: Step, { timeoutMs }: Scene): number {
  return timeout ?? (optional ? Math.min(OPTIONAL_TIMEOUT_MS, timeoutMs) : timeoutMs);
}

export function textArgument(args: Record<string, unknown>, name: string): string | undefined {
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

export async function argumentsFor(
  scene: Scene,
  step: Step & { args: Record<string, unknown> },
  tool: Tool,
  standins: Standins,
): Promise<Record<string, unknown>> {
  const args = mapFields(step.args, (text) => fill(text, scene.values));
  if (!builtIn.includes(tool)) return args;
  if (tool.name === 'PowerShell') {
    const timeout = step.timeout ? Math.min(SYSTEM_LIMITS.shellSeconds, Math.ceil(step.timeout / 1000)) : undefined;
    return { timeout, ...args, command: step.args.command };
  }
  if (tool.name === 'WaitFor') args.timeout ??= Math.min(LONGEST_WAIT_FOR_SECONDS, timeoutOf(step, scene) / 1000);
  // The default page suits a model, which can ask for the next. A step that uses the text needs all of it.
  if (tool.name === 'Read' && (step.expect || step.save !== undefined)) args.limit ??= LONGEST_PAGE;
  // To a tool an empty option is one that was left out, and an empty parameter must not mean "whichever window".
  for (const key of ['window', 'window_name', 'name', 'handle'])
    if (args[key] === '' && step.args[key] !== '') throw invalid(`${key} is empty. Give its parameter a value.`);
  const replaced = await withStandins(args, textArgument(args, 'window') ?? scene.window, standins);
  // The window has been used to find the control, which may lie in one of its dialogs.
  if (tool.name === 'Type' && 'label' in args) delete replaced.window;
  const argument = windowArgument(tool, args, scene.aimed);
  if (argument === undefined || textArgument(args, argument) !== undefined) return replaced;
  if (argument === 'name' && scene.window === undefined && !scene.aimed)
    throw invalid(
      'no step has had a window yet, so App would take whichever is in front. Give name, or the flow a window.',
    );
  return { ...replaced, [argument]: scene.window };
}
