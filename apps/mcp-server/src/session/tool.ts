// All that the server knows about a tool. Batch, flows, profiles, recording and fan-out read these traits, and never ask
// for a tool's name. Built-in tools are made by `defineTool`, and those of profiles and plugins declare the same traits.
import type { ToolOutput } from '../replies/reply.ts';
import type { Verdict } from '../replies/verdict.ts';
import type { StepContext } from './context.ts';
import type { RecordingTraits } from './recording.ts';

/** Arguments as a client or a flow wrote them, before they have been validated. */
export type Fields = Record<string, unknown>;

export interface Property {
  type?: string;
  items?: Property;
  enum?: unknown[];
  description?: string;
  default?: unknown;
  minimum?: number;
  maximum?: number;
  maxLength?: number;
  minItems?: number;
  maxItems?: number;
}

export interface InputSchema {
  type: 'object';
  properties: Record<string, Property>;
  required?: string[];
  additionalProperties: false;
}

export interface Safety {
  readOnly: boolean;
  destructive: boolean;
  idempotent: boolean;
  /** Whether it can reach beyond the host, as a click on Send can. */
  openWorld: boolean;
}

/**
 * How a call is treated when it names several hosts. One that `reads` may go to all of them, and one that `writes` only
 * to those that are named. One that `waits` for hosts also goes to those that are down. One that runs `once` needs no host.
 */
export type FanOutKind = 'reads' | 'writes' | 'waits' | 'once';

export interface FanOutPlan {
  hosts: string;
  kind: Exclude<FanOutKind, 'once'>;
}

/** What a flow offers to a step whose arguments leave something out. */
export interface FlowDefaults {
  window: string | undefined;
  /** Whether an earlier step has set the working window, which is where keys go. */
  hasWorkingWindow: boolean;
  /** How long the flow lets this step wait. */
  timeoutMs: number;
  /** The step's own `timeout`, if it has one. */
  ownTimeoutMs: number | undefined;
  /** Whether the step checks or saves what the tool reads. */
  usesValue: boolean;
}

/** How a tool behaves as a step of a Batch, a flow or a profile's tool. */
export interface StepTraits {
  allowed: boolean;
  /** Whether it runs steps of its own. Those may use any tool, and its reply may be any text. */
  composite: boolean;
  /** Is false for a tool that does work before it first calls the host. Its rehearsal only validates the arguments. */
  rehearsable: boolean;
  /** The parameters that take any text, so that a profile's step can be rehearsed before their values are known. */
  freeText: readonly string[];
  /** The parameter that holds a script. A flow passes values to it as variables, and never pastes them into its text. */
  script: string | undefined;
  /** Whether a call that the agent refused before any input went out may be tried again. */
  retriable(args: Fields): boolean;
  /** What the call waits for, for as many seconds as its `timeout` argument says. */
  waitsFor(args: Fields): 'desktop' | 'host' | undefined;
  /** The arguments that name a window. A flow leaves a dialog that they name to the step, and runs no handler for it. */
  windows(args: Fields): unknown[];
  /** Whether the run has a working window after a call that worked. Returns undefined when the call leaves that as it was. */
  setsWindow(args: Fields, verdict: Verdict | undefined): boolean | undefined;
  /** The file on the server that the call reads or writes. */
  localFile(args: Fields): { path: unknown; written: boolean } | undefined;
  /** Returns the arguments with the flow's window and timeouts filled in. */
  withDefaults(args: Fields, flow: FlowDefaults): Fields;
}

export interface Tool {
  readonly name: string;
  readonly description: string;
  /** Only built-in tools take selectors in a flow, and have a method in the typed client. */
  readonly builtIn: boolean;
  readonly safety: Safety;
  /** Is true for a tool whose `host` argument is its own to interpret, and does not route the call. */
  readonly ownsHost: boolean;
  readonly step: StepTraits;
  readonly recording: RecordingTraits;
  inputSchema(): InputSchema;
  /** The secret values that the tool brings itself, as a profile's tool does from the environment. */
  secrets(): string[];
  isReadOnly(input: Fields): boolean;
  /** Returns undefined when the call names at most one host, or needs none, so that it runs only once. */
  fanOut(input: Fields): FanOutPlan | undefined;
  run(input: Fields, contextFor: (host: string | undefined) => StepContext): Promise<ToolOutput>;
}

/** Steps and settings ignore the case of a tool's name. */
export function findTool<T extends { name: string }>(all: readonly T[], name: string): T | undefined {
  return all.find((tool) => tool.name.toLowerCase() === name.trim().toLowerCase());
}

/** MCP also allows dots and 128 characters, but the APIs of models refuse a whole list over one such name. */
export const TOOL_NAME = /^[A-Za-z][\w-]{0,63}$/;
