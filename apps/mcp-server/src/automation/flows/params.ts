// The parameters of a flow or of a profile's tool. Whatever its type, a value reaches the steps as text.
import { VARIABLE_NAME } from '@deskwire/protocol';
import type { Environment } from '@deskwire/runtime/environment';
import { didYouMean } from '@deskwire/runtime/suggest';
import { SetupError } from '@deskwire/runtime/text-file';
import { table } from '@deskwire/runtime/toml-file';
import { z } from 'zod';
import { invalid } from '../../replies/reply.ts';
import { quote } from '../../replies/text.ts';
import { toBoolean } from '../../tools/arguments.ts';
import { isMapping } from './template.ts';
import { type Path, type Source, Switch, validate } from './yaml-file.ts';

export const MAX_PARAMS = 200;
export const PARAM_TYPES = ['string', 'integer', 'number', 'boolean'] as const;

const Declared = table({
  description: z.string().max(1000).optional(),
  type: z.enum(PARAM_TYPES).default('string'),
  default: z.string().optional(),
  choices: z.array(z.string()).min(1).max(1000).optional(),
  env: z
    .string()
    .regex(/^[A-Za-z_]\w*$/, 'it must be the name of a variable, without $ or %')
    .optional(),
  secret: Switch.optional(),
});

export type Param = z.infer<typeof Declared> & { name: string; secret: boolean };

/** Returns the value as the steps get it, or undefined if it does not fit the parameter's type or choices. */
function tidy({ type, choices }: Param, value: string): string | undefined {
  if (choices)
    return choices.includes(value)
      ? value
      : choices.find((choice) => choice.toLowerCase() === value.trim().toLowerCase());
  if (type === 'string') return value;
  if (type === 'boolean') return toBoolean(value)?.toString();
  return (type === 'integer' ? /^[+-]?\d+$/ : /^[+-]?(\d+\.?\d*|\.\d+)$/).test(value.trim()) ? value.trim() : undefined;
}

function demand({ type, choices }: Param): string {
  if (choices)
    return `one of ${choices
      .slice(0, 30)
      .map((choice) => quote(choice, 40))
      .join(', ')}`;
  return { string: 'text', integer: 'a whole number', number: 'a number like 1.5', boolean: 'true or false' }[type];
}

/** PowerShell ignores the case of a name, so two may not differ in that alone. */
export function requireNewName(source: Source, path: Path, name: string, taken: Iterable<string>): void {
  if (!VARIABLE_NAME.test(name))
    throw new SetupError(
      `${source.at(path)}: ${quote(name)} cannot be a name. Use a to z, digits and _, as in first_name.`,
    );
  const twin = [...taken].find((other) => other.toLowerCase() === name.toLowerCase());
  if (twin !== undefined) throw new SetupError(`${source.at(path)}: the name "${twin}" is taken. Choose another.`);
}

/** A bare `name:` is a required parameter, `name: text` has that default, and a mapping holds all the options. */
export function readParams(source: Source, path: Path, raw: unknown): Param[] {
  const entries = Object.entries(validate(source, path, raw ?? {}, z.record(z.string(), z.unknown())));
  if (entries.length > MAX_PARAMS)
    throw new SetupError(`${source.at(path)}: there are more than ${MAX_PARAMS} parameters. Split the flow.`);
  return entries.map(([name, given], index) => {
    const own = [...path, name];
    const earlier = entries.slice(0, index).map(([other]) => other);
    requireNewName(source, own, name, earlier);
    const declared = validate(source, own, isMapping(given) ? given : { default: given ?? undefined }, Declared);
    const param = { ...declared, name, secret: declared.secret ?? declared.env !== undefined };
    if (param.default === undefined) return param;
    if (param.secret && param.default !== '')
      throw new SetupError(
        `${source.at(own)}: ${name} is secret, so its value does not belong in the file. Remove default, or add "secret: false".`,
      );
    if (param.default !== '' && tidy(param, param.default) === undefined)
      throw new SetupError(`${source.at([...own, 'default'])}: the default of ${name} must be ${demand(param)}.`);
    return param;
  });
}

/** A value that is given overrides the environment, which overrides the default. */
export function bindParams(
  params: readonly Param[],
  given: ReadonlyMap<string, string>,
  env: Environment,
): Map<string, string> {
  const names = params.map(({ name }) => name);
  const stray = [...given.keys()].find((name) => !names.includes(name));
  if (stray !== undefined)
    throw invalid(
      `there is no parameter ${quote(stray, 64)}.${didYouMean(stray, names)} ${names.length > 0 ? `Parameters: ${names.join(', ')}.` : 'It takes none.'}`,
    );
  return new Map(
    params.map((param) => {
      const { name } = param;
      const value = given.get(name) ?? (param.env === undefined ? undefined : env[param.env]) ?? param.default;
      if (value === undefined)
        throw invalid(
          `${name} has no value. ${param.env ? `Set the environment variable ${param.env}.` : `Pass ${name}=…, as ${demand(param)}.`}`,
        );
      const tidied = value === '' && param.default === '' ? '' : tidy(param, value);
      if (tidied === undefined)
        throw invalid(
          `${name} must be ${demand(param)}${param.secret ? '' : `, not ${quote(value, 60)}`}. Correct it.`,
        );
      return [name, tidied];
    }),
  );
}
