import { expect, test } from 'vitest';
import { RestoringClipboard } from '../src/system/clipboard.ts';
import { type ClipboardOwner } from '../src/model/clipboard.ts';
import { systemClock } from '../src/model/clock.ts';

test('a paste is called off when something else is copied just before it', async () => {
  let ours = false;
  const nothing = { [Symbol.dispose]: () => undefined };
  const owner: ClipboardOwner = {
    ...nothing,
    open: () => nothing,
    holder: () => undefined,
    isOwner: () => ours,
    save: () => [],
    offer: () => void (ours = true),
    restore: () => true,
  };
  const pasteClipboard = new RestoringClipboard(() => owner, systemClock);
  await pasteClipboard.put('text', new AbortController().signal);
  await pasteClipboard.expectRead();
  ours = false;
  await expect(pasteClipboard.expectRead()).rejects.toMatchObject({ code: 'ClipboardBusy' });
  expect(await pasteClipboard.end(false)).toBe('superseded');
});
