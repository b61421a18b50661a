// Keeps what was typed into password fields out of a recorded flow, by making a parameter of each.
import type { ControlInfo } from '@deskwire/protocol';
import type { Fields } from '../../session/tool.ts';
import { traitsOf } from './steps.ts';
import { escapeRegExp, literal, mapTexts } from './template.ts';

/** A client can run only flows whose variables have this prefix, so it cannot read the rest of the environment. */
export const VARIABLE_PREFIX = 'FLOW_';

/** A short password occurs inside other words by chance, and replacing it there would reveal it. */
const [SHORTEST_SOUGHT, SURELY_MEANT] = [4, 8];
const FREE_TEXT = /^(text|value|content|command|args|message|url)$/;

class Hidden {
  constructor(readonly name: string) {}
}

function patternFor(password: string): RegExp {
  const itself = escapeRegExp(password);
  return new RegExp(
    password.length >= SURELY_MEANT ? itself : `(?<![\\p{L}\\p{N}\\\\/])${itself}(?![\\p{L}\\p{N}\\\\/])`,
    'u',
  );
}

export class Passwords {
  /** The parameters that `asTemplates` has put in. */
  readonly used = new Set<string>();
  inScript = false;
  private readonly names = new Map<string, string>();

  /** With `mayHoldOne`, as when text ran on through Tab into a password field, all of the text counts as a password. */
  textFor(text: string, control: ControlInfo | undefined, mayHoldOne = false): unknown {
    if (text === '' || !(control?.password || mayHoldOne)) return text;
    const words = control?.password ? control.name.toLowerCase().match(/[a-z][a-z\d]*/g) : ['login', 'keys'];
    const label = words?.join('_').slice(0, 40);
    const base = label === undefined || label === 'pwd' ? 'password' : label;
    const taken = new Set(this.names.values());
    const name = this.names.get(text) ?? (taken.has(base) ? `${base}_${taken.size + 1}` : base);
    this.names.set(text, name);
    return new Hidden(name);
  }

  /** Returns a step's arguments for the file, with a parameter in place of each password wherever it occurs. */
  asTemplates(tool: string, args: Fields): Fields {
    const sought = [...this.names]
      .filter(([{ length }]) => length >= SHORTEST_SOUGHT)
      .toSorted(([a], [b]) => b.length - a.length);
    const entries = Object.entries(args).map(([key, value]) => {
      if (value instanceof Hidden) return [key, this.slot(value.name)];
      const isScript = key === traitsOf(tool).script;
      const here = sought.filter(([{ length }]) => FREE_TEXT.test(key) || length >= 1.5 * SURELY_MEANT);
      return [key, mapTexts(value, (text) => this.template(text, here, isScript))];
    });
    return Object.fromEntries(entries);
  }

  private template(text: string, [first, ...others]: [string, string][], isScript: boolean): string {
    if (!first) return isScript ? text : literal(text);
    const parts = text.split(patternFor(first[0])).map((part) => this.template(part, others, isScript));
    if (parts.length === 1) return parts.join('');
    this.inScript ||= isScript;
    return parts.join(this.slot(first[1]));
  }

  private slot(name: string): string {
    this.used.add(name);
    return `\${${name}}`;
  }
}
