// The dispatcher. Looking is answered here, so it never waits behind an action; acting takes its turn in the queue.
import type { Call, Handlers } from '@deskwire/protocol';
import { type ActionName, type Effect, Fault, type Params, type Result, type Sent } from '@deskwire/protocol/model';
import { type Photographer, photographerAt } from './capture/capturer.ts';
import { takeScreenshot, type WindowPrinter } from './capture/screenshot.ts';
import type { Note } from './action.ts';
import type { Clock } from '../model/clock.ts';
import type { Inspection, Outcome, Performer } from './task-runner.ts';
import type { Desktop } from '../model/desktop.ts';
import { Queue } from './queue.ts';
import { sessionState } from '../model/session.ts';
import type { Acted, Client } from './effects/client.ts';
import { Clients } from './effects/clients.ts';
import type { Scene } from './effects/scene.ts';
import { isHandsOff } from '../guards/hands-off.ts';
import { hiddenPrograms } from './windows/hidden.ts';
import { waitFor } from './lookup/wait.ts';
import { closeWindows, isWhateverIsInFront, matchWindows } from './windows/resolve.ts';
import { isOrdinary } from '../model/windows.ts';

const MAX_LISTED_WINDOWS = 500;
const REVIEW_INTERVAL_MS = 50;

export interface AgentParts {
  desktop: Desktop;
  clock: Clock;
  performer: Performer;
  print: WindowPrinter;
  photographer?: Photographer;
  desktopStatus(): Result<'agent.status'>['desktop'];
  onError(error: unknown): void;
}

function windowList({ windows, foreground }: Scene): Result<'windows.list'> {
  const listed = windows.filter((window) => isOrdinary(window) || window.kind === 'menu' || window === foreground);
  return { windows: listed.slice(0, MAX_LISTED_WINDOWS), foreground: foreground?.handle ?? 0 };
}

/** Notes that the client is about to read these facts, unless it has stopped waiting for them. */
function replying(client: Client, call: Call, ...facts: unknown[]): void {
  call.memo = client.memo;
  if (call.signal.aborted) return;
  for (const part of facts) client.dialogs.report(part);
}

export function createAgent(parts: AgentParts): Handlers {
  const { desktop, clock, performer, print, photographer = photographerAt(desktop) } = parts;
  const clients = new Clients(
    desktop,
    () => clock.now(),
    (error) => parts.onError(error),
  );
  const actions = new Queue();
  // One picture at a time bounds the memory that they take.
  const pictures = new Queue();

  /** Late effects go out before the reply to any call. */
  function caughtUp(call: Call): { client: Client; scene: Scene } {
    const client = clients.of(call);
    const scene = client.scene();
    client.catchUp(scene);
    return { client, scene };
  }

  function act<M extends ActionName>(
    method: M,
    params: Params<M>,
    call: Call,
    { opensOthers = true, sought }: Partial<Pick<Acted, 'opensOthers' | 'sought'>> = {},
  ): Promise<Outcome<M> & { effects: Effect[] }> {
    return actions.run(call.signal, async () => {
      const client = clients.of(call);
      const briefing = client.briefing(call, clients.begin(client));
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
        const options = { briefing, signal: call.signal, timeoutMs: call.deadline - performance.now(), note };
        const outcome = await performer.perform(method, params, options);
        return { ...outcome, effects: finish(outcome, false) };
      } catch (error) {
        const fault = Fault.from(error);
        throw Object.assign(fault, { sent, effects: finish(fault.facts, true) });
      }
    });
  }

  /** Reading controls takes its turn in the queue too, but changes nothing and has no effects. */
  function inspect<M extends Inspection>(
    method: M,
    params: Params<M>,
    call: Call,
  ): Promise<{ outcome: Outcome<M>; scene: Scene }> {
    return actions.run(call.signal, async () => {
      const { client, scene } = caughtUp(call);
      const briefing = { ...client.briefing(call, scene), view: [], open: scene.windows, handsOff: isHandsOff(call) };
      const note = (news: Note): void => {
        if (call.run?.aside) return;
        client.learn(call, news);
        if ('target' in news) client.aimAt(news.target);
      };
      const options = { briefing, signal: call.signal, timeoutMs: call.deadline - performance.now(), note };
      try {
        const outcome = await performer.perform(method, params, options);
        // What a review finds is for the steps, and reaches a reply only when it fails them.
        replying(client, call, method === 'ui.review' ? undefined : outcome);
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

  /** Gives the list of windows for a reply that shows it. */
  function listed(client: Client, call: Call, scene: Scene): Result<'windows.list'> {
    const list = windowList(scene);
    replying(client, call, list);
    return list;
  }

  return {
    'ui.snapshot': async (params, call) => {
      const { outcome, scene } = await inspect('ui.snapshot', params, call);
      return { ...outcome, ...listed(clients.of(call), call, scene) };
    },
    'ui.find': async (params, call) => (await inspect('ui.find', params, call)).outcome,
    'ui.locate': async (params, call) => (await inspect('ui.locate', params, call)).outcome,
    'ui.read': async (params, call) => (await inspect('ui.read', params, call)).outcome,
    'ui.wait': async (params, call) => {
      const result = await waitFor(
        () => clients.of(call).sight(),
        clock,
        params,
        call,
        async () => (await inspect('ui.wait', params, call)).outcome,
      );
      const { client, scene } = caughtUp(call);
      client.saw(scene);
      const { window, met, node } = result;
      const { lost } = client.briefing(call, scene);
      const awaited = params.condition === 'active_window' && !isWhateverIsInFront(params.window ?? params.text ?? '');
      if (met && window && (awaited || node)) client.learn(call, { named: window.handle });
      // Text that turns up in whatever is in front does not make that the window for keys.
      if (met && window && (awaited || params.window !== undefined || lost === undefined)) {
        client.aimAt(window);
        client.learn(call, { target: window });
      }
      replying(client, call, result);
      return result;
    },
    'ui.review': async (params, call) => {
      for (const end = clock.now() + params.waitMs; ; await clock.sleep(REVIEW_INTERVAL_MS, call.signal)) {
        const { outcome } = await inspect('ui.review', params, call);
        if (!outcome.blocked?.busy || clock.now() >= end) return outcome;
      }
    },
    'ui.act': (params, call) =>
      act('ui.act', params, call, { opensOthers: params.action !== 'set_value' && params.action !== 'type' }),
    'ui.selectMany': (params, call) => act('ui.selectMany', params, call, { opensOthers: false }),
    'ui.editMany': (params, call) => act('ui.editMany', params, call, { opensOthers: false }),
    'agent.status': () => ({
      session: sessionState(desktop.sessionFacts()),
      agent: { pid: process.pid, residentBytes: process.memoryUsage.rss() },
      desktop: parts.desktopStatus(),
    }),
    'displays.list': (_, call) => {
      // Listing the windows is most of this call, and a client that has never acted has no late effects.
      if (Number.isFinite(clients.of(call).sinceAction)) caughtUp(call);
      return { displays: desktop.screen.displays() };
    },
    'windows.list': ({ window: query }, call) => {
      const { client, scene } = caughtUp(call);
      client.saw(scene);
      if (!query?.trim()) return listed(client, call, scene);
      const open = client.sight().windows;
      const matches = matchWindows(open, query);
      const windows = matches.length > 0 ? matches : closeWindows(open, query);
      replying(client, call, windows);
      return { ...windowList(scene), windows: windows.slice(0, MAX_LISTED_WINDOWS) };
    },
    'screen.capture': (params, call) =>
      pictures.run(call.signal, async () => {
        await photographer.ready(call.signal);
        const { client, scene } = caughtUp(call);
        const means = { print, photographer, hidden: hiddenPrograms(call) };
        const picture = await takeScreenshot(client.sight(), means, scene, params, call.signal);
        // A window that drew itself was seen whole, as if it were in front.
        client.saw(
          picture.cover?.drawn && picture.window ? { ...scene, windows: [picture.window, ...scene.windows] } : scene,
        );
        if (picture.window) client.aimAt(picture.window);
        return { ...picture, ...listed(client, call, scene) };
      }),
    'app.launch': (params, call) => act('app.launch', params, call, { sought: params.name }),
    'app.start': (params, call) => act('app.start', params, call, { sought: params.executable }),
    'window.arrange': (params, call) =>
      act('window.arrange', params, call, {
        opensOthers: false,
        sought: params.action === 'switch' ? params.window : undefined,
      }),
    'pointer.click': (params, call) => act('pointer.click', params, call),
    'pointer.move': (params, call) => act('pointer.move', params, call),
    'pointer.scroll': (params, call) => act('pointer.scroll', params, call, { opensOthers: false }),
    'keys.type': (params, call) =>
      act('keys.type', params, call, { opensOthers: params.enter || /[\r\n]$/.test(params.text) }),
    'keys.press': (params, call) => act('keys.press', params, call),
  };
}
