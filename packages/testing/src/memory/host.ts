import { loadSettings, type Settings } from '@deskwire/mcp-server/config/settings';
import { Hosts } from '@deskwire/mcp-server/hosts/hosts';
import { builtInCatalog } from '@deskwire/mcp-server/automation/catalog';
import { Session } from '@deskwire/mcp-server/session/session';
import { MemoryAgent, SILENT } from './agent.ts';
import type { MemoryDesktop } from './desktop.ts';

/** Runs a tool and gives the text of its reply. */
export type RunTool = (tool: string, input?: Record<string, unknown>) => Promise<string>;

/** The real tools, in this process, with a `MemoryAgent` as their one host. */
export class MemoryHost implements AsyncDisposable {
  readonly desktop: MemoryDesktop;
  private clients = 0;

  private constructor(
    readonly agent: MemoryAgent,
    readonly settings: Settings,
    private readonly hosts = new Hosts(settings, SILENT),
  ) {
    this.desktop = agent.desktop;
  }

  static async start(): Promise<MemoryHost> {
    const agent = await new MemoryAgent().start();
    const defaults = loadSettings({}, { DESKWIRE_HOME: agent.home.folder });
    return new MemoryHost(agent, {
      ...defaults,
      hosts: new Map([['memory', { addresses: [agent.address], key: agent.key }]]),
    });
  }

  /** A new client of this host. */
  client(): RunTool {
    const session = new Session(
      `client ${this.clients++}`,
      this.hosts,
      this.settings,
      SILENT,
      builtInCatalog(this.settings.tools),
    );
    return async (tool, input = {}) => (await session.run(tool, input, { signal: new AbortController().signal })).text;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.hosts.close();
    await this.agent.flush();
    this.agent[Symbol.dispose]();
  }
}
