// The steps of a flow or of a profile's tool, as they are written.
import { didYouMean } from '@deskwire/runtime/suggest';
import { SetupError } from '@deskwire/runtime/text-file';
import { table } from '@deskwire/runtime/toml-file';
import { z } from 'zod';
import { quote } from '../../replies/text.ts';
import { type Fields, findTool, type StepTraits } from '../../session/tool.ts';
import { COMPOSITE_STEP, PLAIN_STEP } from '../../tools/traits.ts';
import { builtInTools } from '../catalog.ts';
import { requireNewName } from './params.ts';
import { isMapping, mapFields, namesIn, variablesIn } from './template.ts';
import { Duration, type Path, type Source, Switch, validate, Whole } from './yaml-file.ts';

export const MAX_FLOW_STEPS = 2000;
export const MAX_ACCEPTED = 50;

/** PowerShell's automatic variables. They cannot be set, or setting them would change how it works. */
const AUTOMATIC =
  /^(_|args|error|executioncontext|false|foreach|home|host|input|is(coreclr|linux|macos|windows)|lastexitcode|matches|myinvocation|null|ofs|outputencoding|pid|ps(item|home|culture|uiculture|edition|style|versiontable)|pwd|shellid|switch|this|true|\w+preference|deskwire\w*)$/i;

const text = z.string().optional();
const texts = z.preprocess((one) => (typeof one === 'string' ? [one] : one), z.array(z.string())).optional();
const aboutText = { equals: text, contains: texts, lacks: texts, matches: text };

const Expect = z.preprocess(
  (given) => (typeof given === 'string' ? { contains: given } : given),
  table({ ...aboutText, status: Whole.optional(), error: text }),
);
export type Expect = z.infer<typeof Expect>;

/** The booleans of a check stay text until the step runs, since they may be parameters. */
const Check = table({
  target: z.custom((target) => target !== undefined && target !== null, 'it is missing. Name the control to check'),
  window: text,
  ...aboutText,
  changed: text,
  exists: text,
  enabled: text,
  checked: text,
  selected: text,
  expanded: text,
  focused: text,
});
export type Check = z.infer<typeof Check>;

/** A control can be named Yes or On, so only `true` and `false` are booleans here. */
const Accept = z.preprocess(
  (given) =>
    typeof given !== 'string' ? given : /^true$/i.test(given) ? ['*'] : /^false$/i.test(given) ? [] : [given],
  z.array(z.string().min(1).max(2000), 'it must be true, the name of a control or a list of names').max(MAX_ACCEPTED),
);

const StepOptions = z.object({
  title: z.string().max(200).optional(),
  optional: Switch.default(false),
  timeout: Duration.optional(),
  expect: Expect.optional(),
  save: text,
  accept: Accept.optional(),
});
const OPTION_KEYS = Object.keys(StepOptions.shape);

export type Step = z.infer<typeof StepOptions> & {
  /** The file and line, such as `form.yaml:12`. */
  at: string;
  line: number;
} & ({ tool: string; args: Fields; check?: undefined } | { tool?: undefined; check: Check });

/**
 * The traits of a step's tool, for use before the server's tools are known. A check has no tool, and a name that is
 * not built in belongs to a profile or a plugin.
 */
export function traitsOf(tool: string | undefined): StepTraits {
  return tool === undefined ? PLAIN_STEP : (findTool(builtInTools, tool)?.step ?? COMPOSITE_STEP);
}

/** The argument of a step that is a script, by its name. It gets variables, and `${name}` is never replaced in it. */
export function scriptArgument(step: Step): Fields {
  const { script } = traitsOf(step.tool);
  return step.check || script === undefined ? {} : { [script]: step.args[script] };
}

/** The names among `known` that a step's script uses as variables. */
export function variablesOf(step: Step, known: Iterable<string>): string[] {
  const [script] = Object.values(scriptArgument(step));
  return typeof script === 'string' ? variablesIn(script, known) : [];
}

/** The names that a step uses in templates, and those among `known` that its script uses. */
export function namesUsed(step: Step, known: Iterable<string>): string[] {
  if (step.check) return namesIn(step.check);
  const templates = { ...step.args, ...mapFields(scriptArgument(step), () => '') };
  return [...namesIn([templates, step.expect, step.accept]), ...variablesOf(step, known)];
}

function readStep(source: Source, path: Path, given: unknown): Step {
  const at = source.at(path);
  const raw = typeof given === 'string' && /^[\w.-]+$/.test(given) ? { [given]: null } : given;
  const [first, second] = isMapping(raw) ? Object.keys(raw).filter((key) => !OPTION_KEYS.includes(key)) : [];
  if (!isMapping(raw) || first === undefined)
    throw new SetupError(
      `${at}: a step names a tool and its arguments, like "- Act: { target: Save }", or is a check.`,
    );
  const long = 'tool' in raw;
  const stray = long ? Object.keys(raw).find((key) => ![...OPTION_KEYS, 'tool', 'args'].includes(key)) : second;
  if (stray !== undefined)
    throw new SetupError(
      `${source.at([...path, stray])}: ${quote(stray)} is no part of a step.${didYouMean(stray, OPTION_KEYS)} Indent an argument further than its tool, and start each step with a dash.`,
    );
  const options = { ...validate(source, path, raw, StepOptions), at, line: source.lineOf(path) };
  const key = long ? 'args' : first;
  if (key === 'check') {
    if (options.expect)
      throw new SetupError(`${at}: a check has no expect. Put equals or contains in the check itself.`);
    if (options.accept)
      throw new SetupError(`${at}: a check changes nothing, so it has no accept. Put that on the step that acts.`);
    return { ...options, check: validate(source, [...path, key], raw[key], Check) };
  }
  const tool = long ? validate(source, [...path, 'tool'], raw.tool, z.string()) : first;
  if (!traitsOf(tool).allowed)
    throw new SetupError(`${at}: ${tool.trim()} cannot be a step. List its steps here instead.`);
  return {
    ...options,
    tool,
    args: validate(source, [...path, key], raw[key] ?? {}, z.record(z.string(), z.unknown())),
  };
}

export function requireKnownNames(at: string, used: readonly string[], known: ReadonlySet<string>): void {
  const unknown = used.find((name) => !known.has(name));
  if (unknown !== undefined)
    throw new SetupError(
      `${at}: ${quote(unknown)} is neither a parameter nor saved by an earlier step.${didYouMean(unknown, [...known])} Declare it under params, or write $\${ for the text \${.`,
    );
}

/** `known` holds the names that these steps may use, and gains those that they save. */
export function readSteps(source: Source, path: Path, raw: unknown, known: Set<string>): Step[] {
  const list = validate(source, path, raw ?? [], z.array(z.unknown()));
  if (list.length > MAX_FLOW_STEPS)
    throw new SetupError(`${source.at(path)}: there are more than ${MAX_FLOW_STEPS} steps. Split the flow.`);
  return list.map((given, index) => {
    const step = readStep(source, [...path, index], given);
    const used = namesUsed(step, known);
    requireKnownNames(step.at, used, known);
    const automatic = traitsOf(step.tool).script ? used.find((name) => AUTOMATIC.test(name)) : undefined;
    if (automatic !== undefined)
      throw new SetupError(`${step.at}: $${automatic} is one of PowerShell's own variables. Give yours another name.`);
    if (step.save !== undefined && !known.has(step.save)) {
      requireNewName(source, [...path, index, 'save'], step.save, known);
      known.add(step.save);
    }
    return step;
  });
}

/** Returns a short title for a step. Parameters are not filled in, so it contains no secret. */
export function titleOf(step: Step): string {
  if (step.title !== undefined) return step.title;
  const args: Fields = step.check ?? step.args;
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
