// Writes the package's types to dist/types of the current workspace. Zod's go with them, since the package has no
// dependencies.
import { cpSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';

const types = join('dist', 'types');
const zod = dirname(fileURLToPath(import.meta.resolve('zod/package.json')));

mkdirSync(types, { recursive: true });
for (const name of ['api', 'tool-types']) {
  const source = readFileSync(join('src', 'automation', 'client', `${name}.ts`), 'utf8');
  const shipped = source
    .replace("from 'zod'", "from './zod/index.js'")
    .replace(/(from '\.\/[\w-]+)\.ts'/g, "$1.js'")
    .replace(/^\/\/ .*\n/gm, '');
  writeFileSync(join(types, `${name}.d.ts`), shipped);
}
cpSync(zod, join(types, 'zod'), {
  recursive: true,
  filter(path) {
    const name = relative(zod, path).replaceAll('\\', '/');
    const wanted = /^(|LICENSE|index\.d\.ts|v4|v4\/(classic|core|locales)(\/.*)?)$/.test(name);
    return wanted && (/(\.d\.ts|LICENSE)$/.test(name) || statSync(path).isDirectory());
  },
});
