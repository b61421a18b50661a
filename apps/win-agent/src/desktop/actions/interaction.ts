// One Act call under way, and the rule for choosing between real input and patterns.
import { Fault, type Locator, type Params, type Result } from '@deskwire/protocol/model';
import type { ClipboardLender } from '../../model/clipboard.ts';
import type { Action } from '../action.ts';
import { RESPONSE_MS } from '../../model/desktop.ts';
import { settle } from '../effects/settle.ts';
import { describeControl } from '../input/aim.ts';
import type { ClickSpacer } from '../input/click-spacer.ts';
import { Keyboard } from '../input/keyboard.ts';
import { press } from '../input/pointer.ts';
import { leaveField, pressOf } from '../input/submitting.ts';
import { isInterrupted } from '../windows/readiness.ts';
import type { Element } from '../../model/element.ts';
import type { ValueKind } from './held-value.ts';
import { type Branch, isFault, locatorOf, toNode } from '../lookup/walk.ts';
import type { FormPress } from './verified-values.ts';

const WATCH_INTERVAL_MS = 20;

export type Press = NonNullable<Element['blocking']>[number];
export type Check = NonNullable<Result<'ui.act'>['check']>;

/** Makes a call that may not return until a dialog closes, from a process that can be left behind. */
export type Invoker = (locator: Locator, press: Press, action: Action) => Promise<void>;

export interface InputServices {
  spacer: ClickSpacer;
  clipboard: ClipboardLender;
  invoker: Invoker;
}

interface Ways {
  input?: (() => Promise<void>) | undefined;
  pattern?: (() => Promise<void>) | undefined;
  /** Reads back. With it, an action that is already done is not sent. */
  check?: () => Check;
}

export class Interaction {
  readonly via: ('input' | 'uia')[] = [];
  busy = false;
  /** Reads its result back once more. */
  recheck: (() => Check) | undefined;
  /** When its input last went out. */
  private sentAt: number | undefined;

  constructor(
    readonly action: Action,
    readonly services: InputServices,
    readonly request: Params<'ui.act'>,
    readonly branch: Branch,
  ) {}

  cannot(branch = this.branch): Fault {
    return new Fault('cannot', {
      node: toNode(this.action, branch),
      action: this.request.action,
      via: this.request.via,
    });
  }

  used(channel: 'input' | 'uia'): void {
    this.sentAt = this.action.clock.now();
    if (this.via.at(-1) !== channel) this.via.push(channel);
    this.action.note({ sent: { count: 1, total: 1, unit: 'steps' } });
  }

  async settle(): Promise<void> {
    this.busy = await settle(this.action, this.branch.window, Math.max(this.request.waitMs, 50));
  }

  async click(
    branch: Branch,
    {
      button = 'left',
      clicks = 1,
      spot,
    }: { button?: 'left' | 'right'; clicks?: number; spot?: 'toggle' | 'expand' } = {},
  ): Promise<void> {
    await press(this.action, this.services.spacer, {
      at: { branch, spot },
      button,
      clicks,
      enters: this.via.length > 0,
    });
    this.used('input');
    await this.settle();
  }

  /** Has a value that reached its goal read again before it is submitted. */
  verify(branch: Branch, kind: ValueKind, check: Check | undefined, earlier?: string): void {
    const { element, window, label } = branch;
    if (!check?.reached || check.found === undefined) return;
    this.action.verified.add(element, {
      window,
      control: describeControl(element, label),
      kind,
      value: check.found,
      earlier,
    });
  }

  /** Keys for a control that has just been clicked or focused. */
  keyboard(): Promise<Keyboard> {
    return Keyboard.lock(this.action, this.branch.window);
  }

  /** A way to do something through an ability, if the control has it. */
  byPattern(call: (() => void) | undefined, branch = this.branch, press?: Press): (() => Promise<void>) | undefined {
    if (!call) return undefined;
    return async () => {
      await this.beforePattern(branch, press === 'invoke' ? pressOf(branch.element) : undefined);
      // A provider may do the work and then report a failure.
      this.action.note({ sent: { count: 1, total: 1, unit: 'steps' } });
      if (press && branch.element.blocking?.includes(press))
        await this.services.invoker(locatorOf(this.action, branch), press, this.action);
      else call();
      this.used('uia');
      await this.settle();
    };
  }

  /** Does what a click would before a pattern stands in for one: leaves the field that was filled last, and looks again. */
  async beforePattern(
    { element, window }: Branch,
    submits: FormPress | undefined,
    movesFocus = this.request.action === 'focus',
  ): Promise<void> {
    const { action } = this;
    await action.pause();
    if (this.via.length > 0) return;
    action.verified.forget(element);
    if (!movesFocus) await leaveField(action, window, 'pattern');
    action.verified.requireUnchanged(window, submits);
    action.verified.sending(window, element, submits);
  }

  /** Whether the window is still as it was: answering, and with no dialog of its own that input would now go past. */
  get undisturbed(): boolean {
    return !this.busy && !isInterrupted(this.action.desktop, this.branch.window);
  }

  /** Waits out the time that the caller asked to have watched. True if the program then answers, so that it can be read. */
  async watch(): Promise<boolean> {
    const { action, request, sentAt, branch } = this;
    if (!request.watch || sentAt === undefined) return false;
    const leftMs = sentAt + request.waitMs - action.clock.now();
    await action.until(leftMs, () => isInterrupted(action.desktop, branch.window), WATCH_INTERVAL_MS);
    this.busy = await settle(action, branch.window, 100);
    return !this.busy;
  }

  /** Reads back until the goal is reached or the wait is over. */
  async awaitGoal(check: () => Check): Promise<Check> {
    let last: Check | undefined;
    const look = (): boolean => {
      last = check();
      return last.reached || last.found === undefined || !this.undisturbed;
    };
    await this.action.until(this.request.waitMs, look, 40);
    return last ?? check();
  }

  /** Real input first. A pattern follows only when the control has no place to be clicked. Every other refusal stands. */
  async attempt({ input, pattern, check }: Ways, before?: Check): Promise<Check | undefined> {
    const { via } = this.request;
    if (before?.reached) return before;
    const first = via === 'uia' ? pattern : (input ?? (via === 'auto' ? pattern : undefined));
    if (!first) throw this.cannot();
    const sent = this.via.length;
    try {
      await first();
    } catch (error) {
      if (!pattern || via !== 'auto' || first !== input || this.via.length > sent || !isFault(error, 'outOfReach'))
        throw error;
      await pattern();
    }
    // A slow handler may yet refuse what the control shows, so it gets the time that any program has to answer.
    if (check && this.busy) this.busy = await settle(this.action, this.branch.window, RESPONSE_MS);
    this.recheck = check;
    return check && !this.busy ? this.awaitGoal(check) : before && { ...before, found: undefined };
  }
}
