// One control, whichever source it comes from. An element lives only as long as the call that found it.
import type { ElementState, Locator, Point, Rect, ScrollPosition, WindowInfo } from '@deskwire/protocol/model';

/** `visible` is what is on screen. `all` adds what is scrolled away, up to `MAX_ROWS` for each list. */
export type Reach = 'visible' | 'all';
export const MAX_ROWS = 500;

export type Address = Pick<Locator, 'source' | 'host' | 'path' | 'unique' | 'word'>;

/** How the controls of one source behave. Code above `controls/` goes by these, and never by which source it is. */
export interface SourceTraits {
  /** Which controls stay the same one when their name changes. Any other address may pass to another control. */
  keepsIdentity: 'all' | 'texts' | 'none';
  /** The controls of a row may be reused for another row when a list scrolls or is sorted. */
  recyclesRows: boolean;
  /** It calls a control on screen, and gives its whole rectangle, though a scrolling container has clipped it away. */
  ignoresClipping: boolean;
  /** A control may be drawn in a popup, though it is listed under the control that opened that. */
  drawsInPopups: boolean;
  /** A scrolling panel brings a control into view when it gets the focus. */
  scrollsOnFocus: boolean;
  /** Its labels and frames let a click through to what lies under them. */
  labelsPassClicks: boolean;
}

export interface Children {
  items: Element[];
  omitted?: number;
  estimated?: boolean;
}

/** Lets a source leave out what a search has no use for, before it asks anything more about it. */
export interface ControlFilter {
  /** For a control with no value and no children. */
  drops(name: string, automationId: string): boolean;
  /** For a window in which nothing was found a moment ago. */
  dropsBlank(): boolean;
}

export interface Table {
  headers: string[];
  rows: string[][];
  total: number | undefined;
}

export interface Word {
  text: string;
  rect: Rect;
}

/** A field's text, split at its selection. With no `selected`, the caret's place is unknown and all is in `before`. */
export interface FieldState {
  before: string;
  selected?: string;
  after: string;
  /** It may end in a paragraph mark that nobody typed, as a word processor's text does. */
  paragraphs?: boolean;
}

export function textOf({ before, selected = '', after }: FieldState): string {
  return before + selected + after;
}

export interface TextField {
  readonly multiline: boolean;
  readonly readOnly: boolean;
  readonly password: boolean;
  /** In UTF-16 units, with two for a line break. `undefined` where that is not cheap to ask. */
  length(): number | undefined;
  /** Gives `undefined` for a password, and for a field that is gone. */
  read(): FieldState | undefined;
  select?(what: 'all' | 'start' | 'end'): void;
  /** Where its selection is, for a field that can say so quickly. A key that it takes moves that. */
  caret?(): Caret | undefined;
  /** For a field that can say so without asking its program. */
  hasFocus?(): boolean;
}

export interface Caret {
  start: number;
  end: number;
}

export type PostedKey = 'backspace' | 'delete' | 'tab' | 'escape';

/** Input as window messages. A list of steps is to be taken one at a time, since any of them may bring up a dialog. */
export interface Messages {
  type(text: string): void;
  tap(key: PostedKey): void;
  /** Presses a key that means nothing. */
  nudge(): void;
  /** Tells the program that the control has got the focus, and later that it has lost it. The real focus stays where it is. */
  enter(): (() => void)[];
  leave(): (() => void)[];
  /** Tells the control alone that it has lost the focus and has it back. */
  blink(): void;
  /** It would go away if it were left. */
  isTransient(): boolean;
  /** Its toolkit validates it when Enter or a menu submits the form, though it has not been left. */
  readonly validatesOnSubmit: boolean;
}

export interface Cell {
  /** The text of the first other cell of its row that is a name or a code, by which the row can be found again. */
  rowKey(): string | undefined;
}

/** What can be done to a control without real input. It has the ones that it supports. */
export interface Abilities {
  invoke?: () => void;
  toggle?: () => void;
  select?: () => void;
  expand?: (open: boolean) => void;
  /** It may pass by the program's handling of keys, so reading it back proves nothing. */
  setValue?: (text: string) => void;
  /** Opens a cell's editor. */
  edit?: () => void;
  setRange?: (value: number) => void;
  focus?: () => void;
  scrollIntoView?: () => void;
  scrollPage?: (forward: boolean) => void;
}

export interface Element {
  readonly address: Address;
  readonly source: SourceTraits;
  readonly type: string;
  readonly name: string;
  readonly automationId: string;
  /** For a row whose name is only its position: a digest of its content. */
  fingerprint?(): string | undefined;
  /** As of when it was first asked for. */
  state(): ElementState;
  /** The value in its state, where that alone is cheaper to ask for. */
  value?(): string | undefined;
  /** The same control, read afresh, unless it is gone. */
  again(): Element | undefined;
  abilities(): Abilities;
  /** The abilities that may not return until a dialog closes. */
  readonly blocking?: readonly ('invoke' | 'toggle' | 'select' | 'expand' | 'edit')[];
  parent(): Element | undefined;
  children?(reach: Reach, filter?: ControlFilter): Children;
  /** The items with this whole name, however long the list is. */
  itemsNamed?(name: string): Element[];
  /** The selected items' names. */
  selection?(): string[] | undefined;
  field?(): TextField | undefined;
  messages?(): Messages | undefined;
  /** For a control that takes the focus itself, and can be told by messages that it has lost it. */
  focusMessages?(): Messages | undefined;
  /** Present for a grid's cell, which is set through an editor that the grid lays over it. */
  cell?(): Cell | undefined;
  /** For a classic spinner, the field that it steps, and the other way round. */
  buddy?(): Element | undefined;
  /** A click on it takes the focus, unless the program refuses to let go of the field that has it. */
  readonly isTabStop?: boolean;
  text?(): string | undefined;
  table?(offset: number, limit: number, keepGoing: () => boolean): Table | undefined;
  /** The words that are on screen. */
  words?(limit: number): Word[];
  scrollPosition?(horizontal: boolean): ScrollPosition | undefined;
  /** The control at a point of the screen, for a source that has a hit test of its own. */
  hitTest?(point: Point): Element | undefined;
  /** The place to click, when it is not just anywhere inside. */
  hotspot?(purpose: 'toggle' | 'expand'): Point | undefined;
  /** For a control that can tell: it has the focus, and has handled both the press and the release of a click. */
  readonly tookClick?: (() => boolean) | undefined;
}

/** The controls of the desktop, for one call. Disposing of it releases every element. */
export interface Ui extends Disposable {
  root(window: WindowInfo): Element;
  /** Open menus, drop-downs and tooltips that `window` brought up. */
  popups(window: WindowInfo): Element[];
  /** What an address stands for now. The caller checks that it is the same control. */
  locate(address: Address): Element | undefined;
  /** As `locate`, for a control that may be on a page which is no longer shown. */
  recall(address: Address): Element | undefined;
  at(window: WindowInfo, point: Point): Element | undefined;
  /** As `at`, through the source that `like` came from. `undefined` when that source cannot tell. */
  atAsSeenBy(like: Element, point: Point): Element | undefined;
  focused(window: WindowInfo): Element | undefined;
  /** The top-level window that hosts an element. */
  windowOf(element: Element): number;
  /** Present when a policy hides some windows from the client. */
  hides?(element: Element, within: WindowInfo): boolean;
  processStarted(pid: number): number;
  isBrowser(window: WindowInfo): boolean;
  /** Asks a Chromium window to fill in its page. False for a window that has no page to wait for. */
  wakePage(window: WindowInfo): boolean;
}

export function keyOf({ source, host, path, unique, word }: Address): string {
  return `${source} ${unique ? '' : host} ${path.join('.')} ${word?.index ?? ''}`;
}

/** Computes a value on first use. */
export function lazy<T>(compute: () => T): () => T {
  let known: { value: T } | undefined;
  return () => {
    known ??= { value: compute() };
    return known.value;
  };
}

/** Holds what one call has opened, and releases it in reverse. */
export class Arena implements Disposable {
  private readonly held: Disposable[] = [];

  /** With `readOnly`, nothing that the call opens may be changed. */
  constructor(readonly readOnly = false) {}

  keep<T extends Disposable | undefined>(resource: T): T {
    if (resource) this.held.push(resource);
    return resource;
  }

  [Symbol.dispose](): void {
    for (const resource of this.held.splice(0).toReversed()) resource[Symbol.dispose]();
  }
}
