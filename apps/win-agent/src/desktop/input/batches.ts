/** The most characters that can reach the wrong window when the focus is stolen. */
export const BATCH_CHARACTERS = 32;

export function normalizeBreaks(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

export function countCharacters(text: string): number {
  return text.length - (text.match(/[\u{10000}-\u{10ffff}]/gu)?.length ?? 0);
}

/**
 * Splits text between characters, never inside a surrogate pair. Enter and Tab go alone: they may move the focus or close
 * the window, and Enter would answer a dialog that the keys before it had brought up.
 */
export function batchesOf(text: string): string[] {
  return text.match(new RegExp(`[\\n\\t]|[^\\n\\t]{1,${BATCH_CHARACTERS}}`, 'gu')) ?? [];
}
