import type { Size } from '@deskwire/protocol/model';
import { Tiktoken } from 'js-tiktoken/lite';

export const TOKEN_NOTE =
  "Text is counted with js-tiktoken's o200k_base encoding. An image counts as its pixels divided by 750, and at most 1,600, which is Anthropic's estimate for Claude.";

let tokenizer: Promise<Tiktoken> | undefined;

export async function textTokens(text: string): Promise<number> {
  tokenizer ??= import('js-tiktoken/ranks/o200k_base').then(({ default: ranks }) => new Tiktoken(ranks));
  return (await tokenizer).encode(text, [], []).length;
}

export function imageTokens({ width, height }: Size): number {
  return Math.min(1600, Math.ceil((width * height) / 750));
}
