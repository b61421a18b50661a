// The routes for load balancers and Prometheus. No label holds a host, a client or anything that a caller chose.
import { VERSION } from '@deskwire/runtime/environment';
import type { RequestHandler } from 'express';
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { Hosts } from '../../hosts/hosts.ts';
import type { CallRecord } from '../../session/session.ts';

const SECONDS = [0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 30, 120];

let processMetrics: Registry | undefined;

/** The default metrics' observers cannot be stopped, so all servers in a process share one set. */
function ofProcess(): Registry {
  if (!processMetrics) {
    processMetrics = new Registry();
    // Sampling the event loop a hundred times a second would be all that an idle server does.
    collectDefaultMetrics({ register: processMetrics, eventLoopMonitoringPrecision: 200 });
  }
  return processMetrics;
}

/** The check ignores the hosts, or one dead host would fail every server and leave the load balancer with none. */
export const health: RequestHandler = (_request, response) => void response.json({ status: 'ok' });

export function metrics(
  hosts: Hosts,
  sessions: () => number,
): { serve: RequestHandler; record(call: CallRecord): void } {
  const registry = Registry.merge([ofProcess()]);
  const registers = [registry];
  const gauge = (name: string, help: string, ...labelNames: string[]): Gauge =>
    new Gauge({ name: `deskwire_${name}`, help, labelNames, registers });
  const calls = new Counter({
    name: 'deskwire_tool_calls_total',
    help: 'Tool calls that have ended, by "ok" or their error code.',
    labelNames: ['tool', 'outcome'],
    registers,
  });
  const durations = new Histogram({
    name: 'deskwire_tool_call_duration_seconds',
    help: 'How long tool calls took.',
    labelNames: ['tool'],
    buckets: SECONDS,
    registers,
  });
  const links = gauge('hosts', 'Configured hosts, by the state of their link.', 'state');
  const leases = gauge('leases', 'Leases that this server is renewing.');
  const clients = gauge('sessions', 'MCP sessions, or without sessions the credentials in use.');
  const config = gauge('config_ok', "0 while the config's last change cannot be used.");
  gauge('build_info', 'The version of this server.', 'version').set({ version: VERSION }, 1);

  const serve: RequestHandler = async (_request, response) => {
    const all = hosts.all();
    const states = all.map(({ upSince, lastFailure }) =>
      upSince === undefined ? (lastFailure ? 'unreachable' : 'idle') : 'connected',
    );
    for (const state of ['connected', 'unreachable', 'idle'])
      links.set({ state }, states.filter((other) => other === state).length);
    leases.set(all.reduce((sum, host) => sum + host.leases, 0));
    clients.set(sessions());
    config.set(hosts.problem === undefined ? 1 : 0);
    response.setHeader('content-type', registry.contentType).end(await registry.metrics());
  };

  return {
    serve,
    record({ tool = 'unknown', code, ms }) {
      calls.inc({ tool, outcome: code ?? 'ok' });
      durations.observe({ tool }, ms / 1000);
    },
  };
}
