import satisfies from 'semver/functions/satisfies.js';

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
