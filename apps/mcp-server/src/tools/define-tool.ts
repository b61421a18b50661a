// Turns a tool's record into a `Tool`: it reads the arguments, routes the call and translates paths.
import { z } from 'zod';
import { isSeveral } from '../hosts/hosts.ts';
import { forWindows } from '../hosts/wsl/paths.ts';
import { OneHostOnly, type ToolOutput } from '../replies/reply.ts';
import type { StepContext, ToolContext } from '../session/context.ts';
import type { FanOutKind, Fields, InputSchema, Tool } from '../session/tool.ts';
import { advertise, readArguments } from './arguments.ts';

type Args<Shape extends z.ZodRawShape> = z.infer<z.ZodObject<Shape>>;

interface ToolRecord<Shape extends z.ZodRawShape, Context>
  extends Pick<Tool, 'name' | 'description' | 'safety' | 'step' | 'recording'> {
  input: Shape;
  /** A function throws for a call that cannot go to several hosts. `own` leaves the `host` argument to the tool. */
  fanOut: FanOutKind | 'own' | ((args: Args<Shape>) => FanOutKind);
  /** Mends or refuses raw arguments that the usual lenient reading would get wrong. */
  prepare?(input: Fields): Fields;
  /** The parameters that are paths on the host, and whether each means a link or its target. WSL paths are translated. */
  paths?(args: Args<Shape>): { [Name in keyof Shape]?: 'link' | 'target' };
  run(args: Args<Shape>, context: Context): Promise<ToolOutput>;
}

export const Routing = z.object({ host: z.string().optional() });
const Shot = z.object({ shot: z.string().optional() });

/** An agent on loopback is on this machine too, with WSL 1 or mirrored networking. The implicit host has no config. */
function isThisMachine(context: ToolContext): boolean {
  const host = context.settings.hosts.get(context.host());
  if (!host || 'local' in host) return true;
  return 'addresses' in host && host.addresses.every((address) => /^(localhost|127\.[\d.]+|::1)$/i.test(address.host));
}

async function translatePaths<Args extends Fields>(
  args: Args,
  paths: Record<string, 'link' | 'target' | undefined>,
  context: ToolContext,
): Promise<Args> {
  const translated: Record<string, string> = {};
  for (const [name, means] of Object.entries(paths)) {
    const path = args[name];
    const use = { isLocal: () => isThisMachine(context), keepLink: means === 'link' };
    if (typeof path === 'string') translated[name] = await forWindows(path, use);
  }
  return { ...args, ...translated };
}

export function defineTool<Shape extends z.ZodRawShape>(record: ToolRecord<Shape, ToolContext>): Tool {
  return defineSessionTool(record);
}

/** Defines a tool that needs the rest of its session, because it manages hosts or runs steps. */
export function defineSessionTool<Shape extends z.ZodRawShape>(record: ToolRecord<Shape, StepContext>): Tool {
  const { name, description, safety, step, recording, fanOut } = record;
  const own = z.object(record.input);
  let schema: InputSchema | undefined;
  const inputSchema = (): InputSchema => (schema ??= advertise({ ...record.input, ...Routing.shape }));
  const reader = (input: Fields): ReturnType<typeof readArguments> =>
    readArguments(name, inputSchema(), record.prepare?.(input) ?? input);
  const kindOf = (args: Args<Shape>): FanOutKind | 'own' => (typeof fanOut === 'function' ? fanOut(args) : fanOut);
  return {
    name,
    description,
    builtIn: true,
    safety,
    ownsHost: fanOut === 'own',
    step,
    recording,
    inputSchema,
    secrets: () => [],
    isReadOnly(input) {
      try {
        return safety.readOnly || kindOf(reader(input)(own)) === 'reads';
      } catch {
        return false;
      }
    },
    fanOut(input) {
      if (typeof input.host !== 'string' || !isSeveral(input.host)) return undefined;
      const read = reader(input);
      const kind = kindOf(read(own));
      if (kind === 'once' || kind === 'own') return undefined;
      if (read(Shot).shot !== undefined) throw new OneHostOnly('a shot');
      return { hosts: input.host, kind };
    },
    async run(input, contextFor) {
      const read = reader(input);
      const [args, context] = [read(own), contextFor(read(Routing).host)];
      if (context.rehearsal) return step.rehearsable ? record.run(args, context) : { lines: [] };
      return record.run(record.paths ? await translatePaths(args, record.paths(args), context) : args, context);
    },
  };
}
