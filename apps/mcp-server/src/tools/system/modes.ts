import { invalid } from '../../replies/reply.ts';

/** What fits in a reply beside its headline and the effects that may be waiting to be told. */
export const ROOM = 18_000;

/** A parameter that only some modes need. */
export function needed<T>(value: T | undefined, name: string, tool: string, mode: string): T {
  if (value !== undefined) return value;
  throw invalid(`${tool} needs ${name} for mode=${mode}. Pass it and try again.`);
}

/** As many of the first lines as fit. */
export function fitting(lines: readonly string[], room = ROOM): string[] {
  let left = room;
  return lines.filter((line) => (left -= line.length + 1) >= 0);
}

/**
 * Refuses an argument that a mode has no use for, where the call would change more than was meant without it. Clients
 * send `""` and `false` for options that they leave out.
 */
export function refuseUnused(mode: string, unused: Record<string, unknown>, advice: string): void {
  const [name] =
    Object.entries(unused).find(([, value]) => value !== undefined && value !== '' && value !== false) ?? [];
  if (name !== undefined) throw invalid(`mode=${mode} takes no ${name}, so nothing was done. ${advice}`);
}
