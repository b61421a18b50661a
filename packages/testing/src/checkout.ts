import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

function findRoot(folder: string): string {
  if (existsSync(join(folder, 'turbo.json'))) return folder;
  if (dirname(folder) === folder) throw new Error('The testing package must run from a Deskwire checkout.');
  return findRoot(dirname(folder));
}

export const ROOT = findRoot(import.meta.dirname);
export const serverEntryOf = (checkout: string): string => join(checkout, 'apps', 'mcp-server', 'dist', 'main.js');
export const agentDistOf = (checkout: string): string => join(checkout, 'apps', 'win-agent', 'dist');
export const SERVER_ENTRY = serverEntryOf(ROOT);
export const AGENT_DIST = agentDistOf(ROOT);
export const TESTING_DIST = join(ROOT, 'packages', 'testing', 'dist');
