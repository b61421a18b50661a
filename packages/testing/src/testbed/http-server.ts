import { type ChildProcess, spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SSEClientTransport, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { SERVER_ENTRY } from '../checkout.ts';
import { poll } from '../poll.ts';
import { McpClient } from './client.ts';
import { NO_LOCAL_DESKTOP } from './command.ts';
import { SMALL_HEAP } from '@deskwire/runtime/environment';

/** Connects over the transport that the URL's path stands for. */
export async function httpClient(url: string, key?: string, client = new McpClient()): Promise<McpClient> {
  const options = { requestInit: { headers: { ...(key && { Authorization: `Bearer ${key}` }) } } };
  const Transport = url.endsWith('/sse') ? SSEClientTransport : StreamableHTTPClientTransport;
  await client.mcp.connect(new Transport(new URL(url), options));
  return client;
}

/** A server of MCP over HTTP, in a process and a home folder of its own. */
export class HttpProcess implements AsyncDisposable {
  url = '';
  stdout = '';
  stderr = '';
  private readonly home = mkdtempSync(join(tmpdir(), 'deskwire-server-'));
  private readonly child: ChildProcess;
  private readonly closed: Promise<number | null>;

  private constructor(args: string[], env: NodeJS.ProcessEnv) {
    this.child = spawn(process.execPath, args, {
      env: {
        ...process.env,
        HOME: this.home,
        USERPROFILE: this.home,
        DESKWIRE_HOME: this.home,
        ...NO_LOCAL_DESKTOP,
        ...env,
      },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    this.child.stdout?.on('data', (chunk: Buffer) => (this.stdout += chunk.toString()));
    this.child.stderr?.on('data', (chunk: Buffer) => (this.stderr += chunk.toString()));
    this.closed = new Promise((resolve) => this.child.once('close', resolve));
  }

  /** `deskwire serve` on a free port. */
  static serve(args: string[], env: NodeJS.ProcessEnv = {}): Promise<HttpProcess> {
    return HttpProcess.start([...SMALL_HEAP, SERVER_ENTRY, 'serve', '--port', '0', ...args], env);
  }

  /** Any Node program that prints "serving MCP on" and its URL. */
  static async start(args: string[], env: NodeJS.ProcessEnv = {}): Promise<HttpProcess> {
    const server = new HttpProcess(args, env);
    const url = (): string | undefined => /serving MCP on (http\S+)\s/.exec(server.stderr)?.[1];
    await poll('the server', () => url() ?? server.child.exitCode !== null).catch(() => undefined);
    server.url = url() ?? '';
    if (server.url !== '') return server;
    await server[Symbol.asyncDispose]();
    throw new Error(`The server did not start:\n${server.stderr}`);
  }

  /** The entry for a client's config that it printed with the key that it made. */
  async entry(): Promise<{ url: string; headers: { Authorization: string } }> {
    await poll('the entry', () => this.stdout.endsWith('\n}\n'));
    return JSON.parse(this.stdout).mcpServers.deskwire;
  }

  /** Gives its exit status. */
  stop(signal: NodeJS.Signals): Promise<number | null> {
    this.child.kill(signal);
    return this.closed;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.stop('SIGKILL');
    rmSync(this.home, { recursive: true, force: true, maxRetries: 10 });
  }
}
