// A desktop made of plain objects, for the states that the rig cannot produce. It is a test double: the product
// never runs on it.
import { setImmediate as yieldTurn } from 'node:timers/promises';
import {
  contains,
  type DialogContent,
  type Display,
  type Point,
  sizeOf,
  type WindowInfo,
} from '@deskwire/protocol/model';
import type { Clock } from '@deskwire/win-agent/model/clock';
import type {
  Controls,
  Desktop,
  InputDevice,
  InputEvent,
  Screen,
  WindowCommands,
  WindowList,
} from '@deskwire/win-agent/model/desktop';
import type { SessionFacts } from '@deskwire/win-agent/model/session';
import type { Element, Ui } from '@deskwire/win-agent/model/element';

type Way = Parameters<WindowCommands['activate']>[1];

export interface MemoryWindow extends WindowInfo {
  elevated: boolean;
  /** The type of the control that has its focus, and what it says as a dialog. */
  focus?: string;
  content?: DialogContent;
  /** Its focus is in a password field. */
  password?: boolean;
  /** The input that reached it. */
  received: InputEvent[];
}

/** Time passes only while something sleeps, and then at once. */
export class VirtualClock implements Clock {
  time = 0;
  private readonly alarms: { at: number; ring: () => void }[] = [];

  now(): number {
    return this.time;
  }

  after(ms: number, ring: () => void): void {
    this.alarms.push({ at: this.time + ms, ring });
  }

  async sleep(ms: number, signal?: AbortSignal): Promise<void> {
    this.time += ms;
    for (const alarm of this.alarms.filter(({ at }) => at <= this.time)) {
      this.alarms.splice(this.alarms.indexOf(alarm), 1);
      alarm.ring();
    }
    await yieldTurn(undefined, { signal });
  }
}

function passwordField(window: Element): Element {
  const field = { multiline: false, readOnly: false, password: true, length: () => undefined, read: () => undefined };
  const element: Element = {
    ...window,
    type: 'Edit',
    name: 'Password',
    state: () => ({ ...window.state(), password: true, focused: true }),
    again: () => element,
    field: () => field,
  };
  return element;
}

const SOURCE = {
  keepsIdentity: 'all',
  recyclesRows: false,
  ignoresClipping: false,
  drawsInPopups: false,
  scrollsOnFocus: false,
  labelsPassClicks: false,
} as const;

const BOUNDS = { left: 0, top: 0, right: 800, bottom: 600 };

export class MemoryDesktop implements Desktop {
  readonly clock = new VirtualClock();
  /** Front to back. */
  stack: MemoryWindow[] = [];
  foreground = 0;
  session: SessionFacts = {
    interactive: true,
    disconnected: false,
    locked: false,
    onInputDesktop: true,
    remote: false,
    cursorReadable: true,
  };
  displays: Display[] = [
    { index: 0, device: 'MEMORY', primary: true, bounds: BOUNDS, workArea: BOUNDS, rotation: 0, dpi: 96 },
  ];
  /** The ways of activating that Windows would honour, and those that were tried. */
  allowedWays: Way[] = ['plain', 'afterInput', 'attached'];
  readonly triedWays: Way[] = [];
  /** Everything that was sent, batch by batch, with its time. */
  readonly sent: { time: number; events: readonly InputEvent[] }[] = [];
  onSend: () => void = () => undefined;
  private pointer: Point = { x: 0, y: 0 };
  private nextHandle = 0x100;

  /** Opens a window in front, in a process of its own unless told otherwise. */
  open(title: string, details: Partial<MemoryWindow> = {}): MemoryWindow {
    const handle = this.nextHandle++;
    const rect = { left: 100, top: 100, right: 500, bottom: 400 };
    const plain = { kind: 'app', state: 'normal', enabled: true, hung: false, elevated: false, owner: 0 } as const;
    const window = { handle, title, process: 'app.exe', pid: handle, rect, received: [], ...plain, ...details };
    this.toFront(window);
    return window;
  }

  toFront(window: MemoryWindow): void {
    this.stack = [window, ...this.stack.filter((other) => other !== window)];
    this.foreground = window.handle;
  }

  close(window: MemoryWindow): void {
    this.stack = this.stack.filter((other) => other !== window);
    if (this.foreground === window.handle) this.foreground = this.stack[0]?.handle ?? 0;
  }

  readonly windows: WindowList = {
    all: () => this.stack.map(describe),
    get: (handle) => this.stack.filter((window) => window.handle === handle).map(describe)[0],
    foreground: () => this.foreground,
    at: (point) => [this.under(point)].flatMap((window) => (window ? describe(window) : []))[0],
  };

  readonly commands: WindowCommands = {
    responds: (handle, timeoutMs) => {
      const answers = this.find(handle)?.hung === false;
      if (!answers) this.clock.time += timeoutMs;
      return answers;
    },
    isEnabled: (handle) => this.find(handle)?.enabled !== false,
    holdsMouse: () => false,
    outranksAgent: (handle) => this.find(handle)?.elevated ?? false,
    activate: (handle, way) => {
      this.triedWays.push(way);
      if (this.allowedWays.includes(way)) this.change(handle, (window) => this.toFront(window));
    },
    raise: () => undefined,
    show: (handle, how) => {
      const state = ({ minimize: 'minimized', maximize: 'maximized', restore: 'normal' } as const)[how];
      this.change(handle, (window) => Object.assign(window, { state }));
    },
    place: (handle, rect) => this.change(handle, (window) => Object.assign(window, { rect })),
    close: (handle) => this.change(handle, (window) => this.close(window)),
  };

  readonly controls: Controls = {
    focused: (handle) => {
      const type = this.find(handle)?.focus;
      return type === undefined ? undefined : { id: handle, control: { type, name: '', enabled: true } };
    },
    dialogContent: (handle) => this.find(handle)?.content,
  };

  readonly input: InputDevice = {
    send: (events) => {
      this.sent.push({ time: this.clock.time, events });
      for (const event of events) {
        if ('at' in event) this.pointer = event.at;
        const window = 'at' in event ? this.under(event.at) : this.find(this.foreground);
        // As on Windows, input to an elevated window vanishes without an error.
        if (window && !window.elevated && event.kind !== 'move') window.received.push(event);
      }
      this.onSend();
    },
    releaseAll: () => undefined,
    cursor: () => this.pointer,
    doubleClick: () => ({ ms: 500, reach: 4 }),
    wheelFollowsPointer: () => true,
    keyFor: () => undefined,
  };

  readonly screen: Screen = {
    displays: () => this.displays,
    capture: (area) => {
      const { width, height } = sizeOf(area);
      return { width, height, rgb: Buffer.alloc(3 * width * height), blank: true, [Symbol.dispose]: () => undefined };
    },
  };

  /** Its windows have no controls but a password field: the others are tested on real programs and on the stand-in. */
  openUi(): Ui {
    const nothing = (): undefined => undefined;
    const root = ({ handle, title, rect, enabled }: WindowInfo): Element => {
      const element = {
        address: { source: 'window' as const, host: handle, path: [] },
        source: SOURCE,
        type: 'Window',
        name: title,
        automationId: '',
        state: () => ({ rect, enabled }),
        again: () => element,
        abilities: () => ({}),
        parent: nothing,
      };
      return element;
    };
    return {
      root,
      popups: () => [],
      locate: nothing,
      recall: nothing,
      at: nothing,
      atAsSeenBy: nothing,
      focused: (window) => (this.find(window.handle)?.password ? passwordField(root(window)) : undefined),
      windowOf: ({ address }) => address.host,
      processStarted: () => 1,
      isBrowser: () => false,
      wakePage: () => false,
      [Symbol.dispose]: nothing,
    };
  }

  sessionFacts(): SessionFacts {
    return this.session;
  }

  processParents(): Map<number, number> {
    return new Map(this.stack.map(({ pid }) => [pid, 0]));
  }

  private find(handle: number): MemoryWindow | undefined {
    return this.stack.find((window) => window.handle === handle);
  }

  private change(handle: number, work: (window: MemoryWindow) => unknown): void {
    const window = this.find(handle);
    if (window) work(window);
  }

  private under(point: Point): MemoryWindow | undefined {
    return this.stack.find(({ rect, state }) => state !== 'minimized' && contains(rect, point));
  }
}

function describe({
  elevated: _elevated,
  received: _received,
  focus: _focus,
  content: _content,
  ...info
}: MemoryWindow): WindowInfo {
  return info;
}
