// The files that make up the agent, which staging and the bundle copy out of the package, and the Node that it needs.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { VERSION } from '@deskwire/runtime/environment';
import { SetupError } from '@deskwire/runtime/text-file';
import satisfies from 'semver/functions/satisfies.js';

/** The path of the agent's entry point among those files. */
export const AGENT_ENTRY = 'agent/main.js';

export interface AgentFiles {
  /** The name differs for every build. */
  name: string;
  /** Each file's path in the folder, with forward slashes, and how to get its content. */
  files: Map<string, () => Uint8Array>;
}

/** Returns the root folder of the installed package, or of the checkout. */
export function packageFolder(folder = import.meta.dirname): string {
  const parent = dirname(folder);
  return basename(folder) === 'apps' || parent === folder ? parent : packageFolder(parent);
}

function filesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .flatMap((entry) =>
      entry.isDirectory() ? filesIn(join(folder, entry.name)).map((name) => `${entry.name}/${name}`) : entry.name,
    )
    .toSorted();
}

export function agentFiles(arch: Architecture, root = packageFolder()): AgentFiles {
  const [dist, modules] = [join(root, 'apps', 'win-agent', 'dist'), join(root, 'apps', 'node_modules')];
  const digest = join(modules, 'digest.txt');
  const missing = [join(dist, 'main.js'), digest].find((file) => !existsSync(file));
  if (missing !== undefined)
    throw new SetupError(`${missing} is missing. Install Deskwire again, or in a checkout run "npm run build".`);

  const hash = createHash('sha256').update(readFileSync(digest));
  const files: AgentFiles['files'] = new Map([
    ['package.json', () => Buffer.from(`${JSON.stringify({ version: VERSION, type: 'module', private: true })}\n`)],
    ['LICENSE', () => readFileSync(join(root, 'LICENSE'))],
  ]);
  for (const name of filesIn(dist)) {
    const bytes = readFileSync(join(dist, name));
    hash.update(`${name}\0${bytes.length}\0`).update(bytes);
    files.set(`agent/${name}`, () => bytes);
  }
  for (const name of filesIn(modules)) {
    const builtFor = /^@[^/]+\/[^/]+-win32-(\w+)\//.exec(name)?.[1] ?? arch;
    if (builtFor === arch) files.set(`node_modules/${name}`, () => readFileSync(join(modules, name)));
  }
  return { name: `${VERSION}-${arch}-${hash.digest('hex').slice(0, 10)}`, files };
}

export const ARCHITECTURES = ['x64', 'arm64'] as const;
export type Architecture = (typeof ARCHITECTURES)[number];

/** The release of Node that is downloaded where Windows has none. */
export const NODE_VERSION = '22.22.2';
export const NODE_NEEDED = 'a 64-bit Node 20.19 or later';

export function isArchitecture(name: string): name is Architecture {
  return ARCHITECTURES.some((known) => known === name);
}

/** Returns why the agent cannot run on this Node, as the rest of a sentence that names it. */
export function nodeProblem({ version, arch }: { version: string; arch: string }): string | undefined {
  if (!isArchitecture(arch)) return 'is 32-bit';
  return satisfies(version, '>=20.19', { includePrerelease: true }) ? undefined : `is version ${version}`;
}
