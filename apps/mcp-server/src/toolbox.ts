import { EventEmitter } from 'node:events';
import { didYouMean } from '@deskwire/runtime/suggest';
import type { ToolChoice } from './config/tool-choice.ts';
import { invalid, ToolError } from './replies/reply.ts';
import { quote } from './replies/text.ts';
import type { Tool } from './session/tool.ts';
import { selectTools } from './tools/selection.ts';

/** The tools that there are, and which of them this server's settings allow. */
export class Toolbox {
  /** Those that a client sees. */
  readonly offered: readonly Tool[];
  private readonly notExcluded: readonly Tool[];

  constructor(
    readonly all: readonly Tool[],
    choice: ToolChoice,
  ) {
    this.offered = selectTools(all, choice);
    this.notExcluded = selectTools(all, { except: choice.except });
  }

  /** Whether a trusted step may use it. */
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
