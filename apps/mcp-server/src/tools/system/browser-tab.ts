import { escapeControls } from '../../replies/text.ts';
import type { ToolContext } from '../../session/context.ts';
import type { Page } from '../../web/page.ts';
import { scopeOf } from '../targets.ts';

const MAX_LINES = 5000;

/** The text of the browser's open tab. Its address is the tab's own, whatever the caller took it to be. */
export async function readBrowserTab(context: ToolContext): Promise<Page> {
  const request = { ...scopeOf(context, undefined), dom: true, offset: 0, limit: MAX_LINES };
  const { node, rows, total = 0, continued } = await context.call('ui.read', request, 30_000);
  const markdown = rows.map((row, index) => escapeControls(row.join(' | ')) + (continued.includes(index) ? '' : '\n'));
  return { title: node.name, url: node.value || 'the open tab', markdown: markdown.join(''), cut: rows.length < total };
}
