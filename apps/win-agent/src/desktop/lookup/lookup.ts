// From a name or a locator to a live control.
import {
  Fault,
  type Gap,
  isRow,
  type Locator,
  type Params,
  type Result,
  type Target,
  type WindowInfo,
} from '@deskwire/protocol/model';
import type { Action } from '../action.ts';
import { requireReachable } from '../windows/readiness.ts';
import { type Element, keyOf, type Reach, type ControlFilter } from '../../model/element.ts';
import { NameFilter, type Rank, rankOf, RANKS } from './names.ts';
import { requireWalkable, type Scope, survey, windowsFor, withDialogs } from './survey.ts';
import { isPassive } from '../../model/control-types.ts';
import { type Branch, flatten, leaf, nameOf, rowName, toNode } from './walk.ts';
import { wordElement } from './words.ts';
import { ownersOf } from '../../model/windows.ts';
import { isUnseenDialog } from '../windows/dialogs.ts';

export const MAX_CANDIDATES = 8;

function rowAbove(element: Element, up: number): Element | undefined {
  if (up === 0) return element;
  const parent = element.parent();
  return parent && rowAbove(parent, up - 1);
}

function isSame(element: Element, { type, automationId, name, row }: Locator): boolean {
  if (element.type !== type || element.automationId !== automationId) return false;
  if (name !== undefined && element.name.slice(0, Math.max(200, name.length)) !== name) return false;
  // Where the way up cannot be walked, the control's own identity has to do.
  const holder = row && rowAbove(element, row.up);
  return !holder || rowName(holder) === row.name;
}

/** The very control that a locator was made for, or a fault. Never one that merely looks like it. */
export function relocate(action: Action, locator: Locator): Branch {
  const { ui, desktop } = action;
  const gone = new Fault('elementGone', { locator });
  const window = desktop.windows.get(locator.window);
  const framed = window?.process === 'ApplicationFrameHost.exe';
  if (!window || (window.pid !== locator.pid && !framed) || ui.processStarted(locator.pid) !== locator.started)
    throw gone;
  requireReachable(desktop, window);
  const holder = ui.locate(locator);
  const element = holder && locator.word ? wordElement(holder, locator.word) : holder;
  if (!element || !isSame(element, locator)) throw gone;
  action.note({ named: window.handle });
  return leaf(element, window, locator.label);
}

interface Query {
  name?: string | undefined;
  type?: string | undefined;
  automationId?: string | undefined;
}

interface Ranked {
  branch: Branch;
  rank: Rank;
}

export function hasType({ element: { type } }: Branch, wanted: string | undefined): boolean {
  if (wanted === undefined || type === wanted) return true;
  return (
    (wanted === 'Edit' && type === 'Document') ||
    (wanted === 'DataItem' && isRow(type)) ||
    (wanted === 'Button' && type === 'SplitButton')
  );
}

function valueOf(element: Element): string | undefined {
  if (isPassive(element.type) || element.type === 'Button') return undefined;
  return element.value ? element.value() : element.state().value;
}

function ranked(branches: readonly Branch[], { name, type, automationId }: Query, worst: Rank): Ranked[] {
  return branches.flatMap((branch) => {
    const { element } = branch;
    if (
      !hasType(branch, type) ||
      (automationId !== undefined && element.automationId.toLowerCase() !== automationId.toLowerCase())
    )
      return [];
    const named = {
      name: nameOf(branch),
      automationId: () => element.automationId,
      value: () => valueOf(element),
    };
    const rank = name === undefined ? 'exact' : rankOf(name, named, worst);
    return rank ? { branch, rank } : [];
  });
}

/** By rank, then enabled, on screen and operable first. The sort keeps reading order among equals. */
function standing({ branch: { element }, rank }: Ranked): number {
  const { enabled, offscreen } = element.state();
  return (
    8 * RANKS.indexOf(rank) + 4 * Number(isPassive(element.type)) + 2 * Number(!enabled) + Number(offscreen === true)
  );
}

function best(matches: readonly Ranked[]): Ranked[] {
  return matches.toSorted((a, b) => standing(a) - standing(b));
}

/** Every control in some windows. When `name` is given, that includes its namesakes far down long lists. */
export async function gather(
  action: Action,
  windows: WindowInfo[],
  reach: Reach,
  exclude: readonly string[],
  { name, filter }: { name?: string; filter?: ControlFilter } = {},
): Promise<{ branches: Branch[]; gaps: Gap[] }> {
  const { roots, gaps } = await survey(action, windows, reach, exclude, filter);
  const branches = flatten(roots);
  if (name === undefined) return { branches, gaps };
  const known = new Set(branches.map(({ element }) => keyOf(element.address) + element.name));
  const lists = branches.filter(({ omitted }) => omitted);
  const distant = lists.flatMap((list) =>
    (list.element.itemsNamed?.(name) ?? []).map((element) => ({ ...leaf(element, list.window), parent: list })),
  );
  return {
    branches: [...branches, ...distant.filter(({ element }) => !known.has(keyOf(element.address) + element.name))],
    gaps,
  };
}

export async function find(action: Action, request: Params<'ui.find'>): Promise<Result<'ui.find'>> {
  const { offscreen, limit, name } = request;
  const searched = withDialogs(action, windowsFor(action, request.window, 'look'));
  const look = (filter?: ControlFilter): ReturnType<typeof gather> =>
    gather(action, searched, offscreen ? 'all' : 'visible', request.exclude, {
      name: offscreen ? name : undefined,
      filter,
    });
  const among = (branches: Branch[], worst: Rank): Ranked[] =>
    best(ranked(branches, request, worst).filter(({ branch }) => offscreen || !branch.element.state().offscreen));
  const filter = new NameFilter(request, 'part', true);
  let { branches, gaps } = await look(filter);
  let matches = among(branches, 'value');
  // Only a miss needs every control, to say what comes nearest.
  if (matches.length === 0 && filter.dropped) {
    ({ branches, gaps } = await look());
    matches = among(branches, 'value');
  }
  // A misspelling is a match only when there is nothing better.
  if (matches.length === 0) matches = among(branches, 'close');
  const near = matches.length > 0 ? [] : nearMisses(branches, request);
  const nodes = (list: Ranked[]): Result<'ui.find'>['matches'] => list.map(({ branch }) => toNode(action, branch));
  return { matches: nodes(matches.slice(0, limit)), total: matches.length, near: nodes(near), searched, gaps };
}

/** What comes closest when one demand is dropped: the type, then whole words of the name, then the name. */
export function nearMisses(branches: readonly Branch[], { name, type, automationId }: Query): Ranked[] {
  const text = name ?? automationId;
  const words = (text ?? '').split(/\s+/).filter((word) => word.length > 2);
  const operable = branches.filter((branch) => !isPassive(branch.element.type) && nameOf(branch) !== '');
  const attempts = [
    () => ranked(branches, { name: text }, 'close'),
    () => words.flatMap((word) => ranked(branches, { name: word }, 'part')),
    () => ranked(operable, { type }, 'exact'),
    () => ranked(operable, {}, 'exact'),
  ];
  for (const attempt of attempts.slice(text === undefined ? 3 : 0)) {
    const found = [
      ...new Map(
        attempt()
          .slice(0, 100)
          .map((match) => [match.branch, match]),
      ).values(),
    ];
    if (found.length > 0) return best(found).slice(0, MAX_CANDIDATES);
  }
  return [];
}

function isPartOf({ parent, element }: Branch, others: readonly Branch[]): boolean {
  for (let above = parent; above; above = above.parent)
    if (others.includes(above) && above.element.type !== element.type) return true;
  return false;
}

/** The whole-name matches that nothing tells apart. A field's label and its own parts do not compete with it. */
export function equals(branches: readonly Branch[], query: Query): Branch[] {
  const byName = ranked(branches, query, 'exact');
  const operable = byName.some(({ branch }) => !isPassive(branch.element.type));
  const sorted = best(
    operable ? byName : ranked(branches, query, 'automationId').map((match) => ({ ...match, rank: 'exact' })),
  );
  const top = sorted
    .filter((match) => sorted[0] && standing(match) === standing(sorted[0]))
    .map(({ branch }) => branch);
  return top.filter((branch) => !isPartOf(branch, top));
}

/**
 * A step shows that it expects a dialog by naming a control that only the dialog has. An OK that the form behind it has
 * too may well be meant for the form.
 */
export async function noteNamedByControl(
  action: Action,
  { window }: Branch,
  exclude: Scope['exclude'],
  matchesIn: (branches: Branch[]) => Branch[],
): Promise<void> {
  if (!action.clientState.run) return;
  const [owner] = isUnseenDialog(action, window) ? ownersOf(action.listing, window) : [];
  const behind = owner ? matchesIn((await gather(action, [owner], 'visible', exclude)).branches) : [];
  if (behind.every((match) => match.window.handle === window.handle || isPassive(match.element.type)))
    action.note({ named: window.handle });
}

async function named(
  action: Action,
  name: string,
  type: string | undefined,
  scope: Scope,
  purpose: 'act' | 'look',
): Promise<Branch> {
  const windows = withDialogs(action, windowsFor(action, scope.window, purpose));
  const filter = new NameFilter({ name }, 'automationId', false);
  let { branches, gaps } = await gather(action, windows, 'visible', scope.exclude, { filter });
  let matches = equals(branches, { name, type });
  if (matches.every(({ element }) => isPassive(element.type))) {
    ({ branches, gaps } = await gather(action, windows, 'all', scope.exclude, { name }));
    matches = equals(branches, { name, type });
  }
  // What lies behind a modal dialog cannot be meant when the dialog has the same name in it.
  const usable = matches.filter(({ window }) => window.enabled);
  const [only, ...others] = usable.length > 0 ? usable : matches;
  const nodes = (list: Branch[]): ReturnType<typeof toNode>[] =>
    list.slice(0, MAX_CANDIDATES).map((branch) => toNode(action, branch));
  if (only && others.length > 0)
    throw new Fault('elementAmbiguous', { query: name, matches: nodes([only, ...others]) });
  if (only) await noteNamedByControl(action, only, scope.exclude, (behind) => equals(behind, { name, type }));
  if (only) return only;
  const [window] = windows;
  if (!window) throw new Fault('noForeground', {});
  throw new Fault('elementNotFound', {
    query: name,
    window,
    gaps,
    near: nodes(nearMisses(branches, { name, type }).map(({ branch }) => branch)),
  });
}

export async function resolveTarget(
  action: Action,
  { locator, name, type }: Target,
  scope: Scope,
  purpose: 'act' | 'look',
): Promise<Branch> {
  if (!locator) return named(action, name ?? '', type, scope, purpose);
  const window = action.desktop.windows.get(locator.window);
  if (window && scope.exclude.length > 0) requireWalkable(action, window, scope.exclude);
  const branch = relocate(action, locator);
  if (name !== undefined) {
    const here = scope.window?.trim()
      ? windowsFor(action, scope.window, purpose)
      : [action.clientState.working ?? branch.window];
    const { branches } = await gather(action, here, 'visible', scope.exclude);
    const rivals = ranked(branches, { name, type }, 'exact').filter(
      (match) => !isPassive(match.branch.element.type) && keyOf(match.branch.element.address) !== keyOf(locator),
    );
    const matches = rivals.slice(0, MAX_CANDIDATES).map((match) => toNode(action, match.branch));
    if (matches.length > 0) throw new Fault('refOrName', { query: name, ref: toNode(action, branch), matches });
  }
  action.note({ target: branch.window });
  return branch;
}
