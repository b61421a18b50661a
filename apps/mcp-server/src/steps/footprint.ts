// What a call and its steps have done on their host, gathered from the link's own requests, results and faults.
import {
  type ErrorCode,
  type Fault,
  isAction,
  type MethodName,
  type Params,
  type Result,
  schemas,
  type ValueChange,
} from '@deskwire/protocol';

export type Answered = { [M in MethodName]: { method: M; params: Params<M>; result: Result<M> } }[MethodName];

export function isAnswered(call: { method: MethodName; params: unknown; result: unknown }): call is Answered {
  return call.result !== undefined;
}

/** After these nobody knows how far a call got. */
const CUT_OFF: readonly ErrorCode[] = ['OutcomeUnknown', 'Cancelled', 'InternalError'];
/** A call that is no action on the desktop does not count what it has done, but these come before it does anything. */
const REFUSALS: readonly ErrorCode[] = [
  'HostUnreachable',
  'AuthFailed',
  'HostBusy',
  'PolicyDenied',
  'Unsupported',
  'InvalidArgument',
  'NotFound',
  'AlreadyExists',
  'ClipboardBusy',
];

function mayChange(method: MethodName): boolean {
  return schemas[method].mutating && !method.startsWith('lease.');
}

function failedPartway(method: MethodName, { code, facts, sent }: Fault): boolean {
  if (sent) return true;
  if ('interrupted' in facts) return facts.interrupted;
  if ('stage' in facts) return facts.stage !== 'queued';
  return isAction(method) ? CUT_OFF.includes(code) : !REFUSALS.includes(code);
}

function hasChanged({ method, params, result }: Answered): boolean {
  if (method === 'ui.act') return result.via.length > 0;
  if (method === 'window.arrange') return params.action === 'close';
  if (method !== 'app.launch' && method !== 'app.start') return mayChange(method);
  // A program that was given arguments, or that ran to its end with no window, may have done the job by itself.
  return ('args' in params && params.args.length > 0) || (result.exitCode === 0 && !result.window);
}

function hasVerifiedValue({ method, result }: Answered): boolean {
  if (method === 'ui.editMany') return result.fields.some(({ readBack }) => readBack.outcome === 'match');
  if (method === 'ui.act' && result.check?.reached) return true;
  return 'readBack' in result && result.readBack?.outcome === 'match';
}

/** Whether the text that a call carried went anywhere on the desktop but into password fields. */
function showsItsText({ method, params, result }: Answered): boolean {
  if (method === 'keys.type') return !result.control?.password || /[\t\n]./s.test(params.text);
  if (method === 'ui.act') return !result.node.password && (result.readBack ?? result.check) !== undefined;
  if (method === 'ui.editMany') return result.fields.some(({ control }) => !control?.password);
  return method !== 'window.arrange' && reachesScreen(method);
}

function reachesScreen(method: MethodName): boolean {
  return (
    (isAction(method) && !method.startsWith('pointer.')) || method === 'clipboard.set' || method === 'notification.show'
  );
}

export class Footprint {
  /** Input went out, or something else on the host may have been changed. */
  touched = false;
  /** It looked at controls or acted on the desktop. */
  usedDesktop = false;
  acted = false;
  verifiedValue = false;
  /** Text that it sent may be on the screen. */
  showedText = false;
  /** Some of that text was a secret. */
  showedSecret = false;
  /** The last call found that the host had gone. */
  hostGone = false;
  /** Values that had been verified, and that one of its actions changed. */
  readonly changed: ValueChange[] = [];
  /** Is given each result, and the facts of each fault. */
  onFacts: ((facts: unknown) => void) | undefined;

  /** Whatever is noted of a step is noted of the `whole` too. */
  constructor(private readonly whole?: Footprint) {}

  answered(call: Answered): void {
    const { method, result } = call;
    this.note((each) => {
      each.touched ||= hasChanged(call);
      each.acted ||= isAction(method);
      each.usedDesktop ||= isAction(method) || method.startsWith('ui.');
      each.verifiedValue ||= hasVerifiedValue(call);
      each.showedText ||= showsItsText(call);
      each.hostGone = false;
      if (isAction(method) && 'changed' in result) each.changed.push(...(result.changed ?? []));
      each.onFacts?.(result);
    });
  }

  failed(method: MethodName, fault: Fault): void {
    const partway = mayChange(method) && failedPartway(method, fault);
    this.note((each) => {
      each.touched ||= partway;
      each.usedDesktop ||= isAction(method) || method.startsWith('ui.');
      each.showedText ||= partway && reachesScreen(method);
      each.hostGone = fault.code === 'HostUnreachable';
      each.onFacts?.(fault.facts);
    });
  }

  /** For what does not show on the link, such as the work of a plugin's own code. */
  set(fact: 'touched' | 'showedSecret'): void {
    this.note((each) => void (each[fact] = true));
  }

  private note(change: (footprint: Footprint) => void): void {
    change(this);
    this.whole?.note(change);
  }
}
