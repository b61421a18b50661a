// The Text pattern.

import type { Word } from '../../model/element.ts';
import { IUIAutomationTextRange, IUIAutomationTextRangeArray } from '../../native/declarations/automation.ts';
import { uia } from '../../native/declarations/automation-constants.ts';
import { receiveBstr, receiveInt, receiveVector } from '../../native/variant.ts';
import { answered } from './client.ts';
import type { Pattern, UiaNode } from './node.ts';
import { isPassword, toRect } from './state.ts';

const LONGEST_TEXT = 16_000_000;
const [START, END] = [uia.TextPatternRangeEndpoint_Start, uia.TextPatternRangeEndpoint_End];

function textPattern(node: UiaNode): Pattern<'Text'> | undefined {
  return node.has('Text') && !isPassword(node) ? node.pattern('Text') : undefined;
}

export function documentText(node: UiaNode): string | undefined {
  const pattern = textPattern(node);
  using range = pattern && IUIAutomationTextRange.receive((out) => answered(pattern.get_DocumentRange(out)));
  return range && receiveBstr((out) => answered(range.GetText(LONGEST_TEXT, out)));
}

export function visibleWords(node: UiaNode, limit: number): Word[] {
  const pattern = textPattern(node);
  using ranges = pattern && IUIAutomationTextRangeArray.receive((out) => answered(pattern.GetVisibleRanges(out)));
  const words: Word[] = [];
  const count = ranges ? (receiveInt((out) => ranges.get_Length(out)) ?? 0) : 0;
  for (let index = 0, steps = 0; index < count; index += 1) {
    using visible = ranges && IUIAutomationTextRange.receive((out) => ranges.GetElement(index, out));
    using word = visible && IUIAutomationTextRange.receive((out) => visible.Clone(out));
    if (!visible || !word) continue;
    // A range of several whole words would be left as it is.
    answered(word.MoveEndpointByRange(END, visible.pointer, START));
    answered(word.ExpandToEnclosingUnit(uia.TextUnit_Word));
    const within = (): boolean =>
      (receiveInt((out) => answered(word.CompareEndpoints(START, visible.pointer, END, out))) ?? 0) < 0;
    for (let moved = 1; moved > 0 && words.length < limit && steps < 2 * limit && within(); steps += 1) {
      const text = receiveBstr((out) => answered(word.GetText(200, out)))?.trim();
      const rect = text ? toRect(receiveVector((out) => answered(word.GetBoundingRectangles(out)))) : undefined;
      if (text && rect) words.push({ text, rect });
      moved = receiveInt((out) => answered(word.Move(uia.TextUnit_Word, 1, out))) ?? 0;
    }
  }
  return words;
}
