// The agent's own side of the desktop. Actions, and looks at controls, take turns in one queue and run as tasks. Lists of
// windows and pictures are answered beside that queue, so they never wait for an action.
import { type ActionName, type Effect, Fault, type MethodName, type Result, type Sent } from '@deskwire/protocol/model';
import { type CallContext, hiddenPrograms } from '../model/call.ts';
import type { Clock } from '../model/clock.ts';
import type { Desktop } from '../model/desktop.ts';
import { isOrdinary } from '../model/windows.ts';
import type { ClientState, Note, TaskResult, TaskRunner } from './action.ts';
import type { Capturer } from './capture/capturer.ts';
import { takeScreenshot, type WindowPrinter } from './capture/screenshot.ts';
import type { Acted, Client } from './effects/client.ts';
import { Clients } from './effects/clients.ts';
import type { DesktopState } from './effects/desktop-state.ts';
import { waitFor } from './lookup/wait.ts';
import { Queue } from './queue.ts';
import { closeWindows, isWhateverIsInFront, matchWindows } from './windows/resolve.ts';

const MAX_LISTED_WINDOWS = 500;
const REVIEW_INTERVAL_MS = 50;

export interface CoordinatorParts {
  desktop: Desktop;
  clock: Clock;
  tasks: TaskRunner;
  print: WindowPrinter;
  capturer: Capturer;
  onError(error: unknown): void;
}

/** Notes that the client is about to read these facts, unless it has stopped waiting for them. */
function replying(client: Client, call: CallContext, ...facts: unknown[]): void {
  call.workingWindows = client.workingWindows;
  if (call.signal.aborted) return;
  for (const part of facts) client.dialogs.report(part);
}

/** Gives the list of windows for a reply that shows it. */
function listed(
  client: Client,
  call: CallContext,
  { windows, foreground }: DesktopState,
  only = windows.filter((window) => isOrdinary(window) || window.kind === 'menu' || window === foreground),
): Result<'windows.list'> {
  const list = { windows: only.slice(0, MAX_LISTED_WINDOWS), foreground: foreground?.handle ?? 0 };
  replying(client, call, list);
  return list;
}

export class Coordinator {
  private readonly clients: Clients;
  private readonly queue = new Queue();
  /** One picture at a time bounds the memory that they take. */
  private readonly pictures = new Queue();

  constructor(private readonly parts: CoordinatorParts) {
    this.clients = new Clients(parts.desktop, parts.clock, (error) => parts.onError(error));
  }

  /** Runs an action, and adds its effects to its result or its fault. */
  act<M extends ActionName>(
    call: CallContext<M>,
    { opensOthers = true, sought }: Partial<Pick<Acted, 'opensOthers' | 'sought'>> = {},
  ): Promise<TaskResult<M> & { effects: Effect[] }> {
    const { clients } = this;
    return this.queue.run(call.signal, async () => {
      const client = clients.of(call);
      const clientState = client.clientState(call, clients.begin(client));
      client.forgetTyping();
      const acted: Acted = { target: undefined, launched: undefined, opensOthers, sought, failed: false };
      let sent: Sent | undefined;
      const note = (news: Note): void => {
        client.learn(call, news);
        if ('target' in news || 'launched' in news) Object.assign(acted, news);
        if (!('sent' in news)) return;
        sent = news.sent;
        if (sent.total > 1) call.progress({ done: sent.count, total: sent.total });
      };
      const finish = (facts: unknown, failed: boolean): Effect[] => {
        const effects = client.end(client.scene(), { ...acted, failed });
        replying(client, call, facts, effects);
        clients.watch();
        return effects;
      };
      try {
        const outcome = await this.perform(call, clientState, note);
        return { ...outcome, answered: client.dialogAt(acted.target), effects: finish(outcome, false) };
      } catch (error) {
        const fault = Fault.from(error);
        throw Object.assign(fault, { sent, effects: finish(fault.facts, true) });
      }
    });
  }

  /** Runs a task that reads controls. It changes nothing, and so has no effects. */
  async look<M extends MethodName>(call: CallContext<M>): Promise<TaskResult<M>> {
    return (await this.inspect(call)).outcome;
  }

  async snapshot(call: CallContext<'ui.snapshot'>): Promise<Result<'ui.snapshot'>> {
    const { outcome, scene } = await this.inspect(call);
    return { ...outcome, ...listed(this.clients.of(call), call, scene) };
  }

  /** Takes a turn in the queue for each look, so that others can act while it waits. */
  async waitFor(call: CallContext<'ui.wait'>): Promise<Result<'ui.wait'>> {
    const { params } = call;
    const visible = (): Desktop => this.clients.of(call).sight();
    const result = await waitFor(visible, this.parts.clock, params, call, () => this.look(call));
    const { client, scene } = this.caughtUp(call);
    client.saw(scene);
    const { window, met, node } = result;
    const { lost } = client.clientState(call, scene);
    const awaited = params.condition === 'active_window' && !isWhateverIsInFront(params.window ?? params.text ?? '');
    if (met && window && (awaited || node)) client.learn(call, { named: window.handle });
    // Text that turns up in whatever is in front does not make that the window for keys.
    if (met && window && (awaited || params.window !== undefined || lost === undefined)) {
      client.aimAt(window);
      client.learn(call, { target: window });
    }
    replying(client, call, result);
    return result;
  }

  /** The dialogs that it finds reach a reply only if they fail the steps, so the client does not yet know of them. */
  async review(call: CallContext<'ui.review'>): Promise<Result<'ui.review'>> {
    const { clock } = this.parts;
    for (const end = clock.now() + call.params.waitMs; ; await clock.sleep(REVIEW_INTERVAL_MS, call.signal)) {
      const { outcome } = await this.inspect(call, { reported: false });
      if (!outcome.blocked?.busy || clock.now() >= end) return outcome;
    }
  }

  displays(call: CallContext): Result<'displays.list'> {
    // Listing the windows is most of this call, and a client that has never acted has no late effects.
    if (Number.isFinite(this.clients.of(call).sinceAction)) this.caughtUp(call);
    return { displays: this.parts.desktop.screen.displays() };
  }

  windows(call: CallContext<'windows.list'>): Result<'windows.list'> {
    const { window: query } = call.params;
    const { client, scene } = this.caughtUp(call);
    client.saw(scene);
    if (!query?.trim()) return listed(client, call, scene);
    const open = client.sight().windows;
    const matches = matchWindows(open, query);
    return listed(client, call, scene, matches.length > 0 ? matches : closeWindows(open, query));
  }

  screenshot(call: CallContext<'screen.capture'>): Promise<Result<'screen.capture'>> {
    const { print, capturer } = this.parts;
    return this.pictures.run(call.signal, async () => {
      await capturer.ready(call.signal);
      const { client, scene } = this.caughtUp(call);
      const services = { print, capturer, hidden: hiddenPrograms(call) };
      const picture = await takeScreenshot(client.sight(), services, scene, call.params, call.signal);
      // A window that drew itself was seen whole, as if it were in front.
      client.saw(
        picture.cover?.drawn && picture.window ? { ...scene, windows: [picture.window, ...scene.windows] } : scene,
      );
      if (picture.window) client.aimAt(picture.window);
      return { ...picture, ...listed(client, call, scene) };
    });
  }

  /** Late effects go out before the reply to any call. */
  private caughtUp(call: CallContext): { client: Client; scene: DesktopState } {
    const client = this.clients.of(call);
    const scene = client.scene();
    client.catchUp(scene);
    return { client, scene };
  }

  private inspect<M extends MethodName>(
    call: CallContext<M>,
    { reported = true } = {},
  ): Promise<{ outcome: TaskResult<M>; scene: DesktopState }> {
    return this.queue.run(call.signal, async () => {
      const { client, scene } = this.caughtUp(call);
      const clientState = {
        ...client.clientState(call, scene),
        view: [],
        open: scene.windows,
        readOnly: call.readOnly,
      };
      const note = (news: Note): void => {
        if (call.run?.aside) return;
        client.learn(call, news);
        if ('target' in news) client.aimAt(news.target);
      };
      try {
        const outcome = await this.perform(call, clientState, note);
        replying(client, call, reported ? outcome : undefined);
        return { outcome, scene };
      } catch (error) {
        const fault = Fault.from(error);
        replying(client, call, fault.facts);
        // Nothing was being done, so there is no outcome to be unsure of.
        throw fault.reason === 'outcomeUnknown' ? new Fault('providerFailed', { how: 'crashed' }) : error;
      } finally {
        client.saw(scene);
      }
    });
  }

  private perform<M extends MethodName>(
    call: CallContext<M>,
    clientState: ClientState,
    note: (news: Note) => void,
  ): Promise<TaskResult<M>> {
    const { method, params, signal, deadline } = call;
    return this.parts.tasks.perform(method, params, {
      clientState,
      signal,
      note,
      timeoutMs: deadline - performance.now(),
    });
  }
}
