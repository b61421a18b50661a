// One Act call under way, and the rule for choosing between real input and patterns.
import { Fault, type Locator, type Params, type Result } from '@deskwire/protocol/model';
import type { ClipboardLender } from '../clipboard/loan.ts';
import type { Action } from '../desktop/action.ts';
import { settle } from '../effects/settle.ts';
import type { ClickSpacer } from '../input/click-spacer.ts';
import { Keyboard } from '../input/keyboard.ts';
import { press } from '../input/pointer.ts';
import { isOrdinary } from '../windows/resolve.ts';
import type { Element } from './element.ts';
import { type Branch, isFault, locatorOf, toNode } from './walk.ts';

export type Press = NonNullable<Element['blocking']>[number];
export type Check = NonNullable<Result<'ui.act'>['check']>;

/** Makes a call that may not return until a dialog closes, from a process that can be left behind. */
export type Presser = (locator: Locator, press: Press, action: Action) => Promise<void>;

export interface Means {
  spacer: ClickSpacer;
  clipboard: ClipboardLender;
  presser: Presser;
}

interface Ways {
  input?: (() => Promise<void>) | undefined;
  pattern?: (() => Promise<void>) | undefined;
  /** Reads back. With it, an action that is already done is not sent, and one that input failed at may be repeated. */
  check?: () => Check;
  /** Doing it twice undoes it, and an app that is merely slow looks like one that ignored the input. */
  flips?: boolean | undefined;
}

export class Doing {
  readonly via: ('input' | 'uia')[] = [];
  busy = false;

  constructor(
    readonly action: Action,
    readonly means: Means,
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
    await press(this.action, this.means.spacer, { at: { branch, spot }, button, clicks });
    this.used('input');
    await this.settle();
  }

  /** Keys for a control that has just been clicked or focused. */
  keyboard(): Promise<Keyboard> {
    return Keyboard.lock(this.action, this.branch.window);
  }

  /** A way to do something through an ability, if the control has it. */
  byPattern(call: (() => void) | undefined, branch = this.branch, press?: Press): (() => Promise<void>) | undefined {
    if (!call) return undefined;
    return async () => {
      await this.action.pause();
      // A provider may do the work and then report a failure.
      this.action.note({ sent: { count: 1, total: 1, unit: 'steps' } });
      if (press && branch.element.blocking?.includes(press))
        await this.means.presser(locatorOf(this.action, branch), press, this.action);
      else call();
      this.used('uia');
      await this.settle();
    };
  }

  /** Whether the window is still as it was: answering, and with no dialog of its own that input would now go past. */
  get undisturbed(): boolean {
    const { windows } = this.action.desktop;
    const { window } = this.branch;
    const front = windows.get(windows.foreground());
    const dialog = front !== undefined && isOrdinary(front) && front.owner === window.handle;
    return !this.busy && !dialog && windows.get(window.handle)?.enabled === true;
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

  /**
   * Real input first. A pattern follows only when the control has no place to be clicked, or when a read-back shows
   * that the input changed nothing. Every other refusal stands.
   */
  async attempt({ input, pattern, check, flips }: Ways, before?: Check): Promise<Check | undefined> {
    const { via } = this.request;
    if (before?.reached) return before;
    const first = via === 'uia' ? pattern : (input ?? (via === 'auto' ? pattern : undefined));
    if (!first) throw this.cannot();
    let fallback = via === 'auto' && first === input ? pattern : undefined;
    const sent = this.via.length;
    try {
      await first();
    } catch (error) {
      if (!fallback || this.via.length > sent || !isFault(error, 'outOfReach')) throw error;
      await fallback();
      fallback = undefined;
    }
    const after = check && !this.busy ? await this.awaitGoal(check) : before && { ...before, found: undefined };
    if (
      !check ||
      flips ||
      !fallback ||
      !after ||
      after.reached ||
      after.found === undefined ||
      after.found !== before?.found ||
      !this.undisturbed
    )
      return after;
    await fallback();
    return this.awaitGoal(check);
  }
}
