// Finds the steps that can never work, before any client calls them. No host is asked, and no parameter has a value
// yet, so a step is rehearsed whole only where any value would do. Elsewhere its arguments are checked one by one.
import type { Log } from '@deskwire/runtime/log';
import { SetupError } from '@deskwire/runtime/text-file';
import { z } from 'zod';
import type { Settings } from '../../config/settings.ts';
import { Hosts } from '../../hosts/hosts.ts';
import { invalid, ToolError } from '../../replies/reply.ts';
import type { StepContext } from '../../session/context.ts';
import { Session } from '../../session/session.ts';
import { StepError } from '../../session/step-runner.ts';
import { type Fields, findTool, type Tool } from '../../session/tool.ts';
import { Catalog, Toolbox } from '../../session/toolbox.ts';
import { readArguments } from '../../tools/arguments.ts';
import { allSteps } from '../flows/flow.ts';
import { rehearseScript } from '../flows/rehearse.ts';
import { REHEARSAL_RESOLVER, resolveSelectors } from '../flows/selectors.ts';
import { type Step, traitsOf } from '../flows/steps.ts';
import { namesIn } from '../flows/template.ts';
import { flowTool } from '../flows/tool.ts';
import type { ProfileTool } from './profile.ts';

/** A value that is valid as text, as a number and as a boolean. */
const SAMPLE = '1';
const KINDS: Record<string, z.ZodType> = { integer: z.int(), number: z.number(), boolean: z.boolean() };

function takesAnyValue(step: Step): boolean {
  if (step.check) return namesIn(step.check.target).length === 0;
  const { composite, freeText } = traitsOf(step.tool);
  if (composite || 'host' in step.args) return false;
  return Object.entries(step.args).every(([key, value]) => freeText.includes(key) || namesIn(value).length === 0);
}

async function checkEach(tool: Tool, args: Fields): Promise<void> {
  const schema = tool.inputSchema();
  const entries = Object.entries(args);
  const unknown = Object.fromEntries(entries.map(([key]) => [key, null]));
  const fixed = Object.fromEntries(entries.filter(([, value]) => tool.builtIn && namesIn(value).length === 0));
  const read = readArguments(tool.name, schema, {
    ...unknown,
    ...(await resolveSelectors(fixed, undefined, REHEARSAL_RESOLVER)),
  });
  const missing = schema.required?.find((key) => (args[key] ?? null) === null);
  if (missing !== undefined) throw invalid(`${tool.name} needs ${missing}. Add it.`);
  for (const [key, { enum: choices, type = '' }] of Object.entries(schema.properties)) {
    const kind = choices ? z.enum(choices.map(String)) : KINDS[type];
    if (kind) read(z.object({ [key]: kind.optional() }));
  }
}

async function rehearseAlone(declared: ProfileTool, step: Step, context: StepContext): Promise<void> {
  const names = [...declared.params.map(({ name }) => name), ...allSteps(declared).flatMap(({ save }) => save ?? [])];
  const alone = { ...declared, setup: [], steps: [step], teardown: [], dialogs: [] };
  await rehearseScript(alone, new Map(names.map((name) => [name, SAMPLE])), context, true);
}

async function checkStep(declared: ProfileTool, step: Step, context: StepContext): Promise<void> {
  const tool = step.check ? undefined : findTool(context.toolbox.all, step.tool);
  try {
    if (takesAnyValue(step)) await rehearseAlone(declared, step, context);
    else if (tool && !step.check) await checkEach(tool, step.args);
  } catch (error) {
    // Anything else is about a host or a file, which may be there by the time of the call.
    if (!(error instanceof ToolError) || !['InvalidArgument', 'LimitExceeded'].includes(error.code)) return;
    const problem = error instanceof StepError ? error.problem : error.message;
    throw new SetupError(`${step.at}: ${problem}`);
  }
}

export async function checkSteps(
  all: readonly ProfileTool[],
  tools: readonly Tool[],
  settings: Settings,
  log: Log,
): Promise<void> {
  const hostless = { ...settings, hosts: new Map(), defaultHost: undefined, impliesLocal: false };
  const catalog = new Catalog(new Toolbox(tools, {}));
  const session = new Session('check', new Hosts(hostless, log), hostless, log, catalog);

  try {
    await session.work(flowTool.name, undefined, { client: { unconfined: true } }, async (context) => {
      for (const declared of all) for (const step of allSteps(declared)) await checkStep(declared, step, context);
    });
  } finally {
    session.close();
  }
}

/** Returns a warning for each tool that is valid but will fail with this server's settings or environment. */
export function warningsAbout(all: readonly ProfileTool[], toolbox: Toolbox): string[] {
  return all.flatMap((declared) => {
    const { name, at, params } = declared;
    const unset = params.filter(({ env, default: fallback }) => env && (process.env[env] ?? fallback) === undefined);
    const barred = allSteps(declared).filter((step) => {
      const tool = step.check ? undefined : findTool(toolbox.all, step.tool);
      return tool && !toolbox.allowsStep(tool);
    });
    return [
      ...unset.map(({ env }) => `${at}: ${name} will fail, since the environment variable ${env} is not set.`),
      ...barred.slice(0, 1).map((step) => `${step.at}: ${name} will be refused, since ${step.tool} is excluded.`),
    ];
  });
}
