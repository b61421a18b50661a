// Fills in `${name}` in the text of a step. It is replaced once, after the file has been parsed, so a value is never
// read as YAML or as another template. `$${` stands for `${` itself.
const SLOT = /\$\$\{|\$\{([^{}\n]{0,80})\}/g;

export type Values = ReadonlyMap<string, string>;

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Returns a copy of nested lists and mappings, with `change` applied to each text. */
export function mapTexts(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change));
  return isMapping(value) ? mapFields(value, change) : value;
}

export function mapFields(fields: Record<string, unknown>, change: (text: string) => string): Record<string, unknown> {
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, mapTexts(value, change)]));
}

export function namesIn(value: unknown): string[] {
  const names: string[] = [];
  mapTexts(value, (text) => {
    for (const [, name] of text.matchAll(SLOT)) if (name !== undefined) names.push(name);
    return text;
  });
  return names;
}

export function fill(text: string, values: Values, escape = (value: string): string => value): string {
  return text.replace(SLOT, (_, name: string | undefined) =>
    name === undefined ? '${' : escape(values.get(name) ?? ''),
  );
}

/** Escapes a text so that, as a template, it stands for itself. */
export function literal(text: string): string {
  return text.replaceAll('${', () => '$${');
}

/** Returns those of the names that a PowerShell script uses as variables. */
export function variablesIn(script: string, names: Iterable<string>): string[] {
  const used = new Set(
    Array.from(script.matchAll(/\$\{?(?:(?:global|using):)?(\w+)/gi), ([, name = '']) => name.toLowerCase()),
  );
  return [...names].filter((name) => used.has(name.toLowerCase()));
}

/** Returns a pattern that matches this very text, with or without the `u` flag, and between brackets too. */
export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll('-', '\\x2d');
}
