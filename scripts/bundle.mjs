// Bundles the given entry points of the current workspace into its dist folder. Only the two native modules stay
// outside, so a built program starts quickly and is copied to another machine as one folder.
import { rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { build } from 'esbuild';
import { thirdPartyNotices } from './notices.mjs';

/** Zod exports its messages in every language, which each process would otherwise have to load as it starts. */
const englishZod = {
  name: 'english-zod',
  /** @param {import('esbuild').PluginBuild} bundler */
  setup(bundler) {
    bundler.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
      contents: "export { default as en } from './en.js';",
    }));
  },
};

rmSync('dist', { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: process.argv.slice(2),
  outdir: 'dist',
  // An entry point may lie in any folder, and the programs find each other side by side.
  entryNames: '[name]',
  bundle: true,
  splitting: true,
  format: 'esm',
  // Node keeps a module's text in memory, at two bytes a character if one comment has an accent. Names stay, for stacks.
  minifyWhitespace: true,
  legalComments: 'none',
  lineLimit: 200,
  platform: 'node',
  target: 'node20.19',
  external: ['koffi', 'sharp', 'bufferutil', 'utf-8-validate'],
  // Bundled CommonJS libraries load Node's own modules with require.
  banner: {
    js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
  },
  plugins: [englishZod],
  logLevel: 'warning',
  metafile: true,
});
const isTestCode = (/** @type {string} */ path) => /[\\/]packages[\\/]testing[\\/]/.test(resolve(path));
const stray = isTestCode('dist') ? undefined : Object.keys(metafile.inputs).find(isTestCode);
if (stray) throw new Error(`${stray} is test code, and must not be part of an app. Remove its import.`);
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', thirdPartyNotices(metafile));
