import { nearest } from '@deskwire/runtime/suggest';
import { SetupError } from '@deskwire/runtime/text-file';
import { quote, someOf } from '../../replies/text.ts';
import { loosely, type Table } from './csv.ts';

/** Maps each parameter to its column in the CSV. `given` holds the parameters that the command line has set. */
export function matchColumns(
  { file, header, notes }: Table,
  params: readonly string[],
  given: ReadonlyMap<string, string>,
): Map<string, number> {
  const at = `${file}:${header.line}`;
  const columns = new Map<string, number>();
  const unused: string[] = [];
  for (const [column, cell] of header.cells.entries()) {
    const title = cell.trim();
    const alike = params.filter((name) => loosely(name) === loosely(title) && title !== '');
    const names = alike.includes(title) ? alike.filter((name) => name.toLowerCase() === title.toLowerCase()) : alike;
    if (names.length === 0 && title !== '') unused.push(title);
    for (const name of names) {
      if (columns.has(name)) throw new SetupError(`${at}: two columns are named ${name}. Rename or remove one.`);
      if (given.has(name)) throw new SetupError(`${at}: ${name} is both a column and a --param. Leave one out.`);
      columns.set(name, column);
    }
  }
  // A misspelt column is an error, since otherwise every row would silently get the parameter's default.
  const open = params.filter((name) => !columns.has(name) && !given.has(name));
  for (const title of unused) {
    const [meant] = nearest(loosely(title), open, loosely);
    if (meant !== undefined)
      throw new SetupError(
        `${at}: no flow takes the column ${quote(title)}. Did you mean "${meant}"? Rename it, or pass --param ${meant}=….`,
      );
  }
  const titles = unused.map((title) => quote(title, 40));
  if (titles.length > 0)
    notes.push(`${file}: no flow takes these columns, which are left out: ${someOf(titles, 300)}.`);
  return columns;
}
