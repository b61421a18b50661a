import { win32 } from 'node:path';
import type { Programs } from '../../model/programs.ts';
import { toWindowsPath, unquote } from '../../system/files/paths.ts';

const DEFAULT_EXTENSIONS = '.COM;.EXE;.BAT;.CMD';

export function homeOf(programs: Programs): string {
  return programs.variable('USERPROFILE') ?? 'C:\\';
}

export function isBareName(path: string): boolean {
  return !/[\\/:]/.test(path);
}

/** Finds a file by its path, or a bare name in `cwd`, on the PATH and among the registered programs. */
export function locate(programs: Programs, given: string, cwd?: string): string | undefined {
  const { files } = programs;
  const path = toWindowsPath(given, programs);
  if (path.includes('\0')) return undefined;
  const extensions = (programs.variable('PATHEXT') || DEFAULT_EXTENSIONS).toLowerCase().split(';');
  const names = [
    ...(win32.extname(path) ? [path] : []),
    ...extensions.filter(Boolean).map((extension) => path + extension),
  ];
  const searched = [
    ...(cwd ? [cwd] : []),
    ...(programs.variable('PATH') ?? '')
      .split(';')
      .map(unquote)
      .filter((folder) => win32.isAbsolute(folder)),
  ];
  const folders = isBareName(path) ? searched : [cwd ?? homeOf(programs)];
  const isFile = (candidate: string): boolean => files.kindOf(candidate) === 'file';
  const found = folders.flatMap((folder) => names.map((name) => win32.resolve(folder, name))).find(isFile);
  if (found !== undefined || !isBareName(path)) return found;
  const registered = files.registeredPath(/\.exe$/i.test(path) ? path : `${path}.exe`);
  return [unquote(registered ?? '')].find(isFile);
}
