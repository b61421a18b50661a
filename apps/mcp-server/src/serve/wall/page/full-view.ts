import type { Paused } from '@deskwire/protocol/model';
import type { FromPage, HostView, ToPage } from '../messages.ts';
import { Activity } from './activity.ts';
import { byId, type Child, el, fill } from './dom.ts';
import { Screen } from './screen.ts';
import { badge, clockTime, holderOf, isReachable, tagsOf } from './states.ts';

function wordPause({ how, by, since }: Paused): Child[] {
  const ways = { hotkey: 'with the hotkey on its desktop', command: 'with deskwire-agent pause', link: 'by ' };
  return [
    el('strong', '', 'Paused'),
    ` at ${clockTime(since)} ${ways[how]}`,
    how === 'link' && el('bdi', '', by ?? 'a client'),
    '. Every change is refused until a person resumes.',
  ];
}

/** The large view of one host. Pause and Resume are separate buttons, so that a second press undoes nothing. */
export class FullView {
  readonly element = byId('full');
  readonly screen = new Screen();
  readonly activity = new Activity();
  host: HostView | undefined;
  private pending: 'Pausing…' | 'Resuming…' | undefined;
  private outcome: { tone: 'good' | 'bad'; text: string } | undefined;

  constructor(private readonly send: (message: FromPage) => void) {
    byId('stage').prepend(this.screen.element);
    byId('pause').addEventListener('click', () => this.flip(true));
    byId('resume').addEventListener('click', () => this.flip(false));
  }

  /** `preview` is shown until the first large picture comes. */
  open(host: HostView, preview: HTMLImageElement | undefined): void {
    this.activity.clear();
    this.show(host);
    this.screen.draw(preview);
    byId('name').focus();
    scrollTo(0, 0);
  }

  /** Returns the last picture. */
  close(): HTMLImageElement | undefined {
    this.host = this.pending = this.outcome = undefined;
    return this.screen.clear();
  }

  show(host: HostView): void {
    if (host.paused?.since !== this.host?.paused?.since) this.outcome = undefined;
    this.host = host;
    this.screen.show(host);
    if (!isReachable(host)) this.activity.loseTrack();
    const versions = host.version && `Windows ${host.windows} · agent ${host.version}`;
    const limit = host.viewOnly === true && 'This key is view-only, so it cannot pause or resume.';
    fill(byId('name'), host.name);
    fill(byId('state'), badge(host));
    fill(byId('facts'), holderOf(host), tagsOf(host), limit && el('span', '', limit), el('span', 'versions', versions));
    this.renderSwitch();
  }

  flip(pause: boolean): void {
    if (!this.host || !this.can(pause)) return;
    this.pending = pause ? 'Pausing…' : 'Resuming…';
    this.send({ t: 'switch', host: this.host.name, pause });
    this.renderSwitch();
  }

  flipped({ pause, problem }: Extract<ToPage, { t: 'switched' }>): void {
    this.pending = undefined;
    if (problem) this.outcome = { tone: 'bad', text: `${pause ? 'Pause' : 'Resume'} failed. ${problem}` };
    else this.outcome = pause ? undefined : { tone: 'good', text: 'Resumed. Clients may act again.' };
    this.renderSwitch();
  }

  private can(pause: boolean): boolean {
    const { host } = this;
    return host !== undefined && isReachable(host) && !host.viewOnly && !this.pending && pause === !host.paused;
  }

  private renderSwitch(): void {
    // A button that is really disabled would drop the keyboard's focus.
    byId('pause').setAttribute('aria-disabled', String(!this.can(true)));
    byId('resume').setAttribute('aria-disabled', String(!this.can(false)));
    const { pending, outcome } = this;
    const paused = this.host?.paused;
    const feedback = byId('feedback');
    feedback.className = pending ? '' : (outcome?.tone ?? (paused ? 'paused' : ''));
    const text = pending ?? outcome?.text;
    fill(feedback, ...(text === undefined && paused ? wordPause(paused) : [text]));
  }
}
