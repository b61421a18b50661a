import type { Chord } from '@deskwire/protocol/model';

/**
 * Text can be typed a key at a time, so neither the audit log nor the wall names a key that may write a character.
 * Ctrl with Alt is AltGr, and Alt with the number pad enters a character by its code.
 */
export function mayWrite(key: string, chord: Chord): boolean {
  if (/^(numpad|space)/.test(key)) return true;
  const has = (...keys: string[]): boolean => chord.some((held) => keys.includes(held));
  const commands = has('win', 'rwin') || has('ctrl', 'rctrl') !== has('alt');
  return key.length === 1 && (has('ralt') || !commands);
}
