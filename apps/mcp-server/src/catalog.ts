import type { Log } from '@deskwire/runtime/log';
import { builtInTools } from './automation/built-in-tools.ts';
import type { Polling } from './config/follow.ts';
import type { Settings } from './config/settings.ts';
import type { ToolChoice } from './config/tool-choice.ts';
import { Catalog, Toolbox } from './toolbox.ts';
import { requireExcludedTools } from './tools/selection.ts';

export function builtInCatalog(choice: ToolChoice): Catalog {
  return new Catalog(new Toolbox(builtInTools, choice));
}

/**
 * With the tools of profiles and plugins. Throws a `SetupError` for one that is broken, or for a misspelt tool. Given a
 * pace, it is a server's: it follows edits of the profiles, and every excluded tool must exist.
 */
export async function openCatalog(settings: Settings, log: Log, polling?: Polling): Promise<Catalog> {
  if (settings.profiles.length + settings.plugins.length === 0) {
    if (polling) requireExcludedTools(builtInTools, settings.tools);
    return builtInCatalog(settings.tools);
  }
  const { loadCatalog } = await import('./profiles/catalog.ts');
  return loadCatalog(settings, log, polling);
}
