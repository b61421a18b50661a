import type { Log } from '@deskwire/runtime/log';
import { SetupError } from '@deskwire/runtime/text-file';
import type { Tool } from '../tools/tool.ts';

export async function loadPlugin(file: string, _log: Log): Promise<Tool[]> {
  throw new SetupError(`${file}: this release cannot load plugins. Leave out --plugin.`);
}
