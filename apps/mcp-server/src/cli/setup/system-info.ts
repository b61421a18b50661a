import { existsSync, realpathSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import type { Environment } from '@deskwire/runtime/environment';
import { interopState } from '../../hosts/wsl/interop.ts';

/** The system that `setup` runs on, and this installation in it. */
export interface SystemInfo {
  platform: NodeJS.Platform;
  env: Environment;
  home: string;
  user(): string;
  /** Whether WSL can start a Windows program. */
  interop: typeof interopState;
  node: string;
  entry: string;
}

/** Homebrew removes a version's own folder at each upgrade, and keeps a link that follows it. */
function lastingNode(): string {
  const linked = process.execPath.replace(/\/Cellar\/([^/]+)\/[^/]+\//, '/opt/$1/');
  return existsSync(linked) ? linked : process.execPath;
}

export function thisSystem(): SystemInfo {
  const { platform, env, argv } = process;
  const user = (): string => userInfo().username;
  return {
    platform,
    env,
    home: homedir(),
    user,
    interop: interopState,
    node: lastingNode(),
    entry: realpathSync(argv[1] ?? ''),
  };
}

/** Whether a copy of Deskwire lies where npx or its like will delete it. */
export function isTemporaryCopy(entry: string): boolean {
  return /[\\/](_npx|dlx(-\w+)?|bunx-[^\\/]+)[\\/]/.test(entry);
}
