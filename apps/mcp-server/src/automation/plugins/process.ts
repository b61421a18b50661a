// One run of a plugin's process, seen from the server.
import { type ChildProcess, spawn } from 'node:child_process';
import { Socket } from 'node:net';
import { join } from 'node:path';
import type { Log } from '@deskwire/runtime/log';
import { packageFolder } from '../../hosts/local/agent-files.ts';
import { ToolError, type ToolOutput } from '../../replies/reply.ts';
import type { Fields } from '../../session/tool.ts';
import { type Answer, type Request, type Setting, TOOL_ERRORS } from '../client/desktop.ts';
import { type Peer, SupervisedChild } from '@deskwire/runtime/rpc';
import { toPath } from './define.ts';
import type { Listing } from './records.ts';
import { finished } from 'node:stream/promises';

export type PluginHandlers = {
  load(file: string): Promise<Listing[]>;
  /** With no `setting` it only checks the arguments. */
  run(
    params: { call: number; name: string; given: Fields; setting: Setting | undefined },
    signal: AbortSignal,
  ): Promise<ToolOutput>;
  ping(nothing: undefined): undefined;
};

export type ServerHandlers = {
  step(params: { call: number; request: Request }, signal: AbortSignal): Promise<Answer>;
  stray(params: { name: string; place: string | undefined }): void;
};

const HELD_CHARACTERS = 20_000;
/** A program that it left running may hold stderr open. */
const DRAINING_MS = 500;

const living = new Set<ChildProcess>();
// A plugin that is stuck in a loop would not notice that the server has gone.
process.on('exit', () => living.forEach((child) => child.kill('SIGKILL')));

function syntaxProblem(printed: string): string | undefined {
  const [, file, line, message = ''] =
    /^((?:file:|\/|[A-Za-z]:\\).*):(\d+)\r?\n[^]*?^SyntaxError: (.*)/m.exec(printed) ?? [];
  if (file === undefined) return undefined;
  const fix = /outside a module|token 'export'/.test(message) ? 'Name the file .mjs' : 'Correct that line';
  return `${toPath(file)}:${line}: ${message.trim()}. ${fix}, and start again.`;
}

/** It never keeps the server alive: whoever waits for it has a timer that does. */
export class PluginProcess {
  readonly peer: Peer<PluginHandlers>;
  private loaded = false;
  /** Its stderr while it loads. A syntax error is read from there, and told without Node's own stack. */
  private held: string | undefined = '';
  private readonly child: SupervisedChild<PluginHandlers>;

  constructor(
    private readonly file: string,
    private readonly log: Log,
    step: ServerHandlers['step'],
  ) {
    const child = spawn(process.execPath, [join(packageFolder(), 'apps', 'mcp-server', 'dist', 'plugin-process.js')], {
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
      serialization: 'advanced',
      windowsHide: true,
    });
    const handlers: ServerHandlers = {
      step,
      // Its message may hold what a caller typed, so that is on stderr only.
      stray: ({ name, place = file }) =>
        log.error(`${place}: nothing caught an error of the plugin (${name}). It goes on. Is an await missing?`),
    };
    this.child = new SupervisedChild(child, handlers, TOOL_ERRORS, (how) => this.explainExit(how));
    this.peer = this.child.peer;
    living.add(child);
    child.stdout?.on('data', (bytes: Buffer) => process.stderr.write(bytes));
    child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      if (this.held === undefined) process.stderr.write(text);
      else this.held = (this.held + text).slice(-HELD_CHARACTERS);
    });
    for (const stream of [child.stdout, child.stderr]) if (stream instanceof Socket) stream.unref();
    child.unref();
    child.channel?.unref();
  }

  get ended(): boolean {
    return this.child.ended;
  }

  async load(ms: number): Promise<Listing[]> {
    const late = `${this.file} was not imported within ${ms / 1000} s. Move slow work from the top of the file into run.`;
    using _deadline = this.child.killAfter(ms, late);
    try {
      const listings = await this.peer.ask('load', this.file);
      this.loaded = true;
      return listings;
    } catch (error) {
      this.child.kill('the plugin did not load.');
      throw error;
    } finally {
      if (this.held) process.stderr.write(this.held);
      this.held = undefined;
    }
  }

  /** Ends the process, unless it answers in time. */
  async probe(ms: number): Promise<void> {
    using _deadline = this.child.killAfter(ms, `the plugin ${this.file} was stuck, and has been ended.`);
    await this.peer.ask('ping', undefined).catch(() => undefined);
  }

  private async explainExit(how: string): Promise<ToolError> {
    const { process: child, killedFor } = this.child;
    living.delete(child);
    const why = killedFor ?? `the plugin ${this.file} ended its process (${how}).`;
    if (this.loaded) {
      const message = `${why} The next call starts it again.`;
      this.log.error(message);
      return new ToolError('InternalError', message);
    }
    if (killedFor !== undefined) return new ToolError('InternalError', killedFor);
    if (child.pid === undefined)
      return new ToolError('InternalError', `the plugin ${this.file} cannot be run (${how}).`);
    if (child.stderr) await finished(child.stderr, { signal: AbortSignal.timeout(DRAINING_MS) }).catch(() => undefined);
    const problem = syntaxProblem(this.held ?? '');
    if (problem) this.held = undefined;
    return new ToolError('InternalError', problem ?? `${why} It must not exit while it is imported.`);
  }
}
