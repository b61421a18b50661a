// A profile's tool as the server sees it. It does not come from `defineTool`, whose lenient reading of arguments goes
// by the names and choices of the built-in tools: here "" and "#12" are text, and a choice may hold a space.
import { MAX_TEXT_LENGTH } from '@deskwire/protocol';
import { isSeveral } from '../../hosts/hosts.ts';
import { invalid, ToolError } from '../../replies/reply.ts';
import type { Fields, InputSchema, Property, Safety, Tool } from '../../session/tool.ts';
import { readArguments, toBoolean } from '../../tools/arguments.ts';
import { Routing } from '../../tools/define-tool.ts';
import { COMPOSITE_STEP, LEFT_OUT } from '../../tools/traits.ts';
import { allSteps } from '../flows/flow.ts';
import { bindParams, type Param } from '../flows/params.ts';
import { runAsTool } from '../flows/run.ts';
import { traitsOf } from '../flows/steps.ts';
import type { Values } from '../flows/template.ts';
import type { ProfileTool } from './profile.ts';

function typed(type: Param['type'], text: string): unknown {
  return type === 'string' ? text : type === 'boolean' ? toBoolean(text) : Number(text);
}

function propertyOf({ type: declared, description, choices, default: fallback }: Param): Property {
  // A choice such as 007 is advertised as text, since it would not survive being sent as a number.
  const type = choices?.some((choice) => String(typed(declared, choice)) !== choice) ? 'string' : declared;
  const unset = fallback === undefined || (fallback === '' && (type !== 'string' || choices));
  return {
    type,
    description,
    enum: choices?.map((choice) => typed(type, choice)),
    default: unset ? undefined : typed(type, fallback),
  };
}

function schemaOf(params: readonly Param[]): InputSchema {
  const required = params.filter((param) => param.default === undefined).map(({ name }) => name);
  return {
    type: 'object',
    properties: {
      ...Object.fromEntries(params.map((param) => [param.name, propertyOf(param)])),
      host: { type: 'string', description: 'The desktop, if not the default' },
    },
    required: required.length > 0 ? required : undefined,
    additionalProperties: false,
  };
}

/** Returns undefined for an argument that is left out. Clients send null for that, or "" where "" is no value. */
function textOf({ name, type, choices }: Param, value: unknown): string | undefined {
  if (value === undefined || value === null) return undefined;
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  if (typeof value !== 'string') throw invalid(`${name} takes one value, not a list or an object. Correct it.`);
  if (value.length > MAX_TEXT_LENGTH)
    throw new ToolError('LimitExceeded', `${name} is longer than ${MAX_TEXT_LENGTH} characters. Pass less.`);
  return value !== '' || (choices ? choices.includes('') : type === 'string') ? value : undefined;
}

export function profileTool(declared: ProfileTool, safety: Safety): Tool {
  const { name, description, params } = declared;
  const offered = params.filter(({ env }) => env === undefined);
  const schema = schemaOf(offered);
  const downloads = allSteps(declared).some((step) => !step.check && traitsOf(step.tool).localFile(step.args)?.written);

  function read(input: Fields): { host: string | undefined; values: Values } {
    const { host } = readArguments(name, schema, input)(Routing);
    const given = offered.flatMap((param) => {
      const text = Object.hasOwn(input, param.name) ? textOf(param, input[param.name]) : undefined;
      return text === undefined ? [] : [[param.name, text] as const];
    });
    return { host, values: bindParams(params, new Map(given), process.env) };
  }

  return {
    name,
    description,
    builtIn: false,
    safety,
    ownsHost: false,
    step: COMPOSITE_STEP,
    recording: LEFT_OUT,
    secrets: () => params.flatMap(({ secret, env }) => (secret && env !== undefined ? (process.env[env] ?? []) : [])),
    inputSchema: () => schema,
    isReadOnly: () => safety.readOnly,
    fanOut(input) {
      if (typeof input.host !== 'string' || !isSeveral(input.host)) return undefined;
      read(input);
      if (downloads)
        throw invalid(`${name} downloads, and several hosts would write to one local path. Name one host.`);
      return { hosts: input.host, kind: safety.readOnly ? 'reads' : 'writes' };
    },
    async run(input, contextFor) {
      const { host, values } = read(input);
      return runAsTool(name, declared, values, contextFor(host), 'profile');
    },
  };
}
