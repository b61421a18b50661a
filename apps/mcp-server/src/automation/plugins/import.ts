// Imports a plugin into this process, and words what goes wrong with that.
import { readFileSync, realpathSync } from 'node:fs';
import Module from 'node:module';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { decodeText, detectEncoding } from '@deskwire/runtime/encoding';
import { errorCode } from '@deskwire/runtime/text-file';
import { invalid } from '../../replies/reply.ts';
import { placeOf } from './define.ts';
import * as hooks from './plugin-hooks.ts';

function addHooks(data: hooks.HookData): void {
  // Node 22.15 added these, which also serve require, and later releases deprecate the others.
  if ('registerHooks' in Module && typeof Module.registerHooks === 'function') {
    hooks.initialize(data);
    Module.registerHooks({ resolve: hooks.resolve, load: hooks.load });
  } else Module.register('./plugin-hooks.js', import.meta.url, { data });
}

/** Node says what is missing and who imported it, but not on which line. */
function missing(file: string, message: string): string {
  const [, kind, name = '', importer = file] =
    /^Cannot find (package|module) '(.*?)'(?: imported from (.*))?/.exec(message) ?? [];
  const spelt = kind === 'package' ? name : (name.split(/[\\/]/).at(-1) ?? '');
  const lines = decodeText(readFileSync(importer)).split('\n');
  const line = 1 + lines.findIndex((text) => text.includes(spelt) && /\b(import|from|require)\b/.test(text));
  const fix =
    name === 'deskwire'
      ? 'Name the file .mjs and use import, not require'
      : name === 'zod'
        ? `Import z from 'deskwire' instead, or run "npm install zod" in ${dirname(importer)}`
        : kind === 'package'
          ? `Run "npm install ${name}" in ${dirname(importer)}`
          : 'Correct the path, with its extension';
  return `${importer}${line > 0 ? `:${line}` : ''}: '${name}' cannot be found. ${fix}.`;
}

function explain(file: string, error: unknown): unknown {
  const code = errorCode(error) ?? '';
  if (
    error instanceof Error &&
    code.endsWith('MODULE_NOT_FOUND') &&
    /^Cannot find (package|module) '/.test(error.message)
  )
    return invalid(missing(file, error.message));
  if (code === 'ERR_UNKNOWN_FILE_EXTENSION')
    return invalid(`${file}: ${String(error)}. A plugin is JavaScript: name it .mjs, and compile TypeScript first.`);
  const place = placeOf(error);
  if (place === undefined && error instanceof SyntaxError) return error;
  return invalid(`${place ?? file}: importing the plugin threw ${String(error)}. Correct that, and start again.`);
}

/** Throws a `ToolError`, or else a `SyntaxError`. Node prints the latter's file and line only if it is uncaught. */
export async function importPlugin(file: string): Promise<object> {
  const bytes = readFileSync(file);
  const plugin = pathToFileURL(realpathSync(file)).href;
  const source = detectEncoding(bytes, 'windows-1252') === 'utf-8' ? undefined : decodeText(bytes);
  addHooks({ deskwire: new URL('index.js', import.meta.url).href, plugin, source });
  try {
    return await import(plugin);
  } catch (error) {
    throw explain(file, error);
  }
}
