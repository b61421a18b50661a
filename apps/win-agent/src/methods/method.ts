// The record of one method: the traits that the guards read, and where and how it runs.
import type { ActionName, MethodName, methods, Params, Result } from '@deskwire/protocol';
import type { Action, TaskResult } from '../desktop/action.ts';
import type { InputServices } from '../desktop/actions/interaction.ts';
import type { Camera } from '../desktop/capture/camera.ts';
import type { Coordinator } from '../desktop/coordinator.ts';
import type { Launcher } from '../desktop/launch/launcher.ts';
import type { AuditLevel, MethodTraits } from '../guards/guard.ts';
import type { Guards } from '../guards/guards.ts';
import type { CallContext } from '../model/call.ts';
import type { Native } from '../native/load.ts';
import type { SystemJob } from '../system/job.ts';
import type { Transfers } from '../system/transfers.ts';

/** A pairing code's link may call only that one method, which `service/pairing-codes.ts` answers. */
export type ServedMethod = Exclude<MethodName, 'pairing.redeem'>;

/** Each kind of system work has a process of its own, so that a dead share or a frozen clipboard owner costs no other. */
export type Worker = 'shell' | 'files' | 'state' | 'clipboard' | 'doctor';

/** What a method has at hand in the agent's own process. */
export interface Agent {
  desktop: Coordinator;
  guards: Guards;
  camera: Pick<Camera, 'next'>;
  transfers: Transfers;
  native: Pick<Native, 'getRegistryValue'>;
  status(): Result<'agent.status'>;
}

/** What a task has at hand in the desktop process. */
export interface TaskServices extends InputServices {
  launcher: Launcher;
}

type Awaitable<T> = T | Promise<T>;

type Placement<M extends MethodName> =
  /** Work that never blocks runs in the agent's own process. */
  | { runsIn: 'agent'; run(call: CallContext<M>, agent: Agent): Awaitable<Result<M>> }
  /** `run` queues the call in the agent, and `task` is then done in the desktop process. */
  | {
      runsIn: 'desktop';
      run(call: CallContext<M>, agent: Agent): Promise<Result<M>>;
      task(action: Action, params: Params<M>, services: TaskServices): Promise<TaskResult<M>>;
    }
  | { runsIn: Worker; job(params: Params<M>, job: SystemJob): Awaitable<Result<M>> };

export type Method<M extends MethodName> = MethodTraits<M> & Placement<M>;

/** A method that the protocol says changes something cannot be declared unfenced. */
type Fenced<M extends MethodName> = M extends ActionName
  ? { changes: 'desktop' }
  : (typeof methods)[M]['mutating'] extends true
    ? { changes: Exclude<MethodTraits<M>['changes'], 'nothing'> }
    : unknown;

export type Methods<Names extends MethodName> = { [M in Names]: Method<M> & Fenced<M> };

export const EVERY_CALL: AuditLevel = { successes: 'each', failures: 'each' };
/** The audit level of calls that only keep something else going. */
export const FAILURES_ONLY: AuditLevel = { successes: 'none', failures: 'sampled' };
/** The audit level of calls that a program repeats by itself. */
export const SAMPLED: AuditLevel = { successes: 'sampled', failures: 'sampled' };

/** The traits of most methods, which a client calls in order to get something done. */
export const WORK = { renewsLease: true, audit: EVERY_CALL, wall: 'work' } as const;
export const ACTION = { ...WORK, changes: 'desktop', runsIn: 'desktop' } as const;

/** The audit log and the wall show only the method's name. */
export const NAME_ONLY = { auditTarget: (): [] => [], wallSubject: (): Record<string, never> => ({}) };
