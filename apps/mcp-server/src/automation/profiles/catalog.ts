// The tools of a server that has profiles or plugins. Plugins are loaded once, and profiles again after each edit.
import type { Log } from '@deskwire/runtime/log';
import { SetupError } from '@deskwire/runtime/text-file';
import { followFiles, type Polling } from '../../config/follow.ts';
import type { Settings } from '../../config/settings.ts';
import { count } from '../../replies/text.ts';
import type { Tool } from '../../session/tool.ts';
import { Catalog, requireExcludedTools, Toolbox } from '../../session/toolbox.ts';
import { builtInTools } from '../catalog.ts';
import { assemble } from './assemble.ts';
import { checkSteps, warningsAbout } from './check.ts';
import { type ProfileTool, readProfile, requireUsableNames } from './profile.ts';

/** The tools of each profile, by its file. */
type Profiles = ReadonlyMap<string, ProfileTool[]>;

interface Version {
  profiles: Profiles;
  toolbox: Toolbox;
}

type Build = (profiles: Profiles) => Promise<Version>;

const declaredIn = (profiles: Profiles): ProfileTool[] => [...profiles.values()].flat();

function problemOf(error: unknown): string {
  if (error instanceof SetupError) return error.message;
  throw error;
}

/** Reloads the profiles. One that cannot be used keeps its last version, and does not hold back the others. */
async function edited(last: Version, build: Build): Promise<{ version: Version; problems: string[] }> {
  const problems: string[] = [];
  const changed = [...last.profiles].flatMap(([file, before]): [string, ProfileTool[]][] => {
    try {
      const now = readProfile(file);
      return JSON.stringify(now) === JSON.stringify(before) ? [] : [[file, now]];
    } catch (error) {
      problems.push(problemOf(error));
      return [];
    }
  });
  // Edits of two files may only work together, as when a tool moves from one to the other.
  const whole = changed.length > 1 && (await build(new Map([...last.profiles, ...changed])).catch(() => undefined));
  if (whole) return { version: whole, problems };
  let version = last;
  for (const change of changed) {
    try {
      version = await build(new Map([...version.profiles, change]));
    } catch (error) {
      problems.push(problemOf(error));
    }
  }
  return { version, problems };
}

export async function loadCatalog(settings: Settings, log: Log, polling?: Polling): Promise<Catalog> {
  const plugged: { tool: Tool; at: string }[] = [];
  for (const file of settings.plugins) {
    const { loadPlugin } = await import('../plugins/load.ts');
    for (const tool of await loadPlugin(file, log)) plugged.push({ tool, at: file });
  }
  const others = [...builtInTools, ...plugged.map(({ tool }) => tool)];

  async function build(profiles: Profiles): Promise<Version> {
    const declared = declaredIn(profiles);
    requireUsableNames([...plugged.map(({ tool, at }) => ({ name: tool.name, at })), ...declared]);
    const all = [...others, ...assemble(declared, others)];
    await checkSteps(declared, all, settings, log);
    if (polling) requireExcludedTools(all, settings.tools);
    return { profiles, toolbox: new Toolbox(all, settings.tools) };
  }

  let current = await build(new Map(settings.profiles.map((file) => [file, readProfile(file)])));
  const catalog = new Catalog(current.toolbox, polling !== undefined && settings.profiles.length > 0);

  function warn(): void {
    for (const warning of warningsAbout(declaredIn(current.profiles), current.toolbox)) log.warn(warning);
  }

  function refuse(problem: string | undefined): void {
    if (problem !== undefined && problem !== catalog.problem)
      log.warn(`A profile's last good version stays in use, because its edit cannot be used: ${problem}`);
    catalog.problem = problem;
  }

  function apply({ version, problems }: Awaited<ReturnType<typeof edited>>): void {
    refuse(problems.join('\n') || undefined);
    if (version === current) return;
    current = version;
    catalog.toolbox = version.toolbox;
    log.info(`Now serving ${count(declaredIn(version.profiles).length, 'tool')} from ${settings.profiles.join(', ')}.`);
    warn();
    catalog.emit('change');
  }

  warn();
  if (polling && catalog.live)
    void followFiles(() => settings.profiles, { ...polling, load: () => edited(current, build), apply, refuse });
  return catalog;
}
