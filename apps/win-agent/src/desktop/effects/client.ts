// What the agent remembers of one client: the window it is working in, what it last saw, and which changes it has
// yet to hear of. The working window follows what the client's own actions bring up, and nothing else: not the
// terminal in which its user approves the next call, and not a window that steals the focus.
import type { Call } from '@deskwire/protocol';
import type { Dialog, Effect, WindowInfo } from '@deskwire/protocol/model';
import type { ClientState, Note } from '../action.ts';
import type { Desktop } from '../../model/desktop.ts';
import { restricted } from '../windows/restricted-desktop.ts';
import type { VerifiedValue } from '../actions/verified-values.ts';
import { HIDDEN_TITLE } from '../windows/resolve.ts';
import { isOrdinary, isOwnedBy, refresh } from '../../model/windows.ts';
import { KnownDialogs } from './known-dialogs.ts';
import { changes, type DesktopState, desktopState } from './desktop-state.ts';
import type { Clock } from '../../model/clock.ts';

/** After an action: how long every change is reported, and a launched program's or a dialog's window is followed. */
const WATCH_MS = 30_000;
/** How long any other new window may count as brought up by it. */
const OPENING_MS = 5000;
/** How long a switch between existing windows may, after an action on the shell. */
const SWITCHING_MS = 1500;
const MAX_TRAIL = 16;
const MAX_EFFECTS = 50;

export interface Acted {
  target: WindowInfo | undefined;
  launched: number | undefined;
  /** Whether another program's window may have come up because of it, as after a click on a link. */
  opensOthers: boolean;
  failed: boolean;
  /** The program or window that it was to bring up, so that the keys which follow are meant for that. */
  sought: string | undefined;
}

function isShell(window: WindowInfo | undefined): boolean {
  return window === undefined || window.kind === 'taskbar' || window.kind === 'desktop';
}

export class Client {
  /** The working window, after the ones that led to it. */
  trail: WindowInfo[];
  readonly dialogs = new KnownDialogs();
  acting = false;
  notify: (effects: Effect[]) => boolean = () => false;
  hiddenNow: () => readonly string[] = () => [];
  private hidden: readonly string[] = [];
  private desktop: Desktop;
  private lost: ClientState['lost'];
  private typedInto: number | undefined;
  private verified: VerifiedValue[] = [];
  private view: WindowInfo[] = [];
  private openedDialogs: Dialog[] = [];
  private baseline: DesktopState | undefined;
  private undelivered: Effect[] = [];
  private last: (Acted & { at: number; followable: boolean }) | undefined;

  constructor(
    private readonly whole: Desktop,
    private readonly clock: Clock,
    trail: WindowInfo[],
  ) {
    this.desktop = whole;
    this.trail = trail;
  }

  /** The desktop under its key's policy as that is now. A change drops what it remembers of windows now hidden. */
  sight(): Desktop {
    const hidden = this.hiddenNow();
    if (hidden.join('/') === this.hidden.join('/')) return this.desktop;
    const desktop = restricted(this.whole, hidden);
    const isShown = (window: WindowInfo): boolean => !desktop.hides?.(window);
    this.hidden = hidden;
    this.desktop = desktop;
    this.trail = this.trail.filter(isShown);
    this.view = this.view.filter(isShown);
    const { lost } = this;
    if (typeof lost === 'object' && !isShown(lost)) this.lost = { ...lost, title: HIDDEN_TITLE };
    this.verified = this.verified.filter(({ window }) => isShown(window));
    this.undelivered = this.undelivered.filter(({ window }) => isShown(window));
    this.baseline &&= desktopState(desktop);
    return desktop;
  }

  /** The present scene as it may see it. `whole` spares listing the windows again for each client. */
  scene(whole?: DesktopState): DesktopState {
    const desktop = this.sight();
    return whole && desktop === this.whole ? whole : desktopState(desktop);
  }

  get sinceAction(): number {
    return this.last ? this.clock.now() - this.last.at : Number.POSITIVE_INFINITY;
  }

  get watching(): boolean {
    return this.sinceAction < WATCH_MS;
  }

  /** What the server keeps for it, in case the agent restarts. A window that has gone stays gone then too. */
  get workingWindows(): WindowInfo[] {
    return typeof this.lost === 'object' ? [this.lost] : this.trail;
  }

  clientState({ run, reportedWindows = [] }: Call, { windows }: DesktopState): ClientState {
    this.sight();
    // What an earlier flow left in a form is no concern of this one, whose steps will replace it.
    if (run?.flow) this.verified = this.verified.filter(({ flow }) => flow === undefined || flow === run.id);
    const { trail, lost, view, hidden, typedInto, verified, dialogs } = this;
    const known = dialogs.knownTo(run, reportedWindows, windows);
    return {
      working: trail.at(-1),
      lost,
      view,
      hidden,
      known,
      typedInto,
      verified,
      run: run && dialogs.runOf(run, windows),
    };
  }

  /** Remembers what a call has found out. */
  learn({ run }: Call, news: Note): void {
    if ('named' in news) this.dialogs.name(run, news.named);
    if ('target' in news) this.dialogs.workIn(run, news.target);
    if ('typedInto' in news) this.typedInto = news.typedInto;
    if ('verified' in news) this.verified = news.verified;
  }

  /** Gives a dialog with what it said when the client was told of it. */
  dialogAt(window: WindowInfo | undefined): Dialog | undefined {
    const known = this.openedDialogs.findLast((dialog) => dialog.window.handle === window?.handle);
    return known && { window: known.window, content: known.content };
  }

  /** Makes a window the one that the client is working in. */
  aimAt(window: WindowInfo): void {
    if (this.desktop.hides?.(window)) return;
    if (window.kind === 'menu' || (window.kind === 'popup' && this.desktop.windows.foreground() !== window.handle))
      return;
    const index = this.trail.findIndex(({ handle }) => handle === window.handle);
    this.trail = [...this.trail.slice(0, Math.max(index, 0)), window];
    this.lost = undefined;
  }

  /** Notes that a reply shows the client this scene, along with any effects before it. */
  saw(scene: DesktopState): void {
    this.view = scene.windows;
  }

  /** What happens from now on is someone else's doing. */
  stopFollowing(): void {
    if (this.last) this.last.followable = false;
  }

  /** Streams whatever has changed since the client was last told. */
  catchUp(scene: DesktopState): void {
    if (this.acting) return;
    this.undelivered = [...this.undelivered, ...this.advance(scene, false)].slice(-MAX_EFFECTS);
    if (this.undelivered.length > 0 && this.notify([...this.undelivered]))
      this.dialogs.stream(this.undelivered.splice(0));
  }

  begin(scene: DesktopState): void {
    this.catchUp(scene);
    this.baseline = scene;
    this.acting = true;
  }

  /** The next action may be Enter, which a dialog takes only straight after text. */
  forgetTyping(): void {
    this.typedInto = undefined;
  }

  /** Gives the effects of the action that has just ended. */
  end(scene: DesktopState, acted: Acted): Effect[] {
    this.acting = false;
    this.last = { ...acted, at: this.clock.now(), followable: !acted.failed };
    if (acted.target) this.aimAt(acted.target);
    else if (acted.sought !== undefined) [this.trail, this.lost] = [[], acted.sought];
    const effects = this.advance(scene, true);
    this.saw(scene);
    return effects;
  }

  private advance(scene: DesktopState, immediate: boolean): Effect[] {
    const all = this.baseline ? changes(this.baseline, scene) : [];
    const programs = new Set([...this.trail.map(({ pid }) => pid), this.last?.launched, this.last?.target?.pid]);
    const opened = new Set(all.filter(({ kind }) => kind === 'opened').map(({ window }) => window.handle));
    // A foreground that is briefly nobody's would otherwise be reported as a change when it comes back.
    if (this.baseline) this.baseline = scene.foreground ? scene : { ...this.baseline, windows: scene.windows };
    this.dropClosed();
    for (const { kind, window } of all) {
      if ((kind !== 'opened' && kind !== 'foreground') || this.desktop.hides?.(window)) continue;
      const inFront = window.handle === scene.foreground?.handle;
      if (
        this.broughtUp(window, { inFront, isNew: !this.view.some(({ handle }) => handle === window.handle) }, immediate)
      )
        this.follow(window);
    }
    for (const { pid } of this.trail) programs.add(pid);

    const matters = ({ kind, window }: Effect): boolean => {
      if (programs.has(window.pid)) return true;
      if (kind === 'opened' || kind === 'closed') return this.watching && window.kind !== 'popup';
      return kind !== 'retitled' && (immediate || (this.watching && opened.has(window.handle)));
    };
    return all
      .filter(matters)
      .slice(0, MAX_EFFECTS)
      .map((effect) => this.withContent(effect));
  }

  private withContent(effect: Effect): Effect {
    if (effect.kind !== 'opened' || effect.window.kind !== 'dialog') return effect;
    const opened = { ...effect, content: this.desktop.controls.dialogContent(effect.window.handle) };
    this.openedDialogs = [...this.openedDialogs, opened].slice(-MAX_TRAIL);
    return opened;
  }

  private dropClosed(): void {
    const { windows } = this.desktop;
    const working = this.trail.at(-1);
    this.trail = this.trail.flatMap((window) => refresh(windows, window) ?? []);
    if (!working || this.trail.length > 0) return;
    const owner = windows.get(working.owner);
    if (owner && isOrdinary(owner)) this.trail = [owner];
    else this.lost = working;
  }

  private broughtUp(
    window: WindowInfo,
    { inFront, isNew }: { inFront: boolean; isNew: boolean },
    immediate: boolean,
  ): boolean {
    const { last, sinceAction: age } = this;
    const working = this.trail.at(-1);
    if (!last?.followable || !this.watching || window.kind === 'menu' || working?.handle === window.handle)
      return false;
    if (isNew && isOrdinary(window) && last.launched !== undefined && this.descendsFrom(window, last.launched))
      return true;
    if (!inFront) return false;
    if (isNew && working && isOwnedBy(this.desktop.windows, window, working.handle) && !working.enabled) return true;
    if (last.launched === undefined && last.sought === undefined && isShell(last.target))
      return age < (isNew ? OPENING_MS : SWITCHING_MS);
    if (!isNew || age >= OPENING_MS) return false;
    // Once its window has gone, only what the same program brings up takes its place, or what a box such as Run starts.
    const { lost } = this;
    if (typeof lost === 'object' && !(last.opensOthers && (immediate || lost.kind === 'dialog')))
      return this.descendsFrom(window, lost.pid);
    if (typeof lost === 'string') return last.launched === undefined;
    return !working || (last.opensOthers && (immediate || this.descendsFrom(window, working.pid)));
  }

  private descendsFrom({ pid }: WindowInfo, ancestor: number): boolean {
    if (pid === ancestor) return true;
    const parents = this.desktop.processParents();
    const parent = parents.get(pid);
    return parent === ancestor || (parent !== undefined && parents.get(parent) === ancestor);
  }

  private follow(window: WindowInfo): void {
    this.trail = [...this.trail.filter(({ handle }) => handle !== window.handle), window].slice(-MAX_TRAIL);
    this.lost = undefined;
  }
}
