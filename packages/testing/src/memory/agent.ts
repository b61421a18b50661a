import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Address, Fault, Listener } from '@deskwire/protocol';
import type { Log } from '@deskwire/runtime/log';
import { createAgent } from '@deskwire/win-agent/desktop/coordinator';
import { addKey, readKeys } from '@deskwire/win-agent/service/key-store';
import { Operator } from '@deskwire/win-agent/desktop/task-runner';
import { withGuards } from '@deskwire/win-agent/service/dispatcher';
import { plainHome } from '@deskwire/win-agent/service/site';
import { type Home } from '@deskwire/win-agent/guards/guard';
import type { StopSwitch } from '@deskwire/win-agent/guards/stop-switch/stop-switch';
import { MemoryDesktop } from './desktop.ts';

export const SILENT: Log = {
  error: () => undefined,
  warn: () => undefined,
  info: () => undefined,
  debug: () => undefined,
};

function absent(): never {
  throw new Fault('internal', { detail: 'the in-memory desktop has no clipboard and no programs' });
}

function rethrow(error: unknown): never {
  throw error;
}

/** The real link, guards and agent logic, in this process, on an in-memory desktop. It has one key, named `test`. */
export class MemoryAgent implements Disposable {
  readonly desktop = new MemoryDesktop();
  readonly home: Home = plainHome(mkdtempSync(join(tmpdir(), 'deskwire-agent-')));
  readonly key = addKey(this.home, 'test');
  address: Address = { host: '127.0.0.1', port: 0 };
  private running: { listener: Listener; stopSwitch: StopSwitch } | undefined;

  get stopSwitch(): StopSwitch {
    return this.running?.stopSwitch ?? rethrow(new Error('The agent is not running.'));
  }

  /** After the first time, on the port that it had before, and with only its folder to remember by. */
  async start(): Promise<this> {
    const { desktop, home } = this;
    const { clock } = desktop;
    const clipboard = { lend: absent, expectRead: absent, wasRead: absent, end: absent };
    const files = { kindOf: absent, registeredPath: absent, create: absent, watch: absent };
    const programs = { files, variable: absent, startMenu: absent, open: absent };
    const performer = new Operator({ desktop, clock, clipboard, presser: absent, programs });
    const core = createAgent({
      desktop,
      clock,
      performer,
      print: async () => undefined,
      desktopStatus: () => undefined,
      onError: rethrow,
    });
    const { handlers, stopSwitch } = withGuards(core, { home, log: SILENT, clock, desktop });
    const listener = new Listener({ software: 'memory', credentials: () => readKeys(home), handlers });
    this.running = { listener, stopSwitch };
    this.address = await listener.listen(this.address);
    return this;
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
