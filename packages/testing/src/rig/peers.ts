// The programs that the benchmark compares Deskwire with. Only it installs them, and only into the rig's cache.
import { cpSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from '@deskwire/runtime/text-file';
import { cached } from './cache.ts';
import { run } from './commands.ts';
import { fromCondaForge } from './windows-programs.ts';

export const COMPUTER_USE = '1.8.0';
export const PYWINAUTO = '0.6.9';
const PYTHON = '3.12';

/** A folder whose `node_modules` holds it. The libraries that do its work are pinned too. */
export function installComputerUse(): Promise<string> {
  const dependencies = {
    'computer-use-mcp': COMPUTER_USE,
    '@modelcontextprotocol/sdk': '1.32.3',
    '@nut-tree-fork/nut-js': '4.2.6',
    sharp: '0.34.5',
  };
  const [onWindows, flags] = [process.platform === 'win32', ['--ignore-scripts', '--no-audit', '--no-fund']];
  return cached({
    name: 'computer-use-mcp',
    recipe: dependencies,
    what: 'fetching computer-use-mcp',
    gigabytes: 0.3,
    async build(folder) {
      writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true, dependencies }));
      // `npm run` leaves the checkout's folder in the environment, so the prefix is given.
      const install = ['install', '--prefix', '.', ...flags];
      await run(onWindows ? ['cmd', '/c', 'npm', ...install] : ['npm', ...install, '--os=win32', '--cpu=x64'], {
        cwd: folder,
        advice: 'Check that the npm registry can be reached.',
      });
    },
  });
}

/** A folder with a `python.exe` that has it. */
export function installPywinauto(): Promise<string> {
  const packages = [`python=${PYTHON}`, `pywinauto=${PYWINAUTO}`];
  return cached({
    name: 'pywinauto',
    recipe: packages,
    what: 'fetching Python and pywinauto for Windows',
    gigabytes: 0.5,
    async build(folder) {
      await fromCondaForge(folder, packages).catch((error: unknown) => {
        const cause = /^error\s+libmamba ([^]*?)\ncritical/m.exec(String(error))?.[1];
        throw new SetupError(`micromamba did not install it, so give --python instead. ${cause ?? String(error)}`);
      });
      // On Linux, micromamba puts pure Python packages where a Linux Python would look for them.
      const misplaced = join(folder, 'lib', `python${PYTHON}`, 'site-packages');
      if (process.platform === 'win32' || !existsSync(misplaced)) return;
      cpSync(misplaced, join(folder, 'Lib', 'site-packages'), { recursive: true });
      rmSync(join(folder, 'lib'), { recursive: true });
    },
  });
}
