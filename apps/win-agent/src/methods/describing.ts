// The parts of a call that the audit log and the wall may show. Neither gets anything that was typed.
import type { Chord, Hit, Place, Target, UiNode, WindowInfo } from '@deskwire/protocol/model';
import type { Subject } from '../guards/guard.ts';

/** These controls are named by a caption. A field's, a row's or a tab's name may be its content. */
const CAPTIONED = /^(Button|SplitButton|CheckBox|RadioButton|MenuItem)$/;

export function inside(window: WindowInfo | undefined): string | undefined {
  return window && `in ${window.process}`;
}

export function place(at: Place | undefined): string | undefined {
  return at && ('x' in at ? `(${at.x},${at.y})` : `${at.type} ${at.label ?? at.automationId}`.trim());
}

/** A taskbar's button has a window's title for its caption. */
export function control(target: Target | undefined, found?: { node: UiNode; window: WindowInfo }): string | undefined {
  const node = found?.window.kind === 'taskbar' ? undefined : found?.node;
  if (node && CAPTIONED.test(node.type)) return `${node.type} ${node.name}`;
  return target?.name ?? place(target?.locator);
}

export function hitSubject(hit: Hit | undefined): Subject {
  return { window: hit?.window, control: hit?.control };
}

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

/**
 * Returns what may be recorded of a program that a client asked for. A name that was not found may be a whole command
 * line, and all of an address but its scheme may hold a password or a token.
 */
export function recordableProgram(asked: string, result: { program: string } | undefined): string {
  const name = result?.program ?? asked.trim().split(/\s/, 1).join('');
  return /^\s*[a-z][\w+.-]+:/i.exec(name)?.[0] ?? name;
}
