// Reads a CSV as spreadsheets and people save it. Cells stay text. No message quotes a cell, which may be a secret.
import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { decode, isEncoding } from '@deskwire/runtime/code-pages';
import { detectEncoding } from '@deskwire/runtime/encoding';
import { errorCode, SetupError } from '@deskwire/runtime/text-file';
import { CsvError, parse } from 'csv-parse/sync';
import { count } from '../../replies/text.ts';

export const MAX_ROWS = 100_000;
const MAX_BYTES = 32 * 1024 * 1024;
const MAX_COLUMNS = 16_384;
const DELIMITERS = [',', ';', '\t', '|'];
/** A title and a date may stand above the header. */
const HEADER_WITHIN = 20;

export interface Row {
  /** The line of the file on which the row starts. */
  line: number;
  cells: string[];
}

export interface Table {
  file: string;
  header: Row;
  rows: Row[];
  savedMs: number;
  notes: string[];
}

/** Normalises a name, so that "First Name", first_name and firstName are equal. */
export function loosely(name: string): string {
  return name
    .normalize('NFKD')
    .replace(/[^\p{L}\p{N}]/gu, '')
    .toLowerCase();
}

function readBytes(file: string): Buffer {
  try {
    const found = statSync(file);
    if (!found.isFile()) throw new SetupError(`${file} is not a file. Save the rows in one, so that a run can resume.`);
    if (found.size > MAX_BYTES) throw new SetupError(`${file} is larger than the limit of 32 MiB. Split it.`);
    return readFileSync(file);
  } catch (error) {
    if (error instanceof SetupError) throw error;
    throw new SetupError(`${file} cannot be read (${errorCode(error)}). Check the path given to --each.`);
  }
}

function readText(file: string, codePage: string | undefined): string {
  if (codePage !== undefined && !isEncoding(codePage))
    throw new SetupError(`--encoding: "${codePage}" is not known. Give a name like cp1251 or shift_jis.`);
  const bytes = readBytes(file);
  const encoding = detectEncoding(bytes, codePage ?? 'utf-8');
  const text = decode(bytes, encoding)
    .replace(/^\ufeff/, '')
    .replace(/\r\n?/g, '\n');
  if (text.trim() === '') throw new SetupError(`${file} is empty. Export it again, with a header and the rows.`);
  if (text.includes('\0')) throw new SetupError(`${file} is not text. In a spreadsheet, save it as "CSV UTF-8".`);
  const doubtful = text.indexOf('\ufffd');
  if (doubtful >= 0) {
    const at = `${file}:${text.slice(0, doubtful).split('\n').length}`;
    throw new SetupError(
      isUtf8(bytes)
        ? `${at}: this line holds U+FFFD, the mark of a character that an earlier conversion lost. Correct it, or export the file again as "CSV UTF-8".`
        : `${at}: this line is not ${encoding} text, so its characters are in doubt. Save the file as "CSV UTF-8", or name its code page with --encoding, such as cp1252 (Western), cp1251 (Cyrillic), gbk or shift_jis.`,
    );
  }
  // Ctrl+Z is DOS's end-of-file mark, which `copy a + b` still writes.
  return text.endsWith('\u001a') ? text.slice(0, -1) : text;
}

const isBlank = (cell: string): boolean => cell.trim() === '';

interface Dialect {
  delimiter: string;
  ltrim?: boolean;
}

/** Returns the rows that are not blank. If a line cannot be parsed, it stops there and returns that as `broken`. */
function split(text: string, dialect: Dialect, most: number): { rows: Row[]; broken?: number } {
  const rows: Row[] = [];
  let line = 1;
  const take = (cells: string[]): null => {
    if (!cells.every(isBlank)) rows.push({ line, cells });
    line += cells.join('').split('\n').length;
    if (rows.length >= most) throw new RangeError();
    return null;
  };
  try {
    parse(text, { ...dialect, record_delimiter: '\n', relax_column_count: true, on_record: take });
    return { rows };
  } catch (error) {
    if (error instanceof CsvError) return { rows, broken: line };
    if (error instanceof RangeError) return { rows };
    throw error;
  }
}

/** The header is the early row that names the most parameters, and the delimiter is the one that shows it. */
function findHeader(text: string, delimiters: string[], names: ReadonlySet<string>): Dialect & { line: number } {
  const top = text.slice(0, 256 * 1024);
  let best = { delimiter: ',', ltrim: false, line: 0, named: 0 };
  for (const delimiter of delimiters) {
    for (const { line, cells } of split(top, { delimiter, ltrim: delimiter !== '\t' }, HEADER_WITHIN).rows) {
      const whole = cells.filter((cell) => !DELIMITERS.some((other) => cell.includes(other)));
      const named = new Set(whole.map(loosely).filter((name) => names.has(name))).size;
      if (named > best.named) best = { delimiter, ltrim: false, line, named };
    }
  }
  const { delimiter, line } = best;
  // Whoever types "name, city" does not mean the space after the comma.
  const [, ...later] = top.split('\n', line).at(-1)?.split(delimiter) ?? [];
  return {
    delimiter,
    line,
    ltrim: delimiter !== '\t' && later.length > 0 && later.every((cell) => cell.startsWith(' ')),
  };
}

/** Extra empty cells are allowed only if every row has them. In a single row they may mean that cells have shifted. */
function mostCells(header: Row, rows: readonly Row[]): number {
  const shortest = rows.reduce((least, { cells }) => Math.min(least, cells.length), Infinity);
  return Math.max(header.cells.length, rows.length > 1 ? shortest : 0);
}

function requireShape(file: string, header: Row, { line, cells }: Row, delimiter: string, most: number): void {
  if (cells[0]?.startsWith('```'))
    throw new SetupError(`${file}:${line}: this line is a Markdown code fence, not a row. Delete it.`);
  const width = header.cells.findLastIndex((cell) => !isBlank(cell)) + 1;
  const overflows = cells.length > most || !cells.slice(header.cells.length).every(isBlank);
  if (cells.length < width || overflows)
    throw new SetupError(
      `${file}:${line}: this row has ${count(cells.length, 'cell')}, and the header has ${width}. Give each column a cell, and put a value that holds ${JSON.stringify(delimiter)} in double quotes.`,
    );
  if (header.cells.slice(0, width).every((name, column) => cells[column]?.replace(/^\ufeff/, '') === name))
    throw new SetupError(`${file}:${line}: this row repeats the header. Delete it.`);
}

/** A spreadsheet's sum must not be submitted as a record. */
function requireNoTotal(file: string, rows: readonly Row[]): void {
  const { line, cells = [] } = rows.at(-1) ?? {};
  const label = cells.find((cell) => !isBlank(cell))?.trim() ?? '';
  if (rows.length > 1 && cells.some(isBlank) && /^((grand |sub)?totals?|sum):?$/i.test(label))
    throw new SetupError(`${file}:${line}: the last row looks like a total. Delete it, or move it up if it is data.`);
}

const isFigure = (cell: string): boolean => /\d/.test(cell) && !/\p{L}/u.test(cell);
const isUnit = (cell: string): boolean => /^\s*([\p{Ll}\p{Sc}%°/²³]{1,5}|[A-Z]{3})\s*$/u.test(cell);
const isBracketed = (cell: string): boolean => /^\s*(\([^\d()]+\)|\[[^\d[\]]+\])\s*$/.test(cell);

/** Refuses a row of units under the header: brackets that no other row has, or words above every numeric column. */
function requireNoUnits(file: string, [first, ...rest]: readonly Row[]): void {
  if (!first || rest.length === 0) return;
  const allBracketed = ({ cells }: Row): boolean => cells.every((cell) => isBlank(cell) || isBracketed(cell));
  // Units leave the columns of text blank. With that sign, fewer numbers below them are needed.
  const hasGap = first.cells.some(
    (cell, column) => isBlank(cell) && rest.every(({ cells }) => !isBlank(cells[column] ?? '')),
  );
  const aboveFigures = first.cells.filter((cell, column) => {
    const below = rest.map(({ cells }) => cells[column] ?? '').filter((other) => !isBlank(other));
    const figures = below.filter(isFigure).length;
    return (
      !isBlank(cell) && (hasGap && isUnit(cell) ? 2 * figures > below.length : figures > 1 && figures === below.length)
    );
  });
  const inWords = aboveFigures.length > 0 && !aboveFigures.some((cell) => /(?<!m)\d/.test(cell));
  if (inWords || (allBracketed(first) && !rest.some(allBracketed)))
    throw new SetupError(
      `${file}:${first.line}: the first row looks like units or remarks, unlike the rows below it. Delete it, or move it down if it is data.`,
    );
}

/** The header is recognised as the row that names the most of `params`. */
export function readTable(file: string, params: readonly string[], encoding?: string): Table {
  const notes: string[] = [];
  const saved = readText(file, encoding);
  const [hint = '', stated] = /^"?sep=([^\n"])"?[,;\t ]*(?=\n)/i.exec(saved) ?? [];
  const text = saved.slice(hint.length);
  const { line, ...dialect } = findHeader(text, stated ? [stated] : DELIMITERS, new Set(params.map(loosely)));
  if (line === 0)
    throw new SetupError(
      `${file}:1: no column is named after a parameter. ${params.length > 0 ? `Start the file with a line that names some of these: ${params.join(', ')}.` : 'The flow has none: declare them under params.'}`,
    );
  const { rows: all, broken } = split(text, dialect, MAX_ROWS + HEADER_WITHIN + 1);
  const [header, ...rows] = all.filter((row) => row.line >= line);
  if (broken !== undefined || !header)
    throw new SetupError(
      `${file}:${broken ?? line}: a double quote in this row is not closed, or stands inside a value. Put the whole value in double quotes, and write each one inside it twice.`,
    );
  if (header.cells.length > MAX_COLUMNS)
    throw new SetupError(
      `${file}:${line}: there are more than ${MAX_COLUMNS} columns. Remove those that are not used.`,
    );
  if (rows.length > MAX_ROWS) throw new SetupError(`${file} has more than ${MAX_ROWS} rows. Split it.`);
  if (rows.length === 0) throw new SetupError(`${file}:${line}: there is no row below the header. Add the data.`);
  const most = mostCells(header, rows);
  for (const row of rows) requireShape(file, header, row, dialect.delimiter, most);
  requireNoUnits(file, rows);
  requireNoTotal(file, rows);
  if (all[0] !== header) notes.push(`${file}: line ${line} is the header, and what is above it is left out.`);
  return { file, header, rows, notes, savedMs: statSync(file).mtimeMs };
}
