import type { Point } from '@deskwire/protocol/model';
import type { Button } from '../../model/desktop.ts';
import type { Action } from '../action.ts';

/** Windows timestamps messages in steps of up to 16 ms. */
const MARGIN_MS = 32;

/** Keeps the clicks of two calls from merging into a double click. It waits only when they would. */
export class ClickSpacer {
  private last: { time: number; at?: Point; button?: Button };

  /** A desktop process that was replaced may have clicked anywhere just before this one started. */
  constructor(started: number) {
    this.last = { time: started };
  }

  /** Returns true if it had to wait, in which case the caller's earlier checks may be out of date. */
  async before(action: Action, at: Point, button: Button): Promise<boolean> {
    const { ms, reach } = action.desktop.input.doubleClick();
    const { last } = this;
    const near = !last.at || Math.max(Math.abs(last.at.x - at.x), Math.abs(last.at.y - at.y)) <= reach;
    const remaining = last.time + ms + MARGIN_MS - action.clock.now();
    const merges = near && (last.button ?? button) === button && remaining > 0;
    if (merges) await action.pause(remaining);
    return merges;
  }

  pressed(action: Action, at: Point, button: Button): void {
    this.last = { time: action.clock.now(), at, button };
  }
}
