import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { download, type Release } from '@deskwire/mcp-server/cli/node-download/download';
import { ROOT } from '../checkout.ts';
import { cached } from './cache.ts';
import { run, which } from './commands.ts';
import { requirePackages } from './userland.ts';

const NODE = '22.22.2';
const POWERSHELL = '7.5.4';

const RELEASES = {
  node: { base: `https://nodejs.org/dist/v${NODE}/`, file: 'win-x64/node.exe', checksums: 'SHASUMS256.txt' },
  powershell: {
    base: `https://github.com/PowerShell/PowerShell/releases/download/v${POWERSHELL}/`,
    file: `PowerShell-${POWERSHELL}-win-x64.zip`,
    checksums: 'hashes.sha256',
  },
};

/** `packages` may begin with flags for micromamba. */
export async function fromCondaForge(folder: string, packages: readonly string[]): Promise<void> {
  // micromamba makes the folder itself.
  rmSync(folder, { recursive: true });
  await run(['micromamba', 'create', '-y', '-p', folder, '--platform', 'win-64', '-c', 'conda-forge', ...packages], {
    env: { ...process.env, CONDA_OVERRIDE_WIN: '10' },
    advice: 'Check that conda-forge can be reached, then run this again.',
  });
}

export async function fromMakers(
  folder: string,
  releases: Record<'node' | 'powershell', Release> = RELEASES,
): Promise<void> {
  const archive = join(folder, 'powershell.zip');
  writeFileSync(join(folder, 'node.exe'), await download(releases.node, 'install micromamba'));
  writeFileSync(archive, await download(releases.powershell, 'install micromamba'));
  await requirePackages({ unzip: 'unzip' });
  await run(['unzip', '-q', archive, '-d', join(folder, 'powershell')]);
  rmSync(archive);
}

/** A folder with `node.exe` and `powershell/pwsh.exe`. */
export function installWindowsPrograms(): Promise<string> {
  const packages = ['--no-deps', `nodejs=${NODE}`, `powershell=${POWERSHELL}`];
  const build = (folder: string): Promise<void> =>
    which('micromamba') ? fromCondaForge(folder, packages) : fromMakers(folder);
  return cached({
    name: 'windows',
    recipe: [NODE, POWERSHELL],
    what: 'fetching Node and PowerShell for Windows',
    gigabytes: 1,
    build,
  });
}

/** A folder whose `node_modules` holds the native modules that the package ships. Desktops hard-link to this copy. */
export function installWindowsModules(): Promise<string> {
  const shipped = join(ROOT, 'apps', 'node_modules');
  return cached({
    name: 'modules',
    recipe: readFileSync(join(shipped, 'digest.txt'), 'utf8'),
    what: 'copying the Windows builds of koffi and sharp',
    gigabytes: 0.2,
    build: (folder) =>
      cp(shipped, join(folder, 'node_modules'), { recursive: true, filter: (path) => !path.endsWith('-arm64') }),
  });
}
