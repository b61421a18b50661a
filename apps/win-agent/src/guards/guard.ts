// What stands between the link and the handlers. Every call passes each guard's gate in turn.
import type { Call, Handlers, MethodName, Params, Result } from '@deskwire/protocol';
import { isMethod, schemas } from '@deskwire/protocol/model';
import type { Log } from '@deskwire/runtime/log';
import type { Clock } from '../model/clock.ts';
import type { Desktop } from '../model/desktop.ts';
import type { Camera } from '../desktop/capture/camera.ts';

/** It throws to refuse. The call that it passes on may be another, as one with a signal of its own is. */
export type Gate = <M extends MethodName>(
  method: M,
  params: Params<M>,
  call: Call,
  next: (call: Call) => Promise<Result<M>>,
) => Promise<Result<M>>;

export interface Guard {
  gate: Gate;
  /** Its own methods, which pass every gate as the others do. */
  handlers?: Handlers;
  status?(call: Call): Partial<Result<'host.status'>>;
}

export interface GuardParts {
  home: Home;
  log: Log;
  clock: Clock;
  desktop: Desktop;
  /** Without one, pictures for watchers are made in this process. */
  camera?: Pick<Camera, 'next'>;
}

/** Whether a method can change the machine, as opposed to looking at it or saying who may use it. */
export function changesHost(method: MethodName): boolean {
  if (/^(lease|control)\./.test(method)) return false;
  // A chunk may be sent twice, but it is still written.
  return schemas[method].mutating || method === 'transfer.write';
}

/** The first guard is the outermost. */
export function guarded(inner: Handlers, guards: readonly Guard[]): Handlers {
  const all: Handlers = Object.assign({}, inner, ...guards.map(({ handlers }) => handlers));
  const result: Handlers = {};
  // oxlint-disable-next-line typescript/no-unnecessary-type-parameters -- it pairs the handler with its parameters
  function wrap<M extends MethodName>(method: M): void {
    const handler: Handlers[M] = all[method];
    if (!handler) return;
    const from = async (index: number, params: Params<M>, call: Call): Promise<Result<M>> => {
      const guard = guards[index];
      return guard ? guard.gate(method, params, call, (next) => from(index + 1, params, next)) : handler(params, call);
    };
    Object.assign(result, { [method]: (params: Params<M>, call: Call) => from(0, params, call) });
  }
  Object.keys(all).filter(isMethod).forEach(wrap);
  return result;
}

/** The folder with an agent's keys, settings and logs. */
export interface Home {
  folder: string;
  /** Writes a file that holds secrets. */
  write(file: string, content: string): void;
}
