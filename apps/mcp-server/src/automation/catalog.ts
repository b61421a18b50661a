import type { Log } from '@deskwire/runtime/log';
import type { Polling } from '../config/follow.ts';
import type { Settings } from '../config/settings.ts';
import type { ToolChoice } from '../config/tool-choice.ts';
import type { Tool } from '../session/tool.ts';
import { Catalog, requireExcludedTools, Toolbox } from '../session/toolbox.ts';
import { coreTools } from '../tools/index.ts';
import { flowTool } from './flows/tool.ts';

/** Flow is added here, so that `tools/` need not import the flow runner. */
export const builtInTools: readonly Tool[] = [...coreTools, flowTool];

export function builtInCatalog(choice: ToolChoice): Catalog {
  return new Catalog(new Toolbox(builtInTools, choice));
}

/**
 * Returns the built-in tools with those of profiles and plugins, or throws a `SetupError` if one is broken. A server
 * passes `polling`, and then the catalog follows edits of the profiles, and every excluded tool must exist.
 */
export async function openCatalog(settings: Settings, log: Log, polling?: Polling): Promise<Catalog> {
  if (settings.profiles.length + settings.plugins.length === 0) {
    if (polling) requireExcludedTools(builtInTools, settings.tools);
    return builtInCatalog(settings.tools);
  }
  const { loadCatalog } = await import('./profiles/catalog.ts');
  return loadCatalog(settings, log, polling);
}
