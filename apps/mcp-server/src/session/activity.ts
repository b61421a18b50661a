// What a call and its steps have done on their host, gathered from the link's own requests, results and faults.
import {
  type ErrorCode,
  type Fault,
  isAction,
  type MethodName,
  type methods,
  type Params,
  type Result,
  type ValueChange,
} from '@deskwire/protocol';

export type Answered<Method extends MethodName = MethodName> = {
  [M in Method]: { method: M; params: Params<M>; result: Result<M> };
}[Method];

export function isAnswered(call: { method: MethodName; params: unknown; result: unknown }): call is Answered {
  return call.result !== undefined;
}

/** After these errors nobody knows how far a call got. */
const CUT_OFF: readonly ErrorCode[] = ['OutcomeUnknown', 'Cancelled', 'InternalError'];
/** Methods other than desktop actions do not report their progress, but these errors come before they do anything. */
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

function failedPartway(method: MethodName, { code, facts, sent }: Fault): boolean {
  if (sent) return true;
  if ('interrupted' in facts) return facts.interrupted;
  if ('stage' in facts) return facts.stage !== 'queued';
  return isAction(method) ? CUT_OFF.includes(code) : !REFUSALS.includes(code);
}

type MutatingMethod = { [M in MethodName]: (typeof methods)[M]['mutating'] extends false ? never : M }[MethodName];

/** What a call of one method may have done on its host. */
interface MethodTraits<M extends MethodName> {
  /** Whether the text that it carries can end up on the screen, as it may have when the call fails partway. */
  reachesScreen: boolean;
  /** What a call that was answered did. `showedText` leaves out text that went only into password fields. */
  did(call: Answered<M>): { touched: boolean; verifiedValue?: boolean; showedText?: boolean };
}

const CHANGES = { reachesScreen: false, did: () => ({ touched: true }) };
const SHOWS_TEXT = { reachesScreen: true, did: () => ({ touched: true, showedText: true }) };

/** A program that ran to its end with no window may have done the job by itself, as may one that was given arguments. */
const ranToEnd = ({ exitCode, window }: Result<'app.launch'>): boolean => exitCode === 0 && !window;

/** Every method that runs at most once needs an entry. It is undefined for one that changes nothing in any program. */
const TRAITS: { [M in MutatingMethod]: MethodTraits<M> | undefined } = {
  'ui.act': {
    reachesScreen: true,
    did: ({ result: { via, node, check, readBack } }) => ({
      touched: via.length > 0,
      verifiedValue: check?.reached || readBack?.outcome === 'match',
      showedText: !node.password && (readBack ?? check) !== undefined,
    }),
  },
  'ui.editMany': {
    reachesScreen: true,
    did: ({ result: { fields } }) => ({
      touched: true,
      verifiedValue: fields.some(({ readBack }) => readBack.outcome === 'match'),
      showedText: fields.some(({ control }) => !control?.password),
    }),
  },
  'keys.type': {
    reachesScreen: true,
    did: ({ params, result }) => ({
      touched: true,
      verifiedValue: result.readBack.outcome === 'match',
      showedText: !result.control?.password || /[\t\n]./s.test(params.text),
    }),
  },
  'app.launch': { reachesScreen: true, did: ({ result }) => ({ touched: ranToEnd(result), showedText: true }) },
  'app.start': {
    reachesScreen: true,
    did: ({ params, result }) => ({ touched: params.args.length > 0 || ranToEnd(result), showedText: true }),
  },
  'window.arrange': { reachesScreen: true, did: ({ params }) => ({ touched: params.action === 'close' }) },
  'ui.selectMany': SHOWS_TEXT,
  'keys.press': SHOWS_TEXT,
  'clipboard.set': SHOWS_TEXT,
  'notification.show': SHOWS_TEXT,
  'pointer.click': CHANGES,
  'pointer.move': CHANGES,
  'pointer.scroll': CHANGES,
  'shell.run': CHANGES,
  'file.write': CHANGES,
  'file.copy': CHANGES,
  'file.move': CHANGES,
  'file.delete': CHANGES,
  'registry.set': CHANGES,
  'registry.delete': CHANGES,
  'process.kill': CHANGES,
  'transfer.begin': CHANGES,
  'transfer.commit': CHANGES,
  'control.pause': CHANGES,
  'control.resume': CHANGES,
  'pairing.redeem': CHANGES,
  'lease.acquire': undefined,
  'lease.release': undefined,
};

function traitsOf<M extends MethodName>(method: M): MethodTraits<M> | undefined {
  const all: { [Any in MethodName]?: MethodTraits<Any> } = TRAITS;
  return all[method];
}

export class CallActivity {
  /** Input went out, or something else on the host may have been changed. */
  touched = false;
  /** A call read controls or acted on the desktop. */
  usedDesktop = false;
  acted = false;
  verifiedValue = false;
  /** Text that a call sent may be on the screen. */
  showedText = false;
  /** Some of that text was a secret. */
  showedSecret = false;
  /** The last call found that the host had gone. */
  hostGone = false;
  /** The verified values that an action has changed since. */
  readonly changed: ValueChange[] = [];
  /** Is given each result, and the facts of each fault. */
  onFacts: ((facts: unknown) => void) | undefined;

  /** Whatever is noted for a step is also noted for `whole`, the call that runs it. */
  constructor(private readonly whole?: CallActivity) {}

  answered(call: Answered): void {
    const { method, result } = call;
    const { touched = false, verifiedValue = false, showedText = false } = traitsOf(method)?.did(call) ?? {};
    this.note((each) => {
      each.touched ||= touched;
      each.acted ||= isAction(method);
      each.usedDesktop ||= isAction(method) || method.startsWith('ui.');
      each.verifiedValue ||= verifiedValue;
      each.showedText ||= showedText;
      each.hostGone = false;
      if (isAction(method) && 'changed' in result) each.changed.push(...(result.changed ?? []));
      each.onFacts?.(result);
    });
  }

  failed(method: MethodName, fault: Fault): void {
    const traits = traitsOf(method);
    const partway = traits !== undefined && failedPartway(method, fault);
    this.note((each) => {
      each.touched ||= partway;
      each.usedDesktop ||= isAction(method) || method.startsWith('ui.');
      each.showedText ||= partway && traits.reachesScreen;
      each.hostGone = fault.code === 'HostUnreachable';
      each.onFacts?.(fault.facts);
    });
  }

  /** Notes a fact that does not show on the link, such as the work of a plugin's own code. */
  set(fact: 'touched' | 'showedSecret'): void {
    this.note((each) => void (each[fact] = true));
  }

  private note(change: (activity: CallActivity) => void): void {
    change(this);
    this.whole?.note(change);
  }
}
