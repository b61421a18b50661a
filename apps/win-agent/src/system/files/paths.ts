import { win32 } from 'node:path';
import { Fault } from '@deskwire/protocol/model';
import { nameProblem } from '@deskwire/protocol/transfer/disk';

export interface PathEnvironment {
  desktop(): string;
  variable(name: string): string | undefined;
}

export function pathEnvironment(desktopFolder: () => string | undefined): PathEnvironment {
  let desktop: string | undefined;
  return {
    desktop: () => (desktop ??= desktopFolder() ?? win32.join(process.env.USERPROFILE ?? 'C:\\', 'Desktop')),
    variable: (name) => process.env[name],
  };
}

export function endsInSlash(given: string): boolean {
  return /[\\/]"?\s*$/.test(given);
}

/** Returns the absolute path that Explorer would take this to mean. Devices, streams and wildcards are refused. */
export function resolvePath(given: string, places: PathEnvironment): string {
  const spelled = toWindowsPath(given, places)
    .replace(/^\\\\\?\\UNC\\/i, '\\\\')
    .replace(/^\\\\\?\\(?=[a-z]:)/i, '')
    .replace(/^([a-z]):\\?/i, (_, drive: string) => `${drive.toUpperCase()}:\\`);
  if (/^\\\\([.?]\\|[^\\]+\\pipe(\\|$))/i.test(spelled)) throw new Fault('badName', { name: given, problem: 'device' });
  if (spelled === '' || spelled.includes('\0')) throw new Fault('badName', { name: given, problem: 'character' });
  const absolute = win32.resolve(places.desktop(), spelled);
  const { root } = win32.parse(absolute);
  const names = absolute.slice(root.length).split('\\').filter(Boolean);
  // Win32 drops a name's final dots and spaces. Node does not, and would make a file that Explorer cannot open.
  const parts = names.map((name) => name.replace(/(?<=[^. ])[. ]+$/, ''));
  for (const name of parts) {
    const problem = nameProblem(name);
    if (problem) throw new Fault('badName', { name, problem });
  }
  return root + parts.join('\\');
}

/** Whether a path is one that `resolvePath` takes, and does not depend on where relative paths start. */
export function isFullPath(given: string, variable: PathEnvironment['variable']): boolean {
  const places = { desktop: () => 'C:\\', variable };
  // A variable in the middle of a path stands for a name, whatever it holds.
  const plain = given.replace(/(?<!^"?)%[^%\\/]+%/g, 'name');
  try {
    resolvePath(plain, places);
  } catch {
    return false;
  }
  return /^([a-z]:(\\|$)|\\\\[^\\]+\\[^\\])/i.test(toWindowsPath(plain, places));
}

export function unquote(text: string): string {
  return text.trim().replace(/^"(.*)"$/s, '$1');
}

/** Understands `/mnt/c/…`, `~` and `%NAME%`, and the quotes that Explorer's "Copy as path" adds. */
export function toWindowsPath(path: string, places: Pick<PathEnvironment, 'variable'>): string {
  return unquote(path)
    .replace(/^\/mnt\/([a-z])(?:\/|$)/i, (_, drive: string) => `${drive.toUpperCase()}:\\`)
    .replace(/^~(?=$|[\\/])/, '%USERPROFILE%')
    .replace(/%([^%\\/]+)%/g, (whole, name: string) => places.variable(name) ?? whole)
    .replaceAll('/', '\\');
}
