// Decides whether a field shows the value that it was given, allowing for the program's formatting. A mask's
// punctuation, a number's format and letter case are formatting. Anything lost, changed or left over is not.

/** What a mask shows in a place that is still to be filled. */
const PROMPT = '_';
const SEPARATORS = /^[\s_()./:,-]*$/u;
/** People write these in phone numbers and dates as they please. */
const INTERCHANGEABLE = /^[\s()./-]+$/u;
const UNIT = String.raw`\p{Sc}|[A-Z]{1,2}\p{Sc}|[%‰°]|px|pt|[cmk]?m|in|k?g|ml|ms|s|min|h|kr\.?|zł|Kč|USD|EUR|GBP|CHF|JPY|CAD|AUD|SEK|NOK|DKK|PLN`;
const NUMBER = new RegExp(
  String.raw`^(\(?)([-−+]?)\s?(${UNIT})?\s?([-−]?)(\d[\d.,'’\s]*?|[.,]\d+)\s?(${UNIT})?(\)?)$`,
  'u',
);

export interface FormatOptions {
  /** The decimal separator of the user's locale, which decides what `1,500` means. */
  decimal: string;
  /** What the field shows when it is empty, if that is known. */
  blank?: string | undefined;
}

let localDecimal: string | undefined;

export function decimalSeparator(): string {
  localDecimal ??= new Intl.NumberFormat().formatToParts(1.5).find(({ type }) => type === 'decimal')?.value ?? '.';
  return localDecimal;
}

interface ParsedNumber {
  /** Digits with no grouping and no padding, so that two are equal exactly when their numbers are, at any length. */
  value: string;
  unit: string | undefined;
  leadingZeros: number;
  fractional: boolean;
}

/** `isDecimal` decides for a lone separator that could also set off thousands. */
function parseNumber(text: string, isDecimal: (separator: string) => boolean): ParsedNumber | undefined {
  const match = NUMBER.exec(text.trim());
  if (!match) return undefined;
  const [, open = '', sign = '', before, innerSign = '', body = '', after, close = ''] = match;
  const [, head = body, separator, tail = ''] = /^(.*)([.,])(\d*)$/s.exec(body) ?? [];
  const mayGroup = tail.length === 3 && /^[1-9]\d{0,2}$/.test(head);
  const splits = separator !== undefined && !head.includes(separator) && (!mayGroup || isDecimal(separator));
  const [whole, fraction] = splits ? [head, tail] : [body, ''];
  const isGrouped = /^\d*$|^\d{1,3}([.,'’\s])(?:\d{2,3}\1)*\d{3}$/u.test(whole);
  if (!isGrouped || open.length !== close.length) return undefined;
  const digits = whole.replace(/\D/g, '');
  const [units, decimals] = [digits.replace(/^0+/, ''), fraction.replace(/0+$/, '')];
  const negative = (open !== '' || /[-−]/.test(sign + innerSign)) && units + decimals !== '';
  return {
    value: `${negative ? '-' : ''}${units || '0'}.${decimals}`,
    unit: before ?? after,
    leadingZeros: /^0*(?=\d)/.exec(digits)?.[0].length ?? 0,
    fractional: splits,
  };
}

/** The number that a field shows, if it shows one. */
export function numberIn(shown: string, decimal = decimalSeparator()): number | undefined {
  const parsed = parseNumber(shown, (separator) => separator === decimal);
  return parsed && Number(parsed.value);
}

interface Pieces {
  /** The runs of letters and digits. */
  words: string[];
  /** The text before, between and after the words. */
  gaps: string[];
}

function piecesOf(text: string): Pieces {
  const parts = text.toUpperCase().split(/([\p{L}\p{M}\p{N}]+)/u);
  return { words: parts.filter((_, index) => index % 2), gaps: parts.filter((_, index) => !(index % 2)) };
}

/** Maps the number of letters and digits before each gap to that gap. */
function gapsByPlace({ words, gaps }: Pieces): Map<number, string> {
  let place = 0;
  return new Map(gaps.map((gap, index) => [(place += words[index - 1]?.length ?? 0), gap]));
}

/** Whether the only difference is leading zeros, as between `1/2/2024` and `01/02/2024`. */
function isPadded(given: Pieces, shown: Pieces): boolean {
  const pads = (word: string, index: number): boolean =>
    word === shown.words[index] || (/^\d$/.test(word) && `0${word}` === shown.words[index]);
  const sameGaps = given.gaps.join('\n') === shown.gaps.join('\n');
  return given.words.length > 1 && sameGaps && given.words.every(pads);
}

/** At an end a sign or a point would change the value, so a mask may add only brackets, a plus and empty places. */
function isMaskEnd(given: string, shown: string, leading: boolean): boolean {
  const bare = (gap: string): string => gap.replace(/[\s()]/g, '');
  if (bare(shown) === bare(given)) return true;
  if (bare(given) !== '') return false;
  return leading ? /^[\s(+#_]*$/.test(shown) : SEPARATORS.test(shown) && shown.includes(PROMPT);
}

/** Whether the letters, digits and breaks are the same, with nothing added but a mask's punctuation. */
function isPunctuated(given: Pieces, shown: Pieces): boolean {
  const content = given.words.join('');
  // Text without a digit is prose, in which a space or a full stop changes the meaning.
  if (content !== shown.words.join('') || !/\d/.test(content)) return false;
  const [had, has] = [gapsByPlace(given), gapsByPlace(shown)];
  const onlyDigits = /^\d+$/.test(content);
  return [...new Set([...had.keys(), ...has.keys()])].every((place) => {
    const [old, now] = [had.get(place) ?? '', has.get(place) ?? ''];
    if (old === now) return true;
    if (place === 0 || place === content.length) return isMaskEnd(old, now, place === 0);
    if (old === '') return SEPARATORS.test(now);
    return onlyDigits && INTERCHANGEABLE.test(old) && INTERCHANGEABLE.test(now.replaceAll(PROMPT, ''));
  });
}

/** Returns what was entered into a masked field, given the text that it shows when empty. */
function withoutMask(shown: string, blank: string): string | undefined {
  const [have, mask] = [shown.split(''), blank.split('')];
  const fits = have.length === mask.length && mask.every((unit, index) => unit === PROMPT || unit === have[index]);
  if (!fits || !blank.includes(PROMPT)) return undefined;
  return have
    .map((unit, index) => (mask[index] === PROMPT ? unit : ''))
    .join('')
    .replace(/_+$/, '');
}

export function isFormatted(given: string, shown: string, { decimal, blank }: FormatOptions): boolean {
  if (given.trim().toUpperCase() === shown.trim().toUpperCase()) return true;
  if (given === '') return shown.includes(PROMPT) && (shown === blank || SEPARATORS.test(shown));
  const wanted = parseNumber(given, (separator) => separator === '.' || separator === decimal);
  const found = parseNumber(shown.replaceAll(PROMPT, ''), (separator) => separator === decimal);
  if (wanted && found) {
    const keepsUnit = wanted.unit === undefined || wanted.unit === found.unit;
    const keepsPlus = !given.trim().startsWith('+') || shown.includes('+');
    if (wanted.value === found.value) return keepsUnit && keepsPlus && found.leadingZeros >= wanted.leadingZeros;
    // A mask with a decimal point in it makes 12.50 of 1250, which is another number.
    if (found.fractional || found.value.startsWith('-')) return false;
  }
  if (wanted?.fractional) return false;
  const [ours, theirs] = [piecesOf(given), piecesOf(shown)];
  if (isPadded(ours, theirs) || isPunctuated(ours, theirs)) return true;
  const entered = blank === undefined ? undefined : withoutMask(shown, blank);
  return entered?.toUpperCase() === given.toUpperCase();
}
