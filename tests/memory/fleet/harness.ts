import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadSettings } from '@deskwire/mcp-server/config/settings';
import { Hosts } from '@deskwire/mcp-server/hosts/hosts';
import { builtInCatalog } from '@deskwire/mcp-server/automation/catalog';
import { type RunOptions, Session } from '@deskwire/mcp-server/session/session';
import { type Address, formatAddress } from '@deskwire/protocol';
import { MemoryAgent, SILENT } from '@deskwire/testing/memory/agent';
import { test as base } from 'vitest';
import { typedIn } from '../harness.ts';

export interface Reached {
  address: Address;
  key: string;
}

export const section = (name: string, { address, key }: Reached, ...tags: string[]) =>
  `[hosts.${name}]\naddress = "${formatAddress(address)}"\nkey = "${key}"\ntags = ${JSON.stringify(tags)}\n`;

export class Box extends MemoryAgent {
  readonly window = this.desktop.open('Editor');

  get typed() {
    return typedIn(this.window);
  }
}

/** Agents, and servers with one config, all in this process. */
export class Rack {
  readonly home = mkdtempSync(join(tmpdir(), 'deskwire-rack-'));
  readonly config = join(this.home, 'config.toml');
  /** The servers' clock. */
  time = 0;
  readonly warnings: string[] = [];
  readonly load = () => loadSettings({}, { DESKWIRE_HOME: this.home });
  private readonly endings: (() => unknown)[] = [];

  async box() {
    const box = await new Box().start();
    this.endings.push(() => box[Symbol.dispose]());
    return box;
  }

  /** Hosts `a` and `b`, both with the tag `lab`. */
  async pair() {
    const [a, b] = [await this.box(), await this.box()];
    this.write(section('a', a, 'lab'), section('b', b, 'lab'));
    return [a, b] as const;
  }

  write(...sections: string[]) {
    writeFileSync(this.config, sections.join('\n'));
  }

  server() {
    const hosts = new Hosts(this.load(), { ...SILENT, warn: (line) => this.warnings.push(line) });
    this.endings.push(() => hosts.close());
    return hosts;
  }

  /** By default on a server of its own. */
  client(who = 'ann', hosts = this.server(), id: string = randomUUID()) {
    const session = new Session(id, hosts, hosts.settings, SILENT, builtInCatalog(hosts.settings.tools), {
      termSeconds: 60,
      renewMs: 20,
      now: () => this.time,
    });
    this.endings.push(() => session.close());
    const reply = (tool: string, input: Record<string, unknown> = {}, options: Partial<RunOptions> = {}) =>
      session.run(tool, input, { signal: new AbortController().signal, client: { who }, ...options });
    const run = async (...call: Parameters<typeof reply>) => (await reply(...call)).text;
    return Object.assign(run, { reply, session, hosts });
  }

  /** As `deskwire call` does it. */
  command(tool: string, input: Record<string, unknown>) {
    return this.client('ci', this.server(), '')(tool, input);
  }

  async close() {
    for (const end of this.endings.toReversed()) await end();
    rmSync(this.home, { recursive: true });
  }
}

export const test = base.extend<{ rack: Rack }>({
  // oxlint-disable-next-line no-empty-pattern -- vitest reads a fixture's needs from this pattern
  rack: async ({}, use) => {
    const rack = new Rack();
    await use(rack);
    await rack.close();
  },
});
