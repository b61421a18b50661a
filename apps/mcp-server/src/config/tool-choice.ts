import { type Environment, variable } from '@deskwire/runtime/environment';
import { SetupError } from '@deskwire/runtime/text-file';

export interface NameList {
  names: string[];
  /** The flag, variable or config key that gave the names. */
  source: string;
  strength: number;
}

export interface ToolFlags {
  tools?: string;
  excludeTools?: string;
  profile?: string[];
  plugin?: string[];
  builtinTools?: boolean;
}

export interface ToolChoice {
  only?: NameList;
  /** Exclusions add up, so there is a list for each source. */
  except?: NameList[];
  /** Only the tools of profiles and plugins are offered. */
  addedOnly?: boolean;
}

/** Pass the sources in order of precedence, highest first. */
function listsOf(...sources: ({ name: string; value: string | undefined } | undefined)[]): NameList[] {
  return sources.flatMap((source, at) =>
    source?.value === undefined
      ? []
      : { names: [...new Set(source.value.match(/[^\s,;]+/g))], source: source.name, strength: -at },
  );
}

export function toolChoice(
  flags: ToolFlags,
  env: Environment,
  file: { name: string; value: string | undefined },
): ToolChoice {
  const [only] = listsOf({ name: '--tools', value: flags.tools }, variable(env, 'TOOLS'));
  if (only?.names.length === 0)
    throw new SetupError(`${only.source} names no tool. Give names such as Screenshot,Click, or leave it out for all.`);
  const own = variable(env, 'EXCLUDE_TOOLS');
  const both = own && { ...own, value: `${own.value},${env.WINDOWS_MCP_EXCLUDE_TOOLS ?? ''}` };
  const except = listsOf({ name: '--exclude-tools', value: flags.excludeTools }, both, file);
  if (flags.builtinTools !== false) return { only, except };
  if (only)
    throw new SetupError(`${only.source} and --no-builtin-tools both say which tools to offer. Give one of them.`);
  if (!flags.profile && !flags.plugin)
    throw new SetupError('--no-builtin-tools leaves no tool. Add --profile or --plugin, or leave it out.');
  return { only, except, addedOnly: true };
}
