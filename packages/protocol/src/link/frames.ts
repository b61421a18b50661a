import { z } from 'zod';
import { Bytes } from '../model/capture.ts';
import { Effects, WindowInfo } from '../model/desktop.ts';
import { WireFault } from '../model/faults.ts';
import { LIMITS } from './limits.ts';

/**
 * Every protocol version that this build speaks. Raise it whenever a peer of the last release would misread a call.
 * `hello` and `welcome` never lose a field, so that any two releases can tell each other that they do not match.
 */
export const VERSIONS: readonly number[] = [2];

const id = z.string().min(1).max(64);
const client = z.string().max(64);
const names = z.array(z.string().max(64)).max(512);
const versions = z.array(z.int()).max(64);
const software = z.string().max(128);

/** The windows a client is working in. The server hands it back with each call, in case the agent has restarted. */
export const WorkingWindows = z.array(WindowInfo).max(16);
export type WorkingWindows = z.infer<typeof WorkingWindows>;

/** Marks a call as a step of a Batch, a flow or a profile's tool. Runs inside a run share the outermost one's `id`. */
export const StepOf = z.object({
  id,
  /** A flow is responsible only for its own values, so those that an earlier flow verified are forgotten. */
  flow: z.boolean(),
  /** The names or automation ids of the controls whose verified values may have changed. `*` stands for all. */
  accept: z.array(z.string().max(2000)).max(200).optional(),
  /** Marks a read that the run makes for itself. It neither changes the working window nor names a dialog. */
  aside: z.boolean().optional(),
});
export type StepOf = z.infer<typeof StepOf>;

export const MAX_REPORTED = 32;

const Progress = z.object({ done: z.number(), total: z.number().optional(), message: z.string().optional() });
export type Progress = z.infer<typeof Progress>;

/** Where a server runs, so that the agent does not end the processes that its link depends on. */
const ServerProcess = z.object({ windowsMachine: z.string().max(255).optional(), pid: z.int(), wsl: z.boolean() });
export type ServerProcess = z.infer<typeof ServerProcess>;

const frames = [
  z.object({ t: z.literal('hello'), versions, software, capabilities: names, origin: ServerProcess.optional() }),
  /** No `version` means that the two sides have none in common. */
  z.object({
    t: z.literal('welcome'),
    version: z.int().optional(),
    versions,
    software,
    capabilities: names,
    clock: z.number(),
  }),
  z.object({ t: z.literal('ping'), sent: z.number() }),
  z.object({ t: z.literal('pong'), sent: z.number(), clock: z.number() }),
  z.object({
    t: z.literal('call'),
    id,
    client,
    method: z.string().max(64),
    params: z.unknown(),
    timeoutMs: z.number().max(LIMITS.callMs),
    /** The same deadline on the agent's clock, so that time spent on a stalled link counts. */
    deadline: z.number(),
    /** The server supplies these two for people to read. The agent decides nothing by them. */
    tool: z.string().max(64).optional(),
    who: z.string().max(128).optional(),
    /** The lease under which the call is made. The call changes nothing once that lease has ended. */
    lease: id.optional(),
    /** The hold on the desktop that the call takes, or is made under. */
    hold: id.optional(),
    run: StepOf.optional(),
    /** Identifies the tool call, or the step with all of its attempts, that this call belongs to. `watch.mark` refers to it. */
    step: id.optional(),
    /** The windows whose opening was streamed as a late effect, and has since been put in a reply. */
    reportedWindows: z.array(z.number()).max(MAX_REPORTED).optional(),
    workingWindows: WorkingWindows.optional(),
  }),
  z.object({ t: z.literal('cancel'), id }),
  z.object({ t: z.literal('recall'), id }),
  z.object({ t: z.literal('progress'), id, progress: Progress }),
  z.object({ t: z.literal('chunk'), id, bytes: Bytes }),
  z.object({
    t: z.literal('reply'),
    id,
    result: z.record(z.string(), z.unknown()).optional(),
    fault: WireFault.optional(),
    workingWindows: WorkingWindows.optional(),
  }),
  z.object({ t: z.literal('effects'), client, effects: Effects }),
] as const;

const Frame = z.discriminatedUnion('t', frames);
export type Frame = z.infer<typeof Frame>;
export type FrameOf<T extends Frame['t']> = Extract<Frame, { t: T }>;

const Tagged = z.object({ t: z.string() });
const knownTags = new Set<string>(frames.map((frame) => frame.shape.t.value));

/** Throws on a malformed frame. A kind of frame that only a newer peer knows gives `undefined`. */
export function validateFrame(value: unknown): Frame | undefined {
  return knownTags.has(Tagged.parse(value).t) ? Frame.parse(value) : undefined;
}
