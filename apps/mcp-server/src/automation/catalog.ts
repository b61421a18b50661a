import type { Log } from '@deskwire/runtime/log';
import type { Polling } from '../config/follow.ts';
import type { Settings } from '../config/settings.ts';
import type { ToolChoice } from '../config/tool-choice.ts';
import type { Tool } from '../session/tool.ts';
import { Catalog, requireExcludedTools, Toolbox } from '../session/toolbox.ts';
import { coreTools } from '../tools/index.ts';
import { flowTool } from './flows/tool.ts';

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

/** Flow is added here, so that `tools/` need not import the flow runner. */
export const builtInTools: readonly Tool[] = [...coreTools, flowTool];
