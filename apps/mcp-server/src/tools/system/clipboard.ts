import { type Result, SYSTEM_LIMITS } from '@deskwire/protocol';
import { z } from 'zod';
import { count } from '../../replies/text.ts';
import { stating, unchecked, verifiedIf } from '../../replies/verdict.ts';
import { needed } from '../arguments.ts';
import { defineTool } from '../define-tool.ts';
import { PLAIN_STEP, readsIn, recordChanges } from '../traits.ts';

const CONTENTS = { image: 'an image', files: 'a list of files', other: "data in a program's own format" };
const NOTIFY_MS = 45_000;

function contentLines({ text, length, holds }: Result<'clipboard.get'>): (string | undefined)[] {
  const others = holds.map((kind) => CONTENTS[kind]).join(' and ');
  if (!text) return [others ? `The clipboard holds no text, but ${others}.` : 'The clipboard is empty.'];
  return [
    `The clipboard holds ${count(length, 'character')} of text${others && `, and ${others}`}:`,
    text,
    text.length < length
      ? `[${length - text.length} more characters left out. Use PowerShell's Get-Clipboard to write them all to a file.]`
      : undefined,
  ];
}

export const clipboard = defineTool({
  name: 'Clipboard',
  description: 'Gets or sets the clipboard text.',
  safety: { readOnly: false, destructive: true, idempotent: true, openWorld: false },
  input: {
    mode: z.enum(['get', 'set']),
    text: z.string().max(SYSTEM_LIMITS.textCharacters).optional(),
  },
  fanOut: readsIn('get'),
  step: PLAIN_STEP,
  recording: recordChanges(),
  async run(args, context) {
    if (args.mode === 'get') {
      const content = await context.call('clipboard.get', {});
      const value = content.text ?? '';
      return { lines: contentLines(content), value, partial: value.length < content.length };
    }
    const text = needed(args.text, 'text', 'Clipboard', 'set');
    const { matches } = await context.call('clipboard.set', { text });
    const found = matches ? '' : ', but it read back differently';
    return stating(verifiedIf(matches, `put ${count(text.length, 'character')} on the clipboard${found}.`));
  },
});

export const notification = defineTool({
  name: 'Notification',
  description: 'Shows a toast to the person at the machine.',
  safety: { readOnly: false, destructive: false, idempotent: false, openWorld: false },
  input: {
    title: z.string().max(200),
    message: z.string().max(2000),
    app_id: z.string().max(128).optional().describe('AUMID of an installed app'),
  },
  fanOut: 'writes',
  step: PLAIN_STEP,
  recording: recordChanges(),
  async run({ title, message, app_id: appId }, context) {
    const { as, cut } = await context.call('notification.show', { title, message, appId }, NOTIFY_MS);
    const how =
      as === 'toast'
        ? 'Windows accepted the toast'
        : 'a toast could not be shown, so it went out as a tray notification';
    return stating(
      unchecked(`${how}. Do Not Disturb may keep it off the screen.`),
      cut ? 'That holds 63 characters of title and 255 of message, so the rest was cut.' : undefined,
      as === 'toast' && appId !== undefined
        ? 'Windows silently drops it if no installed app has that app_id.'
        : undefined,
    );
  },
});
