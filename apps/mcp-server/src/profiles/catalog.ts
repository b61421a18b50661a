import type { Log } from '@deskwire/runtime/log';
import { Catalog } from '../catalog.ts';
import type { Settings } from '../config/settings.ts';
import { Toolbox } from '../toolbox.ts';
import { tools } from '../tools/index.ts';
import { type Added, requireUsableNames } from './names.ts';

export async function loadCatalog(settings: Settings, log: Log): Promise<Catalog> {
  const added: Added[] = [];
  for (const file of settings.plugins) {
    const { loadPlugin } = await import('../plugins/load.ts');
    for (const tool of await loadPlugin(file, log)) added.push({ tool, at: file });
  }
  requireUsableNames(added);
  return new Catalog(new Toolbox([...tools, ...added.map(({ tool }) => tool)], settings.tools));
}
