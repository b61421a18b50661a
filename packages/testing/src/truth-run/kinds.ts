// What the truth run knows of each kind of control. A new kind needs a row here, a recipe in generator.ts, and a
// builder in each program that has it: fixtures/forms.cs and src/fixtures/forms/controls.ts.
import type { Random } from '../random.ts';
import { type Field, type Kind, MARK } from './form.ts';

/** An action of Act, or another tool. */
export type Action = 'set_value' | 'type' | 'set_range' | 'select' | 'toggle' | 'Type' | 'MultiEdit';

interface Traits {
  height: number;
  actions: readonly Action[];
  /** A value to send. One that is meant to be bad may still be valid, which only `isValid` decides. */
  value(field: Field, random: Random, bad: boolean): string;
  /** The control shows its own name, and so gets no label. */
  captioned?: true;
  /** It is a cell of a WinForms grid. */
  cell?: true;
}

const WORDS = ['Ada', 'Oslo', 'may', 'Zoë', 'north', 'Lima', 'k2', 'Bay 7', 'a-b', '测试', 'Yann'];
const TYPED = ['set_value', 'set_value', 'type', 'Type', 'MultiEdit'] as const;

function digits(random: Random, count: number): string {
  return Array.from({ length: count }, () => random.integer(1, 9)).join('');
}

function text(field: Field, random: Random, bad: boolean): string {
  const { filter, limit, decimals, correction, question } = field;
  const word = (): string => random.pick(WORDS);
  if (correction?.above) return String(random.integer(1, correction.above) + (bad ? correction.above : 0));
  if (decimals) return `${digits(random, random.integer(1, 4))}${bad ? '.126' : random.pick(['', '.5', '.25'])}`;
  if (filter)
    return bad ? random.pick([`AB-${digits(random, 2)}`, `${digits(random, 2)}x4`, '-5', '1.5']) : digits(random, 4);
  if (limit) return digits(random, bad ? limit + random.integer(1, 3) : random.integer(1, limit));
  if (question && bad) return `${word()}${MARK}${random.chance(0.3) ? ` ${word()}` : ''}`;
  return random.chance(0.3) ? `${word()} ${word()}` : word();
}

function masked({ mask = '' }: Field, random: Random, bad: boolean): string {
  const shown = mask.replaceAll('0', () => digits(random, 1));
  const bare = shown.replaceAll(/\D/g, '');
  return bad
    ? random.pick(['call me', `${bare}7`, `${bare.slice(0, 2)}x${bare.slice(3)}`])
    : random.pick([bare, bare, shown]);
}

function number({ max = 0 }: Field, random: Random, bad: boolean): string {
  return String(random.integer(1, max) + (bad ? max : 0));
}

function option({ options = [], correction }: Field, random: Random, bad: boolean): string {
  return bad ? (correction?.value ?? 'Huge') : random.pick(options);
}

export const KINDS: Record<Kind, Traits> = {
  text: { height: 22, actions: TYPED, value: text },
  multiline: { height: 48, actions: TYPED, value: text },
  masked: { height: 22, actions: ['set_value', 'set_value', 'Type', 'MultiEdit'], value: masked },
  spinner: { height: 22, actions: ['set_range', 'set_value'], value: number },
  comboList: { height: 24, actions: ['select'], value: option },
  comboEdit: { height: 24, actions: ['select', 'set_value'], value: option },
  check: { height: 22, actions: ['toggle'], value: (_, random) => random.pick(['on', 'on', 'off']), captioned: true },
  radio: { height: 24, actions: ['select'], value: (field, random) => option(field, random, false), captioned: true },
  slider: { height: 46, actions: ['set_range'], value: number },
  list: { height: 40, actions: ['select'], value: option },
  textCell: { height: 60, actions: ['set_value'], value: text, cell: true },
  comboCell: { height: 60, actions: ['select', 'set_value'], value: option, cell: true },
};
