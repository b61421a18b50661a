import { lstatSync } from 'node:fs';
import { posix } from 'node:path';
import { invalid } from '../../replies/reply.ts';
import { quote } from '../../replies/text.ts';
import { inWsl, windowsPath } from './wslpath.ts';

/** Matches an absolute Linux path, except `/mnt/c/…` and network paths, which every agent understands. */
const LINUX_PATH = /^\/(?![/\\]|mnt\/[a-z](\/|$))/i;
const IN_DISTRIBUTION = /^\\\\wsl(\$|\.localhost)\\/i;

export interface PathUse {
  /** Whether the call goes to the Windows around this distribution. */
  isLocal: () => boolean;
  /** A link at the end of the path is meant, not its target. */
  keepLink: boolean;
}

function kindOf(path: string): 'link' | 'other' | undefined {
  try {
    return lstatSync(path).isSymbolicLink() ? 'link' : 'other';
  } catch {
    return undefined;
  }
}

/** WSL shows Windows the characters that it forbids as private-use ones. */
function escapeName(name: string): string {
  return name.replace(/["*:<>?\\|]/g, (character) => String.fromCharCode(0xf000 + character.charCodeAt(0)));
}

/** wslpath follows links, and older ones refuse what does not exist, so it is given only the part that is safe. */
async function translate(path: string, keepLink: boolean): Promise<string | undefined> {
  const kind = kindOf(path);
  if (path === '/' || kind === 'other' || (kind === 'link' && !keepLink)) return windowsPath(path);
  const parent = await translate(posix.dirname(path), false);
  const name = kind === 'link' ? escapeName(posix.basename(path)) : posix.basename(path);
  return parent && `${parent.replace(/\\$/, '')}\\${name}`;
}

/** Translates a path of this WSL distribution for Windows. Any other path is returned as it is. */
export async function forWindows(given: string, { isLocal, keepLink }: PathUse): Promise<string> {
  const path = given.trim().replace(/^"(.*)"$/s, '$1');
  if (!LINUX_PATH.test(path) || !inWsl()) return given;
  if (path.length > 4096)
    throw invalid('that path is longer than the 4096 characters that Linux allows. Pass a shorter one.');
  const translated = await translate(path.replace(/(?<=.)\/+$/s, ''), keepLink);
  if (translated === undefined)
    throw invalid(`wslpath cannot translate ${quote(path, 300)}. Pass a Windows path, such as C:\\work\\a.txt.`);
  if (IN_DISTRIBUTION.test(translated) && !isLocal())
    throw invalid(
      `${quote(path, 300)} is inside WSL, which that host cannot see. Pass a path with a drive letter, and use Transfer to copy a file there. If the host is this machine's Windows, pass ${quote(translated, 300)}.`,
    );
  // A final slash means "inside that folder".
  return /[\\/]$/.test(path) ? translated.replace(/\\?$/, '\\') : translated;
}
