// A session runs one client's tool calls. It finds the tool, runs it on one host or several, and words the reply.
import { EventEmitter } from 'node:events';
import { hostname, userInfo } from 'node:os';
import type { ErrorCode, Progress } from '@deskwire/protocol';
import type { Log } from '@deskwire/runtime/log';
import type { Settings } from '../config/settings.ts';
import { LEASE_TIMING } from '../hosts/host-session.ts';
import { HostSessions } from '../hosts/host-sessions.ts';
import type { Hosts } from '../hosts/hosts.ts';
import { effectsLine } from '../replies/effects.ts';
import { type Reply, ToolError, wordedLines } from '../replies/reply.ts';
import { joinLines, MAX_REPLY_CHARACTERS, quote, someOf } from '../replies/text.ts';
import type { ClientFeatures, StepContext } from './context.ts';
import { fanOut } from './fan-out.ts';
import { Recording } from './recording.ts';
import { RefTable } from './refs.ts';
import type { Fields, Tool } from './tool.ts';
import { type CallScope, ToolCall } from './tool-call.ts';
import { Catalog } from './toolbox.ts';

export interface RunOptions {
  signal: AbortSignal;
  client?: ClientFeatures;
  onProgress?: (progress: Progress) => void;
}

export interface CallRecord {
  /** Is undefined when the client named a tool that does not exist. */
  tool: string | undefined;
  code: ErrorCode | undefined;
  ms: number;
}

const MAX_RUNNING = 256;
const EARLIER_ROOM = 4000;

export class Session extends EventEmitter<{ call: [CallRecord] }> {
  private readonly recording = new Recording();
  private readonly hostSessions: HostSessions;
  private readonly refs: RefTable;
  private running = 0;
  private lastCall: number;
  private reportedProblem: string | undefined;

  constructor(
    client: string,
    private readonly hosts: Hosts,
    private readonly settings: Settings,
    private readonly log: Log,
    readonly catalog: Catalog,
    private readonly timing = LEASE_TIMING,
  ) {
    super();
    this.lastCall = timing.now();
    const idleMs = (): number => (this.running > 0 ? 0 : timing.now() - this.lastCall);
    this.hostSessions = new HostSessions(hosts, { client, home: settings.home, log, timing, idleMs });
    this.refs = new RefTable(settings.home);
  }

  get tools(): readonly Tool[] {
    return this.catalog.toolbox.offered;
  }

  /** Never throws: a failure is a reply too. */
  async run(name: string, input: Fields, options: RunOptions): Promise<Reply> {
    const started = performance.now();
    const parts = this.partsFor(name, options);
    const call = new ToolCall(parts);
    // Nobody reads the reply to a cancelled call, so late effects are kept for the next reply.
    const earlier = (): (string | undefined)[] =>
      options.signal.aborted ? [] : [...this.earlier(), this.newProblem()];
    let code: ErrorCode | undefined;
    this.hostSessions.introduce(options.client?.who);
    this.running += 1;
    try {
      const tool = this.admit(name);
      const plan = tool.fanOut(input);
      if (plan) {
        const merger = await fanOut(tool, input, plan, parts);
        const late = joinLines(earlier());
        const merged = merger.reply(MAX_REPLY_CHARACTERS - late.length);

        code = merged.code;
        const text = joinLines(code ? [merged.text, late] : [late, merged.text]);
        return { ...merged, text, isError: code !== undefined };
      }
      const output = await call.perform(tool, input);
      const { effects, images, failed, value, status, verdict } = output;
      const lines = wordedLines(output);
      code = failed;
      const text = joinLines([
        ...(failed ? [...lines, ...earlier()] : [...earlier(), ...lines]),
        effectsLine('Effects', effects),
      ]);
      return { text, images, value, status, verdict, code, isError: failed !== undefined };
    } catch (error) {
      const failure = call.explain(error);
      code = failure.code;
      const text = joinLines([`${code}: ${failure.message}`, ...earlier(), effectsLine('Effects', failure.effects)]);
      return { text, code, isError: true };
    } finally {
      this.running -= 1;
      this.lastCall = this.timing.now();
      const ms = performance.now() - started;
      this.log.debug(
        code ? `${quote(name)} failed with ${code} after ${Math.round(ms)} ms.` : `${name} took ${Math.round(ms)} ms.`,
      );
      this.emit('call', { tool: parts.toolbox.all.find((tool) => tool.name === name)?.name, code, ms });
    }
  }

  /** For a command that runs steps itself, on `host` or the default. The audit log names its own calls after `tool`. */
  async work<T>(
    tool: string,
    host: string | undefined,
    options: Partial<RunOptions>,
    work: (context: StepContext) => Promise<T>,
  ): Promise<T> {
    this.hostSessions.introduce(options.client?.who);
    this.running += 1;
    try {
      return await work(new ToolCall(this.partsFor(tool, options)).to(host));
    } finally {
      this.running -= 1;
      this.lastCall = this.timing.now();
    }
  }

  /** Releases its leases and lets go of the links, which outlive it. `Hosts.close` waits for the releases. */
  close(): void {
    this.hostSessions.close();
  }

  private partsFor(tool: string, options: Partial<RunOptions>): CallScope {
    const { signal = new AbortController().signal, onProgress, client = {} } = options;
    const { recording, hostSessions, refs, log } = this;
    const { toolbox } = this.catalog;
    const { file, hosts, defaultHost, privatePaths } = this.hosts.settings;
    // Key files that the config has come to name since the start are private too.
    const own = this.settings.privatePaths;
    const settings = {
      ...this.settings,
      file,
      hosts,
      defaultHost,
      privatePaths: own === privatePaths ? own : [...own, ...privatePaths],
    };
    return { tool, toolbox, recording, hostSessions, refs, log, settings, client, signal, onProgress };
  }

  private admit(name: string): Tool {
    if (this.running > MAX_RUNNING)
      throw new ToolError('LimitExceeded', `${MAX_RUNNING} calls of this client are under way. Wait for one to end.`);
    return this.catalog.toolbox.admit(name);
  }

  /** Few clients show a server's log, so each client is told of a broken profile once, in a reply. */
  private newProblem(): string | undefined {
    const { problem } = this.catalog;
    const isNew = problem !== this.reportedProblem;
    this.reportedProblem = problem;
    return problem && isNew
      ? `Tell the user that a profile's last edit is not in use: ${quote(problem, 600)}`
      : undefined;
  }

  private earlier(): (string | undefined)[] {
    const several = this.hosts.settings.hosts.size > 1;
    const taken = this.hostSessions.takeEffects();
    let room = EARLIER_ROOM;
    const lines = taken
      .map(([host, effects]) => effectsLine(`Since the last call${several ? ` on ${host}` : ''}`, effects) ?? '')
      .filter((line, index) => (room -= line.length) > 0 || index === 0);
    const rest = taken.slice(lines.length).map(([host]) => host);
    return [...lines, rest.length > 0 ? `Windows also changed on ${someOf(rest, 500)}.` : undefined];
  }
}

const LONGEST_CLIENT_NAME = 48;

/** Returns `user@machine`, or only the machine in a container whose user id has no name. */
export function localUser(): string {
  try {
    return `${userInfo().username}@${hostname()}`;
  } catch {
    return hostname();
  }
}

/** Returns the name that people see for a client: where it is, and what it calls itself. */
export function whoIs(place: string, client: string | undefined): string {
  return client ? `${place}, ${client.slice(0, LONGEST_CLIENT_NAME).toWellFormed()}` : place;
}
