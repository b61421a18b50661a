export const MAX_REPLY_CHARACTERS = 20_000;
/** The room for a tool's own lines. The rest of a reply is for its headline and for late effects. */
export const ROOM = 18_000;
const LONGEST_NAME = 120;

/** Matches the control characters, line separators and bidirectional marks that JSON does not escape. */
const INVISIBLE = /[\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

function escapeMark(mark: string): string {
  return `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** Quotes text from a window or a caller, cut and escaped so that it cannot end its quotes or start a line. */
export function quote(text: string, longest = LONGEST_NAME): string {
  const characters = Array.from(text.slice(0, 2 * longest + 1));
  const kept = JSON.stringify(characters.slice(0, longest).join('').toWellFormed());
  const escaped = kept.replace(INVISIBLE, escapeMark);
  return characters.length > longest ? `${escaped}…` : escaped;
}

/** Escapes text that is shown without quotes, so that nothing in it can start a line. Tabs are kept. */
export function escapeControls(text: string): string {
  return text
    .replace(/(?!\t)\p{Cc}/gu, (mark) => (mark === '\n' ? '\\n' : escapeMark(mark)))
    .replace(INVISIBLE, escapeMark);
}

/** Returns a plain word as it is, and quotes any other text. */
export function bare(text: string): string {
  return /^[\p{L}\p{N}._-]{1,64}$/u.test(text) ? text : quote(text);
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? '' : 's'}`;
}

/** Lists as many of the names as fit in `room` characters, and says how many more there are. */
export function someOf(names: readonly string[], room: number): string {
  let left = room;
  const shown = names.filter((name, index) => (left -= name.length + 2) >= 0 || index === 0);
  return shown.join(', ') + (shown.length < names.length ? ` and ${names.length - shown.length} more` : '');
}

/** Returns as many of the first lines as fit in `room` characters. */
export function fitting(lines: readonly string[], room = ROOM): string[] {
  let left = room;
  return lines.filter((line) => (left -= line.length + 1) >= 0);
}

/** Joins the lines that there are, and cuts the whole to the size of one reply. */
export function joinLines(lines: readonly (string | undefined)[]): string {
  const text = lines.filter(Boolean).join('\n');
  if (text.length <= MAX_REPLY_CHARACTERS) return text.toWellFormed();
  const room = MAX_REPLY_CHARACTERS - 120;
  const lineEnd = text.lastIndexOf('\n', room);
  const kept = text.slice(0, lineEnd > 0 ? lineEnd : room);
  const left = count(text.slice(kept.length + 1).split('\n').length, 'more line');
  return `${kept.toWellFormed()}\n[Cut at ${MAX_REPLY_CHARACTERS} characters: ${left} left out. Ask for less, such as one window by name.]`;
}

/** Returns the length to which texts must be cut to fit in `room`. Short ones stay whole, and the rest share equally. */
export function fairShare(lengths: readonly number[], room: number): number {
  let left = room;
  for (const [index, length] of lengths.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (lengths.length - index));
    if (length > share) return share;
    left -= length;
  }
  return room;
}
