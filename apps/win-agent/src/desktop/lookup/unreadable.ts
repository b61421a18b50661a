// Controls that may show text which their program does not give. Nothing can be concluded from not finding it there.
import { type Branch, flatten } from './walk.ts';

/** How many of them a reply names. */
export const MAX_UNREAD = 3;
const SURFACES = new Set(['Window', 'Pane', 'Custom', 'Document', 'Edit']);

export function isUnreadable({ element, children }: Branch): boolean {
  if (children.length > 0 || !SURFACES.has(element.type)) return false;
  return element.state().value === undefined && element.text?.() === undefined;
}

/** The largest first, since that is most likely where a window's content is. */
export function unreadableIn(roots: readonly Branch[]): Branch[] {
  return flatten(roots)
    .filter((branch) => isUnreadable(branch) && !branch.element.state().password)
    .toSorted((a, b) => areaOf(b) - areaOf(a));
}

export function areaOf({ element }: Branch): number {
  const { rect } = element.state();
  return rect ? (rect.right - rect.left) * (rect.bottom - rect.top) : 0;
}
