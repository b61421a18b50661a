import type { ActionName, Params, Result } from '@deskwire/protocol/model';
import type { ClipboardLender } from '../model/clipboard.ts';
import { ClickSpacer } from './input/click-spacer.ts';
import { click, move, scroll, spotFor } from './input/pointer.ts';
import { pressChords } from './input/shortcuts.ts';
import { typeText } from './input/typing.ts';
import { Launcher } from './launch/launcher.ts';
import type { Programs } from '../model/programs.ts';
import { veiled } from './windows/restricted-desktop.ts';
import { act } from './actions/act.ts';
import type { Presser } from './actions/interaction.ts';
import { locate } from './lookup/locate.ts';
import { find } from './lookup/lookup.ts';
import { editMany, selectMany } from './actions/many.ts';
import { probe } from './lookup/probe.ts';
import { read } from './lookup/read.ts';
import { review } from './actions/review.ts';
import { snapshot } from './lookup/snapshot.ts';
import { arrange } from './windows/arrange.ts';
import { Action, type ActionOptions } from './action.ts';
import type { Clock } from '../model/clock.ts';
import type { Desktop } from '../model/desktop.ts';
import { requireUsableSession } from '../model/session.ts';

/** The reads that ask other programs about their controls, and so can block as an action can. */
export type Inspection = 'ui.snapshot' | 'ui.find' | 'ui.locate' | 'ui.read' | 'ui.wait' | 'ui.review';
export type Task = ActionName | Inspection;

/** A result, before the agent adds what it knows itself. */
export type Outcome<M extends Task> = Omit<
  Result<M>,
  M extends Inspection ? 'windows' | 'foreground' | 'elapsedMs' : 'effects'
>;

export interface Performer {
  perform<M extends Task>(method: M, params: Params<M>, options: ActionOptions): Promise<Outcome<M>>;
}

export interface Workplace {
  desktop: Desktop;
  clock: Clock;
  clipboard: ClipboardLender;
  programs: Programs;
  presser: Presser;
}

type Handlers = { [M in Task]: (action: Action, params: Params<M>) => Promise<Outcome<M>> };

/** Everything that can block on another program. On Windows it lives in the desktop process. */
export class Operator implements Performer {
  private readonly handlers: Handlers;

  constructor(private readonly workplace: Workplace) {
    const spacer = new ClickSpacer(workplace.clock.now());
    const launcher = new Launcher(workplace.programs);
    const means = { ...workplace, spacer };
    this.handlers = {
      'app.launch': (action, params) => launcher.launch(action, params),
      'app.start': (action, params) => launcher.start(action, params),
      'window.arrange': arrange,
      'pointer.click': (action, params) => click(action, spacer, params),
      'pointer.move': (action, params) => move(action, spacer, params),
      'pointer.scroll': scroll,
      'keys.type': async (action, params) => {
        const typing = { ...params, at: params.at && spotFor(action, params.at) };
        const { holder: _holder, ...outcome } = await typeText(action, means, typing);
        return outcome;
      },
      'keys.press': pressChords,
      'ui.snapshot': snapshot,
      'ui.find': find,
      'ui.locate': locate,
      'ui.read': read,
      'ui.wait': probe,
      'ui.review': review,
      'ui.act': (action, params) => act(action, means, params),
      'ui.selectMany': (action, params) => selectMany(action, means, params),
      'ui.editMany': (action, params) => editMany(action, means, params),
    };
  }

  async perform<M extends Task>(method: M, params: Params<M>, options: ActionOptions): Promise<Outcome<M>> {
    const { desktop, clock } = this.workplace;
    requireUsableSession(desktop);
    using action = new Action(veiled(desktop, options.briefing.hidden ?? []), clock, options);
    const outcome = await this.handlers[method](action, params);
    const changed = action.verified.afterInput('busy' in outcome && outcome.busy === true);
    return changed.length > 0 ? { ...outcome, changed } : outcome;
  }
}
