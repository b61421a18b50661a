// Builds the typed client's methods on top of any function that runs a step.
import { invalid, ToolError } from '../../replies/reply.ts';
import type { CallOptions, Desktop, ErrorCode, Reply } from './api.ts';
import type { Errors } from '@deskwire/runtime/rpc';

export interface Request {
  tool: string;
  args: Record<string, unknown>;
}

export interface Answer {
  reply: Reply;
  code: ErrorCode | undefined;
}

export interface Setting {
  host: string | undefined;
  tools: readonly string[];
}

export function methodName(tool: string): string {
  return tool.charAt(0).toLowerCase() + tool.slice(1);
}

export function toPublic(error: unknown): unknown {
  return error instanceof ToolError ? new DeskwireError(error.code, `${error.code}: ${error.message}`) : error;
}

export function createDesktop(
  { host, tools }: Setting,
  run: (request: Request, signal: AbortSignal | undefined) => Promise<Answer>,
): Desktop {
  async function call(tool: string, args: Record<string, unknown> = {}, options: CallOptions = {}): Promise<Reply> {
    let answer: Answer;
    try {
      answer = await run({ tool, args }, options.signal);
    } catch (error) {
      throw toPublic(error);
    }
    const { reply, code } = answer;
    if (code) throw new DeskwireError(code, reply.text, reply);
    if (reply.unverified && !options.allowUnverified) throw new DeskwireError('CheckFailed', reply.text, reply);
    return reply;
  }
  const runFlow: Desktop['runFlow'] = (name, params, options) => call('Flow', { mode: 'run', name, params }, options);
  const methods = Object.fromEntries(tools.map((tool) => [methodName(tool), call.bind(undefined, tool)]));
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- their types are generated from the same records
  return { ...methods, host, call, runFlow } as Desktop;
}

export class DeskwireError extends Error {
  override readonly name: string = 'DeskwireError';
  declare readonly reply: Reply | undefined;

  constructor(
    readonly code: ErrorCode,
    message: string,
    reply?: Reply,
  ) {
    super(message);
    // The reply is not enumerable, because a test runner prints an error's properties and an image is very long.
    Object.defineProperty(this, 'reply', { value: reply });
  }
}

/** How errors cross to the client's thread and to a plugin's process. */
export const TOOL_ERRORS: Errors = {
  encode: (error) =>
    error instanceof ToolError
      ? { code: error.code, message: error.message }
      : { code: 'InternalError', message: String(error) },
  decode: ({ code, message }: ToolError) => new ToolError(code, message),
  neverSent: () => new ToolError('Cancelled', 'the call was cancelled before it started.'),
  unsendable: () => invalid('an argument is not plain data. Pass text, numbers, booleans, lists and objects of them.'),
};
