// From a lasting selector to a live control: by its automation id, or else by its name and type.
import {
  contains,
  Fault,
  isReusedId,
  type Params,
  type Result,
  type Selector,
  type UiNode,
} from '@deskwire/protocol/model';
import type { Action } from '../action.ts';
import { fieldIn } from '../actions/act-value.ts';
import { equals, gather, hasType, MAX_CANDIDATES, nearMisses, noteNamedByControl } from './lookup.ts';
import { normalizeName } from './names.ts';
import { requireWalkable, windowsNamed, withDialogs } from './survey.ts';
import { isField, isPassive } from '../../model/control-types.ts';
import { type Branch, leaf, nameOf, rowName, toNode } from './walk.ts';

const MAX_TEXT = 100_000;

function isInside({ parent }: Branch, wanted: string): boolean {
  for (let above = parent; above; above = above.parent)
    if ([nameOf(above), rowName(above.element)].some((name) => normalizeName(name) === wanted)) return true;
  return false;
}

/** A cell's name is its column's, then its row's number, and in some toolkits how the column is sorted. */
function columnOf(cellName: string): string {
  return normalizeName(cellName.replace(/\s+\S+\s+\d+(,[^,]*)?$/, ''));
}

/** The cells in the named one's column whose rows hold this text, wherever those rows are today. */
function cellsBeside(branches: readonly Branch[], name: string, wanted: string): Branch[] {
  const holds = ({ element }: Branch): boolean => normalizeName(element.state().value ?? '') === wanted;
  return branches.filter(
    (branch) =>
      branch.element.cell?.() &&
      columnOf(branch.element.name) === columnOf(name) &&
      branch.parent?.children.some((other) => other !== branch && holds(other)),
  );
}

function orElse(preferred: Branch[], others: Branch[]): Branch[] {
  return preferred.length > 0 ? preferred : others;
}

function fitting(branches: readonly Branch[], { id, name, type, inside }: Selector): Branch[] {
  const around = inside === undefined ? undefined : normalizeName(inside);
  const cells = around !== undefined && name !== undefined ? cellsBeside(branches, name, around) : [];
  if (cells.length > 0) return orElse(equals(cells, { name }), cells);
  const all = branches.filter((branch) => hasType(branch, type) && (around === undefined || isInside(branch, around)));
  const withId = (among: Branch[]): Branch[] =>
    among.filter(({ element }) => element.automationId.toLowerCase() === id?.toLowerCase());
  if (name === undefined) return id === undefined ? all : withId(all);
  // Number 1 is OK in one dialog and Delete in the next, so such an id only chooses among namesakes.
  const identified = id === undefined || isReusedId(id) ? [] : withId(all);
  if (identified.length > 0) return orElse(equals(identified, { name }), identified);
  const named = equals(all, { name });
  return orElse(withId(named), named);
}

function textIn(action: Action, branch: Branch): string | undefined {
  const own = branch.element.state();
  // A WinForms spinner has no value of its own, but holds a field that has.
  const { element } = branch.element.type === 'Spinner' && !own.value && !own.range ? fieldIn(branch) : branch;
  const { password, value, range } = element.state();
  if (password) return undefined;
  const whole = element.type === 'Edit' || element.type === 'Document' ? element.text?.() : undefined;
  const held = whole ?? value ?? range?.value.toString() ?? element.selection?.()?.join('\n');
  // A field's name is its label, and a drawing surface's says nothing of what it shows.
  const isNamedByItsText =
    element.type === 'Window' || !(isField(element.type) || ['Pane', 'Custom'].includes(element.type));
  if (held === undefined && !isNamedByItsText) throw new Fault('unreadable', { node: toNode(action, branch) });
  const text = held ?? nameOf(branch);
  return text.slice(0, MAX_TEXT).toWellFormed();
}

function liesAt({ element, window }: Branch, { at }: Selector): boolean {
  const { rect } = element.state();
  return (
    at !== undefined && rect !== undefined && contains(rect, { x: window.rect.left + at.x, y: window.rect.top + at.y })
  );
}

async function select(action: Action, { selector, window: query, exclude }: Params<'ui.locate'>): Promise<Branch> {
  const { id, name, type, nth } = selector;
  const windows = withDialogs(action, windowsNamed(action, query, 'act'));
  const [window] = windows;
  if (!window) throw new Fault('noForeground', {});
  const wanted = name ?? id ?? type;
  if (wanted === undefined) {
    requireWalkable(action, window, exclude);
    return leaf(action.ui.root(window), window);
  }
  let { branches, gaps } = await gather(action, windows, 'visible', exclude);
  let matches = fitting(branches, selector);
  if (nth !== undefined || matches.every(({ element }) => isPassive(element.type) && element.type !== type)) {
    ({ branches, gaps } = await gather(action, windows, 'all', exclude, { name }));
    matches = fitting(branches, selector);
  }
  // What lies behind a modal dialog cannot be meant when the dialog has the like in it.
  const reachable = orElse(
    matches.filter((branch) => branch.window.enabled),
    matches,
  );
  const usable = orElse(
    reachable.filter((branch) => liesAt(branch, selector)),
    reachable,
  );
  const nodes = (list: Branch[]): UiNode[] => list.slice(0, MAX_CANDIDATES).map((branch) => toNode(action, branch));
  if (nth === undefined && usable.length > 1)
    throw new Fault('elementAmbiguous', { query: wanted, matches: nodes(usable) });
  const only = usable[(nth ?? 1) - 1];
  if (only && only.element.type !== 'Window')
    await noteNamedByControl(action, only, exclude, (behind) => fitting(behind, selector));
  if (only) return only;
  const near = nearMisses(branches, { name, type, automationId: id }).map(({ branch }) => branch);
  throw new Fault('elementNotFound', { query: wanted, window, gaps, near: nodes(orElse(usable, near)) });
}

export async function locate(action: Action, request: Params<'ui.locate'>): Promise<Result<'ui.locate'>> {
  const branch = await select(action, request);
  action.note({ target: branch.window });
  // A check of its text says what the flow now expects there.
  if (request.text) action.verified.forget(fieldIn(branch).element);
  const text = request.text ? textIn(action, branch) : undefined;
  return { node: toNode(action, branch), window: branch.window, text };
}
