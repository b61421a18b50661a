// XML and HTML from templates in which every value is text, unless it is markup that a template made.
import { escapeControls } from '../../replies/text.ts';

export class Markup {
  constructor(readonly text: string) {}
}

export type Part = Markup | string | number | false | undefined | readonly Part[];

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** XML cannot hold most control characters even as references, so they are spelt out. */
export function printable(text: string): string {
  return text
    .toWellFormed()
    .split(/\r?\n/)
    .map(escapeControls)
    .join('\n')
    .replace(/[\ufffe\uffff]/g, '\ufffd');
}

function render(part: Part): string {
  if (part === undefined || part === false) return '';
  if (part instanceof Markup) return part.text;
  if (typeof part === 'object') return part.map(render).join('');
  return printable(String(part)).replace(/[&<>"]/g, (mark) => ENTITIES[mark] ?? mark);
}

/** Attributes go in double quotes. */
export function markup(fixed: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(fixed.map((text, index) => text + render(parts[index])).join(''));
}
