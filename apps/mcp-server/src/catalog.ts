import { EventEmitter } from 'node:events';
import type { Log } from '@deskwire/runtime/log';
import { builtInTools as tools } from './automation/built-in-tools.ts';
import type { Pace } from './config/follow.ts';
import type { Settings } from './config/settings.ts';
import { Toolbox } from './toolbox.ts';
import { requireExcludedTools } from './tools/selection.ts';

/** The tools of a server, which all its sessions share. A call keeps the toolbox that it started with. */
export class Catalog extends EventEmitter<{ change: [] }> {
  /** Why the last edit of a profile is not in use. */
  problem: string | undefined;

  constructor(
    public toolbox: Toolbox,
    /** Whether it can change. */
    readonly live = false,
  ) {
    super();
    // Every session listens.
    this.setMaxListeners(0);
  }
}

export function builtInCatalog(settings: Settings): Catalog {
  return new Catalog(new Toolbox(tools, settings.tools));
}

/**
 * With the tools of profiles and plugins. Throws a `SetupError` for one that is broken, or for a misspelt tool. Given a
 * pace, it is a server's: it follows edits of the profiles, and every excluded tool must exist.
 */
export async function openCatalog(settings: Settings, log: Log, pace?: Pace): Promise<Catalog> {
  if (settings.profiles.length + settings.plugins.length === 0) {
    if (pace) requireExcludedTools(tools, settings.tools);
    return builtInCatalog(settings);
  }
  const { loadCatalog } = await import('./profiles/catalog.ts');
  return loadCatalog(settings, log, pace);
}
