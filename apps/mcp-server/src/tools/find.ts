import type { Result } from '@deskwire/protocol';
import { z } from 'zod';
import { controlName, windowName } from '../replies/describe.ts';
import { foundLine, gapLines, unreadLine } from '../replies/nodes.ts';
import { invalid } from '../replies/reply.ts';
import { count, escapeControls, MAX_REPLY_CHARACTERS } from '../replies/text.ts';
import { defineTool } from './define-tool.ts';
import { controlType, scopeOf, target, toTarget, toType, windowQuery } from './targets.ts';
import { NOT_RECORDED, READ_ONLY, READING_STEP } from './traits.ts';

const LOOKUP_MS = 30_000;
export const LONGEST_PAGE = 5000;
const window = windowQuery.describe('Title, handle, process or all; default last used');

export const find = defineTool({
  name: 'Find',
  description:
    'Finds controls by name, type or automation id, best first: `e3 Button "Save" at (812,430) [invoke]`. Pass e3 to Act.',
  safety: READ_ONLY,
  input: {
    name: z.string().max(2000).optional().describe('Whole or part'),
    control_type: controlType,
    automation_id: z.string().max(2000).optional(),
    window,
    limit: z.int().min(1).max(100).default(15),
    include_offscreen: z.boolean().default(false),
  },
  fanOut: 'reads',
  step: READING_STEP,
  recording: NOT_RECORDED,
  async run(args, context) {
    const query = {
      name: args.name?.trim() || undefined,
      type: toType(args.control_type),
      automationId: args.automation_id,
    };
    if (Object.values(query).every((part) => part === undefined))
      throw invalid('Find needs name, control_type or automation_id. To list everything, use Snapshot.');
    const params = { ...scopeOf(context, args.window), ...query, limit: args.limit, offscreen: args.include_offscreen };
    const { matches, total, near, searched, gaps } = await context.call('ui.find', params, LOOKUP_MS);
    const where =
      searched.length > 3 ? count(searched.length, 'window') : searched.map(windowName).join(' and ') || 'any window';
    const line = (node: (typeof matches)[number]): string => {
      const holder = searched.length > 1 ? searched.find(({ handle }) => handle === node.locator.window) : undefined;
      return foundLine(node, (found) => context.refOf(found)) + (holder ? ` in ${windowName(holder)}` : '');
    };
    const none = `No control matches in ${where}.${args.include_offscreen ? '' : ' include_offscreen also searches what is scrolled away.'}${near.length > 0 ? ' Nearest:' : ''}`;
    const head =
      total === 0
        ? none
        : `${total} found in ${where}${total > matches.length ? `; the best ${matches.length} (raise limit for more)` : ''}:`;
    return { lines: [head, ...[...matches, ...near].map(line), ...gapLines(gaps)] };
  },
});

function rowLines({ kind, rows, continued }: Result<'ui.read'>, offset: number): string[] {
  const cell = (text: string): string =>
    kind === 'text' ? escapeControls(text) : escapeControls(text.replace(/[\\|]/g, '\\$&')).replaceAll('\t', '\\t');
  let room = MAX_REPLY_CHARACTERS - 4000;
  const lines = rows.map(
    (row, index) => `${offset + index}${continued.includes(index) ? '+' : '|'} ${row.map(cell).join(' | ')}`,
  );
  return lines.filter((line, index) => (room -= line.length + 1) > 0 || index === 0);
}

export const read = defineTool({
  name: 'Read',
  description: 'Reads all of a document, field, list, tree or grid, in pages, even what is scrolled away.',
  safety: READ_ONLY,
  input: {
    target: target.optional().describe('Ref or name; default the main content'),
    window,
    offset: z.int().min(0).default(1).describe('First line or row, from 1'),
    limit: z.int().min(1).max(LONGEST_PAGE).default(200),
  },
  fanOut: 'reads',
  step: {
    ...READING_STEP,
    // The default page suits a model, which can ask for the next. A step that uses the text needs all of it.
    withDefaults: (args, flow) =>
      READING_STEP.withDefaults(flow.usesValue ? { ...args, limit: args.limit ?? LONGEST_PAGE } : args, flow),
  },
  recording: NOT_RECORDED,
  async run(args, context) {
    const offset = Math.max(1, args.offset);
    const wanted = args.target === undefined ? undefined : toTarget(context, args.target);
    const page = await context.call(
      'ui.read',
      { ...scopeOf(context, args.window), target: wanted, dom: false, offset: offset - 1, limit: args.limit },
      LOOKUP_MS,
    );
    const { node, total, headers } = page;
    const unit = page.kind === 'text' ? 'line' : 'row';
    const lines = rowLines(page, offset);
    const next = offset + lines.length;
    const extent =
      lines.length > 0
        ? `${unit}s ${offset} to ${next - 1}${total === undefined ? '' : ` of ${total}`}`
        : `it has ${count(total ?? 0, unit)}`;
    const hasMore = total === undefined || offset - 1 + page.rows.length < total;
    return {
      unread: Boolean(page.unread?.length),
      partial: hasMore && (page.rows.length < args.limit || args.limit === LONGEST_PAGE),
      value: page.rows
        .map(
          (row, index) =>
            row.join('\t') + (page.continued.includes(index) || index === page.rows.length - 1 ? '' : '\n'),
        )
        .join(''),
      lines: [
        `#${context.refOf(node)} ${controlName(node)}: ${extent}.${lines.length === 0 && total ? ` There is none from ${offset} on.` : ''}`,
        page.continued.length > 0 ? 'A + after the number marks a long line that goes on in the next.' : undefined,
        headers.some(Boolean)
          ? `Columns: ${headers.map((header) => escapeControls(header.slice(0, 100))).join(' | ')}`
          : undefined,
        ...lines,
        unreadLine(page.unread),
        lines.length > 0 && next <= (total ?? next) ? `[For more, pass offset=${next}.]` : undefined,
      ],
    };
  },
});
