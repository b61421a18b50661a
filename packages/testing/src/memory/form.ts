// The controls of one in-memory window: where each lies, which has the focus, and which gets the input. They stand in one
// column, a row each, so a test never gives coordinates.
import { centreOf, contains, type Point, type Rect, type WindowInfo } from '@deskwire/protocol/model';
import type { InputEvent } from '@deskwire/win-agent/model/desktop';
import { namedKeys } from '@deskwire/win-agent/native/virtual-keys';
import { Button, CheckBox, ComboBox, Control, Edit, ScrollPane } from './controls.ts';

const ROW_HEIGHT = 20;
const ROWS_PER_NOTCH = 3;

function rowsIn(controls: readonly Control[]): number {
  return controls.reduce((rows, control) => rows + (control.options.covers ? 0 : rowsOf(control)), 0);
}

function rowsOf(control: Control): number {
  if (control instanceof ScrollPane) return control.rows;
  return control instanceof ComboBox ? 1 : Math.max(1, rowsIn(control.children));
}

export function scrollRange(pane: ScrollPane): number {
  return Math.max(0, rowsIn(pane.children) - pane.rows);
}

export function scrollBy(pane: ScrollPane, rows: number): void {
  pane.scrolled = Math.max(0, Math.min(scrollRange(pane), pane.scrolled + rows));
}

function ancestorsOf({ parent }: Control): Control[] {
  return parent ? [parent, ...ancestorsOf(parent)] : [];
}

export class Form extends Control {
  /** The button that Enter presses while the focus is not on another. */
  defaultButton: Button | undefined;
  private focusedControl: Control | undefined;
  private pressed: Control | undefined;
  private shift = false;

  constructor(readonly window: WindowInfo) {
    super('Window', '');
  }

  get focused(): Control | undefined {
    return this.subtree().find((control) => control === this.focusedControl);
  }

  /** Returns false when the control that has the focus refuses to give it up. */
  focus(control: Control): boolean {
    if (control === this.focused) return true;
    if (this.focused?.leave() === false) return false;
    this.focusedControl = control;
    control.events.push('focus');
    return true;
  }

  /** The whole rectangle, even where a scrolling pane has clipped it away. */
  rectOf(control: Control): Rect {
    const { parent, options } = control;
    if (!parent) return this.window.rect;
    if (options.covers) return this.rectOf(options.covers);
    const outer = this.rectOf(parent);
    const firstRow = parent instanceof ScrollPane ? -parent.scrolled : Number(parent instanceof ComboBox);
    const row = firstRow + rowsIn(parent.children.slice(0, parent.children.indexOf(control)));
    const top = outer.top + row * ROW_HEIGHT;
    return { ...outer, top, bottom: top + rowsOf(control) * ROW_HEIGHT };
  }

  /** Whether the point is in view of every container of the control. */
  shows(control: Control, point = centreOf(this.rectOf(control))): boolean {
    return ancestorsOf(control).every((above) =>
      above instanceof ComboBox ? above.expanded : contains(this.rectOf(above), point),
    );
  }

  /** An open drop-down is on top. Otherwise a later control lies over an earlier one. */
  controlAt(point: Point): Control | undefined {
    const hits = this.subtree().filter(
      (control) => contains(this.rectOf(control), point) && this.shows(control, point),
    );
    return hits.find(({ parent }) => parent instanceof ComboBox) ?? hits.at(-1);
  }

  receive(event: InputEvent): void {
    if (!this.window.enabled) return;
    if (event.kind === 'button' && event.button === 'left') this.click(event.at, event.down);
    if (event.kind === 'wheel' && !event.horizontal) this.wheel(event.at, event.notches);
    if (event.kind === 'key') this.key(event.key.vk, event.down);
    if (event.kind === 'character' && event.down && this.focused instanceof Edit)
      this.focused.enter(String.fromCharCode(event.unit));
  }

  /** As on Windows, the press moves the focus, and the release clicks only if it is over the same control. */
  private click(at: Point, down: boolean): void {
    const [control, pressed] = [this.controlAt(at), this.pressed];
    this.pressed = undefined;
    if (!control?.usable) return;
    if (down && (!control.focusable || this.focus(control))) this.pressed = control;
    if (!down && control === pressed) control.press('click');
  }

  private wheel(at: Point, notches: number): void {
    const control = this.controlAt(at);
    const pane = control && [control, ...ancestorsOf(control)].find((other) => other instanceof ScrollPane);
    if (!pane) return;
    pane.events.push('wheel');
    scrollBy(pane, -notches * ROWS_PER_NOTCH);
  }

  private key(vk: number, down: boolean): void {
    const [name] = [...namedKeys].find(([, key]) => key.vk === vk) ?? [];
    const { focused } = this;
    if (name === 'shift') this.shift = down;
    if (!down) return;
    if (name === 'tab') this.tab();
    else if (name === 'enter') this.enter();
    else if (name === 'space' && (focused instanceof Button || focused instanceof CheckBox)) focused.press('click');
    else if ((name === 'backspace' || name === 'delete') && focused instanceof Edit) focused.erase(name);
  }

  private enter(): void {
    const { focused } = this;
    const button = focused instanceof Button ? focused : this.defaultButton;
    if (focused instanceof Edit && focused.options.multiline) focused.enter('\n');
    else if (button?.usable) button.press('click');
  }

  private tab(): void {
    const stops = this.subtree().filter(({ focusable, usable }) => focusable && usable);
    if (this.shift) stops.reverse();
    const next = stops[(stops.findIndex((stop) => stop === this.focused) + 1) % stops.length];
    if (next && this.focus(next) && next instanceof Edit) next.select('all');
  }
}
