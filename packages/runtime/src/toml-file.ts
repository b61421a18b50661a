import { parse, TomlError } from 'smol-toml';
import { z } from 'zod';
import { didYouMean } from './suggest.ts';
import { readTextFile, SetupError } from './text-file.ts';

const KINDS: Record<string, string> = {
  string: 'text in quotes',
  number: 'a number without quotes',
  int: 'a whole number without quotes',
  boolean: 'true or false without quotes',
  object: 'a [section]',
  record: 'a [section]',
  array: 'a list in [brackets]',
};

/** A table or mapping in which a misspelt key is an error that suggests the right one. */
export function table<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const known = Object.keys(shape);
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? issue.keys
            .map((key) => `unknown key "${key}".${didYouMean(key, known)} Valid keys: ${known.join(', ')}`)
            .join('; ')
        : undefined,
  });
}

function wording(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== 'invalid_type') return undefined;
  const kind = KINDS[issue.expected] ?? issue.expected;
  return issue.input === undefined ? `it is missing. Add it, as ${kind}` : `it must be ${kind}`;
}

function syntaxHint(line: string): string {
  if (/[\u00a0\u200b\u3000]/.test(line)) return 'It holds a no-break or other special space: type the line again.';
  if (/[“”‘’]/.test(line)) return 'Replace the curly quotes with straight ones.';
  if (/"[^"]*\\/.test(line)) return "Put a Windows path in single quotes, as in 'C:\\keys\\vm.key'.";
  if (/=\s*[^\s"'[{]/.test(line)) return 'Put text in quotes, as in name = "text".';
  return 'Each line must be a [section], a name = value pair or a # comment, and each name may appear once.';
}

function parseToml(file: string, text: string): unknown {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The parser's own message quotes nearby lines, which may hold a key.
    const cause = (error.message.split('\n')[0] ?? '').replace('Invalid TOML document: ', '');
    const line = text.split('\n')[error.line - 1] ?? '';
    const key = /^\s*([\w.-]{1,40})\s*[=:]/.exec(line)?.[1];
    throw new SetupError(`${file}, line ${error.line}${key ? ` (${key})` : ''}: ${cause}. ${syntaxHint(line)}`);
  }
}

/** Reads and validates a TOML file. Errors name the file, the key and the fix. A missing file gives `undefined`. */
export function readTomlFile<T>(file: string, schema: z.ZodType<T>): T | undefined {
  const text = readTextFile(file);
  if (text === undefined) return undefined;
  const parsed = schema.safeParse(parseToml(file, text), { error: wording });
  if (parsed.success) return parsed.data;
  // A misspelt key comes first, because it usually explains the missing one.
  const issues = parsed.error.issues.toSorted(
    (a, b) => Number(b.code === 'unrecognized_keys') - Number(a.code === 'unrecognized_keys'),
  );
  const lines = issues
    .slice(0, 10)
    .map(({ path, message }) => `${file}: ${path.length > 0 ? `${path.join('.')}: ` : ''}${message}.`);
  throw new SetupError(lines.join('\n'));
}
