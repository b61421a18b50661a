import { SetupError } from '@deskwire/runtime/text-file';
import { table } from '@deskwire/runtime/toml-file';
import { z } from 'zod';
import { type Handler, readHandlers } from './handlers.ts';
import { type Param, readParams } from './params.ts';
import { readSteps, requireKnownNames, type Step } from './steps.ts';
import { nameOfFile } from './store.ts';
import { namesIn } from './template.ts';
import { Duration, type Path, readYamlFile, type Source, Switch, validateFile, Version } from './yaml-file.ts';

export const DEFAULT_TIMEOUT_MS = 10_000;
export const PHASES = ['setup', 'steps', 'teardown'] as const;
export type Phase = (typeof PHASES)[number];

/** What a flow and a profile's tool have in common. */
export interface Script extends Record<Phase, Step[]> {
  params: Param[];
  dialogs: Handler[];
  /** The window in which controls are looked for, unless a step names another. */
  window: string | undefined;
  /** How long a step waits for its target. */
  timeoutMs: number;
  returns: string | undefined;
}

export interface Flow extends Script {
  file: string;
  name: string;
  description: string | undefined;
  /** Whether the flow may start again from the top on another host when its own host dies. */
  repeatable: boolean;
}

export function ownSteps(script: Script): Step[] {
  return PHASES.flatMap((phase) => script[phase]);
}

/** Returns the script's own steps and those of its dialog handlers. */
export function allSteps(script: Script): Step[] {
  return [...ownSteps(script), ...script.dialogs.flatMap(({ steps }) => steps)];
}

const anything = z.unknown().optional();

export const SCRIPT_KEYS = {
  window: z.string().max(2000).optional(),
  timeout: Duration.optional(),
  params: anything,
  dialogs: anything,
  setup: anything,
  steps: anything,
  teardown: anything,
  returns: z.string().optional(),
};

const FlowFile = table({
  $schema: anything,
  version: Version,
  name: z.string().max(200).nullish(),
  description: z.string().max(2000).nullish(),
  repeatable: Switch.default(false),
  ...SCRIPT_KEYS,
});

export function readScript(source: Source, path: Path, fields: z.infer<z.ZodObject<typeof SCRIPT_KEYS>>): Script {
  const { window, returns, timeout: timeoutMs = DEFAULT_TIMEOUT_MS } = fields;
  const params = readParams(source, [...path, 'params'], fields.params);
  const known = new Set(params.map(({ name }) => name));
  requireKnownNames(source.at([...path, 'window']), namesIn(window), known);
  const dialogs = readHandlers(source, [...path, 'dialogs'], fields.dialogs, known);
  const read = (phase: Phase): Step[] => readSteps(source, [...path, phase], fields[phase], known);
  const [setup, steps, teardown] = [read('setup'), read('steps'), read('teardown')];
  if (steps.length === 0)
    throw new SetupError(`${source.at([...path, 'steps'])}: there are no steps. List them under "steps:".`);
  requireKnownNames(source.at([...path, 'returns']), namesIn(returns), known);
  return { params, dialogs, window, timeoutMs, setup, steps, teardown, returns };
}

export function toFlow({ data, source }: { data: unknown; source: Source }): Flow {
  const { file } = source;
  const { name, description, repeatable, ...rest } = validateFile(source, data, FlowFile);
  return {
    ...readScript(source, [], rest),
    file,
    name: name ?? nameOfFile(file),
    description: description ?? undefined,
    repeatable,
  };
}

export function readFlow(file: string): Flow {
  return toFlow(readYamlFile(file, 'Correct the path.'));
}
