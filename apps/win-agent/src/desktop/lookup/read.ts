import { Fault, isRow, type Params, type Result } from '@deskwire/protocol/model';
import type { Action } from '../action.ts';
import { normalizeBreaks } from '../input/batches.ts';
import type { Table } from '../../model/element.ts';
import { resolveTarget } from './lookup.ts';
import { surveyPage } from './snapshot.ts';
import { survey, windowsFor } from './survey.ts';
import { areaOf, isUnreadable, MAX_UNREAD, unreadableIn } from './unreadable.ts';
import { type Branch, flatten, grow, leaf, nameOf, toNode } from './walk.ts';

type Request = Params<'ui.read'>;
type Page = Omit<Result<'ui.read'>, 'node'>;

const READ_MS = 8000;
const LONGEST_ROW = 4000;
/** More than one reply can show. */
const PAGE_CHARACTERS = 200_000;
const READABLE = new Set(['Document', 'Edit', 'List', 'Tree', 'DataGrid', 'Table']);

/** With no target: the control that fills most of the window, or else the window itself. */
async function mainContent(action: Action, request: Request): Promise<Branch> {
  const { roots } = request.dom
    ? await surveyPage(action, request, 'visible')
    : await survey(action, windowsFor(action, request.window, 'look').slice(0, 1), 'visible', request.exclude);
  const [root] = roots;
  if (!root) throw new Fault('noDocument', {});
  if (request.dom) return root;
  const [largest] = flatten(roots)
    .filter(({ element }) => READABLE.has(element.type))
    .toSorted((a, b) => areaOf(b) - areaOf(a));
  return largest && 3 * areaOf(largest) > areaOf(root) ? largest : root;
}

function withinSize(rows: string[][]): string[][] {
  let room = PAGE_CHARACTERS;
  const cut = (cell: string): string =>
    cell.length > LONGEST_ROW ? `${cell.slice(0, LONGEST_ROW).toWellFormed()}…` : cell;
  return rows
    .map((row) => row.map(cut))
    .filter((row, index) => (room -= row.join('').length + 3 * row.length) > 0 || index === 0);
}

function textPage(text: string, { offset, limit }: Request): Page {
  const pieces = new RegExp(`[^]{1,${LONGEST_ROW / 2}}`, 'gu');
  const lines = text === '' ? [] : normalizeBreaks(text).split('\n');
  const all = lines.flatMap((line) =>
    (line.length > LONGEST_ROW / 2 ? (line.match(pieces) ?? []) : [line]).map((piece, index, { length }) => ({
      piece,
      more: index < length - 1,
    })),
  );
  const page = all.slice(offset, offset + limit);
  const continued = page.flatMap(({ more }, index) => (more ? index : []));
  return {
    kind: 'text',
    headers: [],
    rows: withinSize(page.map(({ piece }) => [piece.toWellFormed()])),
    total: all.length,
    continued,
  };
}

function contentOf(branch: Branch): string {
  const { value } = branch.element.state();
  return value === undefined || branch.element.type === 'Hyperlink' ? nameOf(branch) : value;
}

/** For a control with no pattern that holds its content: its rows, or else the text of what is inside it. */
function fromDescendants(root: Branch, request: Request): Page {
  const inside = flatten(root.children);
  const rows = inside.filter(({ element }) => isRow(element.type));
  if (rows.length > 0 && READABLE.has(root.element.type) && root.element.type !== 'Document') {
    const level = (branch: Branch | undefined): number =>
      branch && branch !== root ? Number(isRow(branch.element.type)) + level(branch.parent) : 0;
    const cells = (row: Branch): string[] =>
      row.element.type === 'DataItem' && row.children.length > 0 ? row.children.map(contentOf) : [nameOf(row)];
    const tree = root.element.type === 'Tree';
    const page = rows.slice(request.offset, request.offset + request.limit);
    return tablePage({
      headers: tree
        ? ['Level', 'Name', 'State']
        : inside.filter(({ element }) => element.type === 'HeaderItem').map(nameOf),
      rows: page.map((row) =>
        tree
          ? [String(level(row)), nameOf(row), row.element.state().expanded === false ? 'collapsed' : '']
          : cells(row),
      ),
      total: rows.length + (root.omitted ?? 0),
    });
  }
  const texts = (inside.length > 0 ? inside : [root]).filter(
    ({ children, element }) => children.length === 0 && !element.state().password,
  );
  return textPage(texts.map(contentOf).filter(Boolean).join('\n'), request);
}

function tablePage({ headers, rows, total }: Table): Page {
  return { kind: 'table', headers, rows: withinSize(rows), total, continued: [] };
}

export async function read(action: Action, request: Request): Promise<Result<'ui.read'>> {
  const { element, window, label } = request.target
    ? await resolveTarget(action, request.target, request, 'look')
    : await mainContent(action, request);
  const root = leaf(element, window, label);
  const node = toNode(action, root);
  if (node.password) throw new Fault('passwordField', { node });
  const end = action.clock.now() + READ_MS;
  const table = element.table?.(request.offset, request.limit, () => action.clock.now() < end);
  if (table) return { node, ...tablePage(table) };
  const text = element.text?.();
  if (text !== undefined) return { node, ...textPage(text, request) };
  await grow(action, root, { reach: 'all' });
  const page = fromDescendants(root, request);
  const unread = unreadableIn([root]);
  const [largest] = unread;
  if (isUnreadable(root) || (largest && page.total === 0))
    throw new Fault('unreadable', { node: toNode(action, largest ?? root) });
  return { node, ...page, unread: unread.slice(0, MAX_UNREAD).map((branch) => toNode(action, branch)) };
}
