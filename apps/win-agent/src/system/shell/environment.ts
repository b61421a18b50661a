import { win32 } from 'node:path';
import type { ProgramFiles } from '../../model/programs.ts';

/** Environment variables, keyed by upper-case name. */
export type Variables = Map<string, { name: string; value: string }>;

const LISTS = new Set(['PATH', 'PATHEXT']);

function joinLists(...lists: (string | undefined)[]): string {
  const items = lists.flatMap((list) => list?.split(';') ?? []).filter(Boolean);
  const lower = items.map((item) => item.toLowerCase());
  return items.filter((item, index) => lower.indexOf(item.toLowerCase()) === index).join(';');
}

/**
 * MCP clients start their servers with a handful of variables, and installers change them while the agent runs. So the
 * user's stored ones are read for each call. They win over the agent's own, except that search lists are joined.
 */
export function currentEnvironment(stored: readonly string[], own: NodeJS.ProcessEnv): Variables {
  const variables: Variables = new Map();
  const set = (name: string, value: string): void => {
    const key = name.toUpperCase();
    variables.set(key, { name, value: LISTS.has(key) ? joinLists(variables.get(key)?.value, value) : value });
  };
  for (const [name, value] of Object.entries(own))
    if (value !== undefined && !/^(DESKWIRE_|WINDOWS_MCP_|NODE_CHANNEL_)/i.test(name)) set(name, value);
  for (const line of stored) {
    const at = line.indexOf('=', 1);
    if (at > 0) set(line.slice(0, at), line.slice(at + 1));
  }
  set('PATHEXT', '.COM;.EXE;.BAT;.CMD');
  set('NO_COLOR', '1');
  if (!variables.has('PYTHONIOENCODING')) set('PYTHONIOENCODING', 'utf-8');
  return variables;
}

/** Windows wants the block sorted by name. */
export function environmentLines(variables: Variables): string[] {
  return [...variables].toSorted(([a], [b]) => (a < b ? -1 : 1)).map(([, { name, value }]) => `${name}=${value}`);
}

export function windowsPowerShell(variables: Variables): string {
  const root = variables.get('SYSTEMROOT')?.value ?? 'C:\\Windows';
  return win32.join(root, 'System32', 'WindowsPowerShell', 'v1.0', 'powershell.exe');
}

export function findPowerShell(variables: Variables, files: Pick<ProgramFiles, 'kindOf'>): string | undefined {
  const folders = [
    ...(variables.get('PATH')?.value ?? '').replaceAll('"', '').split(';'),
    win32.join(variables.get('PROGRAMFILES')?.value ?? '', 'PowerShell', '7'),
  ];
  const candidates = folders
    .filter((folder) => win32.isAbsolute(folder))
    .map((folder) => win32.join(folder, 'pwsh.exe'));
  return [...candidates, windowsPowerShell(variables)].find((path) => files.kindOf(path) === 'file');
}
