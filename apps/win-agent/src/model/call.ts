import type { Call, Fault, MethodName, Params, ToolName } from '@deskwire/protocol';

/** What one key may do, under the names that agent-keys.toml uses. A limit that is left out is no limit. */
export interface Policy {
  view_only?: boolean | undefined;
  tools?: ToolName[] | undefined;
  folders?: string[] | undefined;
  hidden_programs?: string[] | undefined;
}

/** One call on its way through the agent. The guards and the method's handler all get this same object. */
export interface CallContext<M extends MethodName = MethodName> extends Call {
  readonly method: M;
  readonly params: Params<M>;
  /** Ends the call early, as the stop switch does. */
  abort(reason: Fault): void;
  /** Returns the key's policy as it is now, so a call that lasts should ask again. */
  policy(): Policy;
  /** True when the client may change nothing now, so the call may not even scroll a virtualised list to read its rows. */
  readOnly: boolean;
  /** False when the key has no tool that acts on the desktop, and so may not keep others from it. */
  mayHold: boolean;
}

export function hiddenPrograms(call: Pick<CallContext, 'policy'>): readonly string[] {
  return call.policy().hidden_programs ?? [];
}
