import type { HostView } from '../messages.ts';
import { el, fill, icon } from './dom.ts';
import { type Cover, coverOf } from './states.ts';

/** The picture of a host, or why there is none. A picture that is no longer live is taken down. */
export class Screen {
  private readonly cover = el('div', 'cover');
  readonly element = el('div', 'screen', this.cover);
  /** An image is used, because browsers shrink a canvas so roughly that text breaks up. */
  private picture: HTMLImageElement | undefined;
  private host: HostView | undefined;
  private problem: string | undefined;

  show(host: HostView): void {
    const keeps = host.state === 'usable' && host.name === this.host?.name;
    this.host = host;
    if (keeps) this.render();
    else this.clear();
  }

  draw(picture: HTMLImageElement | undefined): void {
    if (this.host?.state !== 'usable' || !picture) return;
    picture.alt = `The screen of ${this.host.name}`;
    this.picture?.remove();
    this.picture = this.element.appendChild(picture);
    this.render();
  }

  /** Returns the picture that was shown. */
  clear(problem?: string): HTMLImageElement | undefined {
    const { picture } = this;
    picture?.remove();
    this.picture = undefined;
    this.problem = problem;
    this.render();
    return picture;
  }

  private render(): void {
    this.cover.hidden = this.picture !== undefined;
    if (this.picture) return;
    const missing: Cover = this.problem
      ? { icon: 'screen', title: 'No picture', detail: this.problem }
      : { icon: 'screen', title: 'Waiting for the picture' };
    const { icon: name, title, detail } = (this.host && coverOf(this.host)) ?? missing;
    fill(this.cover, icon(name), el('strong', '', title), detail && el('p', '', detail));
  }
}
