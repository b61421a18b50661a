// Makes tools of what profiles declare. One tool may be a step of another, so each is made after those that it uses.
import { didYouMean } from '@deskwire/runtime/suggest';
import { SetupError } from '@deskwire/runtime/text-file';
import { quote } from '../../replies/text.ts';
import { type Fields, findTool, type Safety, type Tool } from '../../session/tool.ts';
import { READ_ONLY } from '../../tools/traits.ts';
import { allSteps } from '../flows/flow.ts';
import type { Step } from '../flows/steps.ts';
import { namesIn } from '../flows/template.ts';
import type { ProfileTool } from './profile.ts';
import { profileTool } from './tool.ts';

/** Whether a step only reads, judging by a built-in tool's mode and the arguments that have no parameters in them. */
function onlyLooks(tool: Tool, args: Fields): boolean {
  if (!tool.builtIn || namesIn(args.mode).length > 0) return false;
  const { required = [] } = tool.inputSchema();
  const known = Object.entries(args).filter(([key, value]) => required.includes(key) || namesIn(value).length === 0);
  return tool.isReadOnly(Object.fromEntries(known));
}

function together(parts: readonly Safety[]): Safety {
  const readOnly = parts.every((part) => part.readOnly);
  return {
    readOnly,
    destructive: parts.some((part) => part.destructive),
    idempotent: readOnly,
    openWorld: parts.some((part) => part.openWorld),
  };
}

/** `others` are the tools that no profile declares. */
export function assemble(all: readonly ProfileTool[], others: readonly Tool[]): Tool[] {
  const made = new Map<ProfileTool, Tool>();

  function safetyOf(step: Step, users: readonly ProfileTool[]): Safety {
    if (step.check) return READ_ONLY;
    const declared = findTool(all, step.tool);
    if (declared && users.includes(declared))
      throw new SetupError(`${step.at}: ${declared.name} would run itself. Remove this step.`);
    const tool = declared ? make(declared, users) : findTool(others, step.tool);
    if (!tool) {
      const names = [...others, ...all].map(({ name }) => name);
      const hint = didYouMean(step.tool, [...names, 'check']) || ` Tools: ${names.join(', ')}.`;
      throw new SetupError(`${step.at}: there is no tool ${quote(step.tool)}.${hint}`);
    }
    return !tool.safety.readOnly && onlyLooks(tool, step.args) ? READ_ONLY : tool.safety;
  }

  function make(declared: ProfileTool, users: readonly ProfileTool[]): Tool {
    const tool =
      made.get(declared) ??
      profileTool(declared, together(allSteps(declared).map((step) => safetyOf(step, [...users, declared]))));
    made.set(declared, tool);
    return tool;
  }

  return all.map((declared) => make(declared, []));
}
