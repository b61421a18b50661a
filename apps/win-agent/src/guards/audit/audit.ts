// A change is written down before it starts, so none goes unrecorded, whether the disk fills or the agent is killed.
import { createHash } from 'node:crypto';
import type { Call, MethodName, Result } from '@deskwire/protocol';
import { Fault } from '@deskwire/protocol/model';
import { neverStarted } from '../../desktop/queue.ts';
import type { CallContext } from '../../model/call.ts';
import { type AuditLevel, changesHost, type Gate, type Guard, type GuardedCall, type GuardParts } from '../guard.ts';
import { type AuditEvent, type AuditLog, newEntryId } from './audit-log.ts';

const REPEAT_MS = 60_000;
const MOST_REMEMBERED = 1000;

/** A client's name may be its MCP session's id, which is a secret. */
function fingerprint({ client }: Call): string {
  return createHash('sha256').update(client).digest('hex').slice(0, 8);
}

export function auditTarget<M extends MethodName>(
  { traits, params }: Pick<GuardedCall<M>, 'traits' | 'params'>,
  result?: Result<M>,
): string | undefined {
  return traits.auditTarget(params, result).filter(Boolean).join(' ') || undefined;
}

export class Audit implements Guard {
  private readonly lastLogged = new Map<string, number>();
  /** For each client, the pending write of its latest `started` line. */
  private readonly announcing = new Map<string, Promise<void>>();

  readonly gate: Gate = async (call, next) => {
    const { method, traits } = call;
    const { clock } = this.parts;
    const began = clock.now();
    let id: string | undefined;
    const entry = (outcome: string, target = auditTarget(call)): AuditEvent => {
      const { key, who, tool } = call;
      return { id, key, client: fingerprint(call), who, tool, method, target, outcome };
    };
    const took = (): number => Math.round(clock.now() - began);
    if (changesHost(traits) && traits.audit.successes === 'each') {
      id = newEntryId();
      await this.announce(entry('started'), call);
    } else if (traits.changes !== 'pause' && this.announcing.has(call.client)) {
      // Without this wait, a read or a release would overtake the change that its client sent first.
      await this.announcing.get(call.client)?.catch(() => undefined);
    }
    try {
      const result = await next();
      if (this.shouldLog(call, traits.audit.successes))
        void this.auditLog.record({ ...entry('ok', auditTarget(call, result)), ms: took() });
      return result;
    } catch (error) {
      // A fault's facts may quote what was typed, so only its name is kept.
      const { code, reason } = Fault.from(error);
      if (this.shouldLog(call, traits.audit.failures, reason))
        void this.auditLog.record({ ...entry(code), reason, ms: took() });
      throw error;
    }
  };

  constructor(
    private readonly parts: GuardParts,
    private readonly auditLog: AuditLog,
  ) {}

  private announce(entry: AuditEvent, { client, signal }: Call): Promise<void> {
    const written = this.write(entry, signal).finally(() => {
      if (this.announcing.get(client) === written) this.announcing.delete(client);
    });
    this.announcing.set(client, written);
    return written;
  }

  private write(entry: AuditEvent, signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      if (signal.aborted) return reject(neverStarted(signal));
      const giveUp = (): void => {
        const fault = neverStarted(signal);
        void this.auditLog.record({ ...entry, outcome: fault.code, reason: fault.reason });
        reject(fault);
      };
      signal.addEventListener('abort', giveUp);
      void this.auditLog.record(entry).then((detail) => {
        signal.removeEventListener('abort', giveUp);
        return detail === undefined ? resolve() : reject(new Fault('unrecorded', { file: this.auditLog.file, detail }));
      });
    });
  }

  private shouldLog({ client, method }: CallContext, level: AuditLevel['successes'], failure?: string): boolean {
    if (level !== 'sampled') return level === 'each';
    const [kind, now] = [`${client} ${method} ${failure}`, this.parts.clock.now()];
    if (now - (this.lastLogged.get(kind) ?? -Infinity) < REPEAT_MS) return false;
    if (this.lastLogged.size >= MOST_REMEMBERED) this.lastLogged.clear();
    this.lastLogged.set(kind, now);
    return true;
  }
}
