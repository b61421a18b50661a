// Drafts a profile from a live window, with a tool or two for each control. No control's content is written.
import { isSerialId, MAX_ELEMENTS, type UiNode } from '@deskwire/protocol';
import { Document, isPair, isScalar, visit } from 'yaml';
import { controlName, windowName } from '../../replies/describe.ts';
import { gapLines } from '../../replies/nodes.ts';
import { ToolError } from '../../replies/reply.ts';
import { count, quote } from '../../replies/text.ts';
import type { ToolContext } from '../../session/context.ts';
import type { Fields } from '../../session/tool.ts';
import { scopeOf } from '../../tools/targets.ts';
import { selectorOf } from '../flows/describing.ts';
import { locate, NotLocated, toSelector } from '../flows/selectors.ts';
import { literal, mapFields } from '../flows/template.ts';
import { TOOL_TEMPLATES } from './templates.ts';

/** With two tools for each control, this stays under the limit of 128 tools that some clients have. */
export const MAX_DRAFTED = 45;
const WALK_MS = 30_000;
/** The children of these controls are their inner parts or their data, and get no tools. */
const CLOSED = /^(TitleBar|ScrollBar|ComboBox|Spinner|Slider|List|Tree|DataGrid|Table|Calendar|Edit|Button|MenuBar)$/;

export interface Draft {
  text: string;
  tools: string[];
  notes: string[];
}

/** A label gets a tool only if it has an automation id of its own, and is not just the caption of a field. */
function isWorthATool({ type, name, locator }: UiNode): boolean {
  if (type === 'Text') return !isSerialId(locator.automationId) && !/:\s*$/.test(name);
  return Object.hasOwn(TOOL_TEMPLATES, type);
}

function outermost(nodes: readonly UiNode[]): UiNode[] {
  let closedAt = Number.POSITIVE_INFINITY;
  return nodes.filter(({ depth, type }) => {
    if (depth > closedAt) return false;
    closedAt = CLOSED.test(type) ? depth : Number.POSITIVE_INFINITY;
    return true;
  });
}

/** Returns "" for a name that is really the control's content, as it is for labels and some fields. */
function lastingName({ type, name, value }: UiNode): string {
  return type === 'Text' || name === value || name.length > 200 ? '' : name;
}

function describe(node: UiNode): Fields {
  const { type, locator } = node;
  return selectorOf({ type, name: lastingName(node) }, locator) ?? { type };
}

/** Returns a selector that has been looked up in the live window and found to match this very control. */
async function provenSelector(
  context: ToolContext,
  node: UiNode,
  all: readonly UiNode[],
  window: string,
): Promise<Fields | undefined> {
  const plain = describe(node);
  const fits = (other: UiNode): boolean =>
    other.type === node.type &&
    (plain.name === undefined
      ? plain.id === undefined || plain.id === other.locator.automationId
      : other.name === plain.name);
  const address = ({ locator: { source, host, path } }: UiNode): string => [source, host, ...path].join();
  for (const selector of [plain, { ...plain, nth: String(all.filter(fits).indexOf(node) + 1) }]) {
    const found = await locate(context, toSelector(selector, { window })).catch((error: unknown) => {
      if (!(error instanceof NotLocated)) throw error;
    });
    if (found && address(found.node) === address(node)) return selector;
  }
  return undefined;
}

function pascalCase(text: string): string {
  const words =
    text
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .match(/[a-z\d]+/gi) ?? [];
  return words
    .map((word) => word.charAt(0).toUpperCase() + word.slice(1))
    .join('')
    .slice(0, 40);
}

function toYaml(profile: Fields, title: string): string {
  const document = new Document(profile, { compat: 'yaml-1.1', aliasDuplicateObjects: false });
  document.commentBefore = ` Drafted from ${title}. Delete the tools that you do not need, and rename the rest.`;
  visit(document, {
    Map(_, node, path) {
      const keys = path.filter(isPair).map(({ key }) => (isScalar(key) ? key.value : undefined));
      node.flow = keys.length > 3;
      if (keys.length === 1) for (const { key } of node.items.slice(1)) if (isScalar(key)) key.spaceBefore = true;
    },
    Scalar(_, node) {
      if (/^[“‘]/.test(String(node.value))) node.type = 'QUOTE_SINGLE';
    },
  });
  return document.toString({ lineWidth: 0, singleQuote: true });
}

export async function draftProfile(context: ToolContext, query: string): Promise<Draft> {
  const { window } = await locate(context, { window: query });
  const handle = String(window.handle);
  const request = { ...scopeOf(context, handle), budget: MAX_ELEMENTS, dom: false, words: false };
  const { nodes, gaps } = await context.call('ui.snapshot', request, WALK_MS);
  const worthy = outermost(nodes).filter((node) => node.locator.window === window.handle && isWorthATool(node));
  const notes = gapLines(gaps);
  const tools: Record<string, Fields> = {};
  const subjects = new Set<string>();
  for (const node of worthy.slice(0, MAX_DRAFTED)) {
    const selector = await provenSelector(context, node, nodes, handle);
    if (!selector) {
      notes.push(
        `Left out, since nothing lasting tells it from others: ${controlName({ ...node, name: lastingName(node) })}.`,
      );
      continue;
    }
    const id = isSerialId(node.locator.automationId) ? '' : node.locator.automationId;
    const label = lastingName(node).replace(/:\s*$/, '');
    const base = pascalCase(label) || pascalCase(id) || node.type;
    let subject = base;
    for (let number = 2; subjects.has(subject.toLowerCase()); number += 1) subject = `${base}_${number}`;
    subjects.add(subject.toLowerCase());
    const called = `the ${node.type} ${quote(label || id || subject, 60)}`;
    const offers = TOOL_TEMPLATES[node.type]?.({ node, target: mapFields(selector, literal), subject, called }) ?? {};
    for (const [verb, tool] of Object.entries(offers)) if (tool) tools[verb + subject] = tool;
  }
  if (subjects.size === 0)
    throw new ToolError(
      'ElementNotFound',
      [
        `${windowName(window)} shows no control to make a tool of. Open the form first, or write steps with pixels.`,
        ...notes,
      ].join(' '),
    );
  if (worthy.length > MAX_DRAFTED)
    notes.push(
      `Left out: the last ${count(worthy.length - MAX_DRAFTED, 'control')}, since a draft takes ${MAX_DRAFTED}.`,
    );
  // What the user typed is likelier to last than the whole title, unless it is a handle.
  const lasting =
    /^(\d+|0x[\da-f]+)$/i.test(query) && !window.title.includes(query) ? window.title || window.process : query;
  return {
    text: toYaml({ version: 1, window: literal(lasting), tools }, quote(window.title, 60)),
    tools: Object.keys(tools),
    notes,
  };
}
