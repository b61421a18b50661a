import { randomUUID } from 'node:crypto';
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openCatalog } from '@deskwire/mcp-server/automation/catalog';
import { loadSettings } from '@deskwire/mcp-server/config/settings';
import type { ToolFlags } from '@deskwire/mcp-server/config/tool-choice';
import { Hosts } from '@deskwire/mcp-server/hosts/hosts';
import { Session } from '@deskwire/mcp-server/session/session';
import { SILENT } from '@deskwire/testing/memory/agent';
import { onTestFinished } from 'vitest';
import { test as rackTest, type Rack } from '../fleet/harness.ts';

/** A profile for the window Editor. Its first tool is on line 4. */
export const profile = (...tools: string[]) =>
  `version: 1\nwindow: Editor\ntools:\n${tools.map((tool) => `  ${tool}\n`).join('')}`;

export const typing = (name: string, text: string) =>
  `${name}: { description: Types., steps: [Type: { text: '${text}' }] }`;

/** A folder of profiles, and servers of them in this process. */
export class Shelf {
  readonly folder = mkdtempSync(join(realpathSync.native(tmpdir()), 'deskwire-profiles-'));
  readonly warnings: string[] = [];
  private readonly log = { ...SILENT, warn: (line: string) => this.warnings.push(line) };

  constructor(private readonly rack: Rack) {}

  write(text: string | Buffer, name = 'app.yaml') {
    writeFileSync(join(this.folder, name), text);
    return join(this.folder, name);
  }

  async serve(text: string | Buffer, flags: ToolFlags = {}) {
    const files = [this.write(text), ...(flags.profile ?? [])];
    const settings = loadSettings({ ...flags, profile: files }, { DESKWIRE_HOME: this.rack.home });
    const ending = new AbortController();
    const catalog = await openCatalog(settings, this.log, { pollMs: 10, signal: ending.signal });
    const hosts = new Hosts(settings, SILENT);
    onTestFinished(async () => {
      ending.abort();
      await hosts.close();
    });
    const newSession = () => new Session(randomUUID(), hosts, settings, SILENT, catalog);
    const session = newSession();
    const options = { signal: new AbortController().signal, client: { folders: async () => [this.folder] } };
    const run = async (tool: string, input: Record<string, unknown> = {}) =>
      (await session.run(tool, input, options)).text;
    const names = () => session.tools.map(({ name }) => name);
    return { run, names, session, newSession, catalog, hosts, settings };
  }
}

export const test = rackTest.extend<{ shelf: Shelf }>({
  shelf: async ({ rack }, use) => {
    const shelf = new Shelf(rack);
    await use(shelf);
    rmSync(shelf.folder, { recursive: true });
  },
});
