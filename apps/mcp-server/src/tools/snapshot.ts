import { fitBudget, type Params, type Result, type UiNode } from '@deskwire/protocol';
import { z } from 'zod';
import { windowLines } from '../replies/describe.ts';
import { diffTree, gapLines, treeLines } from '../replies/nodes.ts';
import { MAX_REPLY_CHARACTERS } from '../replies/text.ts';
import type { ToolContext } from '../session/context.ts';
import { defineTool } from './define-tool.ts';
import { caption, LISTED_WINDOWS, pictureInput } from './observe.ts';
import { scopeOf, target, toTarget, windowQuery } from './targets.ts';
import { NOT_RECORDED, READ_ONLY, READING_STEP } from './traits.ts';

const HINT = 'Some controls were left out: Read pages through a list, Find searches it, and target shows one part.';
/** Room for the lines around the tree, such as late effects. */
const SPARE_CHARACTERS = 2500;

/** Shrinks the tree evenly until its lines fit, so that the reply is not simply cut off at its end. */
function fitted(nodes: UiNode[], room: number): UiNode[] {
  const size = (some: UiNode[]): number => treeLines(some, () => 99_999).join('\n').length;
  let shown = nodes;
  while (shown.length > 1 && size(shown) > room) shown = fitBudget(nodes, Math.floor(0.93 * shown.length));
  return shown;
}

function isWorthABox({ type, patterns, locator }: UiNode): boolean {
  return patterns.length > 0 || locator.word !== undefined || !['Text', 'Pane', 'Group', 'Window'].includes(type);
}

/** Returns the numbered boxes to draw. Every control gets its ref here, in order, whether or not it gets a box. */
function boxesFor(nodes: readonly UiNode[], context: ToolContext): Params<'screen.capture'>['boxes'] {
  return nodes.flatMap((node) => {
    const number = context.refOf(node);
    return node.rect && !node.offscreen && isWorthABox(node) ? { rect: node.rect, number } : [];
  });
}

export const snapshot = defineTool({
  name: 'Snapshot',
  description:
    'Lists the windows, and one\'s controls as a tree: `#12 Button "Save"`. Pass #12 to Act, or 12 as label. For one control, Find is cheaper.',
  safety: READ_ONLY,
  input: {
    window: windowQuery.describe('Title, handle, process or all; default foreground'),
    use_vision: z.boolean().default(false).describe('Add a screenshot'),
    use_annotation: z.boolean().default(true).describe('Numbered boxes on it'),
    use_ui_tree: z.boolean().default(true),
    use_dom: z.boolean().default(false).describe('Only the browser page'),
    use_words: z.boolean().default(false).describe('Make each word clickable'),
    ...pictureInput,
    target: target.optional().describe('Only this subtree: a ref or name'),
    diff: z.boolean().default(false).describe('Only changes since the last one'),
  },
  fanOut: 'reads',
  step: READING_STEP,
  recording: NOT_RECORDED,
  async run(args, context) {
    const { settings, refs } = context;
    const started = performance.now();
    const request = {
      ...scopeOf(context, args.window),
      target: args.target === undefined ? undefined : toTarget(context, args.target),
      dom: args.use_dom,
      words: args.use_words,
    };
    const grid = { columns: args.width_reference_line || undefined, rows: args.height_reference_line || undefined };
    const view = { ...grid, displays: args.display, scale: settings.screenshotScale, annotate: false };
    const tree = args.use_ui_tree
      ? await context.call('ui.snapshot', { ...request, budget: settings.tree.maxElements }, 30_000)
      : undefined;
    const listing = ({ windows, foreground }: Result<'windows.list'>): string[] => [
      'Windows, front to back:',
      ...windowLines(windows, foreground, LISTED_WINDOWS),
    ];
    const room = MAX_REPLY_CHARACTERS - SPARE_CHARACTERS;
    const nodes = tree ? fitted(tree.nodes, room - listing(tree).join('\n').length) : [];
    const boxes = tree && args.use_vision && args.use_annotation ? boxesFor(nodes, context) : undefined;
    const walked = performance.now();
    const picture = args.use_vision ? await context.call('screen.capture', { ...view, boxes }) : undefined;
    const pictureMs = performance.now() - walked;

    const listed = listing(tree ?? picture ?? (await context.call('windows.list', {})));
    const lines = treeLines(nodes, (node) => context.refOf(node));
    const scope = JSON.stringify([context.host(), args.use_words, nodes[0] && context.refOf(nodes[0])]);
    const earlier = tree && refs.swapSnapshot(scope, lines);
    if (settings.tree.profile) {
      const walk = tree?.walkMs ?? 0;
      const times = { walk, 'link and wording': performance.now() - started - walk - pictureMs, picture: pictureMs };
      context.log.info(
        `Snapshot of ${nodes.length} controls: ${Object.entries(times)
          .map(([stage, ms]) => `${stage} ${Math.round(ms)} ms`)
          .join(', ')}.`,
      );
    }

    const changes = args.diff && earlier ? diffTree(earlier, lines) : undefined;
    const head = picture ? caption(context.host(), picture) : changes ? [] : listed;
    const whole = tree
      ? [
          args.diff ? 'Controls (no earlier Snapshot to compare with):' : 'Controls:',
          ...lines,
          nodes.some(({ omitted }) => omitted) ? HINT : undefined,
        ]
      : [];
    const body = changes ? [changes.length > 0 ? 'Changes:' : 'No changes.', ...changes] : whole;
    return {
      lines: [...head, ...gapLines(tree?.gaps ?? []), ...body],
      images: picture && [{ bytes: picture.bytes, format: picture.format }],
    };
  },
});
