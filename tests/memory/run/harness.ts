import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { builtInCatalog } from '@deskwire/mcp-server/automation/catalog';
import { Hosts } from '@deskwire/mcp-server/hosts/hosts';
import { ConsoleReporter } from '@deskwire/mcp-server/automation/run/console-reporter';
import type { RunFlags } from '@deskwire/mcp-server/automation/run/check';
import { Run } from '@deskwire/mcp-server/automation/run/run';
import type { Catalog } from '@deskwire/mcp-server/session/toolbox';
import { SetupError } from '@deskwire/runtime/text-file';
import { SILENT } from '@deskwire/testing/memory/agent';
import { poll } from '@deskwire/testing/poll';
import { type Box, type Rack, test as base } from '../fleet/harness.ts';

/** Steps for the in-memory desktop. */
export const type = (text: string) => `- Type: { text: '${text}', window: Editor }`;
export const waitFor = (window: string, seconds = 50) =>
  `- { App: { mode: list, name: '${window}' }, expect: handle, timeout: ${seconds} }`;
export const FAIL = waitFor('Nowhere', 0);

export const flow = (steps: string[], ...more: string[]) => ['version: 1', 'steps:', ...steps, ...more, ''].join('\n');

interface Shell {
  env?: Record<string, string>;
  isTTY?: boolean;
  catalog?: Catalog;
  onOutput?(this: void, text: string): unknown;
}

/** A folder of flows and data, and the command in this process. */
export class Project {
  readonly folder = mkdtempSync(join(tmpdir(), 'deskwire-run-'));

  constructor(private readonly rack: Rack) {}

  path(name: string) {
    return join(this.folder, name);
  }

  write(name: string, content: string | Uint8Array) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), content);
    return this.path(name);
  }

  read(name: string) {
    return readFileSync(this.path(name), 'utf8');
  }

  start(flows: string | string[], flags: RunFlags = {}, { env = {}, isTTY, catalog, onOutput }: Shell = {}) {
    const hosts = new Hosts(this.rack.load(), SILENT);
    let output = '';
    const write = (text: string) => {
      output += text;
      onOutput?.(text);
    };
    const progress = new ConsoleReporter({ write, isTTY }, env);
    const prepared = Run.prepare([flows].flat(), flags, {
      hosts,
      catalog: catalog ?? builtInCatalog(hosts.settings.tools),
      log: SILENT,
      progress,
      env,
    });
    const ended = prepared
      .then((run) => run.all())
      .catch((error: unknown) => {
        if (!(error instanceof SetupError)) throw error;
        output += error.message;
        return 2;
      })
      .then((status) => ({ status, output }))
      .finally(() => hosts.close());
    return {
      ended,
      interrupt: async () => (await prepared).interrupt(),
      says: (words: string) =>
        poll(
          () => `"${words}" in:\n${output}`,
          () => output.includes(words),
        ),
    };
  }

  run(...call: Parameters<Project['start']>) {
    return this.start(...call).ended;
  }
}

/** The first of these boxes that has had this typed into it. */
export const typedOn = (text: string, ...boxes: Box[]) =>
  poll(`"${text}" to be typed`, () => boxes.find((box) => box.typed.includes(text)));

export const test = base.extend<{ project: Project }>({
  project: async ({ rack }, use) => {
    const project = new Project(rack);
    await use(project);
    rmSync(project.folder, { recursive: true });
  },
});
