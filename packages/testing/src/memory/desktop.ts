// A desktop made of plain objects, for quick tests of the agent's logic and for the states that the rig cannot
// produce. It is a test double: the product never runs on it.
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
  SessionFacts,
  WindowCommands,
  WindowList,
} from '@deskwire/win-agent/model/desktop';
import type { Ui } from '@deskwire/win-agent/model/element';
import type { Control } from './controls.ts';
import { Form } from './form.ts';
import { memoryUi } from './ui.ts';

type Way = Parameters<WindowCommands['activate']>[1];

export interface MemoryWindow extends WindowInfo {
  elevated: boolean;
  /** For a window with no controls: the type of the control that has its focus, and what it says as a dialog. */
  focus?: string;
  content?: DialogContent;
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
  private readonly forms = new Map<number, Form>();

  /** Opens a window in front, in a process of its own unless told otherwise. */
  open(title: string, details: Partial<MemoryWindow> = {}): MemoryWindow {
    const handle = this.nextHandle++;
    const rect = { left: 100, top: 100, right: 500, bottom: 400 };
    const plain = { kind: 'app', state: 'normal', enabled: true, hung: false, elevated: false, owner: 0 } as const;
    const window = { handle, title, process: 'app.exe', pid: handle, rect, received: [], ...plain, ...details };
    this.forms.set(window.handle, new Form(window));
    this.toFront(window);
    return window;
  }

  /** Opens a window with these controls in it, none of which has the focus yet. */
  openForm(title: string, controls: Control[], details: Partial<MemoryWindow> = {}): [Form, MemoryWindow] {
    const window = this.open(title, details);
    return [this.formOf(window.handle).add(...controls), window];
  }

  /** Opens a dialog that disables its owner, and returns a function that closes it again. */
  openModal(owner: MemoryWindow, title: string, controls: Control[]): () => void {
    owner.enabled = false;
    const [, dialog] = this.openForm(title, controls, { kind: 'dialog', owner: owner.handle, pid: owner.pid });
    return () => {
      owner.enabled = true;
      this.close(dialog);
    };
  }

  formOf(handle: number): Form {
    const form = this.forms.get(handle);
    if (!form) throw new Error(`No window has ever had the handle ${handle}.`);
    return form;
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
    isIdle: (handle, timeoutMs) => this.commands.responds(handle, timeoutMs),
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
      const control = this.forms.get(handle)?.focused;
      if (control) {
        const { id, type, name, enabled } = control;
        return { id, control: { type, name, enabled, password: control.state().password } };
      }
      const type = this.find(handle)?.focus;
      return type === undefined ? undefined : { id: handle, control: { type, name: '', enabled: true } };
    },
    dialogContent: (handle) => {
      const controls = this.forms.get(handle)?.subtree().slice(1) ?? [];
      const names = (wanted: string): string[] => controls.flatMap(({ type, name }) => (type === wanted ? name : []));
      if (controls.length === 0) return this.find(handle)?.content;
      return { text: names('Text').join(' '), buttons: names('Button') };
    },
  };

  readonly input: InputDevice = {
    send: (events) => {
      this.sent.push({ time: this.clock.time, events });
      for (const event of events) {
        if ('at' in event) this.pointer = event.at;
        const window = 'at' in event ? this.under(event.at) : this.find(this.foreground);
        // As on Windows, input to an elevated window vanishes without an error.
        if (!window || window.elevated || event.kind === 'move') continue;
        window.received.push(event);
        const form = this.formOf(window.handle);
        if (event.kind === 'button' && event.down && window.enabled && form.children.length > 0) this.toFront(window);
        form.receive(event);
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

  openUi(): Ui {
    return memoryUi((handle) => this.formOf(handle));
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
