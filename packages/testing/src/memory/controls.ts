// The controls of the in-memory desktop. Each keeps a record of what it received, and has hooks in which a test does what
// a program would do. `form.ts` lays them out and routes input to them, and `ui.ts` shows them to the agent.
import type { ElementState } from '@deskwire/protocol/model';
import type { SourceTraits } from '@deskwire/win-agent/model/element';

export interface ControlOptions {
  automationId?: string;
  enabled?: boolean;
  /** The control takes no row of its own, but lies over this one. */
  covers?: Control;
  /** How its source differs from the plain one. Its descendants inherit that. */
  source?: Partial<SourceTraits>;
  /** Runs after a click or a pattern has pressed, toggled or selected the control. */
  onClick?: () => void;
}

let nextId = 1000;

export class Control {
  readonly id = nextId++;
  parent: Control | undefined;
  children: Control[] = [];
  enabled: boolean;
  /** What has happened to the control, in order: `focus`, `leave`, `click`, and `invoke` for a pattern. */
  readonly events: string[] = [];
  readonly focusable: boolean = false;

  constructor(
    readonly type: string,
    public name: string,
    readonly options: ControlOptions = {},
  ) {
    this.enabled = options.enabled ?? true;
  }

  get clicks(): number {
    return this.events.filter((event) => event === 'click').length;
  }

  get usable(): boolean {
    return this.enabled && (this.parent?.usable ?? true);
  }

  add(...children: Control[]): this {
    for (const child of children) child.parent = this;
    this.children.push(...children);
    return this;
  }

  remove(): void {
    this.parent?.children.splice(this.parent.children.indexOf(this), 1);
    this.parent = undefined;
  }

  /** The control and all that is inside it, in reading order. */
  subtree(): Control[] {
    return [this, ...this.children.flatMap((child) => child.subtree())];
  }

  press(how: 'click' | 'invoke'): void {
    this.events.push(how);
    this.react();
    this.options.onClick?.();
  }

  /** Returns false to keep the focus. */
  leave(): boolean {
    this.events.push('leave');
    return true;
  }

  state(): Partial<ElementState> {
    return {};
  }

  protected react(): void {}
}

export class Text extends Control {
  constructor(name: string, options?: ControlOptions) {
    super('Text', name, options);
  }
}

export class Group extends Control {
  constructor(name: string, children: Control[], options?: ControlOptions) {
    super('Group', name, options);
    this.add(...children);
  }
}

export class Button extends Control {
  override readonly focusable = true;

  constructor(name: string, options?: ControlOptions) {
    super('Button', name, options);
  }
}

export class CheckBox extends Control {
  override readonly focusable = true;
  checked = false;

  constructor(name: string, options?: ControlOptions) {
    super('CheckBox', name, options);
  }

  override state(): Partial<ElementState> {
    return { toggle: this.checked ? 'on' : 'off' };
  }

  protected override react(): void {
    this.checked = !this.checked;
  }
}

/** One of several siblings, of which a click selects one. */
export class Choice extends Control {
  selected = false;

  override state(): Partial<ElementState> {
    return { selected: this.selected };
  }

  protected override react(): void {
    for (const other of this.parent?.children ?? []) if (other instanceof Choice) other.selected = other === this;
    if (this.parent instanceof ComboBox) this.parent.expanded = false;
  }
}

export class RadioButton extends Choice {
  override readonly focusable = true;

  constructor(name: string, options?: ControlOptions) {
    super('RadioButton', name, options);
  }
}

export interface ScrollOptions extends ControlOptions {
  /** How many rows it shows at a time. */
  rows?: number;
  /** Without the Scroll pattern, only the wheel moves it. */
  scrollPattern?: boolean;
}

export class ScrollPane extends Control {
  /** How many rows have scrolled out at the top. */
  scrolled = 0;
  readonly rows: number;
  readonly scrollPattern: boolean;

  constructor(name: string, children: Control[], options: ScrollOptions = {}, type = 'Pane') {
    super(type, name, options);
    this.rows = options.rows ?? 4;
    this.scrollPattern = options.scrollPattern ?? true;
    this.add(...children);
  }
}

/** As in a classic list, an item is known by its position, which passes to another item when the list changes. */
function itemsOf(names: string[]): Choice[] {
  return names.map((name) => new Choice('ListItem', name, { source: { keepsIdentity: 'none' } }));
}

export function selectedIn({ children }: Control): string | undefined {
  return children.find((child) => child instanceof Choice && child.selected)?.name;
}

export class List extends ScrollPane {
  override readonly focusable = true;

  constructor(name: string, items: string[], options?: ScrollOptions) {
    super(name, itemsOf(items), options, 'List');
  }
}

export class ComboBox extends Control {
  override readonly focusable = true;
  expanded = false;

  constructor(name: string, items: string[], options?: ControlOptions) {
    super('ComboBox', name, options);
    this.add(...itemsOf(items));
  }

  /** Selects an item as the program would, with no input. */
  choose(name: string): void {
    for (const item of this.children) if (item instanceof Choice) item.selected = item.name === name;
  }

  override state(): Partial<ElementState> {
    return { value: selectedIn(this) ?? '', expanded: this.expanded };
  }

  protected override react(): void {
    this.expanded = !this.expanded;
  }
}

export interface EditOptions extends ControlOptions {
  text?: string;
  password?: boolean;
  readOnly?: boolean;
  multiline?: boolean;
  maxLength?: number;
  /** The field offers the Value pattern, which passes by every hook, and takes no window messages. */
  valuePattern?: boolean;
  /** A key filter. */
  accepts?: (character: string) => boolean;
  /** Runs after each key that has changed the text. */
  onChange?: (edit: Edit) => void;
  /** Runs before the text is committed. Returning false keeps the focus in the field. */
  onLeave?: (edit: Edit) => unknown;
}

export class Edit extends Control {
  override readonly focusable = true;
  text = '';
  selection = { start: 0, end: 0 };
  /** Every character that was sent to the field, whether or not it was accepted. */
  typed = '';
  /** The text when the field was last left. */
  committed: string | undefined;

  constructor(
    name: string,
    override readonly options: EditOptions = {},
  ) {
    super('Edit', name, options);
    this.setText(options.text ?? '');
  }

  /** Sets the text as the program would, with the caret at its end. */
  setText(text: string): void {
    this.text = text;
    this.select('end');
  }

  select(what: 'all' | 'start' | 'end'): void {
    const { length } = this.text;
    this.selection = { start: what === 'end' ? length : 0, end: what === 'start' ? 0 : length };
  }

  enter(character: string): void {
    const { accepts, maxLength = Number.POSITIVE_INFINITY } = this.options;
    const { start, end } = this.selection;
    this.typed += character;
    if (this.text.length - (end - start) < maxLength && (accepts?.(character) ?? true))
      this.replace(start, end, character);
  }

  erase(key: 'backspace' | 'delete'): void {
    const { start, end } = this.selection;
    if (start < end) this.replace(start, end, '');
    else if (key === 'delete') this.replace(start, start + 1, '');
    else if (start > 0) this.replace(start - 1, start, '');
  }

  override leave(): boolean {
    super.leave();
    if (this.options.onLeave?.(this) === false) return false;
    this.committed = this.text;
    return true;
  }

  override state(): Partial<ElementState> {
    const { password, readOnly } = this.options;
    return { password, readOnly, value: password ? undefined : this.text };
  }

  protected override react(): void {
    this.select('end');
  }

  private replace(start: number, end: number, text: string): void {
    if (this.options.readOnly) return;
    this.text = this.text.slice(0, start) + text + this.text.slice(end);
    this.selection = { start: start + text.length, end: start + text.length };
    this.options.onChange?.(this);
  }
}
