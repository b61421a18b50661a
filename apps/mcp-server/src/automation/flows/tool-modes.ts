// The modes of the Flow tool. They are apart from its record, so that a server loads them only when they are used.
import { existsSync } from 'node:fs';
import { replaceFile } from '@deskwire/runtime/private-file';
import { didYouMean } from '@deskwire/runtime/suggest';
import { readTextFile, SetupError } from '@deskwire/runtime/text-file';
import { invalid, ToolError, type ToolOutput } from '../../replies/reply.ts';
import { pathName } from '../../replies/system-faults.ts';
import { count, quote } from '../../replies/text.ts';
import { stating, verifiedIf } from '../../replies/verdict.ts';
import type { StepContext } from '../../session/context.ts';
import { MAX_RECORDED } from '../../session/recording.ts';
import { splitPairs } from '../../tools/arguments.ts';
import { localAccess } from '../../tools/transfer/confinement.ts';
import { draftFlow } from './draft.ts';
import { type Flow, readFlow, toFlow } from './flow.ts';
import { bindParams, type Param } from './params.ts';
import { VARIABLE_PREFIX } from './passwords.ts';
import { runAsTool } from './run.ts';
import { flowFolder, isFlowName, isFlowPath, nameOfFile, savedFile, savedNames } from './store.ts';
import { parseYaml } from './yaml-file.ts';

const LISTED = 200;

function orInvalid<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof SetupError ? invalid(error.message) : error;
  }
}

async function fileFor(name: string, { settings, client }: StepContext): Promise<string> {
  if (isFlowName(name)) return savedFile(settings.home, name);
  if (isFlowPath(name)) return (await localAccess(settings, client)).resolve(name);
  throw invalid(`${quote(name)} cannot name a flow. Pass letters, digits, - and _, or a path that ends in .yaml.`);
}

export async function save(
  name: string,
  last: number | undefined,
  overwrite: boolean,
  context: StepContext,
): Promise<ToolOutput> {
  const file = await fileFor(name, context);
  if (context.rehearsal) return { lines: [] };
  const host =
    (context.named === undefined && context.depth === 0 ? context.recording.lastHost() : undefined) ?? context.host();
  const { calls, cut } = context.recording.on(host);
  const draft = draftFlow(nameOfFile(name), calls, last, (locator) => context.refs.hasNamesake(locator));
  if (draft.steps === 0)
    throw invalid(
      `this client has done nothing on host ${quote(host)} that a flow could repeat, since it connected or last saved one. Do the job first, through an MCP client: "deskwire call" remembers nothing between runs.`,
    );
  if (/\.json$/i.test(file)) throw invalid('a flow is saved as YAML. Pass another name, or a path that ends in .yaml.');
  if (existsSync(file) && !overwrite)
    throw new ToolError(
      'AlreadyExists',
      `${pathName(file)} exists. Pass overwrite=true to replace it, or another name.`,
    );
  orInvalid(() => toFlow(parseYaml(file, draft.text)));
  orInvalid(() => replaceFile(file, draft.text, isFlowName(name) ? 0o600 : 0o644));
  const same = readTextFile(file) === draft.text;
  if (same) context.recording.forget(host);
  return stating(
    verifiedIf(
      same,
      `saved ${count(draft.steps, 'step')} to ${pathName(file)}${same ? '' : ', but it read back differently'}.`,
    ),
    draft.variables.length > 0
      ? `Passwords are not in it. To run it, set ${draft.variables.join(' and ')} where the server runs.`
      : undefined,
    draft.inScript
      ? 'A script now has a variable in place of a password. See that it is not between single quotes.'
      : undefined,
    draft.leftOut.length > 0
      ? `Left out: the calls of ${draft.leftOut.join(', ')}. Add their steps by hand.`
      : undefined,
    cut && (last ?? MAX_RECORDED) >= calls.length
      ? `Earlier actions are missing, since at most ${MAX_RECORDED} are kept.`
      : undefined,
    draft.text.trimEnd(),
  );
}

function requireOpenVariables({ params, file }: Flow, given: ReadonlyMap<string, string>): void {
  const closed = params.find(
    ({ name, env }) => env !== undefined && !given.has(name) && !env.startsWith(VARIABLE_PREFIX),
  );
  if (closed)
    throw new ToolError(
      'PolicyDenied',
      `${pathName(file)} reads ${closed.env} from the environment, and this tool passes on only variables that start with ${VARIABLE_PREFIX}. Rename it, or ask the user to run the flow with "deskwire run".`,
    );
}

export async function run(name: string, params: readonly string[], context: StepContext): Promise<ToolOutput> {
  const refuse = (item: number): Error =>
    invalid(`item ${item} of params is not name=value. Pass them like ["city=Oslo"].`);
  const given = new Map(splitPairs(params, refuse).map(([key, value]) => [key.trim(), value]));
  const file = await fileFor(name, context);
  if (!existsSync(file))
    throw new ToolError(
      'NotFound',
      `there is no flow ${quote(name)}.${didYouMean(name, savedNames(context.settings.home))} Flow mode=list shows them.`,
    );
  const flow = orInvalid(() => readFlow(file));
  requireOpenVariables(flow, given);
  const values = bindParams(flow.params, given, process.env);
  return runAsTool(`flow ${quote(flow.name)}`, flow, values, context, 'flow');
}

function paramName({ name, env, default: fallback }: Param): string {
  return env ? `${name} (from ${env})` : fallback === undefined ? name : `${name}=${quote(fallback, 30)}`;
}

export function list({ settings: { home } }: StepContext): ToolOutput {
  const names = savedNames(home);
  const line = (name: string): string => {
    try {
      const { steps, params, description } = readFlow(savedFile(home, name));
      const takes = params.length > 0 ? `; takes ${params.map(paramName).join(', ')}` : '';
      return `- ${quote(name)}: ${count(steps.length, 'step')}${takes}${description ? `; ${quote(description, 200)}` : ''}`;
    } catch (error) {
      if (!(error instanceof SetupError)) throw error;
      return `- ${quote(name)} is broken: ${error.message.split('\n', 1).join('')}`;
    }
  };
  return {
    lines: [
      `${pathName(flowFolder(home))} holds ${count(names.length, 'flow')}${names.length > 0 ? ':' : '.'}`,
      ...names.slice(0, LISTED).map(line),
      names.length > LISTED ? `[${names.length - LISTED} more are not listed.]` : undefined,
    ],
  };
}
