import { distance } from 'fastest-levenshtein';

const LONGEST_COMPARED = 200;

/** The items whose name could be a misspelling of `word`, nearest first. */
export function nearest<T>(word: string, items: readonly T[], nameOf: (item: T) => string): T[] {
  const wanted = word.toLowerCase().slice(0, LONGEST_COMPARED);
  const allowed = wanted.length < 4 ? 1 : Math.max(2, Math.floor(wanted.length / 3));
  return items
    .map((item) => ({ item, edits: distance(wanted, nameOf(item).toLowerCase().slice(0, LONGEST_COMPARED)) }))
    .filter(({ edits }) => edits <= allowed)
    .toSorted((a, b) => a.edits - b.edits)
    .map(({ item }) => item);
}

/** Returns a sentence with a leading space, or an empty string when no name is near. */
export function didYouMean(word: string, names: readonly string[]): string {
  const lower = word.toLowerCase();
  const best =
    nearest(word, names, (name) => name)[0] ??
    // A compound means its last word: value_name is a name, not a value.
    names.find(
      (name) => lower.endsWith(`_${name}`) || word.endsWith(name.replace(/^[a-z]/, (first) => first.toUpperCase())),
    ) ??
    names.find((name) => lower.length > 2 && name.length > 2 && (name.startsWith(lower) || lower.startsWith(name)));
  return best === undefined ? '' : ` Did you mean "${best}"?`;
}
