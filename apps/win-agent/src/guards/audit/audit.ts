// A change is written down before it starts, so none goes unrecorded, whether the disk fills or the agent is killed.
import { createHash } from 'node:crypto';
import type { Call, Handlers, MethodName } from '@deskwire/protocol';
import { Fault } from '@deskwire/protocol/model';
import { neverStarted } from '../../desktop/queue.ts';
import { changesHost, type Gate, type Guard, type GuardParts } from '../guard.ts';
import { readAudit } from './read.ts';
import { targetOf } from './targets.ts';
import { type Happening, newEntryId, Trail } from './audit-log.ts';

/** Calls that only keep something else going. Their successes are left out. */
const ROUTINE = /^((host|agent)\.status|lease\.renew|watch\.mark|hold\.\w+|transfer\.(read|write|seek|digest|close))$/;
const REPEAT_MS = 60_000;
const MOST_REMEMBERED = 1000;

/** A client's name may be its MCP session's id, which is a secret. */
function fingerprint({ client }: Call): string {
  return createHash('sha256').update(client).digest('hex').slice(0, 8);
}

export class Audit implements Guard {
  private readonly lastLogged = new Map<string, number>();
  /** Each client's latest change that is still being written down. */
  private readonly announcing = new Map<string, Promise<void>>();

  readonly handlers: Handlers = {
    'audit.read': async (params, { signal }) => readAudit(await this.trail.files(), params, signal),
  };

  readonly gate: Gate = async (method, params, call, next) => {
    const { clock } = this.parts;
    const began = clock.now();
    let id: string | undefined;
    const entry = (outcome: string, target = targetOf(method, params)): Happening => {
      const { key, who, tool } = call;
      return { id, key, client: fingerprint(call), who, tool, method, target, outcome };
    };
    const took = (): number => Math.round(clock.now() - began);
    if (changesHost(method) && !ROUTINE.test(method)) {
      id = newEntryId();
      await this.announce(entry('started'), call);
    } else if (!method.startsWith('control.') && this.announcing.has(call.client)) {
      // Otherwise a look, or a release, would overtake the change that its client sent first.
      await this.announcing.get(call.client)?.catch(() => undefined);
    }
    try {
      const result = await next(call);
      if (this.isNews(method, call))
        void this.trail.record({ ...entry('ok', targetOf(method, params, result)), ms: took() });
      return result;
    } catch (error) {
      // A fault's facts may quote what was typed, so only its name is kept.
      const { code, reason } = Fault.from(error);
      if (this.isNews(method, call, reason)) void this.trail.record({ ...entry(code), reason, ms: took() });
      throw error;
    }
  };

  constructor(
    private readonly parts: GuardParts,
    private readonly trail: Trail,
  ) {}

  private announce(entry: Happening, { client, signal }: Call): Promise<void> {
    const written = this.write(entry, signal).finally(() => {
      if (this.announcing.get(client) === written) this.announcing.delete(client);
    });
    this.announcing.set(client, written);
    return written;
  }

  private write(entry: Happening, signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      if (signal.aborted) return reject(neverStarted(signal));
      const giveUp = (): void => {
        const fault = neverStarted(signal);
        void this.trail.record({ ...entry, outcome: fault.code, reason: fault.reason });
        reject(fault);
      };
      signal.addEventListener('abort', giveUp);
      void this.trail.record(entry).then((detail) => {
        signal.removeEventListener('abort', giveUp);
        return detail === undefined ? resolve() : reject(new Fault('unrecorded', { file: this.trail.file, detail }));
      });
    });
  }

  /** What a program repeats by itself is logged once a minute for each client. */
  private isNews(method: MethodName, { client }: Call, failure?: string): boolean {
    const routine = ROUTINE.test(method);
    if (routine && !failure) return false;
    if (!routine && !/^(watch|audit)\./.test(method) && !(failure && method === 'lease.acquire')) return true;
    const [kind, now] = [`${client} ${method} ${failure}`, this.parts.clock.now()];
    if (now - (this.lastLogged.get(kind) ?? -Infinity) < REPEAT_MS) return false;
    if (this.lastLogged.size >= MOST_REMEMBERED) this.lastLogged.clear();
    this.lastLogged.set(kind, now);
    return true;
  }
}
