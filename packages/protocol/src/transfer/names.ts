import type { NameProblem } from '../model/system-faults.ts';

// oxlint-disable-next-line no-control-regex -- Windows forbids control characters in names
const FORBIDDEN = /[<>:"/\\|?*\u0000-\u001f]/;
const DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *(\.|$)/i;

/** The names of the folders in which unfinished work waits. */
export const STAGING = /^\.deskwire-[0-9a-f]{16}\.part$/i;

/** Returns the reason why Windows cannot use this as the name of a file or folder, if there is one. */
export function nameProblem(name: string): NameProblem | undefined {
  if (name === '' || name === '.' || name === '..') return 'climbs';
  if (FORBIDDEN.test(name) || !name.isWellFormed()) return 'character';
  if (DEVICE.test(name)) return 'device';
  if (/[. ]$/.test(name)) return 'ending';
  return name.length > 255 ? 'length' : undefined;
}

/** NTFS compares names by upper-casing each character alone, so "ß" and "SS" stay apart. */
export function foldCase(name: string): string {
  return name.replace(/./gs, (unit) => (unit.toUpperCase().length === 1 ? unit.toUpperCase() : unit));
}
