import { didYouMean } from '@deskwire/runtime/suggest';
import { SetupError } from '@deskwire/runtime/text-file';
import type { NameList, ToolChoice } from '../config/tool-choice.ts';
import { tools as builtIn } from './index.ts';
import type { Tool } from './tool.ts';

function named(all: readonly Tool[], list: NameList): Tool[] {
  const known = all.map(({ name }) => name);
  return list.names.map((name) => {
    const tool = all.find((candidate) => candidate.name.toLowerCase() === name.toLowerCase());
    if (tool) return tool;
    throw new SetupError(
      `${list.source}: there is no tool "${name}".${didYouMean(name, known)} Tools: ${known.join(', ')}.`,
    );
  });
}

/** A list of tools overrules an exclusion, unless that comes from a stronger source, as a flag is to a variable. */
export function selectTools(all: readonly Tool[], { only, except, addedOnly }: ToolChoice): Tool[] {
  const allowed = only ? named(all, only) : all.filter((tool) => !(addedOnly && builtIn.includes(tool)));
  const excluded = except ? named(all, except) : [];
  const excludes = !only || (except?.strength ?? 0) > only.strength;
  return all.filter((tool) => allowed.includes(tool) && !(excludes && excluded.includes(tool)));
}
