import { Fault, type Gap, isRow, type Locator, type UiNode, type WindowInfo } from '@deskwire/protocol/model';
import type { Action } from '../action.ts';
import { type Element, keyOf, type Reach, type ControlFilter } from '../../model/element.ts';
import { isField, isOption } from '../../model/control-types.ts';

const MAX_NODES = 10_000;
const MAX_DEPTH = 60;
const WALK_MS = 10_000;
const PREVIEW = 200;
const ROW_LEVELS = 3;

/** An element in its place in a tree. */
export interface Branch {
  element: Element;
  /** The top-level window that it was found through. */
  window: WindowInfo;
  parent?: Branch;
  children: Branch[];
  /** The name of the label before it, for a field that has none of its own. */
  label?: string;
  omitted?: number;
  estimated?: boolean;
}

export interface Search {
  reach: Reach;
  filter?: ControlFilter;
}

export function leaf(element: Element, window: WindowInfo, label?: string): Branch {
  return { element, window, children: [], label };
}

export function nameOf({ element, label }: Branch): string {
  return element.name || label || '';
}

/** In reading order. */
export function flatten(branches: readonly Branch[]): Branch[] {
  const flat: Branch[] = [];
  const visit = (branch: Branch): void => {
    flat.push(branch);
    branch.children.forEach(visit);
  };
  branches.forEach(visit);
  return flat;
}

function labelled(branches: Branch[]): Branch[] {
  for (const [index, branch] of branches.entries()) {
    const previous = branches[index - 1]?.element;
    if (
      previous?.type === 'Text' &&
      isField(branch.element.type) &&
      branch.element.name === '' &&
      previous.name.length <= 80
    )
      branch.label = previous.name;
  }
  return branches;
}

/** Fills in a tree, a level at a time, so that running out of budget costs depth and never a whole part of the window. */
export async function grow(
  action: Action,
  root: Branch,
  { reach, filter }: Search,
  extra: readonly Element[] = [],
): Promise<Gap[]> {
  const end = action.clock.now() + WALK_MS;
  const seen = new Set([keyOf(root.element.address)]);
  // A provider that gives its controls no ids has none that could be told from another.
  const isNew = ({ address }: Element): boolean =>
    (address.unique === true && address.path.length === 0) || seen.size < seen.add(keyOf(address)).size;
  const gap = (why: Gap['why']): Gap[] => [{ why, window: root.window.title }];
  let paused = action.clock.now();
  let level = [root];
  for (let depth = 0; level.length > 0; depth += 1) {
    for (const branch of level) {
      if (seen.size > MAX_NODES || depth > MAX_DEPTH) return gap('size');
      if (action.clock.now() > end) return gap('time');
      if (action.clock.now() - paused > 50) {
        await action.pause();
        paused = action.clock.now();
      }
      const { items = [], omitted, estimated } = branch.element.children?.(reach, filter) ?? {};
      const children = items
        .filter((element) => isNew(element) && !action.ui.hides?.(element, root.window))
        .map((element) => ({ ...leaf(element, root.window), parent: branch }));
      Object.assign(branch, { children: labelled(children), omitted, estimated });
    }
    level = level.flatMap(({ children }) => children);
    // Popups come last, since a framework may already have listed their content under the control that opened them.
    if (level.length === 0 && extra.length > 0) {
      level = extra.map((element) => ({ ...leaf(element, root.window), parent: root }));
      root.children.push(...level);
      extra = [];
    }
  }
  root.children = root.children.filter(
    (child) => child.element.type !== 'Window' || child.children.length > 0 || child.element.name !== '',
  );
  return [];
}

export function rowName(row: Element): string {
  return row.fingerprint?.() ?? row.name;
}

function rowAround({ element, parent }: Branch): Locator['row'] {
  if (element.fingerprint?.() !== undefined) return { name: rowName(element), up: 0, digest: true };
  for (let up = 1, branch = parent; branch && up <= ROW_LEVELS; up += 1, branch = branch.parent) {
    if (isRow(branch.element.type))
      return { name: rowName(branch.element), up, digest: branch.element.fingerprint?.() !== undefined };
  }
  return undefined;
}

/** An address that can be recycled means the same control only while the name is the same, unless it has an id. */
function nameIsIdentity({ source: { keepsIdentity }, type, automationId }: Element): boolean {
  if (keepsIdentity === 'all') return false;
  const isText = type === 'Text' || type === 'Document';
  return isOption(type) || (automationId === '' && !(isText && keepsIdentity === 'texts'));
}

export function locatorOf(action: Action, branch: Branch): Locator {
  const { element, window, label } = branch;
  const { address, type, automationId } = element;
  return {
    ...address,
    window: window.handle,
    pid: window.pid,
    started: action.ui.processStarted(window.pid),
    type,
    automationId,
    name: nameIsIdentity(element) ? element.name.slice(0, PREVIEW) : undefined,
    label,
    row: element.source.recyclesRows ? rowAround(branch) : undefined,
  };
}

const PATTERNS = [
  ['invoke', 'invoke'],
  ['toggle', 'toggle'],
  ['select', 'select'],
  ['expand', 'expand'],
  ['setValue', 'value'],
  ['setRange', 'range'],
  ['scrollPage', 'scroll'],
] as const;

/** False says as much as nothing, except where it means "not selected" or "collapsed". */
const FLAGS = ['password', 'offscreen', 'focused', 'readOnly', 'modal'] as const;

export function toNode(action: Action, branch: Branch, depth = 0): UiNode {
  const { element, omitted, estimated } = branch;
  const abilities = element.abilities();
  const state = element.state();
  const takesText = abilities.edit !== undefined || (element.type !== 'ComboBox' && element.messages?.() !== undefined);
  const node: UiNode = {
    ...state,
    locator: locatorOf(action, branch),
    depth,
    type: element.type,
    name: nameOf(branch).slice(0, PREVIEW).toWellFormed(),
    patterns: PATTERNS.filter(([ability]) => abilities[ability] ?? (ability === 'setValue' && takesText)).map(
      ([, pattern]) => pattern,
    ),
  };
  for (const flag of FLAGS) if (node[flag] === false) node[flag] = undefined;
  if (state.value !== undefined) node.value = state.value.slice(0, PREVIEW).toWellFormed();
  return omitted ? { ...node, omitted, estimated } : node;
}

export function isFault(error: unknown, ...reasons: Fault['reason'][]): error is Fault {
  return error instanceof Fault && reasons.includes(error.reason);
}
