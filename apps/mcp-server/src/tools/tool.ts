import type { Effect, ErrorCode, MethodName, Params, Progress, Result, StepOf, UiNode } from '@deskwire/protocol';
import type { Log } from '@deskwire/runtime/log';
import { z } from 'zod';
import type { Settings } from '../config/settings.ts';
import { isSeveral } from '../hosts/hosts.ts';
import type { Seats } from '../hosts/seats.ts';
import type { RefTable } from '../refs/table.ts';
import { type Failure, type Image, OneHostOnly } from '../replies/reply.ts';
import type { Lines, Verdict } from '../replies/verdict.ts';
import type { Footprint } from '../steps/footprint.ts';
import type { Recording } from '../steps/recording.ts';
import type { Toolbox } from '../toolbox.ts';
import { forWindows } from '../wsl/paths.ts';
import { advertise, type InputSchema, readArguments } from './arguments.ts';

/** What the caller of a tool can do for it. */
export interface ClientOffers {
  /** What to call it in front of people. */
  who?: string;
  /** The local folders that it works in. */
  folders?(): Promise<string[]>;
  /** A person typed the paths at their own shell, so no folder is closed to them. */
  unconfined?: boolean;
  /** Asks the client's model. */
  sample?: (instructions: string, prompt: string) => Promise<string | undefined>;
}

/** What sets a step apart from the call that it is a step of. */
export interface StepSetting {
  tool: string;
  signal?: AbortSignal;
  hold?: string;
  /** The Batch, flow or profile's tool that it is a step of. */
  run?: StepOf;
  /** Calls that share this are one entry on the wall, as the attempts of a flow's step are. */
  id?: string;
  /** Where to note what it does, if not in a footprint of its own. */
  footprint?: Footprint;
  /** For a PowerShell script. */
  variables?: Record<string, string>;
  /** It ends with `Rehearsed` where it would first call the host. */
  rehearsal?: boolean;
  /** It is left out of the client's recording, as are its own steps. */
  unrecorded?: boolean;
}

export interface ToolContext {
  readonly toolbox: Toolbox;
  readonly recording: Recording;
  /** How many runs of steps lie around it. */
  readonly depth: number;
  readonly hold: string | undefined;
  /** Set when it is a step of a Batch, a flow or a profile's tool. */
  readonly run: StepOf | undefined;
  readonly footprint: Footprint;
  readonly rehearsal: boolean;
  readonly variables: Record<string, string> | undefined;
  /** A step of this call, on the same host. */
  step(setting: StepSetting): ToolContext;
  /** This call, for steps on that host. Its hold stays with its own. */
  on(host: string): ToolContext;
  /** Runs a tool as this call. */
  perform(tool: Tool, input: Record<string, unknown>): Promise<ToolOutput>;
  explain(error: unknown): Failure;
  /** The effects that have been streamed from its host since they were last taken. */
  takeLateEffects(): Effect[];
  /** Keeps its host's link open until this has ended, even when the server is stopping. */
  finishFirst<T>(work: Promise<T>): Promise<T>;
  readonly client: ClientOffers;
  readonly settings: Settings;
  readonly signal: AbortSignal;
  progress(progress: Progress): void;
  /** The name of the host that the call is for. */
  host(): string;
  /** The call's `host`, as it was given. */
  readonly named: string | undefined;
  /** Sends the call to the host that a ref implies. */
  useHost(id: string): void;
  readonly seats: Seats;
  readonly refs: RefTable;
  /** The ref of a control on this call's host. */
  refOf(node: UiNode): number;
  readonly log: Log;
  call<M extends MethodName>(method: M, params: Params<M>, timeoutMs?: number): Promise<Result<M>>;
  /** Tells whoever watches the host how this call came out, where the agent cannot know. It never fails. */
  mark(mark: Params<'watch.mark'>): void;
  /** A call that is made even after the tool has been cancelled, to tidy up. */
  settle<M extends MethodName>(method: M, params: Params<M>, timeoutMs: number): Promise<Result<M>>;
}

export interface ToolOutput {
  /** What was read back. Its word is put before the first line. A look has none, and neither has a failure. */
  verdict?: Verdict;
  lines: Lines;
  /** The lines are a flow's or a plugin's own text, so the verdict's word is not put before them. */
  verbatim?: boolean;
  /** Fewer lines that say as much, for a step that worked. */
  brief?: Lines;
  effects?: Effect[];
  image?: Image;
  moreImages?: Image[];
  /** What was read, without the words around it. */
  value?: string;
  /** One of the tool's own limits has cut `value` short. */
  partial?: boolean;
  /** A script's exit status. */
  status?: number;
  /** The call failed after all, with more to show than an error has room for. The first line starts with this code. */
  failed?: ErrorCode;
}

export interface Safety {
  readOnly: boolean;
  destructive: boolean;
  idempotent: boolean;
  /** Whether it can reach beyond the host, as a click on Send can. */
  openWorld: boolean;
}

export const LOOKS: Safety = { readOnly: true, destructive: false, idempotent: true, openWorld: false };
export const OPERATES: Safety = { readOnly: false, destructive: true, idempotent: false, openWorld: true };

/**
 * What a call is when it names several hosts: one that `looks` may go to all, one that `changes` only to those named,
 * one that `waits` for hosts also goes to those that are down, and one that runs `once` is not sent to each.
 */
export type FanOutKind = 'looks' | 'changes' | 'waits' | 'once';

/** For a tool that only looks in these modes. */
export function looksIn<const Mode extends string>(...modes: NoInfer<Mode>[]): (args: { mode: Mode }) => FanOutKind {
  return ({ mode }) => (modes.includes(mode) ? 'looks' : 'changes');
}

interface ToolRecord<Shape extends z.ZodRawShape> {
  name: string;
  description: string;
  safety: Safety;
  input: Shape;
  /** The parameters that are paths on the host, each with whether it means a link itself. WSL's are translated. */
  paths?(args: z.infer<z.ZodObject<Shape>>): { [Name in keyof Shape]?: 'link' | 'target' };
  /** Needed where `safety.readOnly` does not say it. It throws for a call that cannot go to several hosts. */
  fanOut?(args: z.infer<z.ZodObject<Shape>>): FanOutKind;
  /** It does work of its own before it calls the host, so a rehearsal stops at its schema. */
  unrehearsed?: boolean;
  run(args: z.infer<z.ZodObject<Shape>>, context: ToolContext): Promise<ToolOutput>;
}

export interface FanOutPlan {
  hosts: string;
  kind: Exclude<FanOutKind, 'once'>;
}

export interface Tool {
  readonly name: string;
  readonly description: string;
  readonly safety: Safety;
  inputSchema(): InputSchema;
  /** Whether a call with these arguments only looks. */
  looks(input: Record<string, unknown>): boolean;
  /** Nothing for a call that is to run once. */
  fanOut(input: Record<string, unknown>): FanOutPlan | undefined;
  run(input: Record<string, unknown>, contextFor: (host: string | undefined) => ToolContext): Promise<ToolOutput>;
}

const Routing = z.object({
  host: z.string().optional(),
});

const Shot = z.object({ shot: z.string().optional() });

/** The implicit host is in no config. An agent on loopback is this machine's too, with WSL 1 or mirrored networking. */
function isThisMachine(context: ToolContext): boolean {
  const host = context.settings.hosts.get(context.host());
  if (!host || 'local' in host) return true;
  return 'addresses' in host && host.addresses.every((address) => /^(localhost|127\.[\d.]+|::1)$/i.test(address.host));
}

async function translatePaths<Args extends Record<string, unknown>>(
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

export function defineTool<Shape extends z.ZodRawShape>(record: ToolRecord<Shape>): Tool {
  const { name, description, safety } = record;
  const own = z.object(record.input);
  let schema: InputSchema | undefined;
  const inputSchema = (): InputSchema => {
    schema ??= advertise({ ...record.input, ...Routing.shape });
    return schema;
  };
  return {
    name,
    description,
    safety,
    inputSchema,
    looks(input) {
      try {
        return safety.readOnly || record.fanOut?.(readArguments(name, inputSchema(), input)(own)) === 'looks';
      } catch {
        return false;
      }
    },
    fanOut(input) {
      if (typeof input.host !== 'string' || !isSeveral(input.host)) return undefined;
      const read = readArguments(name, inputSchema(), input);
      const kind = record.fanOut?.(read(own)) ?? (safety.readOnly ? 'looks' : 'changes');
      if (kind === 'once') return undefined;
      if (read(Shot).shot !== undefined) throw new OneHostOnly('a shot');
      return { hosts: input.host, kind };
    },
    async run(input, contextFor) {
      const read = readArguments(name, inputSchema(), input);
      const [args, context] = [read(own), contextFor(read(Routing).host)];
      if (context.rehearsal) return record.unrehearsed ? { lines: [] } : record.run(args, context);
      return record.run(record.paths ? await translatePaths(args, record.paths(args), context) : args, context);
    },
  };
}
