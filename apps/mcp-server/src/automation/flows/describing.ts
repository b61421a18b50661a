// Describes the windows and controls of a recording as selectors, so that a flow finds them again on another day.
import {
  type ControlInfo,
  type Hit,
  isRow,
  isSerialId,
  type Locator,
  type Place,
  type Point,
  type Rect,
  type WindowInfo,
} from '@deskwire/protocol';
import type { Describer } from '../../session/recording.ts';
import type { Fields } from '../../session/tool.ts';

/** In these controls it matters where a click lands. Any other control can be clicked in its middle. */
const SURFACES =
  /^(Window|Pane|Custom|Document|Image|Group|Slider|Spinner|ScrollBar|ProgressBar|List|Tree|DataGrid|Table|Tab|ToolBar|MenuBar|Menu|TitleBar|StatusBar|Header|Calendar)$/;

/** The automation id of an item is usually just its position, so an item is selected by its name instead. */
function isItem(type: string): boolean {
  return isRow(type) || type === 'TabItem';
}

/** Returns the name of a control's row, unless the locator has only a digest of the row, which a flow cannot use. */
export function rowNameOf(locator: Locator | undefined): string | undefined {
  return locator?.row?.up && !locator.row.digest ? locator.row.name : undefined;
}

export function selectorOf(
  { type, name, automationId, cell }: Pick<ControlInfo, 'type' | 'name' | 'automationId' | 'cell'>,
  locator?: Locator,
): Fields | undefined {
  const id = locator?.automationId ?? automationId ?? '';
  const row = cell ? cell.rowKey : rowNameOf(locator);
  const lasting = id !== '' && !(name !== '' && isItem(type));
  // A large numeric id is really a window handle, which is different each time that the program runs.
  const keepsId = lasting && (!isSerialId(id) || !(Math.abs(Number(id)) > 0xffff));
  if (!keepsId && name === '' && !locator) return undefined;
  return { id: keepsId ? id : undefined, name: name || undefined, type, inside: row || undefined };
}

function sharedPart(titles: readonly string[]): string | undefined {
  const [first = ''] = titles;
  const words = first.split(' ');
  const runs = words.flatMap((_, from) =>
    words.slice(from).map((__, more) => words.slice(from, from + more + 1).join(' ')),
  );
  return runs
    .map((run) => run.replace(/^[\s*:|–—-]+|[\s*:|–—-]+$/g, ''))
    .filter((run) => run.length >= 3 && titles.every((title) => title.includes(run)))
    .toSorted((a, b) => b.length - a.length)[0];
}

/** Names each window by what stayed the same in its title. */
export class WindowNames {
  private readonly titles = new Map<number, Set<string>>();
  private last: WindowInfo | undefined;

  constructor(private readonly hasNamesake: (locator: Locator) => boolean) {}

  meet({ handle, title }: Pick<WindowInfo, 'handle' | 'title'>): void {
    this.titles.set(handle, (this.titles.get(handle) ?? new Set<string>()).add(title.slice(0, 300)));
  }

  /** Returns the window through which a menu or drop-down list is found. A tray icon's menu has no such window. */
  holderOf(window: WindowInfo): WindowInfo {
    if (window.kind !== 'menu' && window.kind !== 'popup') this.last = window;
    return this.last?.pid === window.pid ? this.last : window;
  }

  window(window: WindowInfo): string {
    const { kind, handle, title, process } = this.holderOf(window);
    if (kind === 'taskbar' || kind === 'desktop') return kind;
    if (title === '' && (kind === 'menu' || kind === 'popup')) return 'menu';
    const titles = [...(this.titles.get(handle) ?? [title])];
    return (titles.length === 1 ? titles[0] : sharedPart(titles)) || process;
  }

  /** Returns undefined for a dialog that shares its title with another window, since that name would be ambiguous. */
  forKeys(window: WindowInfo): string | undefined {
    const name = this.window(window);
    const shared = [...this.titles].some(([handle, titles]) => handle !== window.handle && titles.has(name));
    return window.kind === 'dialog' && shared ? undefined : name;
  }

  /** Returns a selector for a control. If its name is not unique, the selector also gets the control's position. */
  controlOf(
    locator: Locator,
    window: WindowInfo,
    seen: Pick<ControlInfo, 'name' | 'rect' | 'cell'> | undefined,
  ): Fields {
    const name = seen?.name || (locator.name ?? locator.label ?? '');
    const selector = selectorOf({ ...locator, name, cell: seen?.cell }, locator);
    const vague = (selector?.id ?? selector?.inside) === undefined && (name === '' || this.hasNamesake(locator));
    const { rect } = seen ?? {};
    const middle = rect && { x: (rect.left + rect.right) >> 1, y: (rect.top + rect.bottom) >> 1 };
    return {
      ...selector,
      at: vague && middle ? offsetIn(window.rect, middle) : undefined,
      window: window.kind === 'taskbar' && locator.type === 'MenuItem' ? 'menu' : this.window(window),
    };
  }

  place(at: Place, { window, control }: Pick<Hit, 'window' | 'control'>): ReturnType<Describer['place']> {
    if ('source' in at) return { label: this.controlOf(at, window, control?.type === at.type ? control : undefined) };
    const inWindow = { window: this.window(window) };
    const selector = control && selectorOf(control);
    if (selector && control && !SURFACES.test(control.type)) return { label: { ...selector, ...inWindow } };
    const rect = selector && control?.type !== 'Window' ? control?.rect : undefined;
    const within = rect ? selector : undefined;
    return { loc: { ...within, ...inWindow, offset: offsetIn(rect ?? this.holderOf(window).rect, at) } };
  }
}

function offsetIn({ left, top }: Rect, { x, y }: Point): number[] {
  return [x - left, y - top];
}
