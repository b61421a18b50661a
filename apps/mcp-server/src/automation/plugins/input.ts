// Reads a plugin's parameters, which may be declared with Deskwire's zod or with its own copy of zod 4.
import { z } from 'zod';
import { invalid } from '../../replies/reply.ts';
import type { Fields, InputSchema, Property } from '../../session/tool.ts';
import { dropSafeIntegerBounds, fromJson, readArguments } from '../../tools/arguments.ts';
import { isMapping } from '../flows/template.ts';

export interface Input {
  schema: InputSchema;
  /** Throws a `ToolError` that never repeats a value. */
  read(given: Fields): Promise<unknown>;
}

const EXAMPLE = 'Write input like { city: z.string() }';

function isSchema(value: unknown): value is z.ZodType {
  if (typeof value !== 'object' || value === null) return false;
  if ('_def' in value && !('_zod' in value))
    throw invalid(`input is written with zod 3. Import z from 'deskwire' instead, or upgrade to zod 4.`);
  return '_zod' in value;
}

function toObject(input: unknown): z.core.$ZodObject {
  if (isSchema(input) && input instanceof z.core.$ZodObject) return input;
  if (isSchema(input) || !isMapping(input)) throw invalid(`input is not an object of parameters. ${EXAMPLE}.`);
  const fields = Object.entries(input).map(([name, field]) => {
    if (!isSchema(field)) throw invalid(`input.${name} is not a zod schema. ${EXAMPLE}.`);
    return [name, field] as const;
  });
  return z.object(Object.fromEntries(fields));
}

/** Early releases of zod 4 keep descriptions in a registry of their own, which each schema can read. */
class Descriptions extends z.core.$ZodRegistry<z.core.GlobalMeta> {
  override get(schema: z.core.$ZodType): z.core.GlobalMeta | undefined {
    return 'meta' in schema && typeof schema.meta === 'function' ? schema.meta() : z.globalRegistry.get(schema);
  }
}

function advertise(object: z.core.$ZodObject): InputSchema {
  const {
    properties = {},
    required,
    $defs,
  } = z.toJSONSchema(object, {
    io: 'input',
    metadata: new Descriptions(),
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema, path }) {
      const { type } = zodSchema._zod.def;
      if (['date', 'bigint', 'map', 'set', 'function', 'symbol'].includes(type) && !('coerce' in zodSchema._zod.def))
        throw invalid(
          `input.${String(path[1])} takes a ${type}, which JSON cannot hold. Take text, and convert it in run.`,
        );
      dropSafeIntegerBounds(jsonSchema);
    },
  });
  if ('host' in properties)
    throw invalid('input.host is taken: every tool has it, to name the Windows machine. Choose another name.');
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- zod gives an object for each property
  const own = properties as Record<string, Property>;
  return { type: 'object', properties: own, required, additionalProperties: false, ...($defs && { $defs }) };
}

/** Returns the possible meanings of a value, likeliest first. `tidied` is how a built-in tool would read it. */
function readings(given: unknown, tidied: unknown, property: Property, required: boolean): unknown[] {
  if (given === null || given === '') return required ? [given] : [];
  if (['boolean', 'number', 'integer'].includes(property.type ?? '')) return [tidied];
  if (typeof given === 'number' || typeof given === 'boolean') return [given, tidied, String(given)];
  if (typeof given !== 'string') return [given];
  const choices = property.enum?.filter((choice) => String(choice).toLowerCase() === given.trim().toLowerCase());
  return [given, ...(choices ?? []), tidied, fromJson(given)];
}

export function readInput(tool: string, input: unknown): Input {
  const object = toObject(input ?? {});
  const schema = advertise(object);
  const required = new Set(schema.required);
  return {
    schema,
    async read(given) {
      const values = readArguments(tool, schema, given)(z.record(z.string(), z.unknown()));
      for (const [name, value] of Object.entries(given)) {
        const [field, property] = [object._zod.def.shape[name], schema.properties[name]];
        if (!field || !property) continue;
        for (const reading of readings(value, values[name], property, required.has(name))) {
          if (!(await z.safeParseAsync(field, reading)).success) continue;
          values[name] = reading;
          break;
        }
      }
      const { data, error } = await z.safeParseAsync(object, values);
      const [issue] = error?.issues ?? [];
      if (!issue) return data;
      const name = String(issue.path[0]);
      const hint = schema.properties[name]?.description;
      const next = hint ? `Pass ${name}: ${hint}.` : 'Correct it and try again.';
      if (issue.path.length === 1 && values[name] === undefined && required.has(name))
        throw invalid(`${tool} needs ${name}. ${next}`);
      throw invalid(`${issue.path.join('.') || 'the input'} of ${tool} is not valid (${issue.message}). ${next}`);
    },
  };
}
