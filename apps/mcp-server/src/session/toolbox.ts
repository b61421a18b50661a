import { EventEmitter } from 'node:events';
import { didYouMean, nearest } from '@deskwire/runtime/suggest';
import { SetupError } from '@deskwire/runtime/text-file';
import type { NameList, ToolChoice } from '../config/tool-choice.ts';
import { invalid, ToolError } from '../replies/reply.ts';
import { quote } from '../replies/text.ts';
import { findTool, type Tool } from './tool.ts';

/** All the tools that exist, and which of them this server's settings allow. */
export class Toolbox {
  /** The tools that a client sees. */
  readonly offered: readonly Tool[];
  private readonly notExcluded: readonly Tool[];

  constructor(
    readonly all: readonly Tool[],
    choice: ToolChoice,
  ) {
    this.offered = selectTools(all, choice);
    this.notExcluded = selectTools(all, { except: choice.except });
  }

  /** Whether a trusted step may use this tool. */
  allowsStep(tool: Tool): boolean {
    return this.offered.includes(tool) || this.notExcluded.includes(tool);
  }

  /** Steps that are `trusted` come from whoever set the server up, and may use a tool that is merely not offered. */
  admit(name: string, trusted = false): Tool {
    const tool = this.all.find((candidate) => candidate.name === name);
    if (tool && (trusted ? this.allowsStep(tool) : this.offered.includes(tool))) return tool;
    if (tool)
      throw new ToolError(
        'PolicyDenied',
        `${name} is switched off in this server's settings. Ask the user to allow it.`,
      );
    const names = (trusted ? this.notExcluded : this.offered).map((candidate) => candidate.name);
    throw invalid(`there is no tool ${quote(name)}.${didYouMean(name, names)} Tools: ${names.join(', ')}.`);
  }
}

/** The tools of a server, which all its sessions share. A call keeps the toolbox that it started with. */
export class Catalog extends EventEmitter<{ change: [] }> {
  /** Why the last edit of a profile is not in use. */
  problem: string | undefined;

  /** A catalog that is `live` follows edits of the profiles. */
  constructor(
    public toolbox: Toolbox,
    readonly live = false,
  ) {
    super();
    // Every session listens for changes.
    this.setMaxListeners(0);
  }
}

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

/** `Clik` looks like a misspelt built-in tool. `ClickOK`, as a profile would name a tool, does not. */
function looksMisspelt(all: readonly Tool[], name: string): boolean {
  const builtIn = all.filter((tool) => tool.builtIn);
  return nearest(name, builtIn, (tool) => tool.name).some(
    (tool) => !(name.startsWith(tool.name) && /^[A-Z]/.test(name.slice(tool.name.length))),
  );
}

/** Drops unknown names from the config or the environment, which may mean a profile that this command has not loaded. */
function withoutAbsent(all: readonly Tool[], list: NameList): NameList {
  if (list.source.startsWith('--')) return list;
  return { ...list, names: list.names.filter((name) => findTool(all, name) || looksMisspelt(all, name)) };
}

/** A server refuses an unknown name, so that a typo never leaves a tool on offer that was meant to be excluded. */
export function requireExcludedTools(all: readonly Tool[], { except }: ToolChoice): void {
  for (const list of except ?? []) named(all, list);
}

/** A list of tools overrules an exclusion, unless the exclusion has higher precedence, as a flag has over a variable. */
export function selectTools(all: readonly Tool[], { only, except, addedOnly }: ToolChoice): Tool[] {
  const allowed = only ? named(all, only) : all.filter((tool) => !(addedOnly && tool.builtIn));
  const excluded = (except ?? []).flatMap((list) => {
    const listed = named(all, withoutAbsent(all, list));
    return !only || list.strength > only.strength ? listed : [];
  });
  return all.filter((tool) => allowed.includes(tool) && !excluded.includes(tool));
}
