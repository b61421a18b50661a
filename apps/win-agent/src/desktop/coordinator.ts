// Schedules desktop calls in the agent's main process. Actions and reads of controls share one queue and run as tasks.
// Window lists and screenshots bypass that queue, so they never wait for an action.
import { type ActionName, type Effect, Fault, type MethodName, type Result, type Sent } from '@deskwire/protocol/model';
import { type CallContext, hiddenPrograms } from '../model/call.ts';
import type { Clock } from '../model/clock.ts';
import type { Desktop } from '../model/desktop.ts';
import { isOrdinary } from '../model/windows.ts';
import type { ActionEvent, ClientState, TaskResult, TaskRunner } from './action.ts';
import type { Capturer } from './capture/encode.ts';
import { takeScreenshot, type WindowPrinter } from './capture/screenshot.ts';
import type { ActionSummary, Client } from './effects/client.ts';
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
    { opensOthers = true, awaited }: Partial<Pick<ActionSummary, 'opensOthers' | 'awaited'>> = {},
  ): Promise<TaskResult<M> & { effects: Effect[] }> {
    const { clients } = this;
    return this.queue.run(call.signal, async () => {
      const client = clients.of(call);
      const clientState = client.clientState(call, clients.begin(client));
      client.forgetTyping();
      const summary: ActionSummary = { target: undefined, launched: undefined, opensOthers, awaited, failed: false };
      let sent: Sent | undefined;
      const note = (event: ActionEvent): void => {
        client.learn(call, event);
        if ('target' in event || 'launched' in event) Object.assign(summary, event);
        if (!('sent' in event)) return;
        sent = event.sent;
        if (sent.total > 1) call.progress({ done: sent.count, total: sent.total });
      };
      const finish = (facts: unknown, failed: boolean): Effect[] => {
        const effects = client.end(client.state(), { ...summary, failed });
        replying(client, call, facts, effects);
        clients.watch();
        return effects;
      };
      try {
        const outcome = await this.perform(call, clientState, note);
        return { ...outcome, answered: client.dialogAt(summary.target), effects: finish(outcome, false) };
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
    const { outcome, state } = await this.inspect(call);
    return { ...outcome, ...listed(this.clients.of(call), call, state) };
  }

  /** Queues each poll separately, so that other clients can act during the wait. */
  async waitFor(call: CallContext<'ui.wait'>): Promise<Result<'ui.wait'>> {
    const { params } = call;
    const visible = (): Desktop => this.clients.of(call).visibleDesktop();
    const result = await waitFor(visible, this.parts.clock, params, call, () => this.look(call));
    const { client, state } = this.caughtUp(call);
    client.saw(state);
    const { window, met, node } = result;
    const { missing } = client.clientState(call, state);
    const namesWindow =
      params.condition === 'active_window' && !isWhateverIsInFront(params.window ?? params.text ?? '');
    if (met && window && (namesWindow || node)) client.learn(call, { named: window.handle });
    // Finding text in whichever window is in front does not make that the working window.
    if (met && window && (namesWindow || params.window !== undefined || missing === undefined)) {
      client.setWorkingWindow(window);
      client.learn(call, { target: window });
    }
    replying(client, call, result);
    return result;
  }

  /** The dialogs found here appear in a reply only if they fail the steps, so they are not marked as reported. */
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
    const { client, state } = this.caughtUp(call);
    client.saw(state);
    if (!query?.trim()) return listed(client, call, state);
    const open = client.visibleDesktop().windows;
    const matches = matchWindows(open, query);
    return listed(client, call, state, matches.length > 0 ? matches : closeWindows(open, query));
  }

  screenshot(call: CallContext<'screen.capture'>): Promise<Result<'screen.capture'>> {
    const { print, capturer } = this.parts;
    return this.pictures.run(call.signal, async () => {
      await capturer.ready(call.signal);
      const { client, state } = this.caughtUp(call);
      const services = { print, capturer, hidden: hiddenPrograms(call) };
      const picture = await takeScreenshot(client.visibleDesktop(), services, state, call.params, call.signal);
      // A window that drew itself was seen whole, as if it were in front.
      client.saw(
        picture.cover?.drawn && picture.window ? { ...state, windows: [picture.window, ...state.windows] } : state,
      );
      if (picture.window) client.setWorkingWindow(picture.window);
      return { ...picture, ...listed(client, call, state) };
    });
  }

  /** Sends the client's late effects, which must go out before the reply to any call. */
  private caughtUp(call: CallContext): { client: Client; state: DesktopState } {
    const client = this.clients.of(call);
    const state = client.state();
    client.catchUp(state);
    return { client, state };
  }

  private inspect<M extends MethodName>(
    call: CallContext<M>,
    { reported = true } = {},
  ): Promise<{ outcome: TaskResult<M>; state: DesktopState }> {
    return this.queue.run(call.signal, async () => {
      const { client, state } = this.caughtUp(call);
      const clientState = {
        ...client.clientState(call, state),
        view: [],
        open: state.windows,
        readOnly: call.readOnly,
      };
      const note = (event: ActionEvent): void => {
        if (call.run?.aside) return;
        client.learn(call, event);
        if ('target' in event) client.setWorkingWindow(event.target);
      };
      try {
        const outcome = await this.perform(call, clientState, note);
        replying(client, call, reported ? outcome : undefined);
        return { outcome, state };
      } catch (error) {
        const fault = Fault.from(error);
        replying(client, call, fault.facts);
        // A read changes nothing, so a crash during one leaves no outcome to be unsure of.
        throw fault.reason === 'outcomeUnknown' ? new Fault('providerFailed', { how: 'crashed' }) : error;
      } finally {
        client.saw(state);
      }
    });
  }

  private perform<M extends MethodName>(
    call: CallContext<M>,
    clientState: ClientState,
    note: (event: ActionEvent) => void,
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
