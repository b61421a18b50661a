// The usual values of a tool's traits. A tool's record starts from one of these and says where it differs.
import type { Drafters, RecordingTraits } from '../session/recording.ts';
import type { FanOutKind, Fields, FlowDefaults, Safety, StepTraits } from '../session/tool.ts';

export const READ_ONLY: Safety = { readOnly: true, destructive: false, idempotent: true, openWorld: false };
export const OPERATES: Safety = { readOnly: false, destructive: true, idempotent: false, openWorld: true };

/** For a tool that only reads in these modes, and writes in the others. */
export function readsIn<const Mode extends string>(...modes: NoInfer<Mode>[]): (args: { mode: Mode }) => FanOutKind {
  return ({ mode }) => (modes.includes(mode) ? 'reads' : 'writes');
}

export const NOT_RECORDED: RecordingTraits = { keeps: () => false, drafters: undefined };

/** Records the calls that change something. */
export function recordChanges(drafters: Drafters = {}): RecordingTraits {
  return { keeps: (_, isReadOnly) => !isReadOnly, drafters };
}

/** The calls of a profile's or a plugin's tool cannot be steps of a saved flow, which must run without that file. */
export const LEFT_OUT: RecordingTraits = { ...recordChanges(), drafters: undefined };

/** For a tool that has nothing to do with windows. */
export const PLAIN_STEP: StepTraits = {
  allowed: true,
  composite: false,
  rehearsable: true,
  freeText: ['text', 'content', 'window'],
  script: undefined,
  retriable: () => true,
  waitsFor: () => undefined,
  windows: (args) => [args.window, args.window_name],
  setsWindow: () => undefined,
  localFile: () => undefined,
  withDefaults: (args) => args,
};

/** For a tool that works in a window, which then becomes the working window. */
export const WINDOW_STEP: StepTraits = { ...PLAIN_STEP, setsWindow: () => true };

/** For a tool that runs other tools. It may have acted before it failed, so it is never tried again. */
export const COMPOSITE_STEP: StepTraits = { ...PLAIN_STEP, composite: true, retriable: () => false };

/** An empty text counts as an argument that was left out. */
export function textArgument(args: Fields, name: string): string | undefined {
  const value = args[name];
  return typeof value === 'string' && value !== '' ? value : undefined;
}

/** Passes the flow's window as the argument `name`, unless the step gives that argument itself. */
export function inFlowWindow(args: Fields, { window }: FlowDefaults, name = 'window'): Fields {
  return textArgument(args, name) === undefined ? { ...args, [name]: window } : args;
}

/** For a tool that reads controls. A target has already been looked up in the flow's window. */
export const READING_STEP: StepTraits = {
  ...WINDOW_STEP,
  withDefaults: (args, flow) => ('target' in args ? args : inFlowWindow(args, flow)),
};
