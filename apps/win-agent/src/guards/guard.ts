// The guards stand between the link and the methods. They know a method only by the traits in its record.
import type { ControlInfo, MethodName, Params, Result, ToolName, WatchEntry, WindowInfo } from '@deskwire/protocol';
import type { Log } from '@deskwire/runtime/log';
import type { CallContext } from '../model/call.ts';
import type { Clock } from '../model/clock.ts';
import type { Desktop } from '../model/desktop.ts';

/** What a key's policy must allow. A list of tools means any one of them. */
export type Right =
  | readonly ToolName[]
  /** Every link has this right, even one whose key's policy cannot be read. */
  | 'anyLink'
  | 'anyKey'
  | 'notViewOnly'
  | 'allTools'
  | 'allToolsAndWindows';

/** How many of a method's calls the audit log records. `sampled` is once a minute for each client. */
export interface AuditLevel {
  successes: 'each' | 'sampled' | 'none';
  failures: 'each' | 'sampled';
}

/** All that the wall may show of a call, beside its name. */
export interface Subject {
  action?: string;
  characters?: number;
  path?: string;
  window?: WindowInfo;
  control?: ControlInfo;
}

export type CallOutcome = Pick<WatchEntry, 'outcome' | 'code' | 'detail' | 'status'>;

/** The result is undefined while the call runs, and when it has failed. */
export type Describe<M extends MethodName, T> = (params: Params<M>, result: Result<M> | undefined) => T;

export interface MethodTraits<M extends MethodName> {
  /** The right depends only on the parameters, since the agent cannot trust the tool name that the server sends. */
  needs: Right | ((params: Params<M>) => Right);
  /** Changes to the desktop or the system are blocked by leases and the stop switch. Holds block only the desktop. */
  changes: 'nothing' | 'desktop' | 'system' | 'lease' | 'pause';
  /** Whether a call counts as using the host, which extends its client's lease. */
  renewsLease: boolean;
  audit: AuditLevel;
  /** The words of the audit log's `target`. They must hold nothing that was typed, and so no window's title. */
  auditTarget: Describe<M, (string | false | undefined)[]>;
  /**
   * `work` is listed and marks the host as in use. A `lookup` is listed until the next call of its step replaces it. A
   * `piece` of a longer job is listed only if it fails, and `administration` is listed but is no work.
   */
  wall: 'work' | 'lookup' | 'piece' | 'administration' | 'hidden';
  wallSubject: Describe<M, Subject>;
  /** Present for a method whose result can report a failure. */
  wallOutcome?: (result: Result<M>) => CallOutcome;
}

export interface GuardedCall<M extends MethodName> extends CallContext<M> {
  readonly traits: MethodTraits<M>;
}

/** A gate is middleware: it calls `next` to let the call through, or throws to refuse it. */
export type Gate = <M extends MethodName>(call: GuardedCall<M>, next: () => Promise<Result<M>>) => Promise<Result<M>>;

export interface Guard {
  gate: Gate;
  /** Returns this guard's part of the answer to `host.status`. */
  status?(call: Pick<CallContext, 'client' | 'key'>): Partial<Result<'host.status'>>;
}

/** The folder with an agent's keys, settings and logs, which DESKWIRE_HOME can name. */
export interface AgentHome {
  folder: string;
  /** Writes a file that holds secrets. */
  write(file: string, content: string): void;
}

export interface GuardParts {
  home: AgentHome;
  log: Log;
  clock: Clock;
  desktop: Desktop;
}

export function changesHost({ changes }: Pick<MethodTraits<MethodName>, 'changes'>): boolean {
  return changes === 'desktop' || changes === 'system';
}
