import { SetupError } from '@deskwire/runtime/text-file';
import { table } from '@deskwire/runtime/toml-file';
import { z } from 'zod';
import { quote } from '../../replies/text.ts';
import { TOOL_NAME } from '../../session/tool.ts';
import { builtInTools as tools } from '../catalog.ts';
import { readScript, type Script, SCRIPT_KEYS } from '../flows/flow.ts';
import { readYamlFile, type Source, validate, validateFile, Version } from '../flows/yaml-file.ts';

export const MAX_PROFILE_TOOLS = 200;
export const MAX_DESCRIPTION = 2000;

export interface ProfileTool extends Script {
  name: string;
  description: string;
  /** The file and line, such as `orders.yaml:12`. */
  at: string;
}

const ProfileFile = table({
  $schema: z.unknown().optional(),
  version: Version,
  window: SCRIPT_KEYS.window,
  timeout: SCRIPT_KEYS.timeout,
  tools: z.record(z.string(), z.unknown()),
});

const ToolEntry = table({
  description: z
    .string()
    .trim()
    .min(1, 'it is empty. Say what the tool does')
    .max(MAX_DESCRIPTION, `it is longer than ${MAX_DESCRIPTION} characters. Shorten it`),
  ...SCRIPT_KEYS,
});

export function toProfile({ data, source }: { data: unknown; source: Source }): ProfileTool[] {
  const { window, timeout, tools } = validateFile(source, data, ProfileFile);
  const entries = Object.entries(tools);
  if (entries.length === 0 || entries.length > MAX_PROFILE_TOOLS)
    throw new SetupError(
      `${source.at(['tools'])}: there are ${entries.length} tools. A profile holds from 1 to ${MAX_PROFILE_TOOLS}.`,
    );
  return entries.map(([name, entry]) => {
    const path = ['tools', name];
    const { description, ...fields } = validate(source, path, entry, ToolEntry);
    const script = readScript(source, path, {
      ...fields,
      window: fields.window ?? window,
      timeout: fields.timeout ?? timeout,
    });
    if (script.params.some((param) => param.name === 'host'))
      throw new SetupError(
        `${source.at([...path, 'params', 'host'])}: every tool has host already, which chooses the desktop. Give yours another name.`,
      );
    return { ...script, name, description, at: source.at(path) };
  });
}

export function readProfile(file: string): ProfileTool[] {
  return toProfile(readYamlFile(file, 'Correct the path, or draft it with "deskwire profile init".'));
}

/** A tool of a profile or a plugin, and where it is declared. */
export interface Added {
  name: string;
  at: string;
}

/** Steps and `--tools` ignore the case of a name, so two may not differ in that alone. */
export function requireUsableNames(added: readonly Added[]): void {
  const taken = new Map(tools.map(({ name }) => [name.toLowerCase(), `the built-in tool ${name}`]));
  for (const { name, at } of added) {
    if (!TOOL_NAME.test(name))
      throw new SetupError(
        `${at}: clients reject the tool name ${quote(name)}. Start with a letter, and use at most 64 of a to z, digits, _ and -, as in SaveOrder.`,
      );
    const holder = taken.get(name.toLowerCase());
    if (holder) throw new SetupError(`${at}: the name ${name} is taken by ${holder}. Choose another.`);
    taken.set(name.toLowerCase(), `the tool ${name} at ${at}`);
  }
}
