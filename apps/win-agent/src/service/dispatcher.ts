// Turns the method records into the link's handlers. Each call passes the guards, and then runs where its record says.
import type { Call, Handlers, Params, Result } from '@deskwire/protocol';
import type { GuardedCall } from '../guards/guard.ts';
import { isServed, METHODS } from '../methods/index.ts';
import type { Agent, Method, Methods, ServedMethod, Worker } from '../methods/method.ts';
import type { CallContext } from '../model/call.ts';

export interface Workers {
  run<M extends ServedMethod>(worker: Worker, call: CallContext<M>): Promise<Result<M>>;
}

export function callContext<M extends ServedMethod>(
  method: M,
  params: Params<M>,
  call: Call,
  traits: Method<M>,
): GuardedCall<M> {
  const controller = new AbortController();
  return {
    ...call,
    method,
    params,
    traits,
    signal: AbortSignal.any([call.signal, controller.signal]),
    abort: (reason) => controller.abort(reason),
    policy: () => ({}),
    readOnly: false,
    mayHold: true,
  };
}

export function createDispatcher(agent: Agent, workers: Workers, methods: Methods<ServedMethod> = METHODS): Handlers {
  async function dispatch<M extends ServedMethod>(name: M, params: Params<M>, received: Call): Promise<Result<M>> {
    const method: Method<M> = methods[name];
    const call = callContext(name, params, received, method);
    try {
      return await agent.guards.pass(call, async () =>
        method.runsIn === 'agent' || method.runsIn === 'desktop'
          ? method.run(call, agent)
          : workers.run(method.runsIn, call),
      );
    } finally {
      received.workingWindows = call.workingWindows;
    }
  }
  const names = Object.keys(methods).filter(isServed);
  return Object.fromEntries(names.map((name) => [name, dispatch.bind(undefined, name)]));
}
