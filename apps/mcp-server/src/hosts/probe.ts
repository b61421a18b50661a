// Asks many hosts for their status, so that hosts which never answer delay neither the others nor the result.
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Fault, type Result } from '@deskwire/protocol';
import pLimit from 'p-limit';
import { ToolError } from '../replies/reply.ts';
import type { HostSession } from './host-session.ts';

export type Status = Result<'host.status'>;
export type ProbeResult =
  { status: Status; ms: number; fault?: undefined } | { fault: Fault | ToolError; status?: undefined };

const AT_ONCE = 32;
const STATUS_MS = 6000;
/** A host that takes longer than this frees its slot, and may still answer. A command is slow to start. */
const TURN_MS = { address: 100, command: 1000 };
/** A host that was silent this recently is asked again, but not waited for at length. */
const SILENT_FOR_MS = 60_000;
const PATIENCE_MS = 250;

export class StatusProbe {
  private readonly limit = pLimit(AT_ONCE);

  constructor(
    private readonly tool: string,
    private readonly signal: AbortSignal,
  ) {
    setMaxListeners(0, signal);
  }

  async check(session: HostSession): Promise<ProbeResult> {
    const { lastFailure, settings } = session.host;
    if (lastFailure?.fault.reason === 'silent' && performance.now() - lastFailure.at < SILENT_FOR_MS) {
      return new Promise((resolve) => {
        const timer = setTimeout(resolve, PATIENCE_MS, { fault: lastFailure.fault });
        void this.ask(session)
          .then(resolve)
          .finally(() => clearTimeout(timer));
      });
    }
    const turnMs = TURN_MS['addresses' in settings ? 'address' : 'command'];
    return new Promise((resolve) => {
      void this.limit(() => Promise.race([this.ask(session).then(resolve), sleep(turnMs, undefined, { ref: false })]));
    });
  }

  private async ask({ host, caller }: HostSession): Promise<ProbeResult> {
    const asked = performance.now();
    try {
      const status = await caller.call(
        'host.status',
        {},
        { timeoutMs: STATUS_MS, signal: this.signal, tool: this.tool },
      );
      host.lastFailure = undefined;
      return { status, ms: performance.now() - Math.max(asked, host.upSince ?? 0) };
    } catch (error) {
      if (error instanceof ToolError) return { fault: error };
      const thrown = Fault.from(error);
      const fault =
        thrown.reason === 'timeout'
          ? new Fault('silent', { address: host.link.where, seconds: STATUS_MS / 1000 })
          : thrown;
      if (fault.reason !== 'cancelled') host.lastFailure = { fault, at: performance.now() };
      return { fault };
    }
  }
}
