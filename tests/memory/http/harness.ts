import { randomUUID } from 'node:crypto';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { type IncomingMessage, type OutgoingHttpHeaders, request } from 'node:http';
import { request as secureRequest, type RequestOptions } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { type HttpFlags, httpSettings } from '@deskwire/mcp-server/config/http-settings';
import type { Settings } from '@deskwire/mcp-server/config/settings';
import { Hosts } from '@deskwire/mcp-server/hosts/hosts';
import { LIMITS } from '@deskwire/mcp-server/serve/http/limits';
import { type HttpServer, startHttp } from '@deskwire/mcp-server/serve/http/server';
import { builtInCatalog } from '@deskwire/mcp-server/automation/catalog';
import { Session } from '@deskwire/mcp-server/session/session';
import type { MemoryHost } from '@deskwire/testing/memory/host';
import { assert } from 'vitest';
import { test as memoryTest, typedIn } from '../harness.ts';

export const KEY = 'the-key-that-the-tests-use';
export const INITIALIZE = {
  jsonrpc: '2.0',
  id: 0,
  method: 'initialize',
  params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'raw', version: '1' } },
};

export const toolCall = (name: string, input: object, id = 1) => ({
  jsonrpc: '2.0',
  id,
  method: 'tools/call',
  params: { name, arguments: input },
});
export const TYPE_X = toolCall('Type', { text: 'x' });
export const bearer = (token: string) => ({ headers: { authorization: `Bearer ${token}` } });

export type Options = Omit<RequestOptions, 'headers'> & { headers?: OutgoingHttpHeaders };

/** The real HTTP server in this process, with a clock that the test sets and a window that shows whether a tool ran. */
export class Served {
  time = 1;
  readonly logged: string[] = [];
  readonly window;
  readonly hosts;
  server!: HttpServer;
  private readonly note = (line: string) => this.logged.push(line);
  private readonly log = { error: this.note, warn: this.note, info: this.note, debug: this.note };

  constructor(
    host: MemoryHost,
    readonly settings: Settings,
  ) {
    this.window = host.desktop.open('Witness');
    this.hosts = new Hosts(settings, this.log);
  }

  async start(flags: HttpFlags, limits: Partial<typeof LIMITS>) {
    const http = httpSettings({ host: '127.0.0.1', port: 0, authKey: KEY, ...flags }, {}, this.settings);
    const newSession = () =>
      new Session(randomUUID(), this.hosts, this.settings, this.log, builtInCatalog(this.settings.tools));
    this.server = await startHttp(http, this.hosts, newSession, this.log, {
      ...LIMITS,
      ...limits,
      now: () => this.time,
    });
  }

  get url() {
    return this.server.url.replace(/0\.0\.0\.0|\[::\]/, '127.0.0.1');
  }

  get typed() {
    return typedIn(this.window);
  }

  /** Gives the response as soon as it starts. A header set to `undefined` is left out. */
  open(body: unknown, { headers, ...options }: Options = {}) {
    const all = {
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
      authorization: `Bearer ${KEY}`,
      ...headers,
    };
    const sent = Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
    const method = body === undefined ? 'GET' : 'POST';
    return new Promise<IncomingMessage>((resolve, reject) => {
      (this.url.startsWith('https') ? secureRequest : request)(this.url, { method, headers: sent, ...options }, resolve)
        .on('error', reject)
        .end(typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body));
    });
  }

  async send(body: unknown, options?: Options) {
    const response = await this.open(body, options);
    return { status: response.statusCode, headers: response.headers, text: await text(response) };
  }

  /** Opens a session, and gives the options for a request in it. */
  async session(options: Options = {}) {
    const { headers } = await this.send(INITIALIZE, options);
    return { headers: { ...options.headers, 'mcp-session-id': headers['mcp-session-id'] } };
  }

  /** A request to type gets this status, and types only when that is 200. */
  async expectTyping(status: number, options?: Options, body: unknown = TYPE_X) {
    const before = this.typed;
    const answer = await this.send(body, options);
    assert.equal(answer.status, status, answer.text);
    // Actions take turns, so this one would come after any that had slipped through.
    await new Session('probe', this.hosts, this.settings, this.log, builtInCatalog(this.settings.tools)).run(
      'App',
      { mode: 'switch', name: 'Witness' },
      { signal: new AbortController().signal },
    );
    assert.equal(this.typed, status === 200 ? `${before}x` : before);
    return answer;
  }
}

type Serve = (flags?: HttpFlags, limits?: Partial<typeof LIMITS>, settings?: Partial<Settings>) => Promise<Served>;

export const test = memoryTest.extend<{ folder: string; serve: Serve }>({
  // oxlint-disable-next-line no-empty-pattern -- vitest reads a fixture's needs from this pattern
  folder: async ({}, use) => {
    const folder = mkdtempSync(join(realpathSync.native(tmpdir()), 'deskwire-http-'));
    await use(folder);
    rmSync(folder, { recursive: true });
  },
  serve: async ({ host, folder }, use) => {
    const all: Served[] = [];
    await use(async (flags = {}, limits = {}, settings = {}) => {
      const served = new Served(host, { ...host.settings, savedHttp: {}, home: folder, ...settings });
      await served.start(flags, limits);
      all.push(served);
      return served;
    });
    for (const served of all) {
      await served.server.close();
      await served.hosts.close();
    }
  },
});
