import { release } from 'node:os';
import type { Handlers } from '@deskwire/protocol';
import { VERSION } from '@deskwire/runtime/environment';
import { Audit } from '../guards/audit/audit.ts';
import { Trail } from '../guards/audit/audit-log.ts';
import { sessionState } from '../model/session.ts';
import { Policies } from '../guards/policy/policies.ts';
import { StopSwitch } from '../guards/stop-switch/stop-switch.ts';
import { Watch } from '../guards/watch/watch.ts';
import { type Guard, type GuardParts, guarded } from '../guards/guard.ts';
import { Holds } from '../guards/holds.ts';
import { Leases } from '../guards/leases.ts';

/** The handlers as the link may call them. */
export function withGuards(inner: Handlers, parts: GuardParts): { handlers: Handlers; stopSwitch: StopSwitch } {
  const trail = new Trail(parts);
  const stopSwitch = new StopSwitch(parts, trail);
  // The two that record come first, so that they see what the others refuse.
  const guards: Guard[] = [
    new Audit(parts, trail),
    new Watch(parts),
    new Policies(parts),
    stopSwitch,
    new Leases(parts),
    new Holds(parts),
    stopSwitch.indicator,
  ];
  const status: Handlers = {
    'host.status': (_, call) =>
      guards.reduce((known, guard) => ({ ...known, ...guard.status?.(call) }), {
        session: sessionState(parts.desktop.sessionFacts()),
        version: VERSION,
        windows: release(),
      }),
  };
  return { handlers: guarded({ ...inner, ...status }, guards), stopSwitch };
}
