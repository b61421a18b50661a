import { didYouMean, nearest } from '@deskwire/runtime/suggest';
import { SetupError } from '@deskwire/runtime/text-file';
import type { NameList, ToolChoice } from '../config/tool-choice.ts';
import { findTool, type Tool } from '../session/tool.ts';

function named(all: readonly Tool[], list: NameList): Tool[] {
  const known = all.map(({ name }) => name);
  return list.names.map((name) => {
    const tool = findTool(all, name);
    if (tool) return tool;
    throw new SetupError(
      `${list.source}: there is no tool "${name}".${didYouMean(name, known)} Tools: ${known.join(', ')}.`,
    );
  });
}

/** `Clik` does. `ClickOK`, as a profile would name a tool, does not. */
function looksMisspelt(all: readonly Tool[], name: string): boolean {
  const builtIn = all.filter((tool) => tool.builtIn);
  return nearest(name, builtIn, (tool) => tool.name).some(
    (tool) => !(name.startsWith(tool.name) && /^[A-Z]/.test(name.slice(tool.name.length))),
  );
}

/** The config and the environment serve every command, so they may name tools of a profile or plugin that this one lacks. */
function withoutAbsent(all: readonly Tool[], list: NameList): NameList {
  if (list.source.startsWith('--')) return list;
  return { ...list, names: list.names.filter((name) => findTool(all, name) || looksMisspelt(all, name)) };
}

/** A server passes over no name, so that it never offers a tool which was meant to be excluded. */
export function requireExcludedTools(all: readonly Tool[], { except }: ToolChoice): void {
  for (const list of except ?? []) named(all, list);
}

/** A list of tools overrules an exclusion, unless that comes from a stronger source, as a flag is to a variable. */
export function selectTools(all: readonly Tool[], { only, except, addedOnly }: ToolChoice): Tool[] {
  const allowed = only ? named(all, only) : all.filter((tool) => !(addedOnly && tool.builtIn));
  const excluded = (except ?? []).flatMap((list) => {
    const listed = named(all, withoutAbsent(all, list));
    return !only || list.strength > only.strength ? listed : [];
  });
  return all.filter((tool) => allowed.includes(tool) && !excluded.includes(tool));
}
