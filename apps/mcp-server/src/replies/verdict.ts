// A verdict travels as a field. This is the one place where it becomes the word that leads a reply.

/** `result` means that the call was carried out, and that there was nothing to read back. */
export const VERDICTS = ['verified', 'unverified', 'result'] as const;
export type Verdict = (typeof VERDICTS)[number];

export const VERDICT_WORDS: Record<Verdict, string> = {
  verified: 'Verified',
  unverified: 'NOT verified',
  result: 'Result',
};

export type Lines = (string | undefined)[];

/** A verdict, and the sentence that follows its word. */
export interface Statement {
  verdict: Verdict;
  text: string;
}

export const verified = (text: string): Statement => ({ verdict: 'verified', text });
export const unverified = (text: string): Statement => ({ verdict: 'unverified', text });
export const unchecked = (text: string): Statement => ({ verdict: 'result', text });
export const verifiedIf = (holds: boolean, text: string): Statement => (holds ? verified(text) : unverified(text));

export function worded({ verdict, text }: Statement): string {
  return `${VERDICT_WORDS[verdict]}: ${text}`;
}

/** Returns the verdict and lines of a tool's output, from its statement and any further lines. */
export function stating({ verdict, text }: Statement, ...more: Lines): { verdict: Verdict; lines: Lines } {
  return { verdict, lines: [text, ...more] };
}

/** Combines several verdicts into one that claims no more than any of them. */
export function weakest(verdicts: readonly (Verdict | undefined)[]): Verdict {
  if (verdicts.includes('unverified')) return 'unverified';
  return verdicts.every((verdict) => verdict === 'verified') ? 'verified' : 'result';
}

/** Returns the output of a call that did several things. The worst statement comes first and sets the verdict. */
export function statingAll(statements: readonly Statement[], ...more: Lines): { verdict?: Verdict; lines: Lines } {
  const order: Verdict[] = ['unverified', 'verified', 'result'];
  const [first, ...rest] = statements.toSorted((a, b) => order.indexOf(a.verdict) - order.indexOf(b.verdict));
  return first ? stating(first, ...rest.map(worded), ...more) : { lines: more };
}
