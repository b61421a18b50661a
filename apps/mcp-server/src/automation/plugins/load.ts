// A plugin's tools, as the server offers them. Each call is sent to the plugin's process, whose steps come back here.
import { setMaxListeners } from 'node:events';
import { resolve } from 'node:path';
import type { Effect } from '@deskwire/protocol';
import type { Log } from '@deskwire/runtime/log';
import { readTextFile, SetupError } from '@deskwire/runtime/text-file';
import pLimit from 'p-limit';
import { ToolError, type ToolOutput } from '../../replies/reply.ts';
import type { StepContext } from '../../session/context.ts';
import { type Fields, findTool, type Tool } from '../../session/tool.ts';
import { defineSessionTool } from '../../tools/define-tool.ts';
import { COMPOSITE_STEP, LEFT_OUT } from '../../tools/traits.ts';
import { builtInTools } from '../catalog.ts';
import type { Answer, Request } from '../client/desktop.ts';
import { runRequest } from '../client/step.ts';
import { PluginProcess } from './process.ts';
import type { Listing } from './records.ts';

export const PLUGIN_TIMING = { importMs: 30_000, stuckMs: 3000 };
const MAX_STEPS_AT_ONCE = 256;
const KEPT_EFFECTS = 100;

interface Call {
  context: StepContext;
  over: AbortSignal;
  steps: number;
  effects: Effect[];
  /** The last step that failed, with the line of its reply that tells its effects. */
  failed?: { line: string; effects: Effect[] };
}

/** Adds the call's effects to an error, except those of a failed step whose message the error already repeats. */
function withEffects({ code, message }: ToolError, { effects, failed }: Call): ToolError {
  const told = failed && message.includes(failed.line) ? failed.effects : [];
  return Object.assign(new ToolError(code, message), { effects: effects.filter((effect) => !told.includes(effect)) });
}

/** Returns undefined when no host can be chosen, since a plugin's tool may need none. */
function hostOf(context: StepContext): string | undefined {
  try {
    return context.host();
  } catch {
    return undefined;
  }
}

class Plugin {
  private readonly calls = new Map<number, Call>();
  private made = 0;
  private current: PluginProcess | undefined;
  /** Starting the process and checking whether it is stuck must not overlap. */
  private readonly oneAtATime = pLimit(1);

  constructor(
    private readonly file: string,
    private readonly log: Log,
    private readonly timing: typeof PLUGIN_TIMING,
  ) {}

  start(): Promise<Listing[]> {
    this.current = new PluginProcess(this.file, this.log, ({ call, request }, signal) =>
      this.step(call, request, signal),
    );
    return this.current.load(this.timing.importMs);
  }

  async run({ name, timeout, safety }: Listing, given: Fields, context: StepContext): Promise<ToolOutput> {
    const cancelled = new ToolError('Cancelled', `${name} was cancelled. It may have been carried out in part.`);
    const late = new ToolError(
      'Timeout',
      `${name} did not end within ${timeout} s, and was stopped. Look before you repeat it. Its plugin can set a longer timeout.`,
    );
    if (context.signal.aborted) throw cancelled;
    if (!safety.readOnly && !context.rehearsal) context.activity.set('touched');
    const over = new AbortController();
    setMaxListeners(0, over.signal);
    const number = this.made++;
    const call: Call = { context, over: over.signal, steps: 0, effects: [] };
    const setting = context.rehearsal
      ? undefined
      : { host: hostOf(context), tools: builtInTools.map((tool) => tool.name) };
    let timer: NodeJS.Timeout | undefined;
    this.calls.set(number, call);
    try {
      const output = await new Promise<ToolOutput>((done, fail) => {
        context.signal.addEventListener('abort', () => fail(cancelled), { signal: over.signal });
        this.ready()
          .then(({ peer }) => {
            if (!over.signal.aborted) timer = setTimeout(() => fail(late), 1000 * timeout);
            return peer.ask('run', { call: number, name, given, setting }, { signal: over.signal });
          })
          .then(done, fail);
      });
      return { ...output, effects: call.effects };
    } catch (error) {
      if (error === late || error === cancelled) void this.oneAtATime(() => this.current?.probe(this.timing.stuckMs));
      throw error instanceof ToolError ? withEffects(error, call) : error;
    } finally {
      clearTimeout(timer);
      this.calls.delete(number);
      over.abort();
    }
  }

  private ready(): Promise<PluginProcess> {
    return this.oneAtATime(async () => {
      if (this.current?.ended) await this.start();
      if (!this.current) throw new ToolError('InternalError', 'the plugin has not been started.');
      return this.current;
    });
  }

  private async step(number: number, request: Request, cancelled: AbortSignal): Promise<Answer> {
    const call = this.calls.get(number);
    if (!call) throw new ToolError('Cancelled', 'the call of this tool has ended. Await each step before run returns.');
    if (call.steps >= MAX_STEPS_AT_ONCE)
      throw new ToolError('LimitExceeded', `${MAX_STEPS_AT_ONCE} steps are under way. Await some before the next.`);
    call.steps += 1;
    try {
      const signal = AbortSignal.any([call.over, cancelled]);
      const { answer, effects } = await runRequest(request, call.context, { signal, recorded: false });
      call.effects = [...call.effects, ...effects.filter(({ kind }) => kind !== 'focus')].slice(-KEPT_EFFECTS);
      if (answer.code) call.failed = { line: answer.reply.text.split('\n').at(-1) ?? '', effects };
      return answer;
    } finally {
      call.steps -= 1;
    }
  }
}

function toTool(listing: Listing, plugin: Plugin): Tool {
  const { name, description, safety, schema } = listing;
  // A tool with no parameters of its own reads `host`, and the plugin's process reads the rest.
  const routed = (given: Fields): Tool =>
    defineSessionTool({
      name,
      description,
      safety,
      input: {},
      fanOut: safety.readOnly ? 'reads' : 'writes',
      step: COMPOSITE_STEP,
      recording: LEFT_OUT,
      run: (_, context) => plugin.run(listing, given, context),
    });
  const bare = routed({});
  const inputSchema = { ...schema, properties: { ...schema.properties, ...bare.inputSchema().properties } };
  return {
    ...bare,
    inputSchema: () => inputSchema,
    builtIn: false,
    isReadOnly: () => safety.readOnly,
    fanOut: ({ host }) => bare.fanOut({ host }),
    run: ({ host, ...given }, contextFor) => routed(given).run({ host }, contextFor),
  };
}

/** Throws a `SetupError` that names the file, the line and the fix. */
export async function loadPlugin(file: string, log: Log, timing = PLUGIN_TIMING): Promise<Tool[]> {
  const path = resolve(file);
  if (readTextFile(path) === undefined) throw new SetupError(`${path} does not exist. Correct the path of the plugin.`);
  const plugin = new Plugin(path, log, timing);
  const listings = await plugin.start().catch((error: unknown) => {
    throw error instanceof ToolError ? new SetupError(error.message) : error;
  });
  const twin = listings.find(({ name }) => findTool(builtInTools, name));
  if (twin) throw new SetupError(`${twin.at}: "${twin.name}" is the name of a built-in tool. Choose another.`);
  return listings.map((listing) => toTool(listing, plugin));
}
