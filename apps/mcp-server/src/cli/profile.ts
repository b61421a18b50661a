import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { replaceFile } from '@deskwire/runtime/private-file';
import { SetupError } from '@deskwire/runtime/text-file';
import { builtInCatalog, openCatalog } from '../automation/catalog.ts';
import { parseYaml } from '../automation/flows/yaml-file.ts';
import { type Draft, draftProfile } from '../automation/profiles/draft.ts';
import { toProfile } from '../automation/profiles/profile.ts';
import { serverLog, type Settings } from '../config/settings.ts';
import { Hosts, isSeveral } from '../hosts/hosts.ts';
import { ToolError } from '../replies/reply.ts';
import { count } from '../replies/text.ts';
import { wordingErrors } from '../session/context.ts';
import { localUser, Session, whoIs } from '../session/session.ts';
import type { Tool } from '../session/tool.ts';
import { snapshot } from '../tools/snapshot.ts';

export interface InitFlags {
  window: string;
  out: string;
  host?: string;
  overwrite?: boolean;
}

async function draftOn(settings: Settings, { window, host }: InitFlags): Promise<Draft> {
  const log = serverLog(settings);
  const hosts = new Hosts(settings, log);
  const client = { who: whoIs(localUser(), 'deskwire profile') };
  const session = new Session('', hosts, settings, log, builtInCatalog({}));
  const draft = wordingErrors((context) => draftProfile(context, window));
  return session.work(snapshot.name, host, { client }, draft).finally(() => hosts.close());
}

export async function init(settings: Settings, flags: InitFlags): Promise<void> {
  const { out, host, overwrite } = flags;
  const file = out === '-' ? undefined : resolve(out);
  const requireFree = (): void => {
    if (file && existsSync(file) && !overwrite)
      throw new SetupError(`${file} exists. Add --overwrite to replace it, or name another file with --out.`);
  };
  if (flags.window.trim() === '') throw new SetupError("--window is empty. Give a part of the window's title.");
  if (host !== undefined && isSeveral(host)) throw new SetupError('a profile is drafted from one host. Name one.');
  requireFree();
  let draft: Draft;
  try {
    draft = await draftOn(settings, flags);
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    process.stderr.write(`${error.code}: ${error.message}\n`);
    process.exitCode = 1;
    return;
  }
  const { text, tools, notes } = draft;
  toProfile(parseYaml(file ?? 'the draft', text));
  for (const note of notes) process.stderr.write(`${note}\n`);
  if (!file) return void process.stdout.write(text);
  requireFree();
  replaceFile(file, text, 0o644);
  process.stdout.write(
    `Wrote ${count(tools.length, 'tool')} to ${file}: ${tools.join(', ')}.\nServe them with: deskwire serve --profile "${out}"\n`,
  );
}

function signature(tool: Tool): string {
  const { properties, required = [] } = tool.inputSchema();
  const params = Object.entries(properties)
    .filter(([name]) => name !== 'host')
    .map(([name, { type }]) => `${name}${required.includes(name) ? '' : '?'}: ${type}`);
  return `${tool.name}(${params.join(', ')})${tool.safety.readOnly ? ', read-only' : ''}`;
}

export async function check(settings: Settings): Promise<void> {
  // The settings may name tools of profiles that this command was not given.
  const { toolbox } = await openCatalog({ ...settings, tools: {} }, serverLog(settings));
  const added = toolbox.all.filter((tool) => !tool.builtIn);
  process.stdout.write(`${count(added.length, 'tool')}:\n${added.map((tool) => `  ${signature(tool)}\n`).join('')}`);
}
