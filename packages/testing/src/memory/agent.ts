import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Address, Fault, type Handlers, Listener } from '@deskwire/protocol';
import type { Log } from '@deskwire/runtime/log';
import { Camera } from '@deskwire/win-agent/desktop/capture/camera';
import { localCapturer } from '@deskwire/win-agent/desktop/capture/encode';
import { Coordinator } from '@deskwire/win-agent/desktop/coordinator';
import type { AgentHome } from '@deskwire/win-agent/guards/guard';
import { Guards } from '@deskwire/win-agent/guards/guards';
import type { StopSwitch } from '@deskwire/win-agent/guards/stop-switch/stop-switch';
import { isServed, METHODS } from '@deskwire/win-agent/methods/index';
import type { Agent } from '@deskwire/win-agent/methods/method';
import { sessionState } from '@deskwire/win-agent/model/desktop';
import { createDispatcher } from '@deskwire/win-agent/service/dispatcher';
import { addKey, policyInForce, readKeys } from '@deskwire/win-agent/service/key-store';
import { plainHome } from '@deskwire/win-agent/service/installation';
import { LocalTaskRunner } from '@deskwire/win-agent/service/workers/desktop';
import { MemoryDesktop } from './desktop.ts';
import type { CallContext } from '@deskwire/win-agent/model/call';

export const SILENT: Log = {
  error: () => undefined,
  warn: () => undefined,
  info: () => undefined,
  debug: () => undefined,
};

function absent(): never {
  throw new Fault('internal', { detail: 'the in-memory desktop has no clipboard and no programs' });
}

function unsupported(): never {
  throw new Fault('unknownMethod', { method: 'a system tool, on the in-memory desktop' });
}

function rethrow(error: unknown): never {
  throw error;
}

function stubbed(stubs: Handlers): typeof METHODS {
  const methods = { ...METHODS };
  for (const [name, stub] of Object.entries(stubs)) {
    if (!isServed(name)) continue;
    // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the name pairs each stub with its parameters
    const run = (call: CallContext): unknown => stub(call.params as never, call);
    Object.assign(methods, { [name]: { ...methods[name], runsIn: 'agent', run } });
  }
  return methods;
}

/** The real link, guards and agent logic, in this process, on an in-memory desktop. It has one key, named `test`. */
export class MemoryAgent implements Disposable {
  readonly desktop = new MemoryDesktop();
  readonly home: AgentHome = plainHome(mkdtempSync(join(tmpdir(), 'deskwire-agent-')));
  readonly key = addKey(this.home, 'test');
  address: Address = { host: '127.0.0.1', port: 0 };
  private running: { listener: Listener; guards: Guards } | undefined;

  get stopSwitch(): StopSwitch {
    return this.running?.guards.stopSwitch ?? rethrow(new Error('The agent is not running.'));
  }

  /**
   * After the first time, it starts on the port that it had before, and with only its folder to remember by. `stubs` answer
   * in place of those methods, behind the real guards.
   */
  async start(stubs: Handlers = {}): Promise<this> {
    const { desktop, home } = this;
    const { clock } = desktop;
    const clipboard = { put: absent, expectRead: absent, wasRead: absent, end: absent };
    const files = { kindOf: absent, registeredPath: absent, create: absent, watch: absent };
    const programs = { files, variable: absent, startMenu: absent, open: absent };
    const tasks = new LocalTaskRunner(desktop, clock, { clipboard, invoker: absent, programs });
    const capturer = localCapturer(desktop);
    const guards = new Guards({ home, log: SILENT, clock, desktop }, (key) => policyInForce(home, key));
    const agent: Agent = {
      guards,
      desktop: new Coordinator({
        desktop,
        clock,
        tasks,
        print: async () => undefined,
        capturer,
        onError: rethrow,
      }),
      camera: new Camera(desktop),
      native: { getRegistryValue: unsupported },
      transfers: {
        offer: unsupported,
        seek: unsupported,
        read: unsupported,
        digest: unsupported,
        begin: unsupported,
        write: unsupported,
        commit: unsupported,
        close: unsupported,
      },
      status: () => ({
        session: sessionState(desktop.sessionFacts()),
        agent: { pid: process.pid, residentBytes: process.memoryUsage.rss() },
      }),
    };
    const handlers = createDispatcher(agent, { run: unsupported }, stubbed(stubs));
    const listener = new Listener({ software: 'memory', credentials: () => readKeys(home), handlers });
    this.running = { listener, guards };
    this.address = await listener.listen(this.address);
    return this;
  }

  /** Waits for the audit log's last lines, which would otherwise land in the folder while it is being removed. */
  async flush(): Promise<void> {
    await this.running?.guards.auditLog.files();
  }

  stop(): void {
    this.running?.listener.close();
    this.running = undefined;
  }

  [Symbol.dispose](): void {
    this.stop();
    rmSync(this.home.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
