// The dispatcher. Looking is answered here, so it never waits behind an action; acting takes its turn in the queue.
import type { Call, Handlers } from '@deskwire/protocol';
import { type ActionName, type Effect, Fault, type Params, type Result, type Sent } from '@deskwire/protocol/model';
import { type Photographer, photographerAt } from './capture/photographer.ts';
import { takeScreenshot, type WindowPrinter } from './capture/screenshot.ts';
import type { Note } from './desktop/action.ts';
import type { Clock } from './desktop/clock.ts';
import type { Inspection, Outcome, Performer } from './desktop/operator.ts';
import type { Desktop } from './desktop/ports.ts';
import { Queue } from './desktop/queue.ts';
import { sessionState } from './desktop/session.ts';
import type { Acted, Client } from './effects/client.ts';
import { Clients } from './effects/clients.ts';
import type { Scene } from './effects/scene.ts';
import { isHandsOff } from './guard/hands-off.ts';
import { hiddenPrograms } from './policy/hidden.ts';
import { waitFor } from './ui/wait.ts';
import { closeWindows, isOrdinary, matchWindows } from './windows/resolve.ts';

const MAX_LISTED_WINDOWS = 500;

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
    opensOthers = true,
  ): Promise<Outcome<M> & { effects: Effect[] }> {
    return actions.run(call.signal, async () => {
      const client = clients.of(call);
      clients.begin(client);
      const acted: Acted = { target: undefined, launched: undefined, opensOthers, failed: false };
      let sent: Sent | undefined;
      const note = (news: Note): void => {
        if (!('sent' in news)) return void Object.assign(acted, news);
        sent = news.sent;
        if (sent.total > 1) call.progress({ done: sent.count, total: sent.total });
      };
      const finish = (failed: boolean): Effect[] => {
        const effects = client.end(client.scene(), { ...acted, failed });
        call.memo = client.trail;
        clients.watch();
        return effects;
      };
      try {
        const options = {
          briefing: client.briefing(),
          signal: call.signal,
          timeoutMs: call.deadline - performance.now(),
          note,
        };
        return { ...(await performer.perform(method, params, options)), effects: finish(false) };
      } catch (error) {
        throw Object.assign(Fault.from(error), { sent, effects: finish(true) });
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
      const note = (news: Note): void => {
        if ('target' in news) client.aimAt(news.target);
      };
      const options = {
        briefing: { ...client.briefing(), view: [], open: scene.windows, handsOff: isHandsOff(call) },
        signal: call.signal,
        timeoutMs: call.deadline - performance.now(),
        note,
      };
      try {
        return { outcome: await performer.perform(method, params, options), scene };
      } catch (error) {
        // Nothing was being done, so there is no outcome to be unsure of.
        throw Fault.from(error).reason === 'outcomeUnknown' ? new Fault('providerFailed', { how: 'crashed' }) : error;
      } finally {
        client.saw(scene);
        call.memo = client.trail;
      }
    });
  }

  return {
    'ui.snapshot': async (params, call) => {
      const { outcome, scene } = await inspect('ui.snapshot', params, call);
      return { ...outcome, ...windowList(scene) };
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
      if (result.met && result.window) client.aimAt(result.window);
      return result;
    },
    'ui.act': (params, call) => act('ui.act', params, call, params.action !== 'set_value' && params.action !== 'type'),
    'ui.selectMany': (params, call) => act('ui.selectMany', params, call, false),
    'ui.editMany': (params, call) => act('ui.editMany', params, call, false),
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
      if (!query?.trim()) return windowList(scene);
      const open = client.sight().windows;
      const matches = matchWindows(open, query);
      const windows = matches.length > 0 ? matches : closeWindows(open, query);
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
        call.memo = client.trail;
        return { ...picture, ...windowList(scene) };
      }),
    'app.launch': (params, call) => act('app.launch', params, call),
    'app.start': (params, call) => act('app.start', params, call),
    'window.arrange': (params, call) => act('window.arrange', params, call, false),
    'pointer.click': (params, call) => act('pointer.click', params, call),
    'pointer.move': (params, call) => act('pointer.move', params, call),
    'pointer.scroll': (params, call) => act('pointer.scroll', params, call, false),
    'keys.type': (params, call) => act('keys.type', params, call, params.enter || /[\r\n]$/.test(params.text)),
    'keys.press': (params, call) => act('keys.press', params, call),
  };
}
