import { didYouMean } from '@deskwire/runtime/suggest';
import { z } from 'zod';
import { invalid, ToolError } from '../../replies/reply.ts';
import { quote } from '../../replies/text.ts';
import { type InputSchema, type Safety, TOOL_NAME } from '../../session/tool.ts';
import type { PluginContext } from '../client/api.ts';
import { DEFINED_AT, placeIn } from './define.ts';
import { type Input, readInput } from './input.ts';

export const MAX_TOOLS = 200;

/** What the server knows of a tool. */
export interface Listing {
  name: string;
  description: string;
  safety: Safety;
  schema: InputSchema;
  timeout: number;
  /** The file and line at which the tool is defined. */
  at: string;
}

export interface Loaded {
  listing: Listing;
  input: Input;
  run(args: unknown, context: PluginContext): unknown;
}

const hint = z.boolean('must be true or false').optional();
const Hints = z.strictObject(
  { readOnlyHint: hint, destructiveHint: hint, idempotentHint: hint, openWorldHint: hint },
  'must be like { readOnlyHint: true }',
);

const Fields = z.strictObject({
  name: z
    .string('must be up to 64 letters, digits, _ and -, starting with a letter, such as "GetTime"')
    .regex(TOOL_NAME),
  description: z.string('must tell a model what the tool does, in up to 4000 characters').trim().min(1).max(4000),
  input: z.unknown().optional(),
  annotations: Hints.default({}),
  timeout: z.number('must be a number of seconds, above 0 and up to 86400').positive().max(86_400).default(60),
  run: z.custom<Loaded['run']>((run) => typeof run === 'function', 'must be a function'),
});

function problem(issue: z.core.$ZodIssue): string {
  if (issue.code !== 'unrecognized_keys') return `${issue.path.join('.')} ${issue.message}.`;
  const [key = ''] = issue.keys;
  const known = Object.keys((issue.path.length > 0 ? Hints : Fields).shape);
  return `${quote(key)} is no part of ${issue.path.length > 0 ? 'annotations' : 'a tool'}.${didYouMean(key, known)} Use ${known.join(', ')}.`;
}

function readRecord(record: object, at: string): Loaded {
  const { data, error } = Fields.safeParse({ ...record });
  if (!data) throw invalid(error.issues.map(problem).join(' '));
  const { name, description, timeout, annotations } = data;
  const { readOnlyHint: readOnly = false, destructiveHint: destructive = !readOnly } = annotations;
  const { idempotentHint: idempotent = readOnly, openWorldHint: openWorld = true } = annotations;
  const input = readInput(name, data.input);
  const safety = { readOnly, destructive, idempotent, openWorld };
  return {
    listing: { name, description, safety, schema: input.schema, timeout, at },
    input,
    run: data.run.bind(record),
  };
}

/** An export may be a tool, or a list or an object of them. */
function recordsIn(value: unknown, depth: number): { [DEFINED_AT]: unknown }[] {
  if (typeof value !== 'object' || value === null) return [];
  if (DEFINED_AT in value) return [value];
  return depth < 3 ? Object.values(value).flatMap((inner) => recordsIn(inner, depth + 1)) : [];
}

export function readRecords(file: string, exported: object): Map<string, Loaded> {
  const records = new Set(recordsIn(exported, 0));
  if (records.size === 0)
    throw invalid(
      `${file} exports no tool. Add: export default defineTool({ name, description, input, run }), with defineTool from 'deskwire'.`,
    );
  if (records.size > MAX_TOOLS) throw invalid(`${file} exports more than ${MAX_TOOLS} tools. Split it.`);
  const tools = new Map<string, Loaded>();
  for (const record of records) {
    const at = placeIn(record[DEFINED_AT]) ?? file;
    try {
      const tool = readRecord(record, at);
      const key = tool.listing.name.toLowerCase();
      const twin = tools.get(key)?.listing;
      if (twin) throw invalid(`the name "${twin.name}" is taken by the tool at ${twin.at}. Choose another.`);
      tools.set(key, tool);
    } catch (error) {
      throw invalid(`${at}: ${error instanceof ToolError ? error.message : String(error)}`);
    }
  }
  return tools;
}
