// The module hooks of a plugin's process. They return what `next` returns, so they work synchronously or not.
export interface HookData {
  deskwire: string;
  plugin: string;
  /** The plugin's text, when Node could not read its encoding. */
  source: string | undefined;
}

type Next = (name: string, context: unknown) => unknown;

let data: HookData | undefined;

export function initialize(given: HookData): void {
  data = given;
}

/** "deskwire" is the package that is running, wherever the plugin is. */
export function resolve(specifier: string, context: unknown, next: Next): unknown {
  return specifier === 'deskwire' ? { url: data?.deskwire, shortCircuit: true } : next(specifier, context);
}

export function load(url: string, context: unknown, next: Next): unknown {
  if (url !== data?.plugin || data.source === undefined) return next(url, context);
  return { format: 'module', source: data.source, shortCircuit: true };
}
