// Tool schemas are advertised strictly and read leniently: clients send lists as strings, numbers for text, "True",
// and null or "" for an option that they mean to leave out. The advertised type says how to read each value.
import { didYouMean } from '@deskwire/runtime/suggest';
import { z } from 'zod';
import { invalid, ToolError } from '../replies/reply.ts';
import { quote } from '../replies/text.ts';
import type { Fields, InputSchema, Property } from '../session/tool.ts';

/** These parameters hold the user's own text, so `""` is a real value and errors never repeat it. */
const TEXT_PARAMETERS = new Set(['text', 'content', 'value']);

const BOOLEANS = new Map([
  ...['true', 'yes', 'on', '1'].map((word) => [word, true] as const),
  ...['false', 'no', 'off', '0'].map((word) => [word, false] as const),
]);

const KINDS: Record<string, string> = {
  int: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  string: 'text',
  array: 'a list',
};

export function toBoolean(word: string): boolean | undefined {
  return BOOLEANS.get(word.trim().toLowerCase());
}

/** Returns undefined for a text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Some clients send a list or an object as its JSON. A value that is not JSON is returned as it is. */
export function fromJson(value: unknown): unknown {
  const parsed = typeof value === 'string' ? parseJson(value) : undefined;
  return parsed === undefined ? value : parsed;
}

/** Splits each `name=value`. `refuse` makes the error for an item that is not one, from its position counted from 1. */
export function splitPairs(pairs: readonly string[], refuse: (position: number) => Error): [string, string][] {
  return pairs.map((pair, index) => {
    const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (name === undefined) throw refuse(index + 1);
    return [name, value];
  });
}

/** zod gives every integer these bounds, which tell a model nothing. */
export function dropSafeIntegerBounds(schema: Pick<Property, 'minimum' | 'maximum'>): void {
  if (schema.minimum === Number.MIN_SAFE_INTEGER) delete schema.minimum;
  if (schema.maximum === Number.MAX_SAFE_INTEGER) delete schema.maximum;
}

export function advertise(shape: z.ZodRawShape): InputSchema {
  const { properties, required } = z.toJSONSchema(z.object(shape), {
    io: 'input',
    override: ({ jsonSchema }) => dropSafeIntegerBounds(jsonSchema),
  });
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the shapes of tools hold plain types only
  return { type: 'object', properties: properties as Record<string, Property>, required, additionalProperties: false };
}

function toList(value: unknown, items: Property | undefined): unknown {
  if (typeof value === 'number') return [value];
  if (typeof value !== 'string') return value;
  const text = value.trim();
  if (items?.type === 'integer' && /^[[(]?[\d\s,.+-]*[\])]?$/.test(text))
    return text.split(/[\s,[\]()]+/).filter(Boolean);
  if (!text.startsWith('[')) return items?.type === 'string' ? [value] : value;
  return parseJson(text) ?? value;
}

function toNumber(value: unknown): unknown {
  return typeof value === 'string' && /^\s*[+-]?(\d+\.?\d*|\.\d+)\s*$/.test(value) ? Number(value) : value;
}

/** A label may come as it was printed: `#12` or `e12`. */
function withoutRefMarks(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutRefMarks);
  return typeof value === 'string' ? value.replace(/(?<=^|[\s,["])[#e](?=\d)/gi, '') : value;
}

function coerce(value: unknown, property: Property): unknown {
  const { type, items } = property;
  const word =
    typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean' ? String(value) : undefined;
  const choice = word?.trim().toLowerCase().replace(/[ -]/g, '_');
  if (property.enum) return property.enum.find((known) => String(known).toLowerCase() === choice) ?? choice ?? value;
  if (type === 'string') return word ?? value;
  if (type === 'boolean') return toBoolean(word ?? '') ?? value;
  if (type !== 'array') return toNumber(value);
  const list = toList(value, items);
  if (!Array.isArray(list) || !items) return list;
  // Coordinates that were scaled from a picture arrive with fractions.
  const rounded = (item: unknown): unknown =>
    items.type === 'integer' && typeof item === 'number' ? Math.round(item) : item;
  return list.map((item) => rounded(coerce(item, items)));
}

function requirement(issue: z.core.$ZodIssue): string {
  const unit = 'origin' in issue ? { array: ' items', string: ' characters' }[String(issue.origin)] : undefined;
  const bound = (limit: unknown, words: string): string =>
    `${unit ? 'have' : 'be'} ${'exact' in issue && issue.exact ? 'exactly' : words} ${String(limit)}${unit ?? ''}`;
  if (issue.code === 'too_big') return bound(issue.maximum, 'at most');
  if (issue.code === 'too_small') return bound(issue.minimum, 'at least');
  if (issue.code === 'invalid_value') return `be one of ${issue.values.join(', ')}`;
  return issue.code === 'invalid_type' ? `be ${KINDS[issue.expected] ?? issue.expected}` : issue.message;
}

/** Rows whose cells have no single type, such as `[x, y, "text"]`, hold the user's own text too. */
function holdsRowsOfText(property: Property | undefined): boolean {
  return property?.items?.type === 'array' && property.items.items?.type === undefined;
}

function explain(tool: string, schema: InputSchema, values: Fields, issue: z.core.$ZodIssue): ToolError {
  const name = String(issue.path[0]);
  const value = values[name];
  const hint = schema.properties[name]?.description;
  const next = hint ? `Pass ${name}: ${hint}.` : 'Correct it and try again.';
  if (value === undefined) return invalid(`${tool} needs ${name}. ${next}`);
  const got =
    TEXT_PARAMETERS.has(name) || holdsRowsOfText(schema.properties[name])
      ? ''
      : `, not ${quote(typeof value === 'string' ? value : JSON.stringify(value), 60)}`;
  const message = `${issue.path.length > 1 ? 'each item of ' : ''}${name} of ${tool} must ${requirement(issue)}${got}. ${next}`;
  return issue.code === 'too_big' && issue.origin === 'string'
    ? new ToolError('LimitExceeded', message)
    : invalid(message);
}

/** Checks the names and coerces the values. The returned function validates them by any part of the tool's schema. */
export function readArguments(tool: string, schema: InputSchema, input: Fields): <T>(part: z.ZodType<T>) => T {
  const valid = Object.keys(schema.properties);
  const values: Fields = {};
  for (const [name, value] of Object.entries(input)) {
    const property = Object.hasOwn(schema.properties, name) ? schema.properties[name] : undefined;
    if (!property)
      throw invalid(
        `${tool} has no parameter ${quote(name)}.${didYouMean(name, valid)} Valid parameters: ${valid.join(', ')}.`,
      );
    const omitted = value === null || value === undefined || (value === '' && !TEXT_PARAMETERS.has(name));
    if (!omitted)
      values[name] = coerce(
        /^labels?$/.test(name) && property.items?.type !== 'array' ? withoutRefMarks(value) : value,
        property,
      );
  }
  return (part) => {
    const { data, error } = part.safeParse(values);
    const [issue] = error?.issues ?? [];
    if (issue) throw explain(tool, schema, values, issue);
    // oxlint-disable-next-line typescript/no-non-null-assertion -- there is data whenever there is no issue
    return data!;
  };
}

/** Returns an argument that this mode needs, or throws if it was left out. */
export function needed<T>(value: T | undefined, name: string, tool: string, mode: string): T {
  if (value !== undefined) return value;
  throw invalid(`${tool} needs ${name} for mode=${mode}. Pass it and try again.`);
}

/**
 * Refuses an argument that a mode has no use for, since ignoring it would change more than the caller meant. `""` and
 * `false` count as left out, because clients send them for that.
 */
export function refuseUnused(mode: string, unused: Fields, advice: string): void {
  const [name] =
    Object.entries(unused).find(([, value]) => value !== undefined && value !== '' && value !== false) ?? [];
  if (name !== undefined) throw invalid(`mode=${mode} takes no ${name}, so nothing was done. ${advice}`);
}
