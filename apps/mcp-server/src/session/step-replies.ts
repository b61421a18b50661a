// The reply to a run of steps. Each step has a line, and a step that read something has that under it.
import { effectsLine } from '../replies/effects.ts';
import { type Image, lastImages, type ToolOutput } from '../replies/reply.ts';
import { fairShare, MAX_REPLY_CHARACTERS } from '../replies/text.ts';
import type { StepResult } from './step-runner.ts';

/** Leaves room for the heading, and for the effects that came before the call. */
const ROOM = MAX_REPLY_CHARACTERS - 3000;

export interface StepSummary {
  /** The step's number, and whatever else identifies it. */
  label: string;
  reply: string;
  /** The reply on one line, for an action that worked. */
  brief?: string | undefined;
  effects: string[];
  images: Image[];
}

export function summaryOf(
  label: string,
  { text, late, effects, images, code, verdict, brief }: StepResult,
): StepSummary {
  // Changes of focus are left out of a step that worked, since nearly every step causes one.
  const news = (all: StepResult['effects']): StepResult['effects'] =>
    code || verdict === 'unverified' ? all : all.filter(({ kind }) => kind !== 'focus');
  const lines = [effectsLine('Meanwhile', news(late)), effectsLine('Effects', news(effects))];
  return { label, reply: text, brief: code ? undefined : brief, effects: lines.flatMap((line) => line ?? []), images };
}

function linesOf({ reply, brief, effects }: StepSummary): string[] {
  return brief === undefined ? [...reply.split('\n'), ...effects] : [[brief, ...effects].join(' ')];
}

function cut(text: string, longest: number): string {
  if (text.length <= longest) return text;
  return `${text.slice(0, Math.max(0, longest - 60))}… [Cut for room. Call it alone for the rest.]`;
}

/** What a step printed is indented, so that it cannot pass for another step's line. */
export function stepsReply(heading: string, steps: readonly StepSummary[]): ToolOutput {
  const texts = steps.map((step) => `${step.label} ${linesOf(step).join('\n  ')}`);
  const share = fairShare(
    texts.map(({ length }) => length + 1),
    ROOM - heading.length,
  );
  const { note, images } = lastImages(steps.flatMap((step) => step.images));
  return { lines: [heading, ...texts.map((text) => cut(text, share)), note], images };
}

/** Returns words such as `steps 4 to 9`. */
export function stepRange(first: number, last: number): string {
  return first === last ? `step ${first}` : `steps ${first} ${last === first + 1 ? 'and' : 'to'} ${last}`;
}
