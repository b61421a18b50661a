// YAML for flows and profiles. Every scalar is read as text, so 007, on and 1.10 stay what they look like, and whatever
// takes a number or a switch reads one from that text. A key with nothing after it is null.
import { readTextFile, SetupError } from '@deskwire/runtime/text-file';
import {
  type Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  parseDocument,
  type ScalarTag,
  visit,
} from 'yaml';
import { z } from 'zod';
import { toBoolean } from '../../tools/arguments.ts';
import { readFileSync } from 'node:fs';
import { detectEncoding } from '@deskwire/runtime/encoding';

export const YAML_LIMITS = { characters: 1_000_000, depth: 40, aliases: 1000, values: 200_000 };

export type Path = readonly PropertyKey[];

/** A file that has been read, which can still say where each of its parts is. */
export interface Source {
  readonly file: string;
  lineOf(path: Path): number;
  /** Returns the file and line, such as `form.yaml:12`. */
  at(path: Path): string;
}

const NOTHING: ScalarTag = { tag: 'tag:yaml.org,2002:null', default: true, test: /^$/, resolve: () => null };

const KINDS: Record<string, string> = {
  string: 'text',
  object: 'a mapping of name: value lines',
  record: 'a mapping of name: value lines',
  array: 'a list, with each item after a dash',
};

function syntaxHint(line: string): string {
  if (line.startsWith('```')) return 'Delete this Markdown code fence, and the one at the end.';
  if (/^ *\t/.test(line)) return 'Indent with spaces, not tabs.';
  if (/[\u00a0\u200b\u3000]/.test(line)) return 'It holds a no-break or other special space: type the line again.';
  if (/"[^"]*\\/.test(line)) return "Put a Windows path in single quotes, as in 'C:\\apps\\a.exe'.";
  if (/[{[].*\$\{/.test(line)) return 'Between braces or brackets, quote a parameter: "${name}".';
  return "Check its indentation, and put text that holds : # or quotes, or starts with a sign, in 'single quotes'.";
}

/** Returns where the text has too many aliases or nested brackets, which would overflow or stall the parser. */
function excessAt(text: string): number | undefined {
  let [brackets, markers, aliases, offset] = [0, 0, 0, 0];
  for (const token of new Lexer().lex(text)) {
    if (token === '[' || token === '{') brackets += 1;
    else if (token === ']' || token === '}') brackets = Math.max(0, brackets - 1);
    else if (token === '-' || token === '?' || (token === ':' && brackets === 0)) markers += 1;
    else if (token === '\n') markers = 0;
    else if (token.startsWith('*')) aliases += 1;
    if (brackets + markers > YAML_LIMITS.depth || aliases > YAML_LIMITS.aliases) return offset;
    if (token.length > 1 || token >= '\t') offset += token.length;
  }
  return undefined;
}

/** Refuses the first mistake that is valid YAML but is not read as its writer meant it. */
function refuseTraps(document: Document, text: string, refuse: (offset: number, problem: string) => never): void {
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<unknown>();
      for (const { key } of items) {
        const offset = (isNode(key) && key.range?.[0]) || 0;
        if (!isScalar(key)) refuse(offset, 'a key is not plain text. If this is text, put it in quotes');
        if (key.value === '__proto__') refuse(offset, 'a key cannot be __proto__. Rename it');
        if (seen.has(key.value)) refuse(offset, `"${String(key.value).slice(0, 40)}" is given twice. Give it once`);
        seen.add(key.value);
      }
    },
    Scalar(role, { type, range, value, comment }) {
      const [offset = 0, end = 0] = range ?? [];
      const source = text.slice(offset, end);
      const isPath = /^"(?:[a-z]:|%\w+%|HK\w+:?|\$\{\w+\})\\(?![\\"])/i.test(source);
      if (type === 'QUOTE_DOUBLE' && isPath && !/^"\$\{\w+\}\\[nt](?:\$|")/.test(source))
        refuse(offset, 'in double quotes a backslash starts an escape. Put a Windows path in single quotes');
      if (type !== 'PLAIN') return;
      if (role !== 'key' && /^\d/.test(comment ?? '') && /^ *#/.test(text.slice(end, end + 80)))
        refuse(offset, "# starts a comment. Put text that holds one in 'single quotes'");
      if (/^[“‘].*[”’]$/s.test(String(value)))
        refuse(offset, 'curly quotes do not quote. Replace them with straight ones, or put those around them');
    },
  });
}

/** With aliases, a small file can stand for a huge value or an endless one. */
function isTooLarge(root: unknown): boolean {
  let [values, characters] = [0, 0];
  const exceeds = (value: unknown, depth: number): boolean => {
    if (typeof value === 'string') characters += value.length;
    if (++values > YAML_LIMITS.values || characters > 4 * YAML_LIMITS.characters || depth > YAML_LIMITS.depth)
      return true;
    return typeof value === 'object' && value !== null && Object.values(value).some((part) => exceeds(part, depth + 1));
  };
  return exceeds(root, 0);
}

function offsetOf(document: Document, path: Path): number {
  let node: unknown = document.contents;
  let offset = (isNode(node) && node.range?.[0]) || 0;
  for (const part of path) {
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === part) : undefined;
    node = isSeq(node) ? node.items[Number(part)] : pair?.value;
    const start = pair?.key ?? node;
    if (!isNode(start)) break;
    offset = start.range?.[0] ?? offset;
  }
  return offset;
}

export function parseYaml(file: string, given: string): { data: unknown; source: Source } {
  if (given.length > YAML_LIMITS.characters)
    throw new SetupError(
      `${file} has more than ${YAML_LIMITS.characters} characters. Split it, or send large data with Transfer.`,
    );
  // DOS editors end a file with Ctrl+Z.
  const text = given.trimEnd().endsWith('\u001a') ? given.trimEnd().slice(0, -1) : given;
  const refuse = (offset: number, problem: string): never => {
    throw new SetupError(`${file}:${text.slice(0, offset).split('\n').length}: ${problem}.`);
  };
  const tooLarge = `it is nested over ${YAML_LIMITS.depth} deep, or its aliases multiply past ${YAML_LIMITS.aliases} uses or ${YAML_LIMITS.values} values. Write it flatter`;
  const excess = excessAt(text);
  if (excess !== undefined) refuse(excess, tooLarge);
  const lineCounter = new LineCounter();
  // The parser's own check for repeated keys is quadratic, and its own messages quote lines that may hold a secret.
  const options = { schema: 'failsafe', customTags: [NOTHING], merge: true, uniqueKeys: false, prettyErrors: false };
  const document = parseDocument(text, { ...options, lineCounter, logLevel: 'error' });
  const [error] = [...document.errors, ...document.warnings.filter(({ code }) => code === 'TAG_RESOLVE_FAILED')];
  if (error?.code === 'RESOURCE_EXHAUSTION') refuse(error.pos[0], tooLarge);
  if (error) {
    const line = text.split('\n')[lineCounter.linePos(error.pos[0]).line - 1] ?? '';
    const hint = error.code === 'MULTIPLE_DOCS' ? 'Keep one to a file.' : syntaxHint(line);
    const cause = error.code === 'MULTIPLE_DOCS' ? 'a second document starts here' : error.message.split(/: |\n/, 1)[0];
    refuse(error.pos[0], `this is not YAML (${cause}). ${hint.slice(0, -1)}`);
  }
  refuseTraps(document, text, refuse);
  let data: unknown;
  try {
    data = document.toJS({ maxAliasCount: YAML_LIMITS.aliases });
  } catch (failure) {
    const unresolved = /^Unresolved alias.*: (.*)/.exec(failure instanceof Error ? failure.message : '')?.[1];
    if (unresolved === undefined) refuse(0, tooLarge);
    refuse(
      text.indexOf(`*${unresolved}`),
      "* starts an alias, and there is none of this name. Put text like *.txt in 'single quotes'",
    );
  }
  if (isTooLarge(data)) refuse(0, tooLarge);
  const lineOf = (path: Path): number => Math.max(1, lineCounter.linePos(offsetOf(document, path)).line);
  return { data, source: { file, lineOf, at: (path) => `${file}:${lineOf(path)}` } };
}

/** `remedy` ends the error for a file that does not exist. */
export function readYamlFile(file: string, remedy: string): ReturnType<typeof parseYaml> {
  const text = readTextFile(file);
  if (text === undefined) throw new SetupError(`${file} does not exist. ${remedy}`);
  // An ANSI file is read as Western text, in which no word has three accented letters in a row. Other scripts do.
  const foreign = text.split('\n').findIndex((line) => /\P{ASCII}{3}/u.test(line.replace(/(^|\s)#.*/, '')));
  if (foreign >= 0 && detectEncoding(readFileSync(file), 'ansi') === 'ansi')
    throw new SetupError(
      `${file}:${foreign + 1}: this line is in a code page that is not Western, so its characters are in doubt. Save the file as UTF-8.`,
    );
  return parseYaml(file, text);
}

function wording(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'invalid_value') return `it must be one of ${issue.values.join(', ')}`;
  if (issue.code !== 'invalid_type') return undefined;
  const kind = KINDS[issue.expected] ?? issue.expected;
  return issue.input === undefined || issue.input === null ? `it is missing. Add it, as ${kind}` : `it must be ${kind}`;
}

/** Validates the part of a file at `path`. Errors name the line, the key and the fix. */
export function validate<T>(source: Source, path: Path, value: unknown, schema: z.ZodType<T>): T {
  const parsed = schema.safeParse(value, { error: wording });
  if (parsed.success) return parsed.data;
  // A misspelt key comes first, because it usually explains the missing one.
  const lines = parsed.error.issues
    .toSorted((a, b) => Number(b.code === 'unrecognized_keys') - Number(a.code === 'unrecognized_keys'))
    .slice(0, 5)
    .map((issue) => {
      const whole = [...path, ...issue.path];
      const key = whole.findLast((part) => typeof part === 'string');
      const at = source.at(issue.code === 'unrecognized_keys' ? [...whole, ...issue.keys.slice(0, 1)] : whole);
      return `${at}: ${key === undefined ? '' : `${key}: `}${issue.message}.`;
    });
  throw new SetupError(lines.join('\n'));
}

const LONGEST_WAIT_SECONDS = 24 * 3600;

export const Switch = z
  .string()
  .refine((text) => toBoolean(text) !== undefined, 'it must be true or false')
  .transform((text) => toBoolean(text) === true);

export const Whole = z
  .string()
  .regex(/^-?\d{1,10}$/, 'it must be a whole number')
  .transform(Number);

/** Reads a time such as `90s` or `5m` as milliseconds. */
export const Duration = z
  .string()
  .regex(/^\d+(\.\d+)? ?[smh]?$/, 'it must be seconds, or a time like 90s, 5m or 2h')
  .transform((text) => 1000 * Number.parseFloat(text) * ({ m: 60, h: 3600 }[text.slice(-1)] ?? 1))
  .refine((ms) => ms <= 1000 * LONGEST_WAIT_SECONDS, 'it must be at most 24h');

export const Version = z.literal('1', 'this release reads "version: 1". Add that line, or upgrade Deskwire');

/** The version is checked first, since a later version may have keys that this release would report as unknown. */
export function validateFile<T>(source: Source, data: unknown, schema: z.ZodType<T>): T {
  validate(source, [], data ?? {}, z.object({ version: Version }));
  return validate(source, [], data, schema);
}
