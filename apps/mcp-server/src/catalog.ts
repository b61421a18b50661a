import { EventEmitter } from 'node:events';
import type { Log } from '@deskwire/runtime/log';
import type { Settings } from './config/settings.ts';
import { Toolbox } from './toolbox.ts';
import { tools } from './tools/index.ts';

/** The tools of a server, which all its sessions share. A call keeps the toolbox that it started with. */
export class Catalog extends EventEmitter<{ change: [] }> {
  constructor(public toolbox: Toolbox) {
    super();
    // Every session listens.
    this.setMaxListeners(0);
  }
}

export function builtInCatalog(settings: Settings): Catalog {
  return new Catalog(new Toolbox(tools, settings.tools));
}

/** With the tools of profiles and plugins. Throws a `SetupError` for one that is broken, or for a misspelt tool. */
export async function openCatalog(settings: Settings, log: Log): Promise<Catalog> {
  if (settings.profiles.length + settings.plugins.length === 0) return builtInCatalog(settings);
  const { loadCatalog } = await import('./profiles/catalog.ts');
  return loadCatalog(settings, log);
}
