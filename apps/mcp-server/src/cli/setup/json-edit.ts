// Edits a JSON text that may have comments. The parser's own editor reformats neighbouring lines and moves their
// comments, so only its tree is used to add and replace.
import { SetupError } from '@deskwire/runtime/text-file';
// The package's main file loads its parts in a way that cannot be bundled.
import {
  applyEdits,
  getNodeValue,
  modify,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
  visit,
} from 'jsonc-parser/lib/esm/main.js';

const MAX_DEPTH = 200;
const LENIENT = { allowTrailingComma: true, allowEmptyContent: true };

function hint(line: string): string {
  if (/[“”‘’]/.test(line)) return 'Replace the curly quotes with straight ones.';
  if (/[a-z]:\\[^\\]/i.test(line)) return 'Double each backslash in a Windows path.';
  return 'Look for a missing comma, quote or bracket there or on the line before.';
}

/** Returns `undefined` for a text with nothing but comments. Errors never quote the text, which may hold secrets. */
export function readJson(file: string, text: string): unknown {
  let depth = 0;
  const enter = (_offset: number, _length: number, line: number): void => {
    if (++depth > MAX_DEPTH)
      throw new SetupError(`${file}, line ${line + 1}: it nests deeper than ${MAX_DEPTH} levels.`);
  };
  const leave = (): number => --depth;
  visit(text, { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave }, LENIENT);
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, LENIENT);
  const [first] = errors;
  if (!first) return root && getNodeValue(root);
  const line = text.slice(0, first.offset).split('\n').length;
  const cause = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
  throw new SetupError(`${file}, line ${line}: ${cause.toLowerCase()}. ${hint(text.split('\n')[line - 1] ?? '')}`);
}

/** Of two properties with one name, clients take the last. */
function member(object: Node, name: string | undefined): Node | undefined {
  return object.children?.findLast(({ children }) => children?.[0]?.value === name)?.children?.[1];
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
}

function append(text: string, object: Node, name: string, value: unknown): string {
  const close = object.offset + object.length - 1;
  const last = object.children?.at(-1);
  const afterLast = last ? last.offset + last.length : object.offset + 1;
  const gap = text.slice(afterLast, close);
  const hasComma = gap.replace(/\/\/.*|\/\*[^]*?\*\//g, '').includes(',');
  const head = text.slice(0, afterLast) + (last && !hasComma ? ',' : '') + gap.trimEnd();
  const space = gap.slice(gap.trimEnd().length);
  const key = JSON.stringify(name);
  if (last && !text.slice(object.offset, close).includes('\n'))
    return `${head} ${key}: ${JSON.stringify(value)}${space}${text.slice(close)}`;
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const outer = indentAt(text, object.offset);
  const indent = last ? indentAt(text, last.offset) : outer + unit;
  const lines = `\n${key}: ${JSON.stringify(value, null, unit)}`.replaceAll('\n', `\n${indent}`);
  return `${head}${lines}${hasComma ? ',' : ''}${space.includes('\n') ? space : `\n${outer}`}${text.slice(close)}`;
}

/** Sets one property, and makes the objects on the way to it. */
export function setJson(text: string, path: readonly string[], value: unknown): string {
  let node = parseTree(text, [], LENIENT);
  if (!node) return setJson(text.trim() === '' ? '{}\n' : `${text.trimEnd()}\n{}\n`, path, value);
  let rest = path;
  const nested = (names: readonly string[]): unknown => names.reduceRight((inner, name) => ({ [name]: inner }), value);
  for (; rest.length > 0 && node.type === 'object'; rest = rest.slice(1)) {
    const next = member(node, rest[0]);
    if (!next) return append(text, node, rest[0] ?? '', nested(rest.slice(1)));
    node = next;
  }
  return text.slice(0, node.offset) + JSON.stringify(nested(rest)) + text.slice(node.offset + node.length);
}

export function removeJson(text: string, path: readonly string[]): string {
  return applyEdits(text, modify(text, [...path], undefined, {}));
}
