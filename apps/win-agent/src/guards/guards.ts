import { release } from 'node:os';
import type { MethodName, Result } from '@deskwire/protocol';
import { VERSION } from '@deskwire/runtime/environment';
import type { CallContext, Policy } from '../model/call.ts';
import { sessionState } from '../model/desktop.ts';
import { Audit } from './audit/audit.ts';
import { AuditLog } from './audit/audit-log.ts';
import type { Guard, GuardedCall, GuardParts } from './guard.ts';
import { Holds } from './holds.ts';
import { Leases } from './leases.ts';
import { PolicyGuard } from './policy-guard.ts';
import { StopSwitch } from './stop-switch/stop-switch.ts';
import { Watch } from './watch/watch.ts';

/** All of the guards, in the order in which a call passes them. */
export class Guards {
  readonly auditLog: AuditLog;
  readonly watch: Watch;
  readonly stopSwitch: StopSwitch;
  readonly leases: Leases;
  readonly holds: Holds;
  private readonly chain: Guard[];

  /** `policyOf` gives undefined for a key that has been removed, or whose file cannot be read. */
  constructor(
    private readonly parts: GuardParts,
    policyOf: (key: string) => Policy | undefined,
  ) {
    this.auditLog = new AuditLog(parts);
    this.watch = new Watch(parts);
    this.stopSwitch = new StopSwitch(parts, this.auditLog);
    this.leases = new Leases(parts);
    this.holds = new Holds(parts);
    // The audit log and the watch come first, so that they also record the calls that the others refuse.
    this.chain = [
      new Audit(parts, this.auditLog),
      this.watch,
      new PolicyGuard(policyOf),
      this.stopSwitch,
      this.leases,
      this.holds,
      this.stopSwitch.indicator,
    ];
  }

  async pass<M extends MethodName>(
    call: GuardedCall<M>,
    handle: () => Promise<Result<M>>,
    from = 0,
  ): Promise<Result<M>> {
    const guard = this.chain[from];
    return guard ? guard.gate(call, () => this.pass(call, handle, from + 1)) : handle();
  }

  status(call: Pick<CallContext, 'client' | 'key'>): Result<'host.status'> {
    const session = sessionState(this.parts.desktop.sessionFacts());
    const own = { session, version: VERSION, windows: release() };
    return this.chain.reduce((known, guard) => ({ ...known, ...guard.status?.(call) }), own);
  }
}
