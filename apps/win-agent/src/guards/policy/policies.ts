import type { Call } from '@deskwire/protocol';
import { ACTING_TOOLS, Fault } from '@deskwire/protocol/model';
import { policyInForce } from '../../service/key-store.ts';
import type { Gate, Guard, GuardParts } from '../guard.ts';
import { barFromHolding, keepHandsOff } from '../hands-off.ts';
import { attachPolicy } from './policy.ts';
import { refusal } from './rules.ts';

/** Refuses what a key's tools do not need. Folders and hidden programs go with the call, to where they can be judged. */
export class Policies implements Guard {
  readonly gate: Gate = async (method, params, call, next) => {
    const { home } = this.parts;
    const { key } = call;
    const admitted = policyInForce(home, key);
    if (!admitted) {
      if (method === 'host.status') return next(call);
      throw new Fault('policyUnknown', { key });
    }
    const fault = refusal(key, admitted, method, params);
    if (fault) throw fault;
    if (admitted.view_only) keepHandsOff(call);
    if (admitted.tools?.some((tool) => ACTING_TOOLS.some((acts) => acts === tool)) === false) barFromHolding(call);
    let known = admitted;
    attachPolicy(call, () => (known = policyInForce(home, key) ?? known));
    return next(call);
  };

  constructor(private readonly parts: GuardParts) {}

  status({ key }: Call): { viewOnly?: boolean } {
    return policyInForce(this.parts.home, key)?.view_only ? { viewOnly: true } : {};
  }
}
