// Reads an element's state from its cached properties.
import type { ElementState, Rect } from '@deskwire/protocol/model';
import { uia } from '../../native/declarations/automation-constants.ts';
import type { UiaNode } from './node.ts';

const TOGGLES: Record<number, ElementState['toggle']> = {
  [uia.ToggleState_On]: 'on',
  [uia.ToggleState_Indeterminate]: 'mixed',
};

export function toRect([left = 0, top = 0, width = 0, height = 0]: readonly number[]): Rect | undefined {
  const rect = {
    left: Math.round(left),
    top: Math.round(top),
    right: Math.round(left + width),
    bottom: Math.round(top + height),
  };
  return width > 0 && height > 0 && Object.values(rect).every((edge) => Math.abs(edge) < 1e9) ? rect : undefined;
}

export function isPassword(node: UiaNode): boolean {
  return node.get('IsPassword') === true;
}

/** Returns the cached value. */
export function valueOf(node: UiaNode): string | undefined {
  if (isPassword(node)) return undefined;
  if (node.has('Value')) return node.string('ValueValue');
  return node.has('LegacyIAccessible') ? node.string('LegacyIAccessibleValue') || undefined : undefined;
}

export function stateOf(node: UiaNode): ElementState {
  const expansion = node.has('ExpandCollapse') ? node.number('ExpandCollapseExpandCollapseState') : undefined;
  const position = node.has('RangeValue') ? node.number('RangeValueValue') : undefined;
  const rect = toRect(node.numbers('BoundingRectangle'));
  return {
    rect,
    enabled: node.get('IsEnabled') !== false,
    offscreen: node.get('IsOffscreen') === true || !rect,
    focused: node.get('HasKeyboardFocus') === true,
    password: isPassword(node),
    value: valueOf(node),
    readOnly:
      (node.has('Value') && node.get('ValueIsReadOnly') === true) ||
      (position !== undefined && node.get('RangeValueIsReadOnly') === true),
    toggle: node.has('Toggle') ? (TOGGLES[node.number('ToggleToggleState') ?? 0] ?? 'off') : undefined,
    selected: node.has('SelectionItem') ? node.get('SelectionItemIsSelected') === true : undefined,
    expanded:
      expansion === undefined || expansion === uia.ExpandCollapseState_LeafNode
        ? undefined
        : expansion !== uia.ExpandCollapseState_Collapsed,
    range:
      position === undefined
        ? undefined
        : { value: position, min: node.number('RangeValueMinimum'), max: node.number('RangeValueMaximum') },
    modal: node.get('WindowIsModal') === true,
  };
}

/** Returns undefined if the element does not scroll along this axis. */
export function scrollPercent(node: UiaNode, horizontal: boolean): number | undefined {
  const percent = node.has('Scroll')
    ? node.number(horizontal ? 'ScrollHorizontalScrollPercent' : 'ScrollVerticalScrollPercent')
    : undefined;
  // -1 stands for an axis that does not scroll.
  return percent === undefined || percent < 0 ? undefined : percent;
}
