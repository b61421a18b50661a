import type { Chord } from '@deskwire/protocol/model';
import type { Hotkey } from '../../model/stop-switch-thread.ts';
import { namedKeys } from '../../native/virtual-keys.ts';

/** No layout types a character with these, AltGr or not, and every keyboard has them. */
const DEFAULTS = { pause: 'ctrl+alt+shift+backspace', resume: 'ctrl+alt+shift+enter' };

/** The modifiers, in the order of RegisterHotKey's bits. */
const MODIFIERS = ['alt', 'ctrl', 'shift', 'win'];
const [ALT, CTRL, SHIFT] = [1, 2, 4];
const SPELLINGS = new Map(Object.entries({ control: 'ctrl', windows: 'win', esc: 'escape', break: 'pause' }));

export interface Hotkeys {
  pause: Hotkey;
  resume: Hotkey;
  /** The reasons why settings were ignored in favour of the defaults. */
  problems: string[];
}

function bitsOf(names: readonly string[]): number {
  return MODIFIERS.reduce((bits, name, index) => (names.includes(name) ? bits | (1 << index) : bits), 0);
}

/** Returns the hotkey, or the reason why it cannot be used. */
function parse(text: string, withOtherModifiers: boolean): Hotkey | string {
  const names = text.split('+').map((part) => part.trim().toLowerCase());
  const parts = names.map((name) => SPELLINGS.get(name) ?? name);
  const [key = '', ...others] = parts.filter((part) => !MODIFIERS.includes(part));
  const vk = namedKeys.get(key)?.vk;
  if (vk === undefined || others.length > 0 || MODIFIERS.includes(key.slice(1)))
    return 'write modifiers and one key, such as "ctrl+alt+f9"';
  const bits = bitsOf(parts);
  const isAltGr = (set: number): boolean => key.length === 1 && (set & ~SHIFT) === (CTRL | ALT);
  if (key === 'f12') return 'Windows keeps F12 for debuggers';
  if (bits & CTRL && /^(pause|scrolllock)$/.test(key)) return 'with Ctrl, keyboards send that key as another';
  if (isAltGr(bits)) return 'Ctrl+Alt is AltGr, which types a character with that key on some layouts';
  if ((bits & ~SHIFT) === 0 && !/^(pause|scrolllock|f\d+)$/.test(key)) return 'that key needs ctrl, alt or win';
  // Windows matches modifiers exactly, and the agent may be holding some of its own.
  const larger = Array.from({ length: 1 << MODIFIERS.length }, (_, set) => set).filter(
    (set) => withOtherModifiers && set !== bits && (set & bits) === bits && !isAltGr(set),
  );
  const name = parts.map((part) => part.charAt(0).toUpperCase() + part.slice(1)).join('+');
  return { name, vk, modifiers: [bits, ...larger] };
}

/** A mistake in the settings must not leave the desktop without a stop switch. */
export function chooseHotkeys(settings: { pause?: string | undefined; resume?: string | undefined }): Hotkeys {
  const problems: string[] = [];
  function choose(role: keyof typeof DEFAULTS, text = DEFAULTS[role]): Hotkey {
    const hotkey = parse(text, role === 'pause');
    if (typeof hotkey !== 'string') return hotkey;
    problems.push(`${role}_hotkey in agent.toml is ignored: ${hotkey}.`);
    return choose(role);
  }
  const [pause, resume] = [choose('pause', settings.pause), choose('resume', settings.resume)];
  if (pause.vk !== resume.vk) return { pause, resume, problems };
  problems.push('Both hotkeys in agent.toml are ignored: they must end in different keys.');
  return { pause: choose('pause'), resume: choose('resume'), problems };
}

export function presses(chord: Chord, { vk, modifiers }: Hotkey): boolean {
  const held = bitsOf(chord.map((name) => name.replace(/^r(?=ctrl|alt|shift|win)/, '')));
  return modifiers.includes(held) && chord.some((name) => namedKeys.get(name.toLowerCase())?.vk === vk);
}
