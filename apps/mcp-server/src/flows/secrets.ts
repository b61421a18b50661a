import type { Tool } from '../tools/tool.ts';

const MASK = '•••';
/** A reply may cut a text short, so any part of a secret that is this long is hidden too. */
const TELLING = 6;

/** Keeps the values of secret parameters out of whatever is shown or written. */
export class Secrets {
  private readonly parts = new Map<number, Set<string>>();

  constructor(values: Iterable<string>) {
    for (const value of values) {
      for (const form of [value, JSON.stringify(value).slice(1, -1)]) {
        const size = Math.min(TELLING, form.length);
        if (size === 0) continue;
        const parts = this.parts.get(size) ?? new Set();
        for (let at = 0; at + size <= form.length; at += 1) parts.add(form.slice(at, at + size));
        this.parts.set(size, parts);
      }
    }
  }

  hide(text: string): string {
    if (this.parts.size === 0) return text;
    let [shown, hiddenTo] = ['', -1];
    for (let at = 0; at < text.length; at += 1) {
      for (const [size, parts] of this.parts) {
        if (!parts.has(text.slice(at, at + size))) continue;
        if (at > hiddenTo) shown += MASK;
        hiddenTo = Math.max(hiddenTo, at + size);
      }
      if (at >= hiddenTo) shown += text.charAt(at);
    }
    return shown.toWellFormed();
  }

  isIn(text: string): boolean {
    return this.hide(text) !== text.toWellFormed();
  }
}

/** A tool that brings secret values of its own, as a profile's does from the environment. */
export interface SecretKeeper extends Tool {
  secrets(): string[];
}

const keepsSecrets = (tool: Tool): tool is SecretKeeper => 'secrets' in tool;

export function secretsOfTools(tools: readonly Tool[]): string[] {
  return tools.filter(keepsSecrets).flatMap((tool) => tool.secrets());
}
