// The worker thread behind `connect`. It holds one session, as a server does for each MCP client.
import { KeyText, parseAddress } from '@deskwire/protocol';
import { didYouMean } from '@deskwire/runtime/suggest';
import { SetupError } from '@deskwire/runtime/text-file';
import { z } from 'zod';
import { ADDRESS_RULE } from '../../config/hosts.ts';
import { loadSettings, type Settings, SILENT_LOG } from '../../config/settings.ts';
import { newId } from '../../hosts/host.ts';
import { Hosts } from '../../hosts/hosts.ts';
import { invalid, ToolError } from '../../replies/reply.ts';
import { quote } from '../../replies/text.ts';
import { type StepContext, wordingErrors } from '../../session/context.ts';
import { localUser, Session, whoIs } from '../../session/session.ts';
import { hostsTool } from '../../tools/hosts.ts';
import { builtInCatalog, builtInTools as tools } from '../catalog.ts';
import { flowTool } from '../flows/tool.ts';
import type { Answer, Request, Setting } from './desktop.ts';
import { runRequest } from './step.ts';

/** The name of a host that was given by its address. */
const DIRECT = 'desktop';

const word = z.string().min(1).optional();
const Where = z.object({ config: word, host: word, tag: word, wait: z.number().optional(), address: word, key: word });
type Where = z.infer<typeof Where>;

function readWhere(given: object): Where {
  const known = [...Object.keys(Where.shape), 'signal'];
  const stray = Object.keys(given).find((name) => !known.includes(name));
  if (stray !== undefined)
    throw invalid(`connect has no option ${quote(stray)}.${didYouMean(stray, known)} Options: ${known.join(', ')}.`);
  const { data: where, error } = Where.safeParse(given);
  if (!where) {
    const name = String(error.issues[0]?.path[0]);
    throw invalid(`${name} must be ${name === 'wait' ? 'a number of seconds' : 'text that is not empty'}. Correct it.`);
  }
  const ways = (['host', 'tag', 'address'] as const).filter((way) => where[way] !== undefined);
  if (ways.length > 1) throw invalid(`connect takes ${ways[0]} or ${ways[1]}, not both. Leave one out.`);
  // An unset environment variable must not send a test to the user's default host.
  if (('address' in given || 'key' in given) && (where.address === undefined || where.key === undefined))
    throw invalid('address and key go together. Give both a value, or leave both out.');
  if ('tag' in given && ways.length === 0) throw invalid('tag has no value. Give it one, or leave it out.');
  return where;
}

function settingsFor({ config, address, key }: Where): Settings {
  const loaded = loadSettings({ config }, process.env);
  const settings = { ...loaded, tools: { except: loaded.tools.except } };
  if (address === undefined) return settings;
  const [parsed, secret] = [parseAddress(address), KeyText.safeParse(key).data];
  if (!parsed) throw invalid(`address: ${ADDRESS_RULE}.`);
  if (!secret) throw invalid('key must be 64 hexadecimal digits. "deskwire-agent keys add NAME" makes one.');
  return { ...settings, hosts: new Map([[DIRECT, { addresses: [parsed], key: secret }]]), defaultHost: DIRECT };
}

async function reach({ host, tag, wait }: Where, context: StepContext): Promise<string | undefined> {
  const { hostSessions } = context;
  if (tag !== undefined)
    await context.step({ tool: hostsTool.name }).perform(hostsTool, { mode: 'acquire', tag, wait });
  if (host !== undefined) hostSessions.use(hostSessions.choose(host).host.name);
  if (hostSessions.defaultName() === undefined && hostSessions.hosts.names().length > 1) return undefined;
  await context.step({ tool: hostsTool.name }).call('agent.status', {});
  return context.host();
}

export type SessionHandlers = {
  open(where: object, signal: AbortSignal): Promise<Setting>;
  run(request: Request, signal: AbortSignal): Promise<Answer>;
  close(nothing: undefined): Promise<void>;
};

export function sessionHandlers(): SessionHandlers {
  const client = { who: whoIs(localUser(), 'a script'), unconfined: true };
  const calls = new Map<Promise<unknown>, AbortController>();
  let hosts: Hosts | undefined;
  let session: Session | undefined;

  function work<T>(cancelled: AbortSignal, task: (context: StepContext) => Promise<T>): Promise<T> {
    if (!session) throw new ToolError('InternalError', 'the client is not connected.');
    const stop = new AbortController();
    cancelled.addEventListener('abort', () => stop.abort());
    const done = session.work(flowTool.name, undefined, { signal: stop.signal, client }, wordingErrors(task));
    calls.set(done, stop);
    return done.finally(() => calls.delete(done));
  }

  return {
    async open(given, signal) {
      const where = readWhere(given);
      try {
        const settings = settingsFor(where);
        hosts = new Hosts(settings, SILENT_LOG);
        session = new Session(newId(), hosts, settings, SILENT_LOG, builtInCatalog(settings.tools));
      } catch (error) {
        throw error instanceof SetupError ? invalid(error.message) : error;
      }
      return { host: await work(signal, (context) => reach(where, context)), tools: tools.map(({ name }) => name) };
    },
    run: (request, cancelled) =>
      work(cancelled, async (context) => {
        const { answer } = await runRequest(request, context, { signal: context.signal, recorded: true });
        return answer;
      }),
    async close() {
      for (const stop of calls.values()) stop.abort();
      await Promise.allSettled(calls.keys());
      session?.close();
      await hosts?.close();
    },
  };
}
